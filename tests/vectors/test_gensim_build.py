"""Fetch gensim from a local channel that holds builds for several Python versions."""

import hashlib
import sys
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
import rattler

from plaudit.errors import PlauditError
from plaudit.vectors import gensim_build

THIS_PYTHON = f"3.{sys.version_info.minor}"


def create_package(python, suffix=""):
    marker = Path("marker")
    marker.write_text(python + suffix)
    package = Path(f"gensim-4.4.0-{python}{suffix}.tar.bz2").absolute()
    with tarfile.open(package, "w:bz2") as archive:
        archive.add(marker, f"lib/python{python}/site-packages/gensim/built_for")
    return SimpleNamespace(
        url=package.as_uri(),
        size=0,
        sha256=hashlib.sha256(package.read_bytes()).digest(),
        depends=[f"python_abi {python}.* *_cp{python.replace('.', '')}{suffix}"],
    )


@pytest.fixture
def builds(monkeypatch, tmp_path):
    packages = [create_package("3.9"), create_package(THIS_PYTHON, "t")]

    async def query(*arguments, **options):
        return [packages]

    monkeypatch.setattr(rattler, "Gateway", lambda **options: SimpleNamespace(query=query))
    monkeypatch.setattr(gensim_build, "find_spec", lambda name: None)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("PLAUDIT_CACHE", str(tmp_path / "cache"))
    return packages


def test_matching_build_is_fetched_and_refetched_when_damaged(builds):
    builds.insert(1, create_package(THIS_PYTHON))
    gensim_build.ensure_gensim()
    marker = Path(sys.path[-1], "gensim", "built_for")
    assert marker.read_text() == THIS_PYTHON
    marker.write_text("damaged")
    gensim_build.ensure_gensim()
    assert marker.read_text() == THIS_PYTHON


@pytest.mark.usefixtures("builds")
def test_missing_build_raises_error_with_hint():
    with pytest.raises(PlauditError, match=r"does not have it for .* install gensim"):
        gensim_build.ensure_gensim()
    assert not [path for path in Path("cache").iterdir() if path.is_dir()]
