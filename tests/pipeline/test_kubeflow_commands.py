import json
import os
import re
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
import torch
from ruamel.yaml import YAML

from plaudit.errors import PlauditError
from plaudit.pipeline.kubeflow import cluster

ROOT = Path(__file__).parents[2]


@pytest.fixture
def project(cli):
    assert cli("init", ".").status == 0


def read_compiled(name):
    spec, platform = YAML(typ="safe").load_all(Path("pipelines", name))
    containers = {
        label: item["container"] for label, item in spec["deploymentSpec"]["executors"].items()
    }
    tasks = {
        name: task
        for item in (spec["root"], *spec["components"].values())
        for name, task in item.get("dag", {}).get("tasks", {}).items()
    }
    steps = {name: task for name, task in tasks.items() if f"exec-{name}" in containers}
    return (
        spec,
        containers,
        steps,
        platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"],
    )


def test_compile_sets_images_gpus_and_the_edited_settings(project, cli):
    Path("params.yaml").write_text(
        Path("params.yaml").read_text().replace("patience: 5", "patience: 4321")
    )
    assert (
        cli(
            "kubeflow", "compile", "--image", "team/cpu:1", "--gpu-image", "team/gpu:1", "--gpus", 2
        ).status
        == 0
    )
    spec, containers, steps, _ = read_compiled("training-gpu.yaml")
    train = containers.pop("exec-train")
    assert (train["image"], train["resources"]["accelerator"]["count"]) == ("team/gpu:1", "2")
    assert containers.pop("exec-distil")["image"] == "team/gpu:1"
    assert {item["image"] for item in containers.values()} == {"team/cpu:1"}
    assert "4321" in json.dumps(steps["resolve"])
    assert "accelerator" not in Path("pipelines/training-cpu.yaml").read_text()
    assert spec["root"]["inputDefinitions"]["parameters"]["promote"]["defaultValue"] == ""


@pytest.mark.parametrize("name", ["training-cpu.yaml", "training-gpu.yaml", "scoring.yaml"])
def test_every_task_and_parameter_is_configured_for_the_ui(project, name):
    spec, containers, steps, platform = read_compiled(name)
    for parameter in spec["root"]["inputDefinitions"]["parameters"].values():
        assert parameter["description"]
        assert "defaultValue" in parameter
    for label, step in steps.items():
        container = containers[f"exec-{label}"]
        assert step["taskInfo"]["name"][0].isupper()
        assert step["retryPolicy"]["maxRetryCount"] > 0
        assert {"cpuRequest", "memoryRequest"} <= set(container["resources"])
        assert "pip install" not in " ".join(container["command"])
        if label.startswith(("register", "promote", "pin-model")):
            required = [
                item
                for item in platform[f"exec-{label}"]["secretAsEnv"]
                if not item.get("optional")
            ]
            assert [key["envVar"] for item in required for key in item["keyToEnv"]] == [
                "MLFLOW_TRACKING_URI"
            ]
        if label.startswith(("resolve", "register", "promote", "pin-model", "shard")):
            assert not step["cachingOptions"].get("enableCache")


