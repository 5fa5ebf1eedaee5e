"""Recognise Plaudit's unedited output files, so that no other file is overwritten.

The content decides, so outputs of earlier releases and of other machines are recognised too.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZipFile

from plaudit.data.result_verification import fingerprint_results
from plaudit.io.files import OverwriteError, get_cache_directory, hash_file, stage_file

_CHECKSUM_COMMENT = re.compile(rb"\n(?:<!--|#) Plaudit checksum: ([0-9a-f]{64})(?: -->)?\n")
_HTML_START = rb'\s*<!doctype html>\n<html lang="en"'
# Pages and pipelines from before checksum comments: `report`, `explain` and `kubeflow compile`.
_UNSIGNED_DOCUMENT = re.compile(
    rb'%b data-language=.*<script type="application/gzip" id="packed-counts">.*</html>\s*'
    rb"|%b>\n.*<title>What [^<]* looked at</title>.*\.tree \{ overflow-x.*</html>\s*"
    rb"|# PIPELINE DEFINITION\n.*from plaudit\..*" % (_HTML_START, _HTML_START),
    re.DOTALL,
)
_REPORT_SHEETS = re.compile(
    "Complaints,Praise,No aspect named,(Worse,Trends,)?(Products,)?(Stars,)?Reviews,About"
)


def is_replaceable(path: Path) -> bool:
    """Return whether `path` is missing, empty, or an unedited output file of Plaudit."""
    if not path.is_file() or not path.stat().st_size:
        return True
    with path.open("rb") as stream:
        header = stream.read(64).lstrip()
    if header.startswith((b"<!doctype html>", b"# PIPELINE DEFINITION")):
        return _is_unedited_document(path.read_bytes())
    if header.startswith(b"PK"):
        return _is_unedited_workbook(path)
    recorded_fingerprint = None
    with suppress(OSError, ValueError):  # the cache has no valid record of this path
        recorded_fingerprint, recorded_checksum = _get_record_path(path).read_text().split()
        if recorded_checksum == hash_file(path):
            return True
    # The recorded fingerprint with another checksum means an edit, even a well-formed one.
    return fingerprint_results(path) not in (None, recorded_fingerprint)


def require_replaceable(path: Path, *, force: bool) -> None:
    """Raise OverwriteError unless `force` is set or `path` is replaceable."""
    if not force and not is_replaceable(path):
        raise OverwriteError(
            f"{path} exists, and Plaudit did not write it or it was edited since. "
            "Choose another output path, or pass --force to overwrite it."
        )


@contextmanager
def stage_output(path: Path, *, force: bool, resume: bool = False) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` at the end, if `path` is still replaceable."""
    with stage_file(
        path, resume=resume, before_rename=lambda: require_replaceable(path, force=force)
    ) as temporary_path:
        yield temporary_path
    record_checksum(path)


def record_checksum(path: Path) -> None:
    """Cache the checksum of results or tasks, whose formats have no field for one."""
    if path.is_file() and (fingerprint := fingerprint_results(path)):
        record_path = _get_record_path(path)
        with suppress(OSError):  # the cache may be read-only, and the content check needs none
            record_path.parent.mkdir(parents=True, exist_ok=True)
            record_path.write_text(f"{fingerprint} {hash_file(path)}")


def append_checksum(document: str, comment_template: str = "<!-- {} -->") -> bytes:
    """Encode an HTML or YAML document, ending it with a comment that holds its checksum."""
    content = document.rstrip("\n").encode()
    comment = comment_template.format(f"Plaudit checksum: {_hash_document(content)}")
    return content + f"\n{comment}\n".encode()


def _hash_document(content: bytes) -> str:
    """Hash without carriage returns, which Git adds and removes at checkout."""
    return hashlib.sha256(content.replace(b"\r", b"")).hexdigest()


def _is_unedited_document(content: bytes) -> bool:
    content = content.replace(b"\r", b"")
    if comment := _CHECKSUM_COMMENT.search(content):
        checksum = _hash_document(content[: comment.start()])
        return comment.end() == len(content) and comment[1].decode() == checksum
    return bool(_UNSIGNED_DOCUMENT.fullmatch(content))


def _is_unedited_workbook(path: Path) -> bool:
    """Check XlsxWriter's version and timestamps, which any program that saves the file changes."""
    try:
        with ZipFile(path) as archive:
            application, core, workbook = (
                archive.open(name).read(100_000).decode()
                for name in ("docProps/app.xml", "docProps/core.xml", "xl/workbook.xml")
            )
    except Exception:  # zipfile has no base class for the errors of a malformed archive
        return False
    return (
        "<AppVersion>12.0000</AppVersion>" in application
        and len(set(re.findall(r'W3CDTF">([^<]+)<', core))) == 1
        and bool(_REPORT_SHEETS.fullmatch(",".join(re.findall('<sheet name="([^"]*)"', workbook))))
    )


def _get_record_path(path: Path) -> Path:
    return get_cache_directory() / "checksums" / hashlib.sha256(bytes(path.resolve())).hexdigest()
