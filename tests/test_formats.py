"""What the release stored still opens. Its code comes from git, and writes the files anew."""

import json
import os
import shlex
import shutil
import sys
import tarfile
from pathlib import Path

import networkx
import pytest
from dvc.repo import Repo

import plaudit
from plaudit.config.params_file import ParamsFile
from plaudit.config.settings import PROJECT_FORMAT
from plaudit.data.results import read_results

ROOT = Path(__file__).parents[1]
RELEASE = "840ffdf"
TEXT = "The fish soup was rich but our waiter was slow. We left early."
ASPECT_ROW = {"text": TEXT, "aspects": ["soup", "waiter"]}
QUESTION_ROW = {"text": TEXT, "question": "Any good?"}
ROWS = {
    **{name: [ASPECT_ROW] for name in ("asgcn", "dtda", "linear")},
    **{name: [TEXT] for name in ("cia-crf", "sliced-gru")},
    **{name: [TEXT, ASPECT_ROW] for name in ("onepass", "analyzer")},
    **{name: [QUESTION_ROW] for name in ("qa-joint", "encoder")},
    "outputs/models/shop": [ASPECT_ROW],
    "models:/shop@champion": [ASPECT_ROW],
}
RESULT_FILES = ["results.jsonl", "results.csv", "results.parquet", "results.tsv.gz"]
REVIEWS_CSV = f"id,text,stars,status\n007,{TEXT},2,open\n8,,5,\n9,=Great soup!,4,closed\n"
PARAMS = """\
code: requirements.txt
parser: en_core_web_sm
datasets:
  tiny: {path: data/tiny.jsonl, split: {gate: 0.2}}
corpora: {}
vectors: {pipelines: [], files: {}}
experiments:
  shop: {model: linear, dataset: tiny, general: none, domain: none, settings: {epochs: 2}}
analyzers: {}
promotion: {floors: {accuracy: 0, macro_f1: 0}}
"""


def list_stage_commands(project_directory):
    """Return the arguments of each command that `dvc repro` would run, in its order."""
    with Repo(str(project_directory)) as repo:
        stages = networkx.dfs_postorder_nodes(repo.index.graph)
        return [shlex.split(stage.cmd)[1:] for stage in stages]


@pytest.fixture(scope="module")
def release(shell, tmp_path_factory):
    """The source tree of the release, which is a project too."""
    directory = tmp_path_factory.mktemp("release")
    if shell("git", "cat-file", "-e", RELEASE, cwd=ROOT, check=False).status:
        pytest.skip("a source archive or shallow clone lacks the release's code")
    shell("git", "archive", "--output", directory / "files.tar", RELEASE, cwd=ROOT)
    with tarfile.open(directory / "files.tar") as archive:
        archive.extractall(directory, filter="data")
    # The release imports pycld2, which needs a compiler. Every text here is English.
    (directory / "src/pycld2.py").write_text("def detect(*_, **__): return 1, 0, [('', 'en')]\n")
    (directory / "src/pycld2-0.42.dist-info").mkdir()
    (directory / "src/pycld2-0.42.dist-info/METADATA").write_text("Name: pycld2\nVersion: 0.42\n")
    shell("git", "init", cwd=directory)
    return directory


@pytest.fixture(scope="module")
def stored(release, shell, cache, tiny_data, tmp_path_factory):
    """A project that the release has run, with its registry, results and a bundle of each model."""
    directory = tmp_path_factory.mktemp("stored")
    for name in ".dvc", "components", "pipelines":
        shutil.copytree(release / name, directory / name)
    for name in "dvc.yaml", ".gitignore":
        shutil.copy(release / name, directory)
    shutil.copy(release / "constraints.txt", directory / "requirements.txt")
    (directory / "data").mkdir()
    shutil.copy(tiny_data, directory / "data")
    (directory / "params.yaml").write_text(PARAMS)
    (directory / "reviews.csv").write_text(REVIEWS_CSV)
    shell("git", "init", cwd=directory)
    commands = [*list_stage_commands(directory), ["promote", "shop"]]
    commands += [
        ["analyze", "reviews.csv", "--model", "onepass", "--out", name] for name in RESULT_FILES
    ]
    commands += [["report", "results.csv", "--out", name] for name in ("old.html", "old.xlsx")]
    python_path = os.pathsep.join(str(release / name) for name in ("src", "tests"))
    shell(
        *(sys.executable, "-P", ROOT / "tests" / "write_release_fixtures.py"),
        json.dumps([commands, ROWS]),
        cwd=directory,
        env=os.environ | {"PYTHONPATH": python_path},
    )
    return directory


@pytest.fixture
def expected(stored, release, monkeypatch):
    """What the release read from those files. The test runs in their directory."""
    monkeypatch.chdir(stored)
    expected = json.loads(Path("expected.json").read_text())
    assert Path(expected["package"]).is_relative_to(release)
    assert set(expected["models"]) <= set(ROWS)
    return expected


