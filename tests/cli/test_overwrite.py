"""No command overwrites a user's file without --force, and each overwrites its own output."""

import csv
import gzip
import json
import re
import shutil
import stat
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from synthetic_results import make_results, write_results

from plaudit.batch import analyze as analyze_module

ROOT = Path(__file__).parents[2]
USER_CONTENT = b"id,status,text\r\n1,ok,My own notes\r\n"
ANALYZE = "analyze reviews.csv --model=model"
COMMANDS = {
    **{
        name: f"{ANALYZE} --out={name}"
        for name in ("out.jsonl", "out.csv", "out.tsv.gz", "out.parquet", "out.jsonl.zst")
    },
    "one.csv": "analyze --text=Fine. --model=model --out=one.csv",
    "tasks.json": f"{ANALYZE} --label-studio=tasks.json",
    "tasks.config.xml": f"{ANALYZE} --label-studio=tasks.json",
    "report.html": "report results.jsonl --out=report.html",
    "report.xlsx": "report results.jsonl --out=report.xlsx",
    "why.html": "explain --text=Fine. --model=model --out=why.html",
}


@pytest.fixture(autouse=True)
def create_inputs(trained_project):
    Path("model").symlink_to(trained_project.model("reviews"))
    rows = [
        ["text", "shop", "=total"],
        ['The soup was "cold",\r\nand the staff rude.', "=A1", "-3"],
        ["", "'quoted", ""],
        ["The screen is great 🙂.", "Café\t2", "+x"],
    ]
    with Path("reviews.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)
    write_results(make_results(20))


@pytest.fixture
def write_output(cli):
    def write(name, *options):
        outcome = cli(*COMMANDS[name].split(), *options)
        assert outcome.status == 0, outcome.err
        return Path(name)

    return write


@pytest.fixture
def clear_cache(monkeypatch, tmp_path, cache):
    """Switch to a cache without checksums, as on another machine."""

    def clear():
        (tmp_path / "cache").mkdir()
        (tmp_path / "cache" / "spacy").symlink_to(cache / "spacy")
        monkeypatch.setenv("PLAUDIT_CACHE", str(tmp_path / "cache"))

    return clear


@pytest.fixture
def assert_rejected(expect_error):
    def check(name):
        content = Path(name).read_bytes()
        assert re.match(rf"{name} exists.*--force", expect_error(*COMMANDS[name].split()))
        assert Path(name).read_bytes() == content

    return check


@pytest.mark.parametrize("name", COMMANDS)
def test_user_file_needs_force_and_plaudit_output_does_not(
    write_output, assert_rejected, clear_cache, name
):
    Path(name).write_bytes(USER_CONTENT)
    assert_rejected(name)
    assert write_output(name, "--force").read_bytes() != USER_CONTENT
    clear_cache()
    Path(name).chmod(0o600)
    assert stat.S_IMODE(write_output(name).stat().st_mode) == 0o600


def test_empty_file_is_replaced(write_output):
    Path("out.csv").touch()
    assert write_output("out.csv").stat().st_size


def test_rejection_precedes_model_loading(assert_rejected):
    Path("model").unlink()
    for name in "out.csv", "tasks.config.xml", "why.html":
        Path(name).write_bytes(USER_CONTENT)
        assert_rejected(name)


def test_force_does_not_overwrite_an_input(expect_error, trained_project):
    assert "is the input" in expect_error(*ANALYZE.split(), "--out=reviews.csv", "--force")
    Path("topics.html").write_text("Power: battery")
    arguments = "report", "results.jsonl", "--topics=topics.html", "--out=topics.html"
    assert "is an input" in expect_error(*arguments, "--force")
    shutil.copytree(trained_project.model("documents"), "copy")
    arguments = "analyze", "reviews.csv", "--model=copy", "--out=copy/bundle.json"
    assert "is a file of the model" in expect_error(*arguments, "--force")


def replace_bytes(old, new):
    def edit(path):
        assert old in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(old, new, 1))

    return edit


def append_csv_column(path):
    with path.open(newline="", encoding="utf-8") as stream:
        rows = [[*row, "note"] for row in csv.reader(stream)]
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)


def resave_workbook(path):
    workbook = openpyxl.load_workbook(path)
    workbook["Praise"]["A2"] = "corrected"
    workbook.save(path)


