"""The commands that read a project's params.yaml."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

PARAMS = f"""\
code: requirements.txt
parser: en_core_web_sm
downloads:
  shop/train.jsonl:
    url: https://127.0.0.1:9/train.jsonl
    sha256: {hashlib.sha256(b"rows").hexdigest()}
  dump: {{where: Ask the shop for it.}}
datasets:
  shop: {{path: data/shop, train: train.jsonl}}
corpora:
  dump: {{path: data/dump}}
vectors: {{pipelines: [], files: {{}}}}
experiments:
  tagger: {{model: cia-crf, dataset: shop}}
  classifier: {{model: asgcn, dataset: shop, domain: dump, settings: {{hidden: 8}}}}
analyzers:
  both: {{extractor: tagger, polarity: classifier, dataset: shop}}
"""


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A project that lacks its data, and a mirror with the labelled file alone."""
    Path("params.yaml").write_text(PARAMS)
    Path("requirements.txt").touch()
    Path("mirror/shop").mkdir(parents=True)
    Path("mirror/shop/train.jsonl").write_text("rows")
    monkeypatch.setenv("PLAUDIT_DATA_MIRROR", "mirror")
    return tmp_path / "mirror"


def test_check_lists_missing_files_and_the_models_that_need_them(cli, expect_error, mirror):
    message = expect_error("check", "--targets")
    assert "data/shop/train.jsonl is missing. Run `plaudit fetch`" in message
    assert (
        "data/dump is missing. Ask the shop for it.\n  Waiting for it: classifier, both" in message
    )

    assert cli("fetch").status == 0
    assert cli("check", "--targets").out == "evaluate@tagger\n"
    assert "train.jsonl" not in expect_error("check")

    (mirror / "dump").mkdir()
    (mirror / "dump" / "part.json").write_text("reviews")
    assert cli("fetch").status == 0
    assert Path("data/dump/part.json").read_text() == "reviews"
    assert cli("check") == (0, "", "params.yaml is in order.\n")
    assert cli("check", "--targets").out == "evaluate\n"


def test_fetch_keeps_existing_files(cli, mirror):
    Path("data/shop").mkdir(parents=True)
    Path("data/shop/train.jsonl").write_text("corrected")
    assert cli("fetch") == (0, "", "")
    assert Path("data/shop/train.jsonl").read_text() == "corrected"


def test_fetch_discards_file_with_wrong_checksum(expect_error, mirror):
    (mirror / "shop" / "train.jsonl").write_text("other rows")
    assert hashlib.sha256(b"other rows").hexdigest() in expect_error("fetch")
    assert not Path("data/shop/train.jsonl").exists()


def test_fetch_rejects_missing_mirror(expect_error, mirror):
    shutil.rmtree(mirror)
    assert "PLAUDIT_DATA_MIRROR names mirror" in expect_error("fetch")


@pytest.mark.parametrize(
    ("valid", "invalid", "location"),
    [("hidden", "hiden", "settings.hiden"), ("asgcn", "asgnc", "model")],
)
def test_check_reports_misspelled_model_or_setting(expect_error, mirror, valid, invalid, location):
    Path("params.yaml").write_text(PARAMS.replace(valid, invalid))
    message = expect_error("check")
    assert message.startswith(f"params.yaml line 15, experiments.classifier.{location}:")
    assert f"Did you mean {valid!r}?" in message


@pytest.mark.parametrize(
    ("valid", "invalid", "hint"),
    [
        ("  dump: {path: data/dump}\n", "", "DVC rejects an empty section"),
        ("analyzers:", "promotion: {floors: {acuracy: 0}}\nanalyzers:", "Did you mean 'accuracy'?"),
        ("domain: dump", "domain: dump, from: starter", "it keeps its vectors"),
        ("  both:", "  2014:", "a name that is a number"),
        ("  both:", "  v1.2:", "or has a dot"),
        ("code: requirements.txt", "code: nowhere", "nowhere is missing"),
        ("extractor: tagger", "extractor: classifier", "asgcn cannot learn extraction"),
        ("{path: data/dump}", "{path: outputs/datasets/shp/validated/train.parquet}", "'shop'?"),
        ("hidden: 8", "hidden: 2020-13-45", "not valid YAML"),
        (
            "analyzers:",
            "tables: {Mine: {clasifier: null}}\nanalyzers:",
            "Did you mean 'classifier'?",
        ),
    ],
)
def test_check_reports_errors_that_would_stop_a_later_stage(
    expect_error, mirror, valid, invalid, hint
):
    Path("params.yaml").write_text(PARAMS.replace(valid, invalid))
    assert hint in expect_error("check")


@pytest.mark.parametrize("command", ["check", "fetch", "results", "register"])
def test_command_outside_project_suggests_init(expect_error, command):
    assert "plaudit init" in expect_error(command)


@pytest.mark.parametrize("command", ["results", "register"])
def test_command_before_training_suggests_dvc_repro(expect_error, mirror, command):
    assert "dvc repro" in expect_error(command)


def test_results_has_a_row_for_each_model(cli, trained_project, monkeypatch):
    monkeypatch.chdir(trained_project.root / "data")
    header, _, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in cli("results").out.splitlines()
    )
    scores = json.loads((trained_project.evaluation("reviews") / "report.json").read_text())[
        "scores"
    ]
    assert [row[0] for row in rows] == ["asgcn", "cia-crf", "documents", "reviews"]
    assert dict(zip(header, rows[-1], strict=True)) == {"model": "reviews", "data": "tiny test"} | {
        name: f"{100 * score:.1f}" for name, score in scores.items()
    }


def test_check_reports_schema_model_and_dvc_errors_together(expect_error, mirror):
    text = PARAMS.replace("train: train", "trian: train").replace("hidden", "hiden")
    Path("params.yaml").write_text(text.replace("requirements.txt", "nowhere"))
    assert [
        line.split(", ")[1].partition(":")[0] for line in expect_error("check").splitlines()
    ] == [
        "code",
        "datasets.shop.trian",
        "experiments.classifier.settings.hiden",
    ]
