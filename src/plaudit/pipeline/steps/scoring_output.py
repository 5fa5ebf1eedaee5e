"""The scoring pipeline's `output`, and the shards that are stored beside it during a run."""

import filecmp
import hashlib
import re
import uuid
from collections.abc import Iterable
from pathlib import Path

from plaudit.data.ownership import is_replaceable, record_checksum
from plaudit.data.writers import convert_results
from plaudit.errors import PlauditError
from plaudit.io import locations

_SHARD_SUFFIX = re.compile(r"\.shard-([0-9a-f]{8}-)+\d{6,}\.jsonl")


def create_shard_prefix(output: str, run_id: str) -> str:
    """Return a shard location prefix that is unique to this attempt of the run `run_id`."""
    return f"{_get_run_prefix(output, run_id)}{uuid.uuid4().hex[:8]}-"


def delete_run_shards(output: str, run_id: str) -> None:
    """Delete the shards of the run `run_id`, and no other run's."""
    if output:
        _delete_shards(output, locations.list_versions(_get_run_prefix(output, run_id)))


def check_overwrite(output: str) -> str:
    """Reject an `output` that Plaudit did not write. Return its version, or "" if it is missing."""
    if version := locations.list_versions(output).get(output, ""):
        with locations.open_local_copy(output) as path:
            if path is None or not is_replaceable(path):
                raise PlauditError(
                    f"{output} exists, and Plaudit did not write it, cannot read it, or it was "
                    "edited since. Set another `output`, or delete the file."
                )
    return version


def publish_results(results_path: Path, output: str, expected_version: str) -> None:
    """Write `output` unless it changed since `check_overwrite`, then delete every run's shards.

    Any other run that owns shards has failed or will fail, as its `expected_version` is outdated.
    """
    with locations.publish_file(output) as path:
        convert_results(results_path, path, output)
        versions = locations.list_versions(output)
        if versions.get(output, expected_version) != expected_version:
            with locations.open_local_copy(output) as current_path:
                # The content is equal when this step is retried after its upload.
                if not (current_path and filecmp.cmp(current_path, path, shallow=False)):
                    raise PlauditError(
                        f"Another run or program wrote {output} during this run, so it was not "
                        "replaced. Start a new run, with a different `output`."
                    )
    if not locations.is_s3(output):
        record_checksum(Path(output))
    _delete_shards(output, versions)


def _get_run_prefix(output: str, run_id: str) -> str:
    return f"{output}.shard-{hashlib.sha256(run_id.encode()).hexdigest()[:8]}-"


def _delete_shards(output: str, candidates: Iterable[str]) -> None:
    for location in candidates:
        if _SHARD_SUFFIX.fullmatch(location.removeprefix(output)):
            locations.remove_file(location)
