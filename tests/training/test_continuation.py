"""`plaudit train --from`."""

import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
import torch

import plaudit
from plaudit.bundle.manifest import Bundle, finalize_bundle
from plaudit.bundle.weights import read_weights
from plaudit.config.settings import Source
from plaudit.data.loader import DatasetLoader
from plaudit.pipeline.steps import ingest
from plaudit.pipeline.train_files import choose_model
from plaudit.records import Review

MINIMAL_TRAINING = "--set=epochs=1", "--set=learning_rate=1e-9"


@pytest.fixture
def new_rows(starter_rows):
    return starter_rows[1:600:3]


def test_fine_tuning_starter_keeps_predictions_and_fingerprints(cli, onepass, write_rows, new_rows):
    cli("init", ".")
    start = Bundle.open(shutil.copytree(onepass, Path("outputs/models/reviews")))
    options = "--from=starter", "--out=mine", "--set=head_learning_rate=1e-9", *MINIMAL_TRAINING
    outcome = cli("train", write_rows(new_rows), *options)

    assert outcome.status == 0, outcome.err
    (result,) = plaudit.load("mine").analyze("Our room is really bad.")
    assert [(aspect["term"], aspect["polarity"]) for aspect in result["aspects"]] == [
        ("room", "negative")
    ]
    fine_tuned = Bundle.open(Path("mine"))
    assert fine_tuned.manifest.data["start"] == start.hash
    new_fingerprints = {Review("", row["text"]).compute_fingerprint() for row in new_rows}
    assert (
        fine_tuned.read_training_fingerprints()
        == start.read_training_fingerprints() | new_fingerprints
    )


def test_labels_select_default_model(write_rows, new_rows):
    document_rows = [{"text": row["text"], "stars": 5} for row in new_rows]
    paths = write_rows(new_rows), write_rows(document_rows, "whole.jsonl")
    datasets = (list(DatasetLoader().read(Source(path=str(path)))) for path in paths)
    assert list(map(choose_model, datasets)) == ["onepass", "encoder"]


@pytest.mark.parametrize("options", [[], ["--from=starter"]])
def test_dataset_is_opened_once(cli, monkeypatch, onepass, tiny_data, options):
    cli("init", ".")
    shutil.copytree(onepass, "outputs/models/reviews")
    monkeypatch.setattr(ingest, "open_source", open_source_spy := Mock(wraps=ingest.open_source))
    monkeypatch.setattr("plaudit.pipeline.steps.train.train_model", Mock(side_effect=SystemExit(9)))
    assert cli("train", tiny_data, "--out=mine", *options).status == 9
    open_source_spy.assert_called_once()


@pytest.mark.parametrize("name", ["asgcn", "cia-crf"])
def test_fine_tuning_starts_from_bundle_weights(cli, trained_project, write_rows, new_rows, name):
    start = Bundle.open(trained_project.model(name))
    outcome = cli(
        "train", write_rows(new_rows), "--from", start.directory, "--out=mine", *MINIMAL_TRAINING
    )

    assert outcome.status == 0, outcome.err
    fine_tuned = Bundle.open(Path("mine"))
    assert fine_tuned.read_vocabulary() == start.read_vocabulary()
    torch.testing.assert_close(read_weights(fine_tuned), read_weights(start), atol=1e-5, rtol=0)


def test_fine_tuning_keeps_inferred_task(cli, write_rows):
    data = write_rows(
        {"text": f"Unit {index} is {word}.", "polarity": polarity}
        for index in range(60)
        for word, polarity in (("good", "positive"), ("bad", "negative"))
    )
    assert cli("train", data, "--model=linear", "--out=first", "--set=epochs=1").status == 0
    outcome = cli("train", data, "--from=first", "--out=second", "--set=epochs=1")
    assert outcome.status == 0, outcome.err
    assert Bundle.open(Path("second")).manifest.task == "document"


@pytest.mark.parametrize(
    ("name", "option", "message"),
    [
        ("reviews", "--set=seed=2", "two models"),
        ("asgcn", "--set=hidden=77", "--set hidden: the model that --from names has hidden="),
        ("asgcn", "--model=dtda", "is asgcn. Leave out --model"),
        ("asgcn", "--vectors=none", "keeps that model's vectors"),
    ],
)
def test_architecture_change_is_rejected(
    expect_error, trained_project, tiny_data, name, option, message
):
    assert message in expect_error(
        "train", tiny_data, "--from", trained_project.model(name), "--out=m", option
    )


def test_unknown_label_is_rejected(expect_error, onepass, write_rows, new_rows):
    start = shutil.copytree(onepass, Path("start"))
    vocabulary = (start / "vocabulary.json").read_text()
    assert '"neutral"' in vocabulary

    manifest = Bundle.open(start).manifest
    (start / "vocabulary.json").write_text(vocabulary.replace('"neutral"', '"conflict"', 1))
    (start / "bundle.json").unlink()
    finalize_bundle(start, manifest, [], "")
    message = expect_error("train", write_rows(new_rows), "--from", start, "--out=mine")
    assert "has the label neutral" in message
