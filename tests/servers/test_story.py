"""From one engineer's data to a champion that another loads, through S3 and the MLflow server."""

import json
import os
from pathlib import Path

import boto3
import pandas as pd
import pytest

import plaudit
from plaudit.bundle.manifest import Bundle

pytestmark = pytest.mark.servers

PARAMS = """\
code: requirements.txt
parser: en_core_web_sm
datasets:
  tiny: {path: data/tiny.jsonl, split: {dev: 0.12, gate: 0.2, test: 0.1}}
corpora: {}
vectors: {pipelines: [], files: {}}
experiments:
  story: {model: linear, dataset: tiny, general: none, domain: none}
analyzers: {}
promotion:
  floors: {accuracy: 0, macro_f1: 0}
  tolerance: 0.3
"""
SPLIT = ("split.gate=0.2", "split.test=0.1")
REQUEST = [{"text": "The pasta was delicious.", "aspects": ["pasta"]}]


def write_rows(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def invert_labels(row):
    opposite = {"positive": "negative", "negative": "positive"}
    aspects = [
        aspect | {"polarity": opposite.get(aspect["polarity"], "neutral")}
        for aspect in row["aspects"]
    ]
    return row | {"aspects": aspects}


@pytest.fixture
def clone(make_project, shell, s3_server, tmp_path, monkeypatch):
    """A fresh clone of a project whose data is in S3 alone."""
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "dvc"))
    origin = make_project(tmp_path / "origin")
    (origin / "params.yaml").write_text(PARAMS)
    for command in (
        "plaudit check",
        "dvc remote add --default storage s3://plaudit/dvc",
        "dvc add data/tiny.jsonl",
        "git add .",
        "git commit --message Start",
        "dvc push",
    ):
        shell(*command.split(), cwd=origin, env=os.environ | s3_server)
    shell("git", "clone", origin, "clone")
    monkeypatch.chdir("clone")


@pytest.mark.usefixtures("clone")
def test_pull_train_promote_and_roll_back_end_to_end(
    shell, cli, s3_server, registry, train, champion, history, tiny_data, starter_rows
):
    import mlflow

    assert not Path("data/tiny.jsonl").exists()
    shell("dvc", "pull", "data/tiny.jsonl.dvc", env=os.environ | s3_server)
    assert Path("data/tiny.jsonl").read_bytes() == tiny_data.read_bytes()

    # Only `dvc push` and `dvc pull` get keys to S3: the server proxies the artifacts.
    shell("dvc", "repro")
    (first,) = registry.search_model_versions("name = 'story'")
    assert first.tags["git_commit"] == shell("git", "rev-parse", "HEAD").out.strip()
    assert any(name.startswith("data.") for name in registry.get_run(first.run_id).data.tags)
    assert registry.get_run(first.run_id).data.params["model"] == "linear"
    assert not registry.get_registered_model("story").aliases
    assert not Path("mlflow.db").exists()
    s3 = boto3.client(
        "s3",
        endpoint_url=s3_server["AWS_ENDPOINT_URL"],
        aws_access_key_id=s3_server["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=s3_server["AWS_SECRET_ACCESS_KEY"],
    )
    directory = registry.get_run(first.run_id).info.artifact_uri.removeprefix("mlflow-artifacts:/")
    stored = s3.get_object(Bucket="plaudit", Key=f"mlflow/{directory}/evaluation/report.json")
    assert stored["Body"].read() == Path("outputs/evaluations/story/report.json").read_bytes()

    for command in ("git add .", "git commit --message Train", "dvc push", "git clone . ../second"):
        shell(*command.split(), env=os.environ | s3_server)
    shell("dvc", "pull", cwd="../second", env=os.environ | s3_server)
    assert Bundle.open(Path("../second/outputs/models/story")).hash == first.tags["bundle_hash"]

    assert cli("promote", "story").status == 0
    assert champion("story") == 1

    train(write_rows("wrong.jsonl", map(invert_labels, starter_rows)), "story", *SPLIT)
    refusal = cli("promote", "story", "--data", write_rows("more.jsonl", starter_rows))
    assert refusal.status == 1
    assert "accuracy falls" in refusal.out
    assert champion("story") == 1

    train("more.jsonl", "story", *SPLIT)
    promotion = cli("promote", "story")
    assert promotion.status == 0, promotion.out + promotion.err
    assert champion("story") == 3
    directories = {1: "outputs/models/story", 3: "model"}
    results = {number: plaudit.load(path).analyze(REQUEST) for number, path in directories.items()}
    assert results[1] != results[3]
    assert plaudit.load("models:/story@champion").analyze(REQUEST) == results[3]

    assert cli("rollback", "story").status == 0
    assert champion("story") == 1
    assert plaudit.load("models:/story@champion").analyze(REQUEST) == results[1]
    served = mlflow.pyfunc.load_model("models:/story@champion")
    assert served.predict(pd.DataFrame(REQUEST)) == results[1]
    assert history("story") == [
        ("promoted", 1, None),
        ("refused", 2, 1),
        ("promoted", 3, 1),
        ("rolled back", 1, 3),
    ]
