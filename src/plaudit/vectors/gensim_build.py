"""Fetch conda-forge's build of gensim, which has no wheel for this Python.

Run as a program, this installs it into the environment. Once gensim has a wheel, an ordinary
dependency should replace this file.
"""

import importlib
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from plaudit.errors import PlauditError
from plaudit.io.conda_forge import FetchError, unpack_package
from plaudit.io.console import report_errors
from plaudit.io.files import fill_cache, get_cache_directory

_VERSION = "4.4.0"


def ensure_gensim() -> None:
    """Make gensim importable. Unless it is installed, it is fetched once, into the cache."""
    if find_spec("gensim"):
        return
    directory = get_cache_directory() / f"gensim-{_VERSION}-{sysconfig.get_config_var('SOABI')}"
    fill_cache(directory, _install_gensim)
    sys.path.append(str(directory))
    importlib.invalidate_caches()
    try:
        importlib.import_module("gensim.models")
    except (ImportError, SyntaxError) as error:
        raise PlauditError(f"gensim cannot be loaded ({error}). Delete {directory}.") from None


def _install_gensim(directory: Path) -> None:
    try:
        with unpack_package("gensim", _VERSION, directory, compiled=True) as packages:
            for path in sorted(packages.iterdir()):
                path.rename(directory / path.name)
    except FetchError as error:
        raise PlauditError(
            f"Cannot fetch gensim {_VERSION}: {error}. Check your connection to conda-forge, "
            "or install gensim into this environment yourself."
        ) from error


if __name__ == "__main__":
    with report_errors():
        if not find_spec("gensim"):
            _install_gensim(Path(sysconfig.get_path("platlib")))
