from pathlib import Path

import pytest

from plaudit.config.settings import Source, SplitFractions
from plaudit.data import store
from plaudit.errors import PlauditError
from plaudit.io.files import read_json
from plaudit.pipeline.steps.ingest import ingest_dataset
from plaudit.pipeline.steps.parse import parse_dataset
from plaudit.pipeline.steps.tokenize import tokenize_corpus

INGESTED, VALIDATED, PARSED = Path("ingested"), Path("validated"), Path("parsed")
COMMAND = "step", "validate", "tiny", "--data", INGESTED, "--out", VALIDATED, "--docs", "docs"


def ingest_file(path):
    ingest_dataset({"train": Source(path=str(path))}, SplitFractions(gate=0, test=0), INGESTED)


def test_valid_data_is_copied_unchanged_and_parsed(cli, tiny_data):
    ingest_file(tiny_data)
    assert cli(*COMMAND).status == 0
    assert "Passed:" in Path("docs/index.html").read_text(encoding="utf-8")
    assert (VALIDATED / "dev.parquet").read_bytes() == (INGESTED / "dev.parquet").read_bytes()

    parse_dataset(VALIDATED, "en_core_web_sm", PARSED)
    summary = read_json(PARSED / store.SUMMARY_FILE)
    assert summary["parser"]["name"] == "en_core_web_sm"
    reviews = list(store.read_reviews(PARSED / "train.parquet"))
    assert len(reviews) == summary["rows"]["train"]
    located = [pair for review in reviews for pair in review.locate_aspects() if pair[1]]
    assert sum(len(spans) for _, spans in located) == sum(len(row.aspects) for row in reviews)
    assert all(len(sentence.heads) == len(sentence.words) for sentence, _ in located)

    with pytest.raises(PlauditError, match="validated holds no corpus"):
        tokenize_corpus(VALIDATED, Path("tokenized"))


@pytest.mark.parametrize(("gate_fraction", "is_too_small"), [(0.02, True), (0.2, False)])
def test_small_gate_split_is_reported_before_training(cli, tiny_data, gate_fraction, is_too_small):
    ingest_dataset(
        {"train": Source(path=str(tiny_data))}, SplitFractions(gate=gate_fraction), INGESTED
    )
    assert ("the gate needs 20 to decide" in cli(*COMMAND).err) == is_too_small


def test_failure_names_row_and_leaves_only_data_docs(cli, tiny_data):
    Path("bad.jsonl").write_text('{"text": "Tea.", "polarity": "good"}\n' + tiny_data.read_text())
    ingest_file("bad.jsonl")
    assert cli(*COMMAND) == (
        2,
        "",
        "Error: tiny failed validation.\n"
        "Unknown label. Use one of: positive, neutral, negative, conflict.\n"
        "  bad.jsonl line 1: 'good'\n"
        "See docs/index.html\n",
    )
    assert "bad.jsonl line 1" in Path("docs/index.html").read_text(encoding="utf-8")
    assert not VALIDATED.exists()


def test_validation_cannot_be_skipped(tiny_data):
    ingest_file(tiny_data)
    with pytest.raises(PlauditError, match="not the output of `plaudit step validate`"):
        parse_dataset(INGESTED, "en_core_web_sm", PARSED)
