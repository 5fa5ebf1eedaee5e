import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plaudit
from plaudit import PlauditError
from plaudit.data.tables import Layout, open_table
from plaudit.inference import analyzer as analyzer_module
from plaudit.inference.rows import analyze_entries, read_entries
from plaudit.records import MAX_TEXT_LENGTH

FRAGMENTS = [
    *("The service was slow", "soup", "SOUP", "great food", "Wi-Fi", "早餐", "cafe\u0301", "👍🏽"),
    *(" ", "  ", "\t", "\r\n", ".", "!", "/", '"', "<br />", "<b>", "&amp;", "\u200b", "\ud83d"),
]
noisy_text = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)


@pytest.fixture(scope="module")
def texts(starter_rows):
    return [row["text"] for row in starter_rows[:90:3]]


def test_analyze_returns_aspects_with_polarity(analyzer, texts):
    results = analyzer.analyze(texts)
    assert [(result["id"], result["status"], result["text"]) for result in results] == [
        (row_number, "ok", text) for row_number, text in enumerate(texts, 1)
    ]
    aspects = [aspect for result in results for aspect in result["aspects"]]
    assert len(aspects) > 10
    for aspect in aspects:
        assert list(aspect) == ["term", "start", "end", "polarity", "confidence"]
        assert aspect["polarity"] in ("positive", "neutral", "negative")
        assert 1 / 3 < aspect["confidence"] <= 1


@given(noisy_text, st.sampled_from([None, "soup,food,great food,早餐,&,\ufffd"]))
def test_offsets_refer_to_unmodified_text(analyzer, text, terms):
    (result,) = analyzer.analyze([text], terms)
    assert result["text"] == text
    assert result["status"] in ("ok", "empty", "unsupported_language")
    for aspect in result["aspects"]:
        assert text[aspect["start"] : aspect["end"]] == aspect["term"] != ""
        assert aspect["polarity"]


def test_results_do_not_depend_on_batching_or_threads(analyzer, texts, monkeypatch):
    rows = [{"id": index, "text": text} for index, text in enumerate(texts)]
    expected = analyzer.analyze(rows)
    with ThreadPoolExecutor(3) as threads:
        assert [result for (result,) in threads.map(analyzer.analyze, rows)] == expected
    monkeypatch.setattr(analyzer_module, "_CHUNK_CHARACTERS", 500)
    assert analyzer.analyze(reversed(rows)) == expected[::-1]


def test_stream_yields_before_input_is_exhausted(analyzer, monkeypatch):
    monkeypatch.setattr(analyzer_module, "_CHUNK_CHARACTERS", 500)
    counter = count()
    rows = (f"Visit {index}." for index in islice(counter, 1000))
    assert next(analyzer.stream(rows))["text"] == "Visit 0."
    assert next(counter) < 20


def test_stream_finishes_oversized_chunk_before_reading_more(analyzer, monkeypatch):
    monkeypatch.setattr(analyzer_module, "_CHUNK_CHARACTERS", 500)
    counter = count()
    next(analyzer.stream("We went. " * 200 for _ in counter))
    assert next(counter) == 1


def test_end_of_long_review_matches_short_review(analyzer, texts):
    short = next(result for result in analyzer.analyze(texts) if result["aspects"])
    prefix = "We went there again last week. " * 300
    (long,) = analyzer.analyze(prefix + short["text"])
    assert long["aspects"][-len(short["aspects"]) :] == [
        aspect | {"start": aspect["start"] + len(prefix), "end": aspect["end"] + len(prefix)}
        for aspect in short["aspects"]
    ]


def test_review_without_punctuation_is_not_truncated(analyzer):
    text = "and then we waited " * 300 + "for soup"
    (result,) = analyzer.analyze(text, ["soup"])
    assert [aspect["end"] for aspect in result["aspects"] if aspect["polarity"]] == [len(text)]


def test_requested_terms_are_classified_or_listed_as_not_mentioned(analyzer):
    rows = [
        "Good Soup at noon, cold soup at night.",
        {"text": "Sour wine.", "aspects": ["wine"]},
        "",
    ]
    results = analyzer.analyze(rows, ["soup", "staff"])
    assert [
        [(aspect["term"], aspect["start"]) for aspect in result["aspects"]] for result in results
    ] == [
        [("Soup", 5), ("soup", 24)],
        [("wine", 5)],
        [],
    ]
    assert [result["not_mentioned"] for result in results] == [["staff"], [], ["soup", "staff"]]


@pytest.mark.parametrize(
    ("row", "status", "error"),
    [
        (" \t\n", "empty", ""),
        ("<br>", "empty", ""),
        (None, "empty", ""),
        (float("nan"), "empty", ""),
        (pd.NA, "empty", ""),
        ({"overall": 5}, "empty", ""),
        ("NA", "ok", ""),
        (7, "failed", "row 2: expected text"),
        ({"body": "Fine."}, "failed", "row 2 has no `text` field, only: body"),
        ({"text": "Fine.", "aspects": ["x" * 501]}, "failed", "row 2: `aspects` must be a list"),
        ({"text": "hot tea " * 70, "aspects": ["hot tea", "tea hot"]}, "failed", "Pass fewer"),
        pytest.param("x" * (MAX_TEXT_LENGTH + 1), "failed", "Split the text", id="too long"),
    ],
)
def test_analyze_isolates_invalid_row_and_preserves_order(analyzer, row, status, error):
    before, result, after = analyzer.analyze(["Cold soup.", row, "Cold soup."], "soup")
    assert (result["id"], result["status"], result["aspects"]) == (2, status, [])
    assert error in result.get("error", "")
    assert before["aspects"] == after["aspects"] != []


