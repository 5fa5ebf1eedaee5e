"""The compiled pipeline's commands inside the CPU image, under a user id without an account."""

import os
import tempfile
from pathlib import Path

import pytest
from kfp.local import subprocess_task_handler

import plaudit
from plaudit.pipeline.kubeflow.local import run_locally

ROOT = Path(__file__).parents[2]
IMAGE = "localhost/plaudit-test"
USER = 12345

pytestmark = pytest.mark.image


@pytest.fixture
def container(shell):
    name = shell("buildah", "from", "--pull-never", IMAGE).out.strip()
    yield name
    shell("buildah", "rm", name)


@pytest.fixture
def volume():
    """A world-writable directory. pytest's directories are private to their owner."""
    mask = os.umask(0)
    with tempfile.TemporaryDirectory() as directory:
        Path(directory).chmod(0o777)
        yield Path(directory)
    os.umask(mask)


def test_default_pipeline_runs_offline_from_ingest_to_register(container, volume, monkeypatch):
    store = f"sqlite:///{volume}/mlflow.db"
    # Steps that would each have a pod run at once on this one machine.
    shared = {"MLFLOW_TRACKING_URI": store, "OMP_NUM_THREADS": "1"}
    run = subprocess_task_handler.run_local_subprocess

    def run_in_image(full_command, env_vars):
        settings = [f"--env={name}={value}" for name, value in (env_vars | shared).items()]
        buildah = [
            "buildah",
            "run",
            "--isolation=chroot",
            f"--user={USER}",
            f"--volume={volume}:{volume}",
        ]
        # With no network at all, a step cannot install or download anything.
        return run(["unshare", "--net", *buildah, *settings, container, "--", *full_command])

    monkeypatch.setattr(subprocess_task_handler, "run_local_subprocess", run_in_image)
    monkeypatch.setattr(
        subprocess_task_handler, "replace_python_executable", lambda command, _: command
    )
    run_locally(ROOT / "pipelines" / "training-cpu.yaml", {}, volume, volume / "artifacts")

    assert (volume / "mlflow.db").stat().st_uid == USER
    monkeypatch.setenv("MLFLOW_TRACKING_URI", store)
    (result,) = plaudit.load("models:/cia-crf/1").analyze(["The waiter was rude."])
    assert [aspect["term"] for aspect in result["aspects"]] == ["waiter"]
    from mlflow import MlflowClient

    versions = MlflowClient(store).search_model_versions()
    papers = {"dtda", "asgcn", "cia-crf", "sliced-gru", "qa-joint"}
    assert {version.name for version in versions} == papers | {"linear", "reviews", "two-step"}
    assert all(version.tags["git_commit"] for version in versions)
