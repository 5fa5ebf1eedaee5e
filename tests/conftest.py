"""Fixtures for every test: an isolated environment, a tiny parser, tiny vectors and tiny data."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from importlib import metadata
from inspect import getsource
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import pytest
from filelock import FileLock
from hypothesis import settings
from tiny_encoder import get_tiny_encoder

from plaudit.cli import main
from plaudit.config.telemetry import disable_telemetry

pytest_plugins = ["tiers", "speedups", "bundles", "projects", "manual.fixtures"]

ROOT = Path(__file__).parent.parent
STARTER = ROOT / "data" / "starter" / "english.jsonl"

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# Set before any library reads them. boto3 must never look for real credentials or a real host.
for name in list(os.environ):
    if name.startswith(("AWS_", "MLFLOW_", "PLAUDIT_")):
        del os.environ[name]
os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing-secret",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
    HF_HUB_OFFLINE="1",
    OMP_NUM_THREADS="1",
    PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    **{f"GIT_{role}_NAME": "Test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.com" for role in ("AUTHOR", "COMMITTER")},
)
disable_telemetry()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def write_untrained_parser(directory):
    import spacy

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"hidden_width": 8, "tok2vec": {"width": 8, "depth": 1}}
    parser = nlp.add_pipe("parser", config={"model": model})
    parser.add_label("dep")
    nlp.initialize()
    nlp.meta["version"] = "3.8.0"
    nlp.to_disk(directory)


def get_untrained_parser():
    """Return a tiny parser's directory. It persists between runs, to save importing spaCy."""
    key = crc32(f"{metadata.version('spacy')}{getsource(write_untrained_parser)}".encode())
    directory = ROOT / ".fixture_cache" / f"parser-{key:08x}"
    with FileLock(f"{directory}.lock"):
        if not directory.exists():
            temporary_directory = Path(tempfile.mkdtemp(dir=directory.parent), "parser")
            write_untrained_parser(temporary_directory)
            temporary_directory.rename(directory)
    return directory


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """Plaudit's cache directory. It contains untrained parsers, so that no test downloads one."""
    directory = tmp_path_factory.mktemp("cache")
    for language in "en", "zh":
        pipeline_directory = directory / "spacy" / f"{language}_core_web_sm-3.8.0"
        shutil.copytree(get_untrained_parser(), pipeline_directory)
    os.environ["PLAUDIT_CACHE"] = str(directory)
    return directory


@pytest.fixture(autouse=True)
def chdir_to_tmp_path(tmp_path, monkeypatch):
    """The repository is itself a project; no test may write to its store."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capfd):
    """Run `plaudit` in this process."""

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as system_exit:
            main([str(argument) for argument in arguments])
        return Outcome(system_exit.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def shell(get_fork_variables):
    """Run a program to completion, and with `check` fail the test on a non-zero exit status.

    The stages of `dvc repro` run in the fork server.
    """

    def run(*command, cwd=None, check=True, **options):
        if command[:2] == ("dvc", "repro"):
            options["env"] = (options.get("env") or os.environ) | get_fork_variables()
        process = subprocess.run(
            [str(part) for part in command], cwd=cwd, capture_output=True, text=True, **options
        )
        assert not (check and process.returncode), (
            f"{command}\n{process.stdout[-4000:]}\n{process.stderr[-4000:]}"
        )
        return Outcome(process.returncode, process.stdout, process.stderr)

    return run


@pytest.fixture(scope="session")
def starter_rows():
    """The first 1,000 rows of the English starter data, which cover every domain."""
    return [json.loads(line) for line in STARTER.read_text(encoding="utf-8").splitlines()[:1000]]


@pytest.fixture(scope="session")
def tiny_data(tmp_path_factory, starter_rows):
    """Every third row of `starter_rows`, as a JSON Lines file."""
    path = tmp_path_factory.mktemp("data") / "tiny.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in starter_rows[::3]))
    return path


@pytest.fixture(scope="session")
def tiny_vectors(tmp_path_factory, starter_rows):
    """A GloVe file of random 12-dimensional vectors for the starter's words."""
    import numpy as np

    words = sorted(
        {word.strip(".,!?") for row in starter_rows for word in row["text"].lower().split()} - {""}
    )
    rows = np.random.default_rng(0).normal(size=(len(words), 12)).round(3)
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    lines = (f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, rows, strict=True))
    path.write_text("".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def make_project(tiny_data, tiny_vectors):
    """Create a project whose whole pipeline is fast and downloads nothing."""

    def run_command(*arguments):
        with pytest.raises(SystemExit) as system_exit:
            main(list(arguments))
        assert not system_exit.value.code, arguments

    def make(directory):
        run_command("init", str(directory))
        shutil.copy(tiny_data, directory / "data" / "tiny.jsonl")
        shutil.copy(tiny_vectors, directory / "data" / "glove.txt")
        params = (ROOT / "tests" / "tiny_params.yaml").read_text()
        (directory / "params.yaml").write_text(params.replace("ENCODER", get_tiny_encoder()))
        with chdir(directory):
            run_command("check")  # regenerates dvc.yaml
        return directory

    return make