def test_analyze_accepts_data_frames_and_single_rows(analyzer):
    expected = analyzer.analyze(["Slow service.", None])
    frame = pd.DataFrame({"Text": ["Slow service.", None], "stars": [1, 5]})
    assert analyzer.analyze(frame) == analyzer.analyze(frame["Text"]) == expected
    assert analyzer.analyze("Slow service.") == expected[:1]
    assert analyzer.analyze({"review_id": "r", "reviewText": "Slow service."}) == [
        expected[0] | {"id": "r"}
    ]
    assert analyzer.analyze([]) == []


def test_composed_analyzer_equals_extractor_then_polarity_model(trained_project, analyzer, texts):
    extractor, classifier = (
        plaudit.load(trained_project.model(name)) for name in ("cia-crf", "asgcn")
    )
    assert [result["aspects"] for result in extractor.analyze(texts)] == [
        [{key: aspect[key] for key in ("term", "start", "end")} for aspect in result["aspects"]]
        for result in analyzer.analyze(texts)
    ]
    standalone, composed = (model.analyze(texts, "the") for model in (classifier, analyzer))
    assert [result["aspects"] for result in standalone] == [
        result["aspects"] for result in composed
    ]
    assert standalone[0]["model"] != composed[0]["model"]
    assert "plaudit compose" in classifier.analyze("Cold soup.")[0]["error"]
    with pytest.raises(PlauditError, match="cannot classify requested aspects"):
        extractor.analyze(texts, "soup")


def test_document_model_returns_one_polarity(trained_project):
    result, blank = plaudit.load(trained_project.model("documents")).analyze(
        ["Cold soup. Rude!", "<p>"]
    )
    assert list(result) == ["id", "status", "text", "polarity", "confidence", "aspects", "model"]
    assert (blank["status"], blank["aspects"], "polarity" in blank) == ("empty", [], False)


@pytest.mark.parametrize("value", ["Hardware", [{"term": "the"}], '[{"term": "the"}]', 7])
def test_aspects_data_does_not_restrict_analysis(analyzer, texts, value):
    frame = pd.DataFrame({"text": texts, "Aspects": [value] * len(texts)})
    expected = analyzer.analyze(texts)
    assert analyzer.analyze(frame) == analyzer.analyze(frame.to_dict("records")) == expected


def test_term_array_in_data_frame_restricts_analysis(analyzer):
    frame = pd.DataFrame({"text": ["Cold soup."], "aspects": [np.array(["soup", "tea"])]})
    assert analyzer.analyze(frame) == analyzer.analyze("Cold soup.", "soup,tea")


@pytest.mark.parametrize("value", ["soup", [{"term": "soup"}], '["soup"]'])
def test_polarity_model_reads_terms_in_any_form(trained_project, value):
    model = plaudit.load(trained_project.model("asgcn"))
    expected = model.analyze("Cold soup.", "soup")
    assert model.analyze({"text": "Cold soup.", "aspects": value}) == expected


def test_question_is_only_copied_by_other_models(trained_project, analyzer):
    question = "What did you think of the product and the service that you received from us?"
    texts = ["Cold soup.", "Muy mal servicio y comida fría", ""]
    for model in analyzer, plaudit.load(trained_project.model("documents")):
        results = model.analyze([{"question": question, "answer": text} for text in texts])
        assert results == [result | {"question": question} for result in model.analyze(texts)]


def test_data_frame_with_ambiguous_text_column_is_rejected(analyzer):
    frame = pd.DataFrame({"Review": ["Two Stars"], "Comment": ["The lid broke in a week."]})
    with pytest.raises(PlauditError, match="'Review', 'Comment'"):
        analyzer.analyze(frame)


def test_reply_does_not_replace_null_text(analyzer):
    assert analyzer.analyze({"text": None, "answer": "Thank you."})[0]["status"] == "empty"


@pytest.mark.parametrize(
    "row",
    [
        {"Review Text": "Cold soup.", "reviewID": "r"},
        {"text": None, "reviewText": "Cold soup.", "id": None, "review_id": "r"},
        {"question": "Hot?", "text": None, "answer": "Cold soup.", "ID": "r"},
    ],
)
def test_mappings_and_files_use_the_same_field_names(analyzer, write_rows, row):
    with open_table(write_rows([row]), "rows.jsonl", Layout()) as table:
        (from_file,) = analyze_entries(analyzer, read_entries(table, None))
    (from_mapping,) = analyzer.analyze(row)
    assert (from_mapping["id"], from_mapping["text"]) == ("r", "Cold soup.")
    assert {key: from_file[key] for key in from_mapping} == from_mapping


def test_load_names_the_missing_extra(trained_project, monkeypatch):
    for module in "torch", "mlflow", "plaudit.bundle.weights":
        monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setenv("PLAUDIT_CACHE", "empty-cache")
    with pytest.raises(PlauditError, match="`train` extra"):
        plaudit.load(trained_project.model("documents"))
    with pytest.raises(PlauditError, match=r"--model.*`train` extra"):
        plaudit.load().analyze("Cold soup.")
    with pytest.raises(PlauditError, match="`mlflow` extra"):
        plaudit.load("models:/reviews/1")
