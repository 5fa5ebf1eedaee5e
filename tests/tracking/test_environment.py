"""Registration is isolated from the user's MLflow variables and working directory."""

import os
from pathlib import Path

import mlflow
import pytest
from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository

from plaudit.api import open_bundle
from plaudit.pipeline.steps.register import register_model
from plaudit.tracking import environment
from plaudit.tracking.store import open_store


@pytest.fixture
def register_shop(trained_project):
    model, data = "reviews", trained_project.dataset("tiny")
    return lambda: register_model(
        trained_project.model(model), trained_project.evaluation(model), data, "shop"
    )


def test_register_ignores_caller_run_and_uv_project(register_shop, monkeypatch):
    with open_store(create=True) as store:
        caller_run_id = store.client.create_run(store.get_or_create_experiment("mine")).info.run_id
    monkeypatch.setenv("MLFLOW_RUN_ID", caller_run_id)
    Path("pyproject.toml").touch()
    Path("uv.lock").touch()

    register_shop()

    with open_store():
        run = mlflow.get_run(caller_run_id)
    assert (run.info.status, run.data.params, os.environ["MLFLOW_RUN_ID"]) == (
        "RUNNING",
        {},
        caller_run_id,
    )
    assert list(Path("mlruns").rglob("requirements.txt"))
    assert not list(Path("mlruns").rglob("uv.lock"))


def test_transfer_timeout_grows_with_model_size(register_shop, trained_project, monkeypatch):
    timeouts = []

    def record_timeout(transfer):
        def wrapper(*arguments, **options):
            timeouts.append(int(os.environ["MLFLOW_HTTP_REQUEST_TIMEOUT"]))
            return transfer(*arguments, **options)

        return wrapper

    for name in "log_artifacts", "download_artifacts":
        transfer = getattr(LocalArtifactRepository, name)
        monkeypatch.setattr(LocalArtifactRepository, name, record_timeout(transfer))
    weights = trained_project.model("reviews").rglob("*.safetensors")
    size = sum(path.stat().st_size for path in weights)
    monkeypatch.setattr(environment, "MIN_BYTES_PER_SECOND", size // 100)

    register_shop()
    with open_bundle("models:/shop/1"):
        *_, upload, data, download = timeouts

    assert min(upload, download) >= 110
    assert data == int(os.environ["MLFLOW_HTTP_REQUEST_TIMEOUT"]) == 10