@pytest.mark.parametrize("model", ROWS)
def test_released_bundle_gives_same_predictions(expected, model):
    predictions = expected["predictions"][model]
    assert {result["status"] for result in predictions} == {"ok"}
    assert plaudit.load(model).analyze(ROWS[model]) == predictions


@pytest.mark.parametrize("model", ["onepass", "encoder", "asgcn", "cia-crf", "qa-joint", "dtda"])
def test_released_weights_load_into_model_class(expected, model):
    """`train --from` reads the PyTorch weights, which inference with an ONNX graph does not."""
    from plaudit.bundle.manifest import Bundle
    from plaudit.bundle.weights import load_model, read_weights

    bundle = Bundle.open(Path(model))
    assert load_model(bundle).state_dict().keys() == read_weights(bundle).keys()


@pytest.mark.parametrize("name", RESULT_FILES)
def test_released_results_are_read_unchanged(expected, cli, name, tmp_path):
    results = list(read_results(Path(name)))
    assert results == expected["results"][name]
    assert [result["status"] for result in results] == ["ok", "empty", "ok"]
    assert cli("report", name, "--out", tmp_path / "report.html").status == 0


@pytest.mark.parametrize("name", RESULT_FILES)
def test_analyze_replaces_released_results_with_equal_ones(expected, cli, name, tmp_path):
    output_path = Path(shutil.copy(name, tmp_path))
    outcome = cli("analyze", "reviews.csv", "--model", "onepass", "--out", output_path)
    assert outcome.status == 0, outcome.err
    assert list(read_results(output_path)) == expected["results"][name]


@pytest.mark.parametrize("name", ["old.html", "old.xlsx"])
def test_report_replaces_released_report(expected, cli, name):
    outcome = cli("report", "results.csv", "--out", name)
    assert outcome.status == 0, outcome.err


def test_released_registry_keeps_history_and_gates_new_version(expected, cli, tmp_path):
    assert "| promoted | 1 " in cli("history", "shop").out
    arguments = "--model=linear", "--set=split.gate=0.2", "--set=split.test=0.1", "--set=epochs=3"
    training = cli("train", "data/tiny.jsonl", *arguments, f"--out={tmp_path}/m", "--register=shop")
    assert training.status == 0, training.err
    outcome = cli("promote", "shop")
    assert outcome.status in (0, 1), outcome.err
    assert "champion (1)" in outcome.out


def test_released_project_opens_and_runs_again(expected, stored, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(stored, tmp_path / "project"))
    scores = cli("results").out
    assert "| shop " in scores
    # Last to first, so that each stage reads what the release wrote.
    for command in reversed(list_stage_commands(Path.cwd())):
        outcome = cli(*command)
        assert outcome.status == 0, outcome.err
    assert cli("results").out == scores


@pytest.mark.parametrize("commands", [["dvc repro"], ["plaudit upgrade", "dvc repro"]], ids=repr)
def test_released_project_runs_under_dvc(stored, shell, cli, tmp_path, monkeypatch, commands):
    monkeypatch.chdir(shutil.copytree(stored, tmp_path / "project"))
    expected_scores = cli("results").out
    shutil.rmtree("outputs")
    for command in commands:
        shell(*command.split())
    assert cli("results").out == expected_scores


def test_released_settings_compile_after_upgrade(release, cli, expect_error, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "project"))
    assert ParamsFile(release / "params.yaml").params.format == 1
    assert ParamsFile(release / "presets" / "papers.yaml").params.format == 1
    assert cli("check").status == 0
    assert "Run `plaudit upgrade`" in expect_error("kubeflow", "compile")
    assert cli("upgrade").status == 0
    assert cli("kubeflow", "compile").status == 0
    (backup_directory,) = Path().glob("upgrade-backup-*")
    assert "no-vectors" in (backup_directory / "dvc.yaml").read_text()


@pytest.mark.parametrize("name", ["params.yaml", "presets/papers.yaml"])
def test_new_project_states_its_format(name):
    assert f"\nformat: {PROJECT_FORMAT}\n" in (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command", ["check", "results", "promote shop", "kubeflow compile", "step ingest a --out a"]
)
def test_newer_project_format_is_rejected(expect_error, command):
    Path("dvc.yaml").touch()
    Path("params.yaml").write_text(f"unheard: of\nformat: {PROJECT_FORMAT + 1}\n{PARAMS}")
    assert expect_error(*command.split()).endswith(
        f"params.yaml has project format {PROJECT_FORMAT + 1}, and this Plaudit reads up to "
        f"{PROJECT_FORMAT}. Upgrade Plaudit.\n"
    )
