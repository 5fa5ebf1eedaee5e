"""Read the files of a DVC project at one git revision, from git or from the DVC remote."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from plaudit.config.credentials import has_credentials
from plaudit.config.telemetry import disable_telemetry
from plaudit.errors import PlauditError


def find_commit(repository: str, revision: str) -> str:
    """Resolve `revision`, or HEAD if it is empty, to a commit hash of `repository`."""
    with _open_repository(repository, revision) as file_system:
        return str(file_system.repo.get_rev())


def download_revision(repository: str, commit: str, path: str, directory: Path) -> Path:
    """Copy the file or directory `path` at `commit` into `directory`, and return the copy."""
    target = directory / Path(path).name
    with _open_repository(repository, commit) as file_system:
        if not file_system.exists(path):
            raise PlauditError(
                f"{repository} has no {path} at {commit[:10]}. Commit it, or `dvc add`, "
                "`dvc push` and commit its .dvc file."
            )
        # `file_system.get` would treat a name such as `reviews[1].csv` as a glob.
        names = file_system.find(path)
        target_paths = [str(target / file_system.relpath(name, path)) for name in names]
        with ThreadPoolExecutor() as pool:
            list(pool.map(file_system.get_file, names, target_paths))
    return target


@contextmanager
def _open_repository(repository: str, revision: str) -> Iterator[Any]:
    """Yield DVC's file system for `revision`, and convert its exceptions into PlauditError."""
    if has_credentials(repository):
        raise PlauditError(
            "The repository URL holds a credential or a query, which run records would expose. "
            "Remove it."
        )
    disable_telemetry()
    from dvc.api import DVCFileSystem

    try:
        file_system = DVCFileSystem(repository, rev=revision or "HEAD", skip_instance_cache=True)
        if os.environ.get("AWS_ENDPOINT_URL"):
            # A committed endpoint, such as 127.0.0.1, is valid on its author's machine only.
            for remote in file_system.repo.config["remote"].values():
                remote.pop("endpointurl", None)
        yield file_system
    except PlauditError:
        raise
    except Exception as error:  # git's, DVC's and the remote's exceptions share no base class
        raise PlauditError(
            f"Cannot read {repository} at {revision or 'HEAD'} ({error}). Check the URL and "
            "the revision, and that its data is in its DVC remote (S3) and you may read it."
        ) from None
