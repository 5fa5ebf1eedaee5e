"""Runs the documentation pages that need real servers or a browser."""

import json
import shlex
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
import requests
from manual.pages import ROOT, read_samples
from servers.programs import CHROMIUM_OFFLINE_FLAGS, find_program

pytestmark = pytest.mark.servers

PARAMS = """\
code: requirements.txt
datasets: {ours: {path: data/reviews.jsonl}}
experiments: {manual: {model: linear, dataset: ours}}
"""


@pytest.fixture
def terminal(open_terminal, tmp_path, monkeypatch, onepass):
    """A terminal in a project with a starter model and a clone's deployment directories."""
    monkeypatch.setenv("HOME", str(tmp_path))
    with open_terminal(tmp_path) as terminal:
        terminal.run("plaudit init .")
        shutil.copytree(onepass, "outputs/models/reviews")
        for name in "mlflow", "serving":
            shutil.copytree(ROOT / name, name, ignore=shutil.ignore_patterns(".env"))
        yield terminal


@pytest.fixture
def define_alias(terminal):
    """Return a function that defines `name` in the terminal as an alias of `command`."""
    return lambda name, *command: terminal.run(f'{name}() {{ {shlex.join(command)} "$@"; }}')


@pytest.fixture
def list_deployments(define_alias, kubectl, shell):
    """Return a function that lists the deployments in a namespace."""
    define_alias("kubectl", *kubectl)
    return lambda name: shell(*kubectl, "get", "deployments", "-n", name, "-o", "name").out.split()


def test_report_page_writes_workbook_and_screenshot(terminal, define_alias, add_reviews, tmp_path):
    add_reviews(tmp_path)
    Path("topics.txt").write_text(*read_samples("report.md", "text"))
    Path("docs").mkdir()
    define_alias(
        "chromium", find_program("chromium"), *CHROMIUM_OFFLINE_FLAGS, "--no-sandbox"
    )  # root has no sandbox
    terminal.follow("report.md")
    sheets = pd.read_excel("report.xlsx", sheet_name=None)
    assert "Screen" in sheets["Reviews"].to_csv()
    assert Path("docs/report.png").read_bytes().startswith(b"\x89PNG")


def test_serving_page_starts_both_servers_and_deploys(terminal, list_deployments):
    terminal.run(
        "plaudit train data/starter/english.jsonl --from starter --out mine --register reviews\n"
        "plaudit promote reviews\n"
        "PIPELINE_PASSWORD=from-the-other-page"
    )

    def post_request(body):
        token = Path(".plaudit-token").read_text().strip()
        return requests.post(
            f"http://127.0.0.1:{terminal.ports[8000]}/analyze",
            data=body.encode(),
            headers={"Authorization": f"Bearer {token}"},
            timeout=60,
        ).json()["results"]

    def record_chinese_status():
        statuses.append(post_request('{"texts": ["屏幕很好"]}')[0]["status"])

    statuses = []
    terminal.follow("serving.md", before={"屏幕很好": record_chinese_status})
    record_chinese_status()
    assert statuses == ["failed", "ok"]
    anonymous, authenticated, from_mlflow = (
        json.loads(terminal.get_output(substring))
        for substring in ("/analyze", "Bearer", "/invocations")
    )
    assert anonymous["model"]["registered_as"] == "reviews"
    assert [result["status"] for result in anonymous["results"] + authenticated["results"]] == [
        "ok",
        "ok",
    ]
    assert from_mlflow["predictions"] == anonymous["results"]
    results = post_request(*read_samples("serving.md", "json"))
    assert [result["aspects"][0]["term"] for result in results] == ["handle", "lid"]
    assert list_deployments("plaudit") == ["deployment.apps/plaudit"]


def test_tracking_server_page_deploys_and_shares_data(
    terminal, list_deployments, read_compose, passwords, s3_server, mlflow_server
):
    def start_compose():
        """Check the generated .env, then write the fixture servers' passwords to it."""
        env_file = Path("mlflow/.env")
        assert env_file.stat().st_mode & 0o777 == 0o600
        read_compose(dict(line.split("=") for line in env_file.read_text().split()))
        env_file.write_text("".join(f"{name}={value}\n" for name, value in passwords.items()))

    url = mlflow_server["MLFLOW_TRACKING_URI"]
    terminal.ports = {5000: urlsplit(url).port, 8333: urlsplit(s3_server["AWS_ENDPOINT_URL"]).port}
    Path("params.yaml").write_text(PARAMS)
    shutil.copy("data/starter/english.jsonl", "data/reviews.jsonl")
    terminal.run("rm -r outputs; plaudit check; dvc repro; kubectl create namespace kubeflow")

    terminal.follow("tracking-server.md", before={"compose.yaml up": start_compose})

    assert list_deployments("mlflow") == ["deployment.apps/mlflow"]
    password = terminal.run(
        "kubectl -n kubeflow get secret plaudit -o jsonpath={.data.MLFLOW_TRACKING_PASSWORD}"
        " | base64 --decode"
    )
    requests.get(
        f"{url}/api/2.0/mlflow/registered-models/get?name=manual",
        auth=("pipeline", password),
        timeout=60,
    ).raise_for_status()
    terminal.run("git clone . second; cd second; dvc pull")
    for name in "data/reviews.jsonl", "outputs/models/manual/bundle.json":
        assert Path("second", name).read_bytes() == Path(name).read_bytes()
