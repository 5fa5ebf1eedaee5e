import csv
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.data.ownership import is_replaceable
from plaudit.data.results import StatusCounter, read_results
from plaudit.data.writers import convert_results, write_results
from plaudit.errors import PlauditError

ASPECT = {"term": "盖", "start": 0, "end": 1, "polarity": "negative", "confidence": 0.75}
SENTENCE = {"start": 0, "end": 3, "polarity": "negative", "confidence": 0.5}
RESULTS = [
    {"id": "007", "status": "ok", "text": "盖很烫", "polarity": "negative", "aspects": [ASPECT]}
    | {"sentences": [SENTENCE], "not_mentioned": [], "model": "onepass-1", "=shop": "@home"},
    {"id": "8", "status": "ok", "text": "Lid", "aspects": [{"term": "Lid", "start": 0, "end": 3}]}
    | {"confidence": 0.5, "question": "Hot?", "=shop": "-5"},
    {"id": "9", "status": "failed", "text": "", "error": "Bad", "aspects": [], "=shop": ""},
]


def save_results(results, name):
    with Path("results.jsonl").open("wb") as stream:
        write_results(results, stream)
    convert_results(Path("results.jsonl"), Path(name), name)
    return Path(name)


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv", "a.TSV.gz", "a.parquet"])
@pytest.mark.parametrize("results", [RESULTS, []], ids=["some", "none"])
def test_results_round_trip(name, results):
    assert list(read_results(save_results(results, name))) == results


@given(st.lists(st.text("=+-@' \t\r\n\",;1a好"), min_size=1, max_size=4))
def test_csv_escapes_formulas_and_round_trips(texts):
    results = [{"id": "x", "status": "ok", "text": text, "aspects": []} for text in texts]
    path = save_results(results, "a.csv")
    assert list(read_results(path)) == results
    with path.open(encoding="utf-8-sig", newline="") as file:
        for cell in (row["text"].strip() for row in csv.DictReader(file)):
            assert not cell.startswith(tuple("=+-@")) or cell[1:].isdigit()


@given(
    name=st.sampled_from(["a.jsonl", "a.csv", "a.tsv.gz", "a.parquet"]),
    texts=st.lists(st.text([*"=+-@' \t\r\n\",;1a好\0\x85\ufeff🙂\ud83d"]), max_size=3),
)
def test_any_written_results_are_recognised(name, texts):
    results = [
        {"id": text, "status": "ok", "text": text, "model": "linear-1", f"{text}_column": text}
        | {"aspects": [ASPECT | {"term": text[:1]}], "confidence": 1e-05}
        for text in texts
    ]
    assert is_replaceable(save_results(results, name))


def test_csv_has_byte_order_mark_and_summary_columns():
    content = save_results(RESULTS, "a.csv").read_text(encoding="utf-8")
    assert content.startswith("\ufeffid,status,text,")
    assert next(csv.DictReader(content.splitlines()))["negative_aspects"] == "盖"


def test_every_format_accepts_surrogates_and_mixed_types():
    base = {"status": "ok", "text": "\ud83d", "aspects": [ASPECT | {"term": "\ud83d"}]}
    results = [
        base | {"id": 1, "stars": 5, "tags": ["a"], "cost": float("nan"), "code": 2**70},
        base | {"id": "b", "stars": 4.5, "late": True},
    ]
    assert next(read_results(save_results(results, "a.jsonl"))) == results[0] | {"cost": None}
    assert next(read_results(save_results(results, "a.csv")))["text"] == "\ufffd"
    first, second = read_results(save_results(results, "a.parquet"))
    assert (first["id"], first["stars"], first["tags"]) == ("1", 5, '["a"]')
    assert (first["code"], second["late"]) == (str(2**70), True)


@pytest.mark.parametrize("content", ['{"text": "Hot"}', "id,text\n1,Hot\n", "Hot"])
def test_read_results_rejects_unanalysed_reviews(content):
    Path("a").write_text(content)
    with pytest.raises(PlauditError, match="is not a result"):
        list(read_results(Path("a")))


def test_csv_header_is_case_insensitive():
    header, rows = save_results(RESULTS, "a.csv").read_bytes().split(b"\n", 1)
    Path("a.csv").write_bytes(header.upper().replace(b"SHOP", b"shop") + b"\n" + rows)
    assert list(read_results(Path("a.csv"))) == RESULTS


@pytest.mark.parametrize(
    ("other_status", "is_rejected"),
    [("failed", True), ("empty", True), ("ok", False), ("unsupported_language", False)],
)
def test_run_is_rejected_only_if_every_nonempty_row_failed(other_status, is_rejected):
    statuses = StatusCounter()
    statuses.add_result({"status": "failed", "error": "Invalid row."})
    statuses.add_result({"status": other_status})
    error = pytest.raises(PlauditError, match=r"No row of in\.csv .* Invalid row")
    with error if is_rejected else nullcontext():
        statuses.require_success("in.csv")
