"""Tables of aspects, and the exports of annotation tools."""

import csv
import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.config.settings import Source
from plaudit.data.loader import DatasetLoader
from plaudit.errors import PlauditError
from plaudit.records import Aspect

TEXT = "👍 Quiet fan, hot lid."
ASPECTS = Aspect("fan", 8, 11, "positive"), Aspect("lid", 17, 20, "negative")
MARKS = [
    {
        "start": aspect.start,
        "end": aspect.end,
        "text": aspect.term,
        "labels": [aspect.polarity.title()],
    }
    for aspect in ASPECTS
]


def read_source(content, **options):
    if content is not None:
        text = content if isinstance(content, str) else json.dumps(content)
        Path("data").write_text(text, encoding="utf-8")
    return list(DatasetLoader().read(Source(path="data", **options)))


def read_aspects(content):
    (review,) = read_source(content)
    return [(aspect.term, aspect.start, aspect.polarity) for aspect in review.aspects]


def build_task(text, *annotations, **extra_fields):
    results = [
        {"result": [{"value": value} for value in values]} | extra for values, extra in annotations
    ]
    return {
        "id": 1,
        "data": {"text": text, "label": "neutral"},
        "annotations": results,
    } | extra_fields


@pytest.mark.parametrize(
    ("name", "method", "options"),
    [
        ("data.csv", "to_csv", {"sep": ";", "encoding": "utf-16"}),
        ("data.xlsx", "to_excel", {"startrow": 2}),
        ("data", "to_json", {"orient": "records"}),
        ("data", "to_json", {"orient": "records", "lines": True}),
        ("data", "to_parquet", {}),
    ],
)
def test_term_rows_merge_by_text_in_every_format(name, method, options):
    rows = [(TEXT, "LID", "NEG"), ("It came.", "NULL", None), (TEXT, "fan", "Positive")]
    table = pd.DataFrame(rows, columns=["Sentence", "Aspect Term", "Label"])
    getattr(table, method)(name, **options)
    reviews = DatasetLoader().read(Source(path=name))
    actual = [(review.text, review.aspects, review.polarity) for review in reviews]
    assert actual == [(TEXT, ASPECTS, None), ("It came.", (), None)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["tea,1", "tea,-1"], [("tea", 5, "positive"), ("tea", 15, "negative")]),
        (["tea,pos"], [("tea", 5, "positive"), ("tea", 15, "positive")]),
        (["tea,pos", "tea pot,neg"], [("tea", 5, "positive"), ("tea pot", 15, "negative")]),
        (["pot,pos", "pot,neg"], [("pot", 19, "conflict")]),
        (["tea,neg,15,18"], [("tea", 15, "negative")]),
    ],
)
def test_term_without_offsets_is_located(rows, expected):
    table = "".join(f"Fine tea; dear tea pot,{row}\n" for row in rows)
    assert read_aspects(f"text,aspect,label,from,to\n{table}") == expected


def test_error_lists_every_unlocated_term():
    table = "text,term,label\nA fair price,rice,pos\ntea tea tea,tea,pos\ntea tea tea,tea,neg\n"
    message = "line 2: its text lacks 'rice'\n.*line 3: 'tea' has 2 rows and 3 mentions"
    with pytest.raises(PlauditError, match=message):
        read_source(table)


@pytest.mark.parametrize(
    "content",
    [
        '{"text": "A", "label": "Positive"}\n{"text": "B", "label": "negative"}',
        [{"text": "A", "label": 1}, {"text": "B", "label": 0}],
        "text,target\nA,1\nB,0\n",
        "Review;Star Rating\nA;5,0\nB;1 star\n",
        "text,rating\nA,★★★★☆\nB,2.0 out of 5 stars\n",
        [
            {"text": text, "label": label}
            for text, label in zip("ABC", (["pos"], ["neg"], []), strict=True)
        ],
        [
            build_task("A", ([{"choices": ["Positive"]}], {})),
            build_task("B", ([{"choices": ["NEG"]}], {})),
        ],
        [
            {"text": text, "sentiment": label, "annotation_id": 1}
            for text, label in (("A", "Positive"), ("B", "Negative"))
        ],
    ],
    ids=range(8),
)
def test_document_polarity_comes_from_label_or_stars(content):
    actual = [(review.text, review.polarity, review.aspects) for review in read_source(content)]
    assert actual == [("A", "positive", None), ("B", "negative", None)]


def test_source_sets_encoding_and_text_column():
    Path("data").write_bytes("a,b,label\n很好,很差,差评\n".encode("gb18030"))
    (review,) = read_source(None, encoding="gb18030", text_column="b")
    assert (review.text, review.polarity) == ("很差", "negative")


SHIFTED = [mark | {"start": mark["start"] + 1, "end": mark["end"] + 1} for mark in MARKS]
TWO_CONTROLS = [
    value
    for mark in MARKS
    for value in (
        mark | {"labels": ["Aspect"]},
        {"start": mark["start"], "end": mark["end"], "choices": mark["labels"]},
    )
]
ENTITIES = [{"start_offset": a.start, "end_offset": a.end, "label": a.polarity} for a in ASPECTS]


