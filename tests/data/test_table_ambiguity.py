"""The table readers return every review, or report what they skip."""

import io
import json
import logging
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.data.tables import Layout, open_table
from plaudit.errors import PlauditError
from plaudit.inference import rows as rows_module

REVIEWS = ["The lid broke in a week.", "It boils water very fast."]
WORDS = st.lists(st.sampled_from(["soup", "cold", "Good", "好", "12", "hot, loud"]), min_size=1)


def read_entries(content, name="in.csv", **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    with open_table(Path(name), name, Layout(**options)) as table:
        return list(rows_module.read_entries(table, options.get("text_column"), verbose=True))


def read_texts(*arguments, **options):
    return [entry.error or entry.inputs["text"] for entry in read_entries(*arguments, **options)]


def build_workbook(hidden=(), **sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.fixture
def log(caplog, monkeypatch):
    """Capture the `plaudit` logger, which the command line detaches from the root logger."""
    logger = logging.getLogger("plaudit")
    monkeypatch.setattr(logger, "handlers", [caplog.handler])
    monkeypatch.setattr(logger, "propagate", False)
    caplog.set_level(logging.INFO, "plaudit")
    return caplog


def test_stray_quote_and_inch_mark_are_text():
    expected = ['"Best in town, they said', "Cold soup.", 'Too small at 12"']
    content = "name;text\n" + "".join(f"Ann;{text}\n" for text in expected)
    assert read_texts(content) == expected


@given(st.lists(WORDS.map(" ".join), min_size=2, max_size=5), st.booleans(), st.sampled_from(",;|"))
def test_two_stray_quotes_never_merge_rows_silently(texts, is_text_first, separator):
    texts = [f"The {text}" for text in texts]
    texts[0], texts[-1] = f'"{texts[0]}', f'{texts[-1]}"'
    rows = [("name", "text"), *(("Ann", text) for text in texts)]
    entries = read_entries(
        "".join(separator.join(row[:: -1 if is_text_first else 1]) + "\n" for row in rows)
    )
    assert len(entries) == len(texts) or "look like separate rows" in entries[0].error


@pytest.mark.parametrize(
    ("first_cell", "text"),
    [
        ("Ann", "Dear shop,\nthanks,\nAnn"),
        ("Ann", "Good\nHot, but loud\nCheap, at 12"),
        ("Ann", "The price\nwas 1,000 yen"),
        ("Ann", 'A ""deal""\nhot,loud'),
        ("1", "很好\n不错,便宜"),
    ],
)
def test_multiline_review_is_one_row(first_cell, text):
    assert read_texts(f'key,text\n{first_cell},"{text}"\n') == [text.replace('""', '"')]


def test_joined_lines_in_single_column_are_logged_beyond_sample(log):
    read_entries("text\n" + "Fine\n" * 250 + '"Best\nBad\nOnly 15"\n')
    assert "quotes join lines 252 to 254" in log.text


@pytest.mark.parametrize(
    ("other_sheet", "hidden"),
    [
        ([["day", "Customer comment"], [1, REVIEWS[1]]], ()),
        ([["day", "Remarks"], [1, REVIEWS[1]]], ()),
        ([["Guest feedback"], ["Cold"]], ()),
        ([[f"{REVIEWS[1]} {index}"] for index in range(9)], ()),
        ([["text"], ["Cold"]], ["June"]),
    ],
)
def test_second_sheet_with_reviews_is_rejected(other_sheet, hidden):
    content = build_workbook(hidden, May=[["Review"], REVIEWS[:1]], June=other_sheet)
    with pytest.raises(PlauditError, match=r"'May', 'June'.*--sheet"):
        read_entries(content)
    assert read_texts(content, sheet="May") == REVIEWS[:1]


def test_log_names_sheet_columns_and_skipped_content(log):
    content = build_workbook(
        Notes=[["About"], ["Exported from the shop in May."]],
        Data=[["May"], [], ["Review ID", "Comment", "stars"], ["a", REVIEWS[0], 1]],
        Products=[["sku", "Product name", "Total reviews"], ["k1", "Large steel tea kettle", 4]],
    )
    assert read_texts(content, "in.xlsx") == REVIEWS[:1]
    assert log.messages == [
        "Reading in.xlsx, sheet 'Data': text from 'Comment', id from 'Review ID'; "
        "skipped sheet(s) 'Notes', 'Products'; skipped 1 title row(s) above the header."
    ]


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        ({"Review": ["Two Stars", "Five Stars"], "Comment": REVIEWS}, "in.csv"),
        ({"Review": ["Not worth the money", "Best one so far"], "Body": REVIEWS}, "in.csv"),
        ({"Review": ["Bad", "Good"], "Details": REVIEWS}, "in.csv"),
        ({"Comments": ["", "n/a"], "Why": REVIEWS}, "in.csv"),
        ({"text": ["", ""], "comment": REVIEWS}, "in.csv"),
        ({"review": ["Two Stars", "Five Stars"], "comment": REVIEWS}, "in.jsonl"),
    ],
)
def test_named_column_with_competing_prose_column_is_rejected(columns, name):
    rows = list(zip(*columns.values(), strict=True))
    lines = map(",".join, [columns, *rows])
    if name.endswith(".jsonl"):
        lines = (json.dumps(dict(zip(columns, row, strict=True))) for row in rows)
    with pytest.raises(PlauditError, match=", ".join(map(repr, columns))):
        read_entries("\n".join(lines), name)


def test_text_column_prefers_exact_spelling():
    assert read_texts("text,Text\nHot,Cold\n", text_column="Text") == ["Cold"]


def test_reply_does_not_replace_missing_review():
    rows = [{"text": "Hot"}, {"text": None, "answer": "Thanks"}, {"stars": 5, "answer": "Thanks"}]
    assert read_texts("\n".join(map(json.dumps, rows)), "in.jsonl") == ["Hot", None, None]


def test_reviews_above_apparent_header_are_rejected():
    with pytest.raises(PlauditError, match="above the header 'Feedback'"):
        read_entries("\n".join([*REVIEWS, "Feedback", "Fine"]))


def test_formula_without_value_fails_only_in_text_column():
    rows = [["text", "length"], ["Hot", "=LEN(A2)"], ["=TRIM(A2)", 1], ["#NAME?", 1]]
    valid, uncalculated, failed = read_texts(build_workbook(Data=rows))
    assert valid == "Hot"
    assert "row 3: the formula in column 'text' has no saved value" in uncalculated
    assert "row 4: the formula in column 'text' has the error #NAME?" in failed


def test_second_json_array_of_reviews_is_rejected():
    wrapper = {"reviews": [{"text": "Hot"}], "links": [{"url": "a"}], "tags": ["b"]}
    assert read_texts(json.dumps(wrapper), "in.json") == ["Hot"]
    with pytest.raises(PlauditError, match=r"second array.*'older'"):
        read_entries(json.dumps(wrapper | {"older": [{"text": "Cold"}]}), "in.json")


def test_repeated_json_text_key_fails_row():
    content = '{"text": "Hot", "text": "Cold"}\n{"text": "Fine", "n": 1, "n": 2}'
    repeated, valid = read_texts(content, "in.jsonl")
    assert ("the key 'text' is repeated" in repeated, valid) == (True, "Fine")
