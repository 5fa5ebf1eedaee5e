"""Atomic output files and directories, and the cache directory."""

import hashlib
import json
import logging
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from plaudit.errors import PlauditError, is_disk_full

# Lists what Plaudit wrote into a directory, so that replacing it never deletes other files.
CONTENTS_FILE = ".plaudit"
_CHECKSUMS_FILE = ".checksums.json"
# Names in the staging directory. A resumed run must find those of an earlier release.
_NEW_OUTPUT, _OLD_OUTPUT = "draft", "replaced"
# Users edit files of these types, so CONTENTS_FILE has their checksums. A model card has none,
# because its edits are merged into the next card.
_EDITABLE_SUFFIXES = {".csv", ".html", ".jsonl"}
MODEL_CARD = "README.md"

log = logging.getLogger(__name__)


class OverwriteError(PlauditError):
    """Writing an output would overwrite or delete a user's file."""


def get_cache_directory() -> Path:
    """Return $PLAUDIT_CACHE, or else the user's cache directory for Plaudit."""
    return Path(os.environ.get("PLAUDIT_CACHE") or user_cache_path("plaudit"))


def hash_file(path: Path) -> str:
    """Return the SHA-256 of the file at `path` in hexadecimal."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def read_json(path: Path) -> Any:
    """Parse a JSON file that Plaudit wrote. Raise PlauditError if it is corrupt."""
    try:
        return json.loads(path.read_bytes())
    except ValueError, RecursionError:
        raise PlauditError(f"{path} is damaged. Delete and recreate its directory.") from None


def write_json(path: Path, value: object) -> None:
    """Write `value` to `path` as indented UTF-8 JSON."""
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def fill_cache(directory: Path, write_files: Callable[[Path], None]) -> None:
    """Create `directory` atomically with `write_files`, unless it exists and is intact."""
    if _is_cache_intact(directory):
        return
    directory.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{directory}.lock"):
        if _is_cache_intact(directory):  # another process created it meanwhile
            return
        if directory.exists():
            log.warning("%s is damaged. Recreating it.", directory)
        with _replace_directory(directory) as temporary_path:
            write_files(temporary_path)
            checksums = {
                name: hash_file(temporary_path / name)
                for name in _list_entries(temporary_path)
                # Python may rewrite bytecode files at any time.
                if (temporary_path / name).is_file() and not name.endswith(".pyc")
            }
            write_json(temporary_path / _CHECKSUMS_FILE, checksums)


def _is_cache_intact(directory: Path) -> bool:
    """Verify a cache directory. One without checksums, such as a user's, must be non-empty."""
    if not (directory / _CHECKSUMS_FILE).exists():
        return any(directory.glob("*"))
    try:
        checksums = read_json(directory / _CHECKSUMS_FILE)
        return all(hash_file(directory / name) == checksums[name] for name in checksums)
    except PlauditError, FileNotFoundError:
        return False


def check_replaceable(directory: Path) -> None:
    """Reject an output `directory` with a file that Plaudit did not write or a user edited."""
    if not directory.exists():
        return
    if not directory.is_dir():
        raise PlauditError(f"{directory} is a file. Name a new or empty output directory.")
    checksums = _read_contents(directory)
    for name in _list_entries(directory):
        if name not in checksums:
            raise OverwriteError(
                f"{directory} holds {name}, which Plaudit did not write and will not delete. "
                "Name a new or empty output directory."
            )
        if checksums[name] and checksums[name] != _hash_editable_file(directory / name):
            raise OverwriteError(
                f"{directory / name} was edited after Plaudit wrote it. "
                "Move or delete it, or name another output directory."
            )


def require_outside(output_directory: Path, *input_paths: Path) -> None:
    """Reject an `output_directory` whose replacement would delete one of `input_paths`."""
    for path in input_paths:
        if path.resolve().is_relative_to(output_directory.resolve()):
            raise OverwriteError(
                f"Writing {output_directory} would delete the input {path}. "
                "Name another output directory."
            )


def _list_entries(directory: Path) -> list[str]:
    names = (path.relative_to(directory).as_posix() for path in directory.rglob("*"))
    return sorted(name for name in names if name != CONTENTS_FILE)


def _hash_editable_file(path: Path) -> str | None:
    return hash_file(path) if path.suffix in _EDITABLE_SUFFIXES and path.is_file() else None


def _read_contents(directory: Path) -> dict[str, str | None]:
    """Map each path that Plaudit wrote in `directory` to its checksum, if it has one."""
    contents = read_json(directory / CONTENTS_FILE) if (directory / CONTENTS_FILE).exists() else {}
    if isinstance(contents, dict):
        return contents
    # The first release listed top-level names. Only bundles nest, and their manifest has the rest.
    names = list(contents)
    if "bundle.json" in names and (directory / "bundle.json").is_file():
        with suppress(PlauditError, KeyError, TypeError):
            for path in map(PurePosixPath, read_json(directory / "bundle.json")["files"]):
                names += map(str, [path, *path.parents])
                if path.name == "bundle.json":
                    names += (str(path.with_name(name)) for name in (MODEL_CARD, "lineage.json"))
    return dict.fromkeys(names)