EDITS = {
    "column appended": ("out.csv", append_csv_column),
    "saved without BOM": ("out.csv", replace_bytes(b"\xef\xbb\xbf", b"")),
    "term typed in": ("out.csv", replace_bytes(b"empty,,,,,", b"empty,,,,soup,")),
    "reformatted": ("out.jsonl", replace_bytes(b'"status": ', b'"status":')),
    "data frame": ("out.parquet", lambda path: pd.read_parquet(path).to_parquet(path)),
    "annotated": ("tasks.json", replace_bytes(b'"predictions"', b'"annotations"')),
    "label added": ("tasks.config.xml", replace_bytes(b"</Labels>", b"<Label/></Labels>")),
    "heading changed": ("report.html", replace_bytes(b"Top praise", b"Good news")),
    "comment added": ("why.html", replace_bytes(b"</h1>", b"</h1><p>See ticket 4.</p>")),
    "cell corrected": ("report.xlsx", resave_workbook),
}


@pytest.mark.parametrize("edit_name", EDITS)
def test_edit_is_detected_without_a_cache(write_output, assert_rejected, clear_cache, edit_name):
    name, edit = EDITS[edit_name]
    edit(write_output(name))
    clear_cache()
    assert_rejected(name)


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_well_formed_edit_is_detected_by_the_cached_checksum(write_output, assert_rejected, name):
    replace_bytes("Café".encode(), b"Bistro")(write_output(name))
    assert_rejected(name)


def test_other_results_copied_over_an_output_are_replaceable(write_output):
    shutil.copyfile(write_output("one.csv"), write_output("out.csv"))
    assert b"soup" in write_output("out.csv").read_bytes()


@pytest.mark.parametrize("name", ["report.html", "why.html"])
def test_released_page_without_checksum_is_replaceable(write_output, name):
    path = write_output(name)
    content = path.read_bytes().rpartition(b"\n<!-- Plaudit checksum")[0]
    released_title = b"<title>What asgcn looked at</title>"
    path.write_bytes(re.sub(rb"<title>Attention of .*</title>", released_title, content))
    assert b"Plaudit checksum" in write_output(name).read_bytes()


def test_file_created_during_the_run_is_kept_and_force_resumes(cli, expect_error, monkeypatch):
    convert_results = analyze_module.convert_results

    def convert_and_create_file(source, target, name):
        assert stat.S_IMODE(source.parent.stat().st_mode) == 0o700
        convert_results(source, target, name)
        Path(name).write_bytes(gzip.compress(USER_CONTENT))

    arguments = COMMANDS["out.tsv.gz"].split()
    with monkeypatch.context() as patch:
        patch.setattr(analyze_module, "convert_results", convert_and_create_file)
        assert "--force" in expect_error(*arguments)
    assert gzip.decompress(Path("out.tsv.gz").read_bytes()) == USER_CONTENT
    assert "Resuming after row 3" in cli(*arguments, "--force").err


def test_compile_keeps_an_edited_pipeline(cli, expect_error, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    arguments = "kubeflow", "compile", "--out", tmp_path / "compiled"
    assert cli(*arguments).status == 0
    path = tmp_path / "compiled" / "scoring.yaml"
    compiled = path.read_bytes()
    replace_bytes(b"maxRetryCount: 2", b"maxRetryCount: 9")(path)
    assert expect_error(*arguments).startswith(f"{path} exists")
    path.write_bytes(compiled.rpartition(b"# Plaudit checksum")[0])  # as released
    assert cli(*arguments).status == 0
    assert path.read_bytes() == compiled


def test_label_studio_rounds_share_one_model_version(cli, trained_project):
    tasks = []
    for model in "reviews", "documents":
        cli(
            "analyze",
            "reviews.csv",
            "--model",
            trained_project.model(model),
            "--label-studio=tasks.json",
        )
        tasks += json.loads(Path("tasks.json").read_text(encoding="utf-8"))
    assert {task["predictions"][0]["model_version"] for task in tasks} == {"plaudit"}
    assert len({task["data"]["model"] for task in tasks}) == 2


def test_report_names_the_columns_that_it_read(cli):
    outcome = cli(*COMMANDS["report.html"].split(), "--stars-column=none")
    assert "Columns read: date 'date', product 'product', no stars.\n" in outcome.err
