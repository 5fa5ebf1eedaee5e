"""Read and atomically write single files whose location is a local path or an S3 URI."""

import glob
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from plaudit.errors import PlauditError
from plaudit.io.files import stage_file


def is_s3(location: str) -> bool:
    """Return whether `location` is an S3 URI. Reject a URI with any other scheme."""
    if "://" in location and not location.startswith("s3://"):
        raise PlauditError(
            f"Cannot write to {location.partition('://')[0]}:// URIs. Use s3:// or a path."
        )
    return location.startswith("s3://")


def join_location(directory: str, name: str) -> str:
    """Append `name` to a local directory or an S3 prefix."""
    return f"{directory.rstrip('/')}/{name}"


@contextmanager
def open_local_copy(location: str) -> Iterator[Path | None]:
    """Yield a local path with the file's content, or None if there is no such file."""
    if not is_s3(location):
        yield Path(location) if Path(location).is_file() else None
        return
    from plaudit.io import s3

    with tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory:
        path = Path(temporary_directory, location.rpartition("/")[2])
        yield path if s3.download_object(location, path) else None


def list_versions(prefix: str) -> dict[str, str]:
    """Map each file whose location starts with `prefix` to a token that changes when it does."""
    if is_s3(prefix):
        from plaudit.io import s3

        return s3.list_etags(prefix)
    name_prefix = os.path.basename(prefix)
    paths = Path(os.path.dirname(prefix)).glob(f"{glob.escape(name_prefix)}*")
    # Each key starts with `prefix` as it was typed, which `Path` would normalise.
    stats = {
        prefix + path.name.removeprefix(name_prefix): path.stat()
        for path in filter(Path.is_file, paths)
    }
    return {path: f"{stat.st_mtime_ns}-{stat.st_size}" for path, stat in stats.items()}


@contextmanager
def publish_file(location: str) -> Iterator[Path]:
    """Yield a temporary path, and move or upload it to `location` if the block succeeds."""
    if not is_s3(location):
        with stage_file(Path(location)) as temporary_path:
            yield temporary_path
        return
    from plaudit.io import s3

    with tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory:
        yield (temporary_path := Path(temporary_directory, location.rpartition("/")[2]))
        s3.upload_file(temporary_path, location)


def remove_file(location: str) -> None:
    """Delete the file at `location`, if it exists."""
    if is_s3(location):
        from plaudit.io import s3

        s3.delete_object(location)
    else:
        Path(location).unlink(missing_ok=True)