def test_collected_loops_have_no_custom_name(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    assert cli("kubeflow", "compile", "--out", tmp_path).status == 0
    specs = [next(YAML(typ="safe").load_all(path)) for path in tmp_path.glob("*.yaml")]
    collected = [
        (name, task["taskInfo"]["name"])
        for spec in specs
        for component in spec["components"].values()
        for name, task in component.get("dag", {}).get("tasks", {}).items()
        if "parameterIterator" in task
        and "outputDefinitions" in spec["components"][task["componentRef"]["name"]]
    ]
    assert collected
    assert [title for name, title in collected if title != name] == []


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_gpu_step_fails_without_gpu(make_project, shell, tmp_path):
    make_project(tmp_path)
    outcome = shell(
        "plaudit", "kubeflow", "run-local", "--gpus", 1, "--set", "experiments=cia-crf", check=False
    )
    assert outcome.status == 2
    assert "Error: This run needs 1 GPU" in outcome.err
    assert "Epoch" not in outcome.err
    assert "Traceback" not in outcome.err


@pytest.fixture
def backend(monkeypatch, tmp_path):
    """Answers as the Kubeflow Pipelines REST API does, and keeps the requests."""
    monkeypatch.setenv("KUBEFLOW_TOKEN", "sesame")
    requests = {}
    reply = {
        "pipeline_id": "p1",
        "pipeline_version_id": "v1",
        "experiment_id": "e1",
        "run_id": "r1",
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            path, _, query = self.path.removeprefix("/apis/v2beta1/").partition("?")
            requests[self.command, path] = body
            requests["query", path] = dict(parse_qsl(query))
            known = self.headers.get("Authorization") == "Bearer sesame"
            self.send_response(200 if known or "healthz" in self.path else 401)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(
                b"<h1>Sign in</h1>" if path.startswith("/login") else json.dumps(reply).encode()
            )

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield (
            (
                "kubeflow",
                "submit",
                "--host",
                f"http://127.0.0.1:{server.server_port}",
                "--image",
                "team/cpu:1",
            ),
            requests,
        )
        server.shutdown()


def test_submit_uploads_a_version_and_runs_it(project, backend, cli):
    command, requests = backend
    outcome = cli(*command, "--namespace", "team", "--set", "promote=reviews")
    assert outcome.out.strip().endswith("/#/runs/details/r1"), outcome.err
    assert "image: team/cpu:1" in requests["POST", "pipelines/upload_version"]
    run = json.loads(requests["POST", "runs"])
    assert run["runtime_config"]["parameters"] == {"promote": "reviews"}
    assert run["pipeline_version_reference"] == {"pipeline_id": "p1", "pipeline_version_id": "v1"}
    assert requests["query", "pipelines"]["namespace"] == "team"
    assert requests["query", "pipelines/upload"]["namespace"] == "team"
    assert re.fullmatch("[a-z0-9-]+", requests["query", "pipelines/upload_version"]["name"])


def test_submit_fails_on_sign_in_page_and_on_timeout(backend, monkeypatch):
    monkeypatch.setattr(cluster, "TIMEOUT_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent_socket:
        for host in f"{backend[0][3]}/login", f"http://127.0.0.1:{silent_socket.getsockname()[1]}":
            with pytest.raises(PlauditError, match="did not take the run"):
                cluster.submit_run(ROOT / "pipelines" / "scoring.yaml", {}, host, None)


def test_submit_reports_401_without_the_token(project, backend, expect_error, monkeypatch):
    monkeypatch.setenv("KUBEFLOW_TOKEN", "barley")
    message = expect_error(*backend[0])
    assert "status 401" in message
    assert "barley" not in message


def test_submit_rejects_local_data(project, backend, expect_error):
    command, requests = backend
    Path("data/starter/english.jsonl").write_text("edited")
    assert "cannot read data/starter/english.jsonl" in expect_error(*command)
    assert "Did you mean 'promote'" in expect_error(*command, "--set", "promot=reviews")
    message = expect_error(*command, "--set", "repository=https://127.0.0.1:9/a?token=sesame")
    assert ("has credentials" in message, "sesame" in message) == (True, False)
    assert not requests


@pytest.mark.parametrize(
    ("old", "new", "message_part"),
    [
        ("patience: 5", "patiense: 5", "Did you mean 'patience'"),
        ("data/starter/english.jsonl", "https://me:sesame@data.example/a", "datasets.starter.path"),
        (
            "outputs/datasets/starter/validated/train.parquet",
            "'https://data.example/a?sig=sesame'",
            "corpora.unlabelled.path",
        ),
        (
            "\nvectors:",
            "\nvectors:\n  files: {a: {path: 'https://sesame@data.example/a'}}",
            "files.a.path",
        ),
    ],
)
def test_invalid_settings_and_secrets_reach_no_pipeline(
    project, backend, expect_error, old, new, message_part
):
    command, requests = backend
    Path("params.yaml").write_text(Path("params.yaml").read_text().replace(old, new))
    for message in expect_error("kubeflow", "compile", "--out", "compiled"), expect_error(*command):
        assert message_part in message
        assert "sesame" not in message
    assert not requests
    assert not Path("compiled").exists()


@pytest.mark.parametrize(
    ("form", "message_part"),
    [
        (["scoring", "--set=reviews=new.jsonl"], "cannot read new.jsonl"),
        (["scoring", "--set=output=scored.jsonl"], "cannot write to scored.jsonl"),
        (["training", "--set=params=params.yaml"], "cannot read params.yaml"),
        (["training", "--set=params=s3://a/b", "--set=data=new.jsonl"], "cannot read new.jsonl"),
    ],
)
def test_submit_rejects_local_paths_in_the_form(project, backend, expect_error, form, message_part):
    command, requests = backend
    assert message_part in expect_error(*command, *form)
    assert not requests


@pytest.mark.parametrize(
    "form",
    [
        ["scoring", "--set=reviews=data/starter/english.jsonl"],
        ["scoring", "--set=reviews=s3://a/new.jsonl", "--set=output=s3://a/scored.jsonl"],
        ["training", "--set=params=other.yaml", "--set=repository=https://git.example/a"],
    ],
)
def test_submit_accepts_locations_that_a_pod_can_read(project, backend, cli, form):
    command, requests = backend
    assert cli(*command, *form).status == 0
    assert ("POST", "runs") in requests


def test_public_module_imports_without_kfp_authoring_api(shell):
    """KFP's executor sets this variable in every pod."""
    environment = os.environ | {"_KFP_RUNTIME": "true"}
    command = sys.executable, "-c", "import plaudit.kubeflow"
    assert shell(*command, env=environment, check=False).err == ""
