"""Documents, question-answer pairs and Chinese, from a file to results."""

import json
from itertools import product
from pathlib import Path

import pytest

import plaudit

STARTER = Path(__file__).parents[2] / "data" / "starter"
SMALL_MODEL_OPTIONS = [
    f"--set={setting}"
    for setting in ("hidden=8", "vector_size=12", "epochs=4", "learning_rate=0.02")
]


def train_model(cli, data, model, *options):
    outcome = cli("train", data, "--model", model, "--out=model", *SMALL_MODEL_OPTIONS, *options)
    assert outcome.status == 0, outcome.err
    return outcome.err, json.loads(Path("model/bundle.json").read_text())


def test_document_model_reads_twenty_thousand_words(cli):
    train_model(cli, STARTER / "documents.jsonl", "sliced-gru", "--vectors=none")
    long, tag = plaudit.load("model").analyze(["It was great. " * 6_667, "<br>"])
    assert (long["status"], tag["status"]) == ("ok", "empty")
    assert long["polarity"] in ("positive", "negative")
    assert set(json.loads(cli("evaluate", "model", STARTER / "documents.jsonl", "--json").out)) == {
        "accuracy",
        "macro_f1",
    }


def test_qa_model_trains_with_and_without_auxiliary_reviews(cli, expect_error):
    pairs, reviews = STARTER / "questions.jsonl", STARTER / "documents.jsonl"
    log, single_task = train_model(cli, pairs, "qa-joint", "--vectors=none")
    assert ("only the main task" in log, single_task["settings"]["auxiliary_weight"]) == (True, 0)
    _, joint = train_model(
        cli, pairs, "qa-joint", "--vectors=none", "--auxiliary", reviews, "--register=qa"
    )
    assert (joint["settings"]["auxiliary_weight"], "auxiliary" in joint["data"]) == (1, True)
    assert "no second task" in expect_error(
        "train", pairs, "--model=linear", "--out=x", "--auxiliary", reviews
    )

    stdout = cli("analyze", "--model=models:/qa/1", "--question=Does it leak?", "--text=No.").out
    rows = [
        {"question": "Does it leak?", "answer": answer}
        for answer in ("No.", "", "word " * 20_000, "word " * 40_000)
    ]
    results = plaudit.load("model").analyze([*rows, {"text": "No."}])
    assert json.loads(stdout) == results[0]
    assert [result["status"] for result in results] == ["ok", "empty", "ok", "failed", "ok"]
    assert "Shorten one" in results[3]["error"]


def test_training_reports_line_of_empty_answer(expect_error, write_rows):
    rows = [json.loads(line) for line in (STARTER / "questions.jsonl").read_text().splitlines()]
    data = write_rows([rows[0] | {"answer": " "}, *rows[1:]])
    assert "rows.jsonl line 1:" in expect_error("train", data, "--model=qa-joint", "--out=model")


@pytest.fixture
def chinese_data():
    polarities = {"很好": "Positive", "不错": "Positive", "很差": "Negative", "不行": "Negative"}
    examples = product(
        ["", "这个", "我觉得", "它的"], ["屏幕", "电池", "外观", "声音", "价格"], polarities
    )
    Path("zh.txt").write_text(
        "".join(
            f"{' '.join(prefix)} $T$ {' '.join(opinion)}\n{' '.join(term)}\n{polarities[opinion]}\n"
            for prefix, term, opinion in examples
        ),
        encoding="utf-8",
    )
    return "zh.txt"


def test_chinese_analyzer_rejects_other_languages(cli, expect_error, chinese_data, trained_project):
    options = "--set=batch_size=4", "--set=dropout=0", "--set=word_dropout=0"
    train_model(cli, chinese_data, "cia-crf", *options)
    Path("model").rename("extractor")
    _, manifest = train_model(cli, chinese_data, "asgcn", *options)
    assert (manifest["language"], manifest["parser"]["name"]) == ("zh", "zh_core_web_sm")
    assert cli("compose", "extractor", "model", "--out=composed").status == 0

    result, foreign = plaudit.load("composed").analyze(["这个电池很差", "The battery is poor."])
    assert [
        (aspect["term"], aspect["start"], aspect["polarity"]) for aspect in result["aspects"]
    ] == [("电池", 2, "negative")]
    assert (foreign["status"], foreign["aspects"]) == ("unsupported_language", [])
    assert "one language" in expect_error(
        "compose", "extractor", trained_project.model("asgcn"), "--out=mixed"
    )
