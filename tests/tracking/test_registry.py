"""A real SQLite store, filled by `plaudit register`."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import mlflow
import pytest
from recorded_environment import create_isolated_environment

import plaudit
from plaudit.api import open_bundle
from plaudit.bundle.manifest import Bundle
from plaudit.config.project import Project
from plaudit.tracking.packaging import log_bundle
from plaudit.tracking.store import open_store

MODEL_URI = "models:/reviews/latest"
TEXTS = ["The service was slow, but the food was great.", "", "NA", "Café 👍 <br> nice staff"]
TEXTS += ["Das Essen war leider kalt und teuer.", "The 麻婆豆腐 was really very good."]
ROWS = [
    {"id": "a", "text": "Cold soup.", "aspects": ["soup", "wine"]},
    {"id": "b", "text": TEXTS[0], "aspects": None},
    {"id": "c", "text": None, "aspects": None},
]
PYFUNC = """
import json, sys
import mlflow, pandas as pd

uri, texts, rows = json.loads(sys.argv[1])
model = mlflow.pyfunc.load_model(uri)
inputs = pd.DataFrame({"text": texts, "stars": 1}), {"text": texts}, pd.DataFrame(rows)
print(json.dumps([model.predict(data) for data in inputs]))
"""


@pytest.fixture(scope="module")
def project(trained_project, tmp_path_factory, shell):
    project = Project(
        shutil.copytree(trained_project.root, tmp_path_factory.mktemp("store") / "my project")
    )
    for name in "asgcn", "cia-crf":
        shutil.rmtree(project.evaluation(name))
    shell("plaudit", "register", cwd=project.root)
    return project


@pytest.fixture(autouse=True)
def chdir_to_project(project, chdir_to_tmp_path, monkeypatch):
    monkeypatch.chdir(project.root)


@pytest.fixture(scope="module")
def client(project):
    uri = f"sqlite:///{project.root / 'mlflow.db'}"
    return mlflow.MlflowClient(uri, uri)


@pytest.fixture(scope="module")
def predict_isolated(project, shell):
    """Run a logged model with only its recorded requirements installed."""

    def predict(uri, directory):
        with open_store():
            requirements = Path(mlflow.pyfunc.get_model_dependencies(uri)).read_text()
        assert "+" not in requirements  # as in torch's 2.13.0+cpu, which no index has
        python, environment = create_isolated_environment(requirements, directory / "packages")
        request = json.dumps([uri, TEXTS, ROWS])
        _, out, err = shell(*python, "-c", PYFUNC, request, cwd=project.root, env=environment)
        assert "UserWarning" not in err
        return json.loads(out)

    return predict


def test_registering_twice_gives_one_version_and_one_run(cli, client):
    status, _, err = cli("register")
    assert (status, re.findall(r"models:\S+", err)) == (
        0,
        ["models:/documents/1", "models:/reviews/1"],
    )
    assert len(client.search_model_versions()) == 2
    assert len(client.search_runs([client.get_experiment_by_name("plaudit").experiment_id])) == 2


def test_run_records_settings_scores_code_and_data(project, client, tiny_data):
    run_id = client.get_model_version("reviews", "1").run_id
    run, bundle = client.get_run(run_id).data, Bundle.open(project.model("reviews"))
    scores = json.loads((project.evaluation("reviews") / "report.json").read_text())["scores"]

    assert (run.params["extractor.model"], run.params["polarity.hidden"]) == ("cia-crf", "8")
    assert {name: run.metrics[f"test_{name}"] for name in scores} == pytest.approx(scores, abs=1e-4)
    assert [
        metric.value for metric in client.get_metric_history(run_id, "training.polarity.loss")
    ] == [epoch["loss"] for epoch in bundle.parts()["polarity"].manifest.history]
    assert run.tags["code_hash"] == bundle.read_lineage()["code_hash"]
    assert run.tags["bundle_hash"] == bundle.hash
    checksum = hashlib.sha256(tiny_data.read_bytes()).hexdigest()
    assert run.tags["data.polarity.source.tiny.jsonl"] == checksum
    assert {"evaluation/confusion.png", "evaluation/curves.png"} <= {
        artifact.path for artifact in client.list_artifacts(run_id, "evaluation")
    }


def test_directory_registry_cli_and_pyfunc_agree(
    cli, client, analyzer, predict_isolated, write_rows, tmp_path
):
    client.set_registered_model_alias("reviews", "champion", "1")
    text_results, row_results = analyzer.analyze(TEXTS), analyzer.analyze(ROWS)

    assert text_results[0]["aspects"]
    assert plaudit.load("models:/reviews@champion").analyze(TEXTS) == text_results
    printed = cli("analyze", write_rows(ROWS), "--model", "models:/reviews/1").out
    assert list(map(json.loads, printed.splitlines())) == row_results
    assert predict_isolated(MODEL_URI, tmp_path) == [text_results, text_results, row_results]


def test_onnx_model_needs_only_recorded_requirements(onepass, predict_isolated, tmp_path):
    with open_store(), mlflow.start_run():
        uri, _ = log_bundle(Bundle.open(onepass), "graph")
    results = predict_isolated(uri, tmp_path)
    assert results[0] == plaudit.load(onepass).analyze(TEXTS)
    assert not (tmp_path / "packages" / "torch").exists()


def test_every_uri_scheme_opens_bundle(client, project):
    version = client.get_model_version("reviews", "1")
    for uri in MODEL_URI, version.source, f"runs:/{version.run_id}/reviews":
        with open_bundle(uri) as bundle:
            assert bundle.hash == Bundle.open(project.model("reviews")).hash


def test_run_artifact_uri_is_rejected_as_model(client, expect_error):
    uri = f"runs:/{client.get_model_version('reviews', '1').run_id}/evaluation"
    assert "not a Plaudit model" in expect_error("analyze", "--text", "Fine.", "--model", uri)


@pytest.mark.parametrize(
    ("uri", "message"),
    [
        ("models:/review/1", "review"),
        ("models:/reviews/9", "version=9"),
        ("models:/reviews@best", "best"),
        ("models:/reviews", "models:/reviews/latest"),
    ],
)
def test_unknown_uri_gives_one_error_message(expect_error, uri, message):
    assert message in expect_error("analyze", "--text", "Fine.", "--model", uri)
