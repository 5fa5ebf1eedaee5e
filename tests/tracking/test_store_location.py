"""Which MLflow store `make run` and DVC experiments write to."""

import os
import shutil
from pathlib import Path

import pytest

from plaudit.tracking.store import get_tracking_uri

SHARED_STORE = {
    "MLFLOW_TRACKING_URI": "sqlite:///team.db",
    "MLFLOW_REGISTRY_URI": "sqlite:///team.db",
}


@pytest.mark.parametrize("as_arguments", [False, True])
def test_make_run_hides_shared_store_from_its_commands(shell, as_arguments):
    shutil.copy(Path(__file__).parents[2] / "Makefile", ".")
    Path(".venv/bin").mkdir(parents=True)
    for program in map(Path, (".venv/bin/plaudit", ".venv/bin/dvc")):
        program.write_text('#!/bin/sh\necho "$1$MLFLOW_TRACKING_URI$MLFLOW_REGISTRY_URI" >>calls\n')
        program.chmod(0o755)
    arguments = [f"{name}={uri}" for name, uri in SHARED_STORE.items() if as_arguments]
    environment = os.environ | ({} if as_arguments else SHARED_STORE)
    shell("make", "--old-file=.venv/.installed", "run", *arguments, env=environment)
    calls = Path("calls").read_text().split()
    assert {"repro", "register", "promote"} <= set(calls)
    assert not [call for call in calls if "team.db" in call]


def test_temporary_dvc_experiment_uses_workspace_database(shell, tmp_path):
    script = "from plaudit.tracking.store import get_tracking_uri; print(get_tracking_uri())"
    command = f'python -c "{script}" >{tmp_path}/uri'
    Path("dvc.yaml").write_text(f"stages:\n  locate:\n    cmd: '{command}'\n")
    Path("params.yaml").write_text("format: 1\n")
    for setup in "git init", "dvc init", "git add .", "git commit --message Start":
        shell(*setup.split())
    shell("dvc", "exp", "run", "--temp")
    assert Path("uri").read_text().strip() == get_tracking_uri()


@pytest.mark.parametrize("subdirectory", ["", "models/reviews"])
@pytest.mark.parametrize("uri", ["", "sqlite:///mlflow.db"])
def test_experiment_copy_maps_to_workspace(tmp_path, monkeypatch, subdirectory, uri):
    copy = tmp_path / ".dvc/tmp/exps/tmp1234"
    for directory in copy / ".dvc", copy / subdirectory:
        directory.mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(copy / subdirectory)
    monkeypatch.setenv("DVC_ROOT", str(tmp_path))
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    assert get_tracking_uri() == f"sqlite:///{tmp_path / subdirectory}/mlflow.db"
