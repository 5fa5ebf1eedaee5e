import os
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from plaudit.config.settings import Source, Word2VecSettings
from plaudit.errors import PlauditError
from plaudit.io.files import read_json
from plaudit.pipeline.steps.embed import embed_corpus
from plaudit.pipeline.steps.ingest import ingest_corpus
from plaudit.pipeline.steps.parse import parse_dataset
from plaudit.pipeline.steps.tokenize import tokenize_corpus
from plaudit.pipeline.steps.validate import validate_data
from plaudit.pipeline.steps.vectors import import_vectors
from plaudit.vectors.table import VectorTable

INGESTED, VALIDATED, TOKENIZED, OUT, REPORT = map(
    Path, ["ingested", "validated", "tokenized", "vectors", "report"]
)


def tokenize_text(text):
    Path("dump.json").write_text(f'{{"stars": 5, "text": "{text}"}}\n' * 6)
    ingest_corpus(Source(path="dump.json"), INGESTED)
    validate_data(INGESTED, VALIDATED, None, "dump")
    tokenize_corpus(VALIDATED, TOKENIZED)


def test_corpus_yields_vectors_and_report():
    tokenize_text("Great FOOD!<br>Tea &amp; cake")
    sentences = pq.read_table(TOKENIZED / "sentences.parquet")["sentence"].to_pylist()
    assert sentences == ["great food !", "tea & cake"] * 6
    embed_corpus(TOKENIZED, Word2VecSettings(size=4), OUT, REPORT)
    table = VectorTable.load(OUT)
    assert (set(table.words), table.rows.shape) == (set(" ".join(sentences).split()), (6, 4))
    assert list(read_json(REPORT / "neighbours.json")) == ["food", "great"]
    assert read_json(REPORT / "metrics.json")["words"] == 6
    with pytest.raises(PlauditError, match="validated holds no dataset"):
        parse_dataset(VALIDATED, "en_core_web_sm", Path("parsed"))


def test_corpus_without_words_leaves_no_output():
    tokenize_text("<br>")
    with pytest.raises(PlauditError, match="Add reviews"):
        embed_corpus(TOKENIZED, Word2VecSettings(), OUT, REPORT)
    assert not OUT.exists()
    assert not REPORT.exists()


def test_pretrained_vectors_use_the_table_format():
    Path("glove").mkdir()
    Path("glove/small.txt").write_text("Lid 1 2\n")
    import_vectors(Source(path="glove"), OUT)
    assert VectorTable.load(OUT).look_up_words(["lid"]).tolist() == [[1, 2]]
    import_vectors("none", OUT)
    assert VectorTable.load(OUT).words == []
    Path("glove/large.txt").write_text("lid 1 2 3\n")
    with pytest.raises(PlauditError, match="Name one file"):
        import_vectors(Source(path="glove"), OUT)


def test_workers_keep_every_sentence_in_order(monkeypatch):
    monkeypatch.setattr("plaudit.data.store.ROW_GROUP_SIZE", 3)
    Path("dump.json").write_text("".join(f'{{"text": "Dish {n}! Cold."}}\n' for n in range(40)))
    ingest_corpus(Source(path="dump.json"), INGESTED)
    validate_data(INGESTED, VALIDATED, None, "dump")
    tokenize_corpus(VALIDATED, TOKENIZED)
    sentences = pq.read_table(TOKENIZED / "sentences.parquet")["sentence"].to_pylist()
    assert sentences == [text for n in range(40) for text in (f"dish {n} !", "cold .")]


def test_killed_worker_is_reported_and_leaves_no_output(cli, monkeypatch):
    tokenize_text("Great food!")
    monkeypatch.setattr("plaudit.pipeline.steps.tokenize._initialize_worker", partial(os._exit, 9))
    outcome = cli("step", "tokenize", "--data", VALIDATED, "--out", "again")
    assert (outcome.status, Path("again").exists()) == (2, False)
    assert "A worker was killed" in outcome.err
