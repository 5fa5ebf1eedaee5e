"""Train, evaluate and compose, as a user without a project does."""

import json
import re
from pathlib import Path

import pytest

import plaudit
from plaudit.bundle.manifest import Bundle


def format_assignments(**settings):
    return [part for key, value in settings.items() for part in ("--set", f"{key}={value}")]


def test_evaluate_reproduces_scores_from_training(
    cli, tiny_data, tiny_vectors, starter_rows, write_rows
):
    # Two of the test texts are in the training file too.
    test = write_rows(starter_rows[1:90:3] + starter_rows[:6:3])
    small = format_assignments(hidden=4, position_size=2, attention_size=4, epochs=1)
    arguments = "--model", "dtda", "--out", "dtda", "--vectors", tiny_vectors, "--test", test

    training = cli("train", tiny_data, *arguments, *small)
    scoring = cli("evaluate", "dtda", test, "--json")

    assert (training.status, scoring.status) == (0, 0), training.err
    assert "in training" not in scoring.err
    printed = map(float, re.findall(r"\d+\.\d", training.out))
    assert [100 * score for score in json.loads(scoring.out).values()] == pytest.approx(
        list(printed), abs=0.06
    )
    assert Bundle.open(Path("dtda")).manifest.settings["hidden"] == 4


def test_answer_is_classified_with_its_question(cli, write_rows):
    rows = [
        {"question": f"Is model {index} {quality}?", "answer": "Very.", "polarity": polarity}
        for index, (quality, polarity) in enumerate(
            [("sturdy", "positive"), ("noisy", "negative")] * 60
        )
    ]
    path = write_rows(rows)
    assert cli("train", path, "--model", "linear", "--out", "qa").status == 0

    results = plaudit.load("qa").analyze(rows[:2])

    assert [(result["question"], result["polarity"]) for result in results] == [
        (row["question"], row["polarity"]) for row in rows[:2]
    ]
    assert json.loads(cli("evaluate", "qa", path, "--json").out) == {"accuracy": 1, "macro_f1": 1}


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("asgcn", ["accuracy", "macro_f1"]),
        ("documents", ["accuracy", "macro_f1"]),
        ("cia-crf", ["span_f1"]),
        ("reviews", ["accuracy", "macro_f1", "span_f1", "pair_f1"]),
    ],
)
def test_evaluate_prints_the_scores_that_apply(cli, trained_project, name, keys):
    test = trained_project.dataset("tiny") / "test.parquet"
    scores = json.loads(cli("evaluate", trained_project.model(name), test, "--json").out)
    recorded = json.loads((trained_project.evaluation(name) / "metrics.json").read_text())
    assert scores == {key: recorded[key] for key in keys}


def test_evaluate_shows_classes_and_warns_of_training_texts(cli, trained_project):
    _, out, err = cli(
        "evaluate", trained_project.model("asgcn"), trained_project.dataset("tiny") / "dev.parquet"
    )
    assert re.search(r"met (\d+) of these \1 texts in training", err)
    _, classes, slices = out.split("\n\n")
    assert "| one aspect (S1) " in slices
    assert re.findall(r"^\| (\w+)", classes, re.MULTILINE) == [
        "class",
        "positive",
        "neutral",
        "negative",
    ]


@pytest.mark.parametrize(
    ("aspect", "message"),
    [({"start": 4, "polarity": "negative"}, "line 1"), ({"start": 5, "polarity": "bad"}, "bad")],
)
def test_evaluate_rejects_invalid_labels(
    expect_error, trained_project, write_rows, aspect, message
):
    path = write_rows([{"text": "Cold soup.", "aspects": [{"term": "soup", "end": 9} | aspect]}])
    assert message in expect_error("evaluate", trained_project.model("asgcn"), path)


def test_composing_again_gives_the_same_bundle(cli, trained_project):
    parts = trained_project.model("cia-crf"), trained_project.model("asgcn")
    assert cli("compose", *parts, "--out", "joined").status == 0
    assert cli("compose", "joined/extractor", "joined/polarity", "--out", "joined").status == 0
    assert Bundle.open(Path("joined")).hash == Bundle.open(trained_project.model("reviews")).hash


def test_compose_rejects_wrong_parts_and_their_directories(expect_error, trained_project):
    extractor, polarity = trained_project.model("cia-crf"), trained_project.model("asgcn")
    assert "extractor first" in expect_error("compose", polarity, extractor, "--out", "joined")
    assert "for document" in expect_error(
        "compose", extractor, trained_project.model("documents"), "--out", "x"
    )
    for directory in extractor, polarity / "inside":
        assert "Name another" in expect_error("compose", extractor, polarity, "--out", directory)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "asgnc"], "Did you mean 'asgcn'?"),
        (["--model", "asgcn", "--set", "hiden=3"], "Did you mean 'hidden'?"),
        (["--model", "asgcn", "--set", "graph=tree"], "'dg' or 'dt'"),
        (["--model", "linear", "--vectors", "glove.txt"], "uses no word vectors"),
    ],
)
def test_train_checks_its_settings_before_reading_data(expect_error, arguments, message):
    assert message in expect_error("train", "absent.jsonl", "--out", "model", *arguments)