@pytest.mark.parametrize(
    "content",
    [
        [build_task("Not yet."), build_task(TEXT, (MARKS, {})), build_task("It came.", ([], {}))],
        [
            build_task(TEXT, (SHIFTED, {"ground_truth": True}), ([], {})),
            build_task("It came.", ([], {})),
        ],
        [
            build_task(TEXT, (TWO_CONTROLS, {}), ([], {"was_cancelled": True})),
            build_task("It came.", ([], {})),
        ],
        [
            {"text": TEXT, "ner": MARKS, "annotation_id": 1},
            {"text": "It came.", "annotation_id": 2},
        ],
        [
            {"text": TEXT, "label": [[7, 11, "POS"], [17, 20, "NEG"]], "Comments": []},
            {"text": "Not yet.", "label": [], "Comments": []},
            {"text": "It came.", "label": [[0, 2, "No aspect"]]},
        ],
        [{"data": TEXT, "entities": ENTITIES}, {"data": "It came.", "cats": ["no_aspect"]}],
    ],
    ids=["Label Studio", "UTF-16 offsets", "two controls", "JSON-MIN", "doccano", "relations"],
)
def test_tool_export_yields_spans(content):
    actual = [(review.text, review.aspects, review.polarity) for review in read_source(content)]
    assert actual == [(TEXT, ASPECTS, None), ("It came.", (), None)]


def test_doccano_rows_without_annotations_are_skipped_and_counted():
    read_source([{"data": TEXT, "entities": ENTITIES}, {"data": "It came.", "entities": []}])
    loader = DatasetLoader()
    assert [review.text for review in loader.read(Source(path="data"))] == [TEXT]
    assert loader.notes == {"tasks left out, as nobody has labelled them": 1}


def test_label_studio_csv_yields_spans():
    with Path("data").open("w", encoding="utf-8", newline="") as file:
        rows = [(1, json.dumps(MARKS), TEXT), ("", "", "Not yet."), (2, "", " It came.")]
        csv.writer(file).writerows([("annotation_id", "label", "text"), *rows])
    assert [review.aspects for review in read_source(None)] == [ASPECTS, ()]


def test_predictions_are_not_read_as_labels():
    with pytest.raises(PlauditError, match="holds no"):
        read_source([build_task(TEXT, predictions=[{"result": [{"value": MARKS[0]}]}])])


def test_tag_list_does_not_replace_polarity():
    (review,) = read_source({"text": "Hot", "polarity": "negative", "labels": ["verified"]})
    assert (review.polarity, review.aspects) == ("negative", None)


def test_text_copies_merge_across_case_and_spacing():
    table = "text,aspect,label\nIt's a fan. Hot lid,fan,pos\nit’s a fan.\xa0 Hot lid,lid,neg\n"
    assert read_aspects(table) == [("fan", 7, "positive"), ("lid", 16, "negative")]


def test_aspect_without_text_is_rejected():
    with pytest.raises(PlauditError, match="line 3 has the aspect 'lid' and no text"):
        read_source("text,aspect,label\nQuiet fan and hot lid,fan,pos\n,lid,neg\n")


def test_column_oriented_json_error_has_hint():
    with pytest.raises(PlauditError, match="one object for each review"):
        read_source(pd.DataFrame({"text": ["Hot"], "label": ["negative"]}).to_json())


def test_unlabelled_table_rows_are_skipped():
    reviews = read_source(
        "text,aspect,label\nHot lid,lid,neg\nQuiet fan,,\nIt came,NULL,\nMeh,,neu\n"
    )
    assert [(review.text, len(review.aspects)) for review in reviews] == [
        ("Hot lid", 1),
        ("It came", 0),
        ("Meh", 0),
    ]


def test_rating_does_not_replace_a_missing_label():
    reviews = read_source("text,label,stars\nHot lid,negative,5\nQuiet fan,,5\n")
    assert [review.polarity for review in reviews] == ["negative", None]


@pytest.mark.parametrize("column", ["feature", "Span"])
def test_feature_and_span_columns_hold_aspects(column):
    table = f"text,{column},sentiment\nQuiet fan hot lid,fan,pos\nQuiet fan hot lid,lid,neg\n"
    assert read_aspects(table) == [("fan", 6, "positive"), ("lid", 14, "negative")]


def test_feature_column_of_categories_is_ignored():
    (review,) = read_source("text,feature,label\nIt signs me out,Login,negative\n")
    assert (review.polarity, review.aspects) == ("negative", None)


@pytest.mark.parametrize(("ordinal", "start"), [(0, 11), (1, 11), (2, 21)])
def test_ordinal_selects_one_mention(ordinal, start):
    table = f"text,span,label,ordinal\nsteak; hot tea; cold tea,tea,neg,{ordinal}\n"
    assert read_aspects(table) == [("tea", start, "negative")]


