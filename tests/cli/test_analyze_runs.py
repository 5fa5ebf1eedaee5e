"""End-to-end runs of `analyze`: table input and output, resumption, and Label Studio tasks."""

import json
import shutil
import subprocess
import sys
from operator import attrgetter, itemgetter
from pathlib import Path
from xml.etree import ElementTree

import pytest

from plaudit.batch import progress
from plaudit.config.settings import Source
from plaudit.data.loader import DatasetLoader
from plaudit.data.results import StatusCounter, read_results
from plaudit.io.files import read_json, write_json

# The real command, which receives SIGKILL at its 150th result.
KILLED_SCRIPT = """
import os, sys
from plaudit.cli import main
from plaudit.data.results import StatusCounter

StatusCounter.add_result = lambda _, result: result["id"] == 150 and os.kill(os.getpid(), 9)
main(sys.argv[1:])
"""


@pytest.fixture
def analyze_command(onepass, starter_rows):
    Path("in.txt").write_text("".join(f"{row['text']}\n" for row in starter_rows[:200]))
    return "analyze", "in.txt", "--model", onepass


@pytest.fixture
def run_interrupted(cli, monkeypatch):
    def run(*arguments):
        def add_result(self, result):
            if result["id"] == 150:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(StatusCounter, "add_result", add_result)
            assert cli(*arguments).status

    return run


@pytest.mark.parametrize("output_name", ["out.jsonl", "out.csv", "out.parquet"])
def test_rows_preserve_order_and_input_columns(cli, onepass, output_name):
    rows = [
        "007;Cold soup.;a",
        "8;;b",
        ";;",
        "9;NA;c",
        "10;Das Essen war leider kalt.;d",
        "11;a;b;c",
    ]
    Path("in.csv").write_text("\n".join(["May", "ID;Review;Model", *rows]))
    status, _, err = cli("analyze", "in.csv", "--model", onepass, "--out", output_name)
    assert status == 0
    assert "\n2 ok, 1 empty, 1 unsupported_language, 1 failed. The first failure: in" in err
    assert [
        (result["id"], result["status"], result["input_Model"])
        for result in read_results(Path(output_name))
    ] == [
        ("007", "ok", "a"),
        ("8", "empty", "b"),
        ("9", "ok", "c"),
        ("10", "unsupported_language", "d"),
        ("11", "failed", ""),
    ]


def test_killed_run_resumes_to_identical_bytes(cli, analyze_command):
    outputs = "--out=out.csv.gz", "--label-studio=out.json"
    uninterrupted = cli(*analyze_command, *outputs)
    expected = {name: Path(name).read_bytes() for name in ("out.csv.gz", "out.json")}
    for name in expected:
        Path(name).unlink()
    assert (
        subprocess.run([sys.executable, "-c", KILLED_SCRIPT, *analyze_command, *outputs]).returncode
        == -9
    )
    assert not Path("out.csv.gz").exists()
    with next(Path().rglob("results.jsonl")).open("a") as resume_log:
        resume_log.write('{"id": 150, "status": "ok"}')  # truncated before the newline
    lines = cli(*analyze_command, *outputs).err.splitlines()
    assert lines.pop(1).startswith("Resuming after row 1")
    assert lines == uninterrupted.err.splitlines()
    assert {name: Path(name).read_bytes() for name in expected} == expected
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("change", ["nothing", "input", "model", "options", "code"])
def test_only_the_same_job_is_resumed(
    cli, analyze_command, run_interrupted, onepass, monkeypatch, change
):
    shutil.copytree(onepass, "model")
    command = [*analyze_command[:-1], "model"]
    run_interrupted(*command, "--out=out.jsonl")
    if change == "input":
        Path("in.txt").write_text(Path("in.txt").read_text().replace("e", "a", 1))
    elif change == "model":
        write_json(
            Path("model/bundle.json"), read_json(onepass / "bundle.json") | {"best_epoch": 99}
        )
    elif change == "options":
        command.append("--aspects=food")
    elif change == "code":
        monkeypatch.setattr("plaudit.batch.analyze.hash_code", lambda: "upgraded")
    log = cli(*command, "--out=out.jsonl").err
    assert ("Resuming after row 149" if change == "nothing" else "Restarting") in log
    assert Path("out.jsonl").read_text() == cli(*command).out


def test_progress_is_logged_without_a_terminal(cli, analyze_command, monkeypatch):
    monkeypatch.setattr(progress, "_LOG_INTERVAL_SECONDS", -1)
    assert "150 of 200 rows done.\n" in cli(*analyze_command).err


def test_outputs_must_differ_from_input_and_each_other(expect_error, analyze_command):
    assert "is the input" in expect_error(*analyze_command, "--label-studio=in.txt")
    assert "inside the input" in expect_error("analyze", ".", "--out=out.jsonl")
    assert "same file" in expect_error(*analyze_command, "--out=a.json", "--label-studio=a.json")


def accept_predictions(path):
    tasks = read_json(path)
    write_json(Path("export.json"), [task | {"annotations": task["predictions"]} for task in tasks])
    config = ElementTree.parse(path.with_suffix(".config.xml")).getroot()
    controls = {tag.get("name"): {option.get("value") for option in tag} for tag in config}
    for annotation in (
        annotation for task in tasks for annotation in task["predictions"][0]["result"]
    ):
        assert set(annotation["value"][annotation["type"]]) <= controls[annotation["from_name"]]
    return tasks, list(DatasetLoader().read(Source(path="export.json")))


def test_least_certain_results_round_trip_as_labelled_data(cli, analyze_command):
    Path("in.txt").write_text(Path("in.txt").read_text() * 2)
    out = cli(*analyze_command, "--label-studio=tasks.json", "--least-certain=150").out
    results = {result["text"]: result for result in map(json.loads, out.splitlines())}
    tasks, reviews = accept_predictions(Path("tasks.json"))
    confidences = (
        min(record["confidence"] for record in result["aspects"] or result["sentences"])
        for result in results.values()
    )
    assert [task["predictions"][0]["score"] for task in tasks] == sorted(confidences)[:150]
    assert any(review.aspects for review in reviews)
    keys = "term", "start", "polarity"
    assert [list(map(attrgetter(*keys), review.aspects)) for review in reviews] == [
        list(map(itemgetter(*keys), results[task["data"]["text"]]["aspects"])) for task in tasks
    ]


def test_document_model_tasks_have_one_choice(cli, analyze_command, trained_project):
    out = cli(
        *analyze_command[:-1], trained_project.model("documents"), "--label-studio=tasks.json"
    ).out
    _, reviews = accept_predictions(Path("tasks.json"))
    assert {(review.text, review.polarity, review.aspects) for review in reviews} == {
        (result["text"], result["polarity"], None) for result in map(json.loads, out.splitlines())
    }
