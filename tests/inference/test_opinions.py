"""A tiny onepass model with opinions, through training, every output format and the gate."""

import json
from itertools import product
from pathlib import Path

import pytest

import plaudit
from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import PromotionSettings, Source
from plaudit.data.loader import DatasetLoader
from plaudit.evaluation.gate import ModelInterface, compare_models
from plaudit.evaluation.scoring import evaluate_bundle
from plaudit.inference.results import read_results
from plaudit.tracking.store import open_store

TEXT = "The food was great, but the staff was bad."
CATEGORIES = {"food": "product", "soup": "product", "staff": "service", "service": "service"}
PHRASES = {"great": "positive", "good": "positive", "terrible": "negative", "bad": "negative"}


def create_opinion(phrase, target):
    category = CATEGORIES.get(target, "general")
    return {"phrase": phrase, "target": target, "polarity": PHRASES[phrase], "category": category}


@pytest.fixture(scope="module")
def opinion_data(tmp_path_factory):
    clauses = list(product(PHRASES, CATEGORIES))
    rows = [
        {
            "text": f"The {first[1]} was {first[0]}, but the {second[1]} was {second[0]}.",
            "opinions": [create_opinion(*first), create_opinion(*second)],
        }
        for first, second in product(clauses, repeat=2)
        if first[0] != second[0] and first[1] != second[1]
    ]
    rows += [
        {"text": f"{start} {verb} {phrase}.", "opinions": [create_opinion(phrase, None)]}
        for start, verb, phrase in product(("It", "This", "That"), ("is", "was", "is so"), PHRASES)
    ]
    rows += [
        {"text": f"The {target} was {phrase}.", "opinions": [create_opinion(phrase, target)]}
        for phrase, target in clauses
    ]
    path = tmp_path_factory.mktemp("data") / "opinions.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def model(train_encoder, opinion_data):
    settings = {"epochs": 20, "batch_size": 8, "dropout": 0, "layer_decay": 1}
    return train_encoder("onepass", opinion_data, run_on_fraction=0, **settings)


def list_quads(result):
    keys = "phrase", "target", "polarity", "category"
    return [tuple(map(opinion.get, keys)) for opinion in result["opinions"]]


def test_phrases_are_linked_to_their_own_targets(model):
    explicit, implicit = plaudit.load(model).analyze([TEXT, "It was terrible."])
    assert list_quads(explicit) == [
        ("great", "food", "positive", "product"),
        ("bad", "staff", "negative", "service"),
    ]
    assert [aspect["term"] for aspect in explicit["aspects"]] == ["food", "staff"]
    (opinion,) = implicit["opinions"]
    assert 0.5 < opinion.pop("confidence") <= 1
    assert opinion == create_opinion("terrible", None) | {
        "start": 7,
        "end": 15,
        "target_start": None,
        "target_end": None,
    }


def test_requested_aspects_restrict_opinions(model):
    (result,) = plaudit.load(model).analyze(f"{TEXT} It was good.", aspects="staff")
    assert list_quads(result) == [("bad", "staff", "negative", "service")]


def test_result_is_independent_of_other_texts(model, starter_rows):
    texts = [TEXT, "<br>", "👍 &amp; " + TEXT * 40, *(row["text"] for row in starter_rows[:20])]
    analyzer = plaudit.load(model)
    results = analyzer.analyze({"id": 1, "text": text} for text in texts)
    assert results == [analyzer.analyze({"id": 1, "text": text})[0] for text in texts]
    assert len(results[2]["opinions"]) >= 70
    for text, result in zip(texts, results, strict=True):
        for opinion in result["opinions"]:
            assert text[opinion["start"] : opinion["end"]] == opinion["phrase"]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.parquet"])
def test_opinions_round_trip_through_result_files(cli, model, write_rows, name):
    rows = [{"id": "a", "text": TEXT}, {"id": "b", "text": "It was terrible."}]
    for _ in range(2):  # the second run must recognise the file as its own
        assert cli("analyze", write_rows(rows), "--model", model, "--out", name).status == 0
    assert list(read_results(Path(name))) == plaudit.load(model).analyze(rows)


def test_opinions_round_trip_through_label_studio(cli, model, write_rows):
    rows = write_rows([{"text": TEXT}, {"text": "It was terrible."}])
    assert cli("analyze", rows, "--model", model, "--label-studio=tasks.json").status == 0
    tasks = json.loads(Path("tasks.json").read_text())
    export = [
        {"id": index, "data": task["data"], "annotations": [{"id": 1, **task["predictions"][0]}]}
        for index, task in enumerate(tasks)
    ]
    Path("export.json").write_text(json.dumps(export))
    for review in DatasetLoader().read(Source(path="export.json")):
        (result,) = plaudit.load(model).analyze(review.text)
        quads = [
            (item.phrase, item.target, item.polarity, item.category) for item in review.opinions
        ]
        assert quads == list_quads(result)
    assert "negative opinion" in Path("tasks.config.xml").read_text()


def test_evaluate_and_explain_show_opinions(cli, model, opinion_data):
    scores = json.loads(cli("evaluate", model, opinion_data, "--json").out)
    assert scores["triplet_f1"] >= scores["quad_f1"] > 0.8
    assert cli("explain", "--text", TEXT, "--model", model, "--out=why.html").status == 0
    assert "“bad” about “staff”" in Path("why.html").read_text()


def test_gate_accepts_added_opinions_and_rejects_lost_ones(model, onepass, opinion_data):
    bundles = Bundle.open(model), Bundle.open(onepass)
    new, old = (ModelInterface.from_manifest(bundle.manifest) for bundle in bundles)
    assert new.describe_mismatch(old) is None
    assert "without opinions" in old.describe_mismatch(new)
    reviews = list(DatasetLoader().read(Source(path=str(opinion_data))))
    challenger, champion = (evaluate_bundle(bundle, reviews) for bundle in bundles)
    metrics = {
        item.name: item for item in compare_models(challenger, champion, PromotionSettings())
    }
    assert metrics["triplet_f1"].champion is None
    assert metrics["pair_f1"].champion == champion.scores["pair_f1"]


def test_fine_tuning_adds_opinion_heads(cli, onepass, opinion_data):
    outcome = cli("train", opinion_data, "--from", onepass, "--out=new", "--set=epochs=1")
    assert outcome.status == 0, outcome.err
    assert Bundle.open(Path("new")).manifest.settings["categories"] == [
        "general",
        "product",
        "service",
    ]
    assert "opinions" in plaudit.load("new").analyze(TEXT)[0]
    assert "opinions" not in plaudit.load(onepass).analyze(TEXT)[0]


def test_student_learns_opinions_and_new_categories_and_is_served_by_mlflow(
    cli, model, opinion_data, write_rows
):
    import mlflow
    import pandas as pd

    Path("renamed.jsonl").write_text(opinion_data.read_text().replace('"general"', '"other"'))
    corpus = write_rows({"text": f"The soup was bad on day {day}."} for day in range(20))
    options = "--from", model, "--teacher", model, "--corpus", corpus, "--set=split.gate=0"
    outcome = cli(
        "train", "renamed.jsonl", *options, "--set=epochs=1", "--out=new", "--register=shop"
    )
    assert outcome.status == 0, outcome.err
    categories = Bundle.open(Path("new")).manifest.settings["categories"]
    assert categories == ["general", "product", "service", "other"]
    with open_store():
        served = mlflow.pyfunc.load_model("models:/shop/1")
    (result,) = served.predict(pd.DataFrame({"text": [TEXT]}))
    assert result["opinions"]
    assert result["opinions"] == plaudit.load("new").analyze(TEXT)[0]["opinions"]
