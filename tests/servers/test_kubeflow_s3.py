"""What pods do with S3 and a tracking server: pin data, keep checkpoints, and score in shards."""

from pathlib import Path

import pytest
import torch

from plaudit.config.settings import Source
from plaudit.errors import PlauditError
from plaudit.io import locations, s3
from plaudit.pipeline.kubeflow.jobs import PodJob
from plaudit.pipeline.steps.shard import write_shards
from plaudit.training.checkpoints import Checkpoint

pytestmark = pytest.mark.servers


@pytest.fixture(autouse=True)
def set_s3_environment(s3_server, monkeypatch):
    for name, value in s3_server.items():
        monkeypatch.setenv(name, value)


def upload_text(location, text):
    with locations.publish_file(location) as path:
        path.write_text(text)


def test_source_hash_follows_object_content():
    source, pins = Source(path="s3://plaudit/pinned/reviews.jsonl"), []
    for text in "one", "two", "one":
        upload_text(source.path, text)
        pins.append(PodJob(section="corpora")._hash_source(source))
    assert pins[0] == pins[2] != pins[1]


def test_checkpoint_is_stored_in_s3(monkeypatch):
    monkeypatch.setenv("PLAUDIT_CHECKPOINTS", "s3://plaudit/checkpoints/")
    assert Checkpoint.find("run").load() is None
    Checkpoint.find("run").save({"weights": torch.arange(3)})
    assert Checkpoint.find("run").load()["weights"].tolist() == [0, 1, 2]
    Checkpoint.find("run").discard()
    assert not s3.list_objects("s3://plaudit/checkpoints/", required=False)


def test_s3_file_is_scored_into_s3(shell, cli, train, registry, tiny_data):
    train(tiny_data, "sharded", "task=document")
    registry.set_registered_model_alias("sharded", "champion", "1")
    Path("reviews.txt").write_text("".join(f"Visit {index} was lovely.\n" for index in range(7)))
    upload_text("s3://plaudit/scoring/reviews.txt", Path("reviews.txt").read_text())
    assert cli("init", "project").status == 0
    form = {
        "reviews": "s3://plaudit/scoring/reviews.txt",
        "output": "s3://plaudit/scoring/results.jsonl",
        "model": "models:/sharded@champion",
        "rows_per_shard": 4,
    }
    values = [f"--set={name}={value}" for name, value in form.items()]
    # A run that was terminated before its exit handler.
    write_shards(Source(path="reviews.txt"), 2, form["output"], Path("shards"))
    shell("plaudit", "kubeflow", "run-local", "scoring", *values, cwd="project")

    with locations.open_local_copy(form["output"]) as results:
        assert results.read_text() == cli("analyze", "reviews.txt", "--model", form["model"]).out
    assert list(s3.list_objects("s3://plaudit/scoring")) == [
        "scoring/results.jsonl",
        "scoring/reviews.txt",
    ]


def test_failed_run_deletes_its_own_shards_only(shell, cli, monkeypatch, tmp_path):
    import mlflow

    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri := f"sqlite:///{tmp_path}/mlflow.db")
    registry = mlflow.MlflowClient(uri, uri)
    registry.create_registered_model("broken")
    registry.create_model_version("broken", "s3://plaudit/no-such-model")
    Path("reviews.txt").write_text("Cold soup.\n")
    output = "s3://plaudit/failing/results.jsonl"
    (other_shard,) = write_shards(Source(path="reviews.txt"), 2, output, Path("shards"))
    assert cli("init", "project").status == 0
    form = {
        "reviews": Path("reviews.txt").absolute(),
        "output": output,
        "model": "models:/broken/1",
    }
    values = [f"--set={name}={value}" for name, value in form.items()]

    outcome = shell(
        "plaudit", "kubeflow", "run-local", "scoring", *values, cwd="project", check=False
    )

    assert outcome.status == 2
    assert "1 rows in 1 shards" in outcome.err
    remaining_keys = s3.list_objects("s3://plaudit/failing/")
    assert [f"s3://plaudit/{key}" for key in remaining_keys] == [other_shard.get_location(Path())]


def test_shard_rejects_object_that_plaudit_did_not_write():
    Path("reviews.txt").write_text("Cold soup.\n")
    upload_text("s3://plaudit/foreign/sales.csv", "month,total\nMay,7\n")
    with pytest.raises(PlauditError, match="did not write"):
        write_shards(
            Source(path="reviews.txt"), 2, "s3://plaudit/foreign/sales.csv", Path("shards")
        )
    assert list(s3.list_objects("s3://plaudit/foreign/")) == ["foreign/sales.csv"]