@contextmanager
def stage_directory(directory: Path) -> Iterator[Path]:
    """Yield an empty temporary directory that replaces `directory` if the block succeeds."""
    with _replace_directory(directory, lambda: check_replaceable(directory)) as temporary_path:
        check_replaceable(directory)
        yield temporary_path
        if (directory / MODEL_CARD).exists() and not (temporary_path / MODEL_CARD).exists():
            raise OverwriteError(
                f"{directory} holds a model, and this output is not one. Name another directory."
            )
        checksums = {
            name: _hash_editable_file(temporary_path / name)
            for name in _list_entries(temporary_path)
        }
        write_json(temporary_path / CONTENTS_FILE, checksums)


@contextmanager
def stage_file(
    path: Path, *, resume: bool = False, before_rename: Callable[[], None] = lambda: None
) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` if the block succeeds.

    With `resume`, the temporary files are kept after an interruption, for the next run.
    `before_rename` may raise to keep the existing file.
    """
    if path.is_dir():
        raise PlauditError(f"{path} is a directory. Name a file for the output.")
    if path.exists() and not path.is_file():  # a pipe or device, such as /dev/stdout
        yield path
        return
    with _lock_workspace(path, resume) as (temporary_path, target):
        yield temporary_path
        _sync_file(temporary_path)
        before_rename()
        if target.exists():
            _copy_permissions(target, temporary_path)
        temporary_path.replace(target)


@contextmanager
def _replace_directory(
    directory: Path, before_rename: Callable[[], None] = lambda: None
) -> Iterator[Path]:
    """Yield a temporary directory, then flush it to disk and rename it to `directory`."""
    with _lock_workspace(directory) as (temporary_path, target):
        temporary_path.mkdir()
        yield temporary_path
        for path in filter(Path.is_file, temporary_path.rglob("*")):
            _sync_file(path)
        before_rename()
        if target.exists():
            _copy_tree_permissions(target, temporary_path)
            target.rename(temporary_path.with_name(_OLD_OUTPUT))
        temporary_path.rename(target)


def _copy_permissions(source: Path, target: Path) -> None:
    """Give `target` the owner, group, mode and ACL of `source`."""
    status = source.stat()
    for owner, group in (-1, status.st_gid), (status.st_uid, -1):
        with suppress(OSError):  # needs membership of the group, and root for the owner
            os.chown(target, owner, group)
    with suppress(OSError):  # FAT and some network mounts have one fixed mode
        shutil.copystat(source, target)
        if target.stat().st_gid != status.st_gid:
            target.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)
        os.utime(target)


def _copy_tree_permissions(source: Path, target: Path) -> None:
    """Copy permissions path by path. A new file gets no access that an existing file lacks."""
    allowed_mode = 0o777
    for path in filter(Path.is_file, source.rglob("[!.]*")):
        allowed_mode &= path.stat().st_mode | stat.S_IRWXU
    for path in [*target.rglob("*"), target]:
        previous_path = source / path.relative_to(target)
        if previous_path.exists() and previous_path.is_dir() == path.is_dir():
            _copy_permissions(previous_path, path)
        elif path.is_file():
            _restrict_mode(path, allowed_mode)


def _restrict_mode(path: Path, allowed_mode: int) -> None:
    mode = stat.S_IMODE(path.stat().st_mode)
    if excess := mode & 0o777 & ~allowed_mode:
        with suppress(OSError):  # as in _copy_permissions
            path.chmod(mode & ~excess)


def _sync_file(path: Path) -> None:
    """Flush `path` to disk, so that a power failure after its rename cannot leave it empty."""
    with path.open("ab") as stream:
        os.fsync(stream)


@contextmanager
def _lock_workspace(output: Path, resume: bool = False) -> Iterator[tuple[Path, Path]]:
    """Lock a hidden directory beside `output`. Yield a temporary path in it, and the real target.

    Files that a killed run left there are deleted, unless `resume` is set.
    """
    target = output.resolve()
    workspace = target.with_name(f".{target.name}.partial")
    staging_directory, lock = workspace / "work", FileLock(workspace / "lock")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        workspace.mkdir(exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout, FileExistsError, FileNotFoundError:  # the last two: it is cleaning up
        raise PlauditError(f"Another run is writing {output}. Wait for it to end.") from None
    keep_files = False
    try:
        if not resume:
            _clean_staging(staging_directory, target)
        staging_directory.mkdir(stat.S_IRWXU, exist_ok=resume)
        _restrict_mode(staging_directory, stat.S_IRWXU)  # an earlier release may have left it
        yield staging_directory / _NEW_OUTPUT, target
    except (KeyboardInterrupt, OSError, MemoryError, OverwriteError) as error:
        keep_files = resume
        if isinstance(error, OSError) and is_disk_full(error):
            error.filename = str(output)
        raise
    finally:
        if not keep_files:
            _clean_staging(staging_directory, target)
            with suppress(OSError):  # the next run may already be using the directory
                (workspace / "lock").unlink()
                workspace.rmdir()
        lock.release()


def _clean_staging(staging_directory: Path, target: Path) -> None:
    """Delete `staging_directory`, first restoring `target` if a run stopped between renames."""
    if (
        (staging_directory / _OLD_OUTPUT).exists()
        and (staging_directory / _NEW_OUTPUT).exists()
        and not target.exists()
    ):
        (staging_directory / _OLD_OUTPUT).rename(target)
    shutil.rmtree(staging_directory, ignore_errors=True)
