"""Select the data files of a local directory or an S3 prefix, by one rule for both."""

import logging
import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from plaudit.errors import PlauditError

log = logging.getLogger(__name__)

# Exact names, so that a user's `_reviews.csv` or `_started_in_may.csv` is still data.
_METADATA_NAME = re.compile(
    r"""
    _SUCCESS | _temporary | _spark_metadata | _(common_)?metadata | _delta_log | .*_\$folder\$
    | _(started|committed)_(vacuum)?\d+                 # Databricks
    | __MACOSX | Thumbs\.db | desktop\.ini | ~\$.*\.xls[xm]?  # file managers, Excel's lock file
    """,
    re.VERBOSE,
)
_TRANSACTION_LOG = re.compile(r"(.*/)?(?:_delta_log/\d+\.json|_committed_\d+)")
_DATABRICKS_PART = re.compile(r"(.*/)?part-\d+-tid-(\d+)-[^/]*")
# Delta Lake's `remove` action has one path, and Databricks' `removed` is a list of them.
_REMOVAL = re.compile(r'"remove"\s*:\s*\{[^{}]*?"path"\s*:\s*("[^"]*")|"removed"\s*:\s*\[([^]]*)')


def select_data_files(
    location: str, relative_paths: Iterable[str], read_file: Callable[[str], bytes]
) -> list[str]:
    """Return the `relative_paths` that are neither hidden nor metadata, sorted by component.

    `read_file` returns the content of one of them. It is called for transaction logs only.
    """
    data_paths: list[str] = []
    skipped_paths: list[str] = []
    for path in sorted(relative_paths, key=lambda path: path.split("/")):
        is_skipped = any(
            name.startswith(".") or _METADATA_NAME.fullmatch(name) for name in path.split("/")
        )
        (skipped_paths if is_skipped else data_paths).append(path)
    if error := _find_transaction_error(data_paths, skipped_paths, read_file):
        raise PlauditError(f"{location} contains {error}. Export the table to a new directory.")
    if skipped_paths:
        log.info(
            "Skipped hidden and metadata files in %s: %s%s",
            location,
            ", ".join(skipped_paths[:3]),
            f" and {len(skipped_paths) - 3:,} more" if skipped_paths[3:] else "",
        )
    return data_paths


def _find_transaction_error(
    data_paths: list[str], skipped_paths: list[str], read_file: Callable[[str], bytes]
) -> str | None:
    """Describe why `data_paths` may contain rows that are not in the table's committed version."""
    data_set, skipped_set = set(data_paths), set(skipped_paths)
    for path in skipped_paths:
        if not (match := _TRANSACTION_LOG.fullmatch(path)):
            continue
        directory = match[1] or ""
        if "_delta_log/" in path and f"{directory}_delta_log/{0:020}.json" not in skipped_set:
            return "a _delta_log without its first commit, so removed files cannot be identified"
        for name in _list_removed_paths(read_file(path)):
            if directory + name in data_set:
                return f"{directory}{name}, which its transaction log marks as removed"
    for path in data_paths:
        if match := _DATABRICKS_PART.fullmatch(path):
            started, committed = (
                f"{match[1] or ''}_{state}_{match[2]}" in skipped_set
                for state in ("started", "committed")
            )
            if started and not committed:
                return f"{path}, from a write that was never committed"
    return None


def _list_removed_paths(transaction_log: bytes) -> list[str]:
    """Return the paths that one transaction log file marks as removed."""
    return [
        unquote(path)
        for groups in _REMOVAL.findall(transaction_log.decode(errors="replace"))
        for path in re.findall(r'"([^"]*)"', "".join(groups))
    ]
