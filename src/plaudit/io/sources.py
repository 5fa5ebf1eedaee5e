"""Resolve a path, an HTTPS URL or an S3 URI to local files."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from plaudit.config.settings import Source
from plaudit.errors import PlauditError
from plaudit.io.files import hash_file
from plaudit.io.listing import select_data_files


@contextmanager
def open_source(source: Source) -> Iterator[list[Path]]:
    """Yield the source's files in name order. Downloads are deleted when the block ends."""
    with tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory:
        scheme = source.path.partition("://")[0].lower() if "://" in source.path else ""
        if scheme == "https":
            files = [_download_url(source, Path(temporary_directory))]
        elif scheme == "s3":
            from plaudit.io import s3

            files = s3.download_objects(source.path, Path(temporary_directory))
        elif scheme:
            raise PlauditError(f"Cannot read {scheme}:// URIs. Use https://, s3:// or a path.")
        else:
            files = _list_files(Path(source.path).expanduser())
        if source.sha256 and scheme != "https":
            _verify_checksum(source, files)
        yield files


def _list_files(path: Path) -> list[Path]:
    """Return `path` if it is a file, or else the data files below it."""
    if not path.exists():
        raise PlauditError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [path]
    relative_paths = (file.relative_to(path).as_posix() for file in _walk_directory(path, ()))
    selected = select_data_files(str(path), relative_paths, lambda name: (path / name).read_bytes())
    files = [path / name for name in selected]
    if broken_links := [file for file in files if not file.exists()]:
        raise PlauditError(
            f"{broken_links[0]} is a broken symbolic link. Restore its target or delete the link."
        )
    if not files:
        raise PlauditError(f"The directory {path} is empty. Put the data in it.")
    return files


def _walk_directory(directory: Path, ancestors: tuple[Path, ...]) -> Iterator[Path]:
    """Yield files, broken links and, unopened, hidden entries. Skip links that form a cycle."""
    if (real_path := directory.resolve()) in ancestors:
        return
    for path in directory.iterdir():
        if path.name.startswith(".") or path.is_file() or not path.exists():
            yield path
        elif path.is_dir():
            yield from _walk_directory(path, (*ancestors, real_path))


def _verify_checksum(source: Source, files: list[Path]) -> None:
    if len(files) > 1:
        raise PlauditError(
            f"{source.path} contains several files, but `sha256` checks one. Remove it."
        )
    if (checksum := hash_file(files[0])) != str(source.sha256).lower():
        raise PlauditError(
            f"{source.path} has the checksum {checksum}, not {source.sha256}. "
            "Get the file again or, if the change is intended, update `sha256`."
        )


def _download_url(source: Source, directory: Path) -> Path:
    """Download an HTTPS source into `directory`, and verify its checksum."""
    import pooch
    from requests import RequestException

    if not source.sha256:
        raise PlauditError(f"{source.name} needs a checksum. Set `sha256` to the file's SHA-256.")
    pooch.get_logger().setLevel(logging.WARNING)
    name = PurePosixPath(unquote(urlsplit(source.path).path)).name or "download"
    try:
        return Path(pooch.retrieve(source.path, f"sha256:{source.sha256}", name, directory))
    except RequestException as error:
        response = error.response
        cause = type(error).__name__ if response is None else f"status {response.status_code}"
        raise PlauditError(
            f"Cannot download {source.name} ({cause}). Check the URL and your connection."
        ) from None
    except ValueError:
        raise PlauditError(
            f"{source.name} does not have the checksum {source.sha256}. "
            "Check the URL or, if the change is intended, update `sha256`."
        ) from None
