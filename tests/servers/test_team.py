"""Two clones of one project share data and outputs through a DVC remote in S3."""

import json
import re
import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from plaudit.bundle.manifest import Bundle
from plaudit.io import revisions

pytestmark = pytest.mark.servers

DATA = "data/shop/2026/reviews.jsonl"
EXPERIMENT = {"model": "linear", "dataset": "shop"}


def update_params(**sections):
    YAML().dump({**YAML().load(Path("params.yaml")), **sections}, Path("params.yaml"))


@pytest.fixture
def run(shell):
    """Run commands in the working directory, and return the last one's standard output."""
    return lambda *commands: [shell(*command.split()) for command in commands][-1].out


@pytest.fixture
def origin(bucket, cli, run, tiny_data, tmp_path, monkeypatch):
    """The working directory: a project with a nested data file and an S3 remote."""
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "dvc"))
    assert cli("init", "origin").status == 0
    monkeypatch.chdir("origin")
    Path(DATA).parent.mkdir(parents=True)
    shutil.copy(tiny_data, DATA)
    run(f"dvc remote add --default storage s3://plaudit/{tmp_path.name}", f"dvc add {DATA}")
    return Path.cwd()


def test_colleague_pulls_outputs_and_retrains_nothing(origin, run, cli, tiny_data, monkeypatch):
    update_params(
        datasets={"shop": {"path": DATA}},
        corpora={},
        experiments={"baseline": EXPERIMENT},
        analyzers={},
    )
    run(
        "plaudit check",
        "dvc repro",
        "git add .",
        "git commit --message Train",
        "dvc push",
        "git clone . ../clone",
    )
    assert run("git ls-files data/shop").split() == [f"{DATA}.dvc"]
    expected_results = cli("results").out
    monkeypatch.chdir("../clone")

    _, *constraints = Path("requirements.txt").read_text().splitlines(keepends=True)
    Path("requirements.txt").write_text("".join(["plaudit @ file:///elsewhere\n", *constraints]))
    assert json.loads(run("dvc pull", "dvc status --json")) == {}
    assert Path(DATA).read_bytes() == tiny_data.read_bytes()
    assert "Running stage" not in run("dvc repro")

    assert "baseline" in expected_results
    assert cli("results").out == expected_results
    assert "models:/baseline/1" in cli("register").err
    model = Path("outputs/models/baseline")
    assert Bundle.open(model).hash == Bundle.open(origin / model).hash

    update_params(experiments={"baseline": EXPERIMENT | {"settings": {"window": 2}}})
    stages = re.findall(r"Running stage '(.*)'", run("dvc repro"))
    assert stages == ["check", "train@baseline", "evaluate@baseline", "register@baseline"]
    assert "models:/baseline/2" in cli("register").err

    Path("constraints.txt").write_text("plaudit==99\n")
    outdated_stages = json.loads(run("dvc status --json"))
    assert {"ingest@shop", "train@baseline", "register@baseline"} <= set(outdated_stages)


def test_pod_endpoint_overrides_committed_endpoint(origin, run, tiny_data, tmp_path):
    run("dvc push data/shop/2026/reviews.jsonl.dvc")
    run("dvc remote modify storage endpointurl http://127.0.0.1:9")
    run("git add .", "git commit --message Start")
    shutil.rmtree(".dvc/cache")
    Path(DATA).unlink()
    for index, repository in enumerate([str(origin), origin.as_uri()]):
        path = revisions.download_revision(repository, "HEAD", DATA, tmp_path / str(index))
        assert path.read_bytes() == tiny_data.read_bytes()
