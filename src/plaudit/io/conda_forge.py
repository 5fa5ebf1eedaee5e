"""Download a Python package from conda-forge, for packages that have no wheel on PyPI."""

import asyncio
import logging
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from plaudit.errors import PlauditError

_ABI = f"_cp{sys.version_info.major}{sys.version_info.minor}"

log = logging.getLogger(__name__)


class FetchError(PlauditError):
    """A failed download. The caller adds a hint that depends on the package's purpose."""


@contextmanager
def unpack_package(
    name: str, version: str, parent_directory: Path, *, compiled: bool
) -> Iterator[Path]:
    """Extract a package below `parent_directory`, and yield its temporary site-packages.

    `compiled` selects the build for this platform and Python version instead of `noarch`.
    """
    with tempfile.TemporaryDirectory(dir=parent_directory) as temporary_directory:
        try:
            # asyncio.run fails in a thread that has a running event loop, as in a notebook.
            with ThreadPoolExecutor(1) as executor:
                download = _download(name, version, compiled, Path(temporary_directory))
                executor.submit(asyncio.run, download).result()
        except Exception as error:  # rattler's exceptions share no base class
            raise FetchError(str(error)) from error
        yield next(Path(temporary_directory, "package").rglob("site-packages"))


async def _download(name: str, version: str, compiled: bool, directory: Path) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    platform = rattler.Subdir.current() if compiled else rattler.Subdir("noarch")
    gateway = rattler.Gateway(cache_dir=directory / "index")
    requirement = f"{name} =={version}"
    (builds,) = await gateway.query(["conda-forge"], [platform], [requirement], recursive=False)
    if compiled:
        builds = [build for build in builds if any(spec.endswith(_ABI) for spec in build.depends)]
    if not builds:
        raise LookupError(f"conda-forge does not have it for {platform}")
    build = builds[-1]
    log.info("Fetching %s %s (%d MB) from conda-forge", name, version, (build.size or 0) / 1e6)
    await download_and_extract(rattler.Client(), build.url, directory / "package", build.sha256)