def test_column_options_override_standard_names():
    table = "text,aspect,part,polarity,Verdict\nHot lid,Safety,lid,positive,negative\n"
    (review,) = read_source(table, aspect_column="part", label_column="verdict")
    assert review.aspects == (Aspect("lid", 4, 7, "negative"),)
    with pytest.raises(PlauditError, match=r"no column 'mood'.*--label-column"):
        read_source(table, label_column="mood")


def test_disagreeing_label_columns_are_rejected():
    with pytest.raises(PlauditError, match=r"line 2: `polarity` is positive.*--label-column"):
        read_source("text,polarity,label\nHot lid,positive,negative\n")


def test_columns_are_logged_once(caplog):
    caplog.set_level("INFO", "plaudit")
    read_source("review_id,Review,Term,Label,from,to\n7,Hot lid,lid,-1,4,7\n")
    assert [message for message in caplog.messages if message.startswith("Reading")] == [
        "Reading data: text from 'Review', label from 'Label', aspect from 'Term', "
        "start from 'from', end from 'to', group from 'review_id'."
    ]


PREDICTION = {
    "polarity": "positive",
    "aspects": [{"term": "lid", "start": 4, "end": 7, "polarity": "positive"}],
}
CORRECTION = {"start": 4, "end": 7, "text": "lid", "labels": ["negative"]}


@pytest.mark.parametrize(
    ("annotated", "unannotated"),
    [
        ({"label": [[4, 7, "negative"]]}, {"label": []}),
        ({"ner": [CORRECTION], "annotation_id": 1}, {"annotation_id": None}),
    ],
    ids=["doccano", "JSON-MIN"],
)
def test_annotation_overrides_imported_prediction(annotated, unannotated):
    rows = [{"text": "Hot lid"} | annotated, {"text": "Big lid"} | unannotated]
    (review,) = read_source([PREDICTION | row for row in rows])
    assert (review.aspects, review.polarity) == ((Aspect("lid", 4, 7, "negative"),), None)


def test_annotator_can_delete_every_predicted_span():
    rows = [{"text": "Hot lid", "ner": [CORRECTION]}, {"text": "Big lid"}]
    reviews = read_source([PREDICTION | row | {"annotation_id": 1} for row in rows])
    assert (reviews[1].aspects, reviews[1].polarity) == ((), None)


@pytest.mark.parametrize(
    "annotation", [{"label": ["negative"]}, {"sentiment": "Negative", "annotation_id": 1}]
)
def test_choice_overrides_imported_prediction(annotation):
    (review,) = read_source([{"text": "Hot lid"} | PREDICTION | annotation])
    assert (review.aspects, review.polarity) == (None, "negative")


def test_unknown_control_that_contradicts_imported_prediction_is_rejected():
    row = {"text": "Hot lid", "polarity": "positive", "confidence": 0.5, "annotation_id": 1}
    rows = [row | {"choice": "Negative"}]
    with pytest.raises(PlauditError, match=r"'choice' is negative.*--label-column"):
        read_source(rows)
    assert read_source(rows, label_column="choice")[0].polarity == "negative"


def test_json_min_uses_the_latest_annotation():
    rows = [
        {"id": 1, "text": "Hot", "sentiment": label, "annotation_id": 1, "updated_at": date}
        for label, date in (("negative", "2026-02-01"), ("positive", "2026-01-01"))
    ]
    assert [review.polarity for review in read_source(rows)] == ["negative"]


@given(
    st.lists(st.sampled_from(["😍", "\r\n", " ", "so ", "pasta"]), max_size=5).map("".join),
    st.booleans(),
    st.booleans(),
    st.booleans(),
)
def test_tool_offsets_resolve_to_their_word(prefix, is_utf16, is_crlf_one_unit, has_term):
    prefix += " the "
    counted = prefix.replace("\r\n", "\n") if is_crlf_one_unit else prefix
    start = len(counted.encode("utf-16-le")) // 2 if is_utf16 else len(counted)
    mark = {"start": start, "end": start + 5, "label": "pos"} | {
        "text": "pasta" if has_term else ""
    }
    row = {"text": f"{prefix}pasta was great", "label": [mark]}
    assert read_aspects([row]) == [("pasta", len(prefix), "positive")]


def test_ambiguous_offsets_need_evidence_from_another_row():
    row = {"text": "😍这个面条很好吃", "label": [[4, 6, "positive"]]}
    with pytest.raises(PlauditError, match=r"ambiguous.*面条.*条很"):
        read_source([row])
    reviews = read_source(
        [row, {"text": "😡 The waiter was rude.", "label": [[7, 13, "negative"]]}]
    )
    assert [review.aspects[0].term for review in reviews] == ["面条", "waiter"]


def test_offsets_that_fit_no_convention_are_rejected():
    with pytest.raises(PlauditError, match="ambiguous"):
        read_source([{"text": "❤️❤️ The pasta was great", "label": [[7, 12, "positive"]]}])
