from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from plaudit.data import store
from plaudit.data.validation import suites
from plaudit.data.validation.data_docs import write_data_docs
from plaudit.errors import PlauditError
from plaudit.records import MAX_TEXT_LENGTH, Aspect, Review

DIRECTORY = Path()


def build_review(line, text=None, polarity="positive", term="lid", start=0, end=3):
    aspects = (Aspect(term, start, end, polarity),)
    return Review(str(line), text or f"lid {line}", aspects, location=f"f line {line}")


VALID = [build_review(line, polarity=("positive", "negative")[line % 2]) for line in range(1, 11)]


def validate_splits(train, dev=None):
    for split, reviews in ("train", train), ("dev", [build_review(50)] if dev is None else dev):
        store.write_reviews(store.get_split_path(DIRECTORY, split), reviews)
    return suites.validate_dataset(DIRECTORY, ["train", "dev"])


def get_failures(validator):
    return {result.rule.title: result.rows for result in validator.findings if not result.success}


def test_valid_data_passes():
    assert (
        get_failures(validate_splits([*VALID, VALID[0], replace(build_review(11), aspects=())]))
        == {}
    )


def test_each_row_rule_names_its_rows():
    invalid = [
        Review("a", " \xa0\n", polarity="positive", location="f line 11"),
        Review("b", "x" * (MAX_TEXT_LENGTH + 1), polarity="positive", location="f line 12"),
        Review("c", "Bare.", location="f line 13"),
        Review("d", "Fine.", polarity="good", location="f line 14"),
        build_review(15, term=" ", start=3, end=4),
        build_review(16, "y" * 501, term="y" * 501, end=501),
        build_review(17, start=1, end=4),
        build_review(18, "my lid", start=3, end=99),
        build_review(19, "a lid!", start=-4, end=-1),
        build_review(20, polarity="postive"),
        build_review(21, polarity=None),
    ]
    assert get_failures(validate_splits(VALID + invalid)) == {
        "Empty text": ["f line 11: id 'a'"],
        "Text too long": ["f line 12: id 'b'"],
        "No labels": ["f line 13: id 'c'"],
        "Unknown label": ["f line 14: 'good'"],
        "Empty or overlong term": ["f line 15: ' '", "f line 16: '" + "y" * 39],
        "Offsets miss their term": [
            "f line 17: 'lid', but 1:4 is 'id '",
            "f line 18: 'lid', but 3:99 is None",
            "f line 19: 'lid', but -4:-1 is None",
        ],
        "Unknown label on an aspect or opinion": ["f line 20: 'postive' for 'lid'"],
        "Missing label": ["f line 21: 'lid'"],
    }


def test_out_of_range_offsets_fail():
    assert get_failures(validate_splits(VALID, [build_review(50, end=99)])) == {
        "Offsets miss their term": ["f line 50: 'lid', but 0:99 is None"]
    }


def test_spans_may_all_lack_a_polarity():
    spans = [build_review(line, polarity=None) for line in range(11)]
    assert get_failures(validate_splits(spans[:10], spans[10:])) == {}


def test_small_and_empty_splits_fail():
    assert get_failures(validate_splits(VALID[:9], [])) == {
        "Too few rows": ["the train split: 9 of the 10 needed", "the dev split: 0 of the 1 needed"]
    }


@pytest.mark.parametrize(
    ("first", "counts"),
    [("positive", "{'positive': 5, 'conflict': 5}"), ("conflict", "{'conflict': 10}")],
)
def test_conflict_does_not_count_as_class(first, counts):
    train = [build_review(line, polarity=first if line < 5 else "conflict") for line in range(10)]
    assert get_failures(validate_splits(train)) == {
        "Too few classes": [f"the train split: {counts}"]
    }


def test_training_rows_without_any_aspect_fail():
    assert get_failures(validate_splits([replace(review, aspects=()) for review in VALID])) == {
        "Nothing to learn": ["the train split: no aspect and no polarity in 10 rows"]
    }


def test_failures_are_found_across_batches(monkeypatch):
    monkeypatch.setattr(suites, "_BATCH_SIZE", 9)
    copies = [build_review(50 + line, f"lid {line}!") for line in range(1, 10)]
    validator = validate_splits([*VALID, build_review(11, end=2)], copies)
    with pytest.raises(PlauditError) as caught:
        suites.require_success(validator, "kettles")
    assert "\n  f line 11: 'lid', but 0:2 is 'li'\nText in two splits." in str(caught.value)
    assert str(caught.value).endswith("\n  and 8 more")
    rows = get_failures(validator)["Text in two splits"]
    assert [row.split()[-1] for row in rows] == ["dev", "train"] * 5


def test_unexpected_columns_fail():
    pq.write_table(pa.table({"body": ["Tea."]}), store.get_split_path(DIRECTORY, store.CORPUS))
    assert get_failures(suites.validate_corpus(DIRECTORY)) == {
        "Unexpected columns": ["reviews.parquet: body"]
    }


def test_a_corpus_needs_text_but_no_labels():
    path = store.get_split_path(DIRECTORY, store.CORPUS)
    store.write_reviews(path, [Review("1", "Tea."), Review("2", "", location="f line 2")])
    assert get_failures(suites.validate_corpus(DIRECTORY)) == {"Empty text": ["f line 2: id '2'"]}
    store.write_reviews(path, [])
    assert get_failures(suites.validate_corpus(DIRECTORY)) == {
        "Too few rows": ["the corpus: 0 of the 1 needed"]
    }


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *dict(attributes)}

    def handle_data(self, data):
        self.text += data


def test_data_docs_are_self_contained_and_escape_user_text():
    term = "<img src=x onerror=go()> $T$ {{ 1 }}"
    invalid = replace(build_review(11, term=term, polarity="<script>"), location="<iframe> line 11")
    summary = {"rows": {"train": 1234}, "notes": {"rows without text left out": 3}}
    write_data_docs(validate_splits([*VALID, invalid]), "<video>", DIRECTORY, summary)
    source = Path("index.html").read_text(encoding="utf-8")
    page = Page(source)
    assert not page.names & {"script", "link", "img", "iframe", "video", "src", "href", "onerror"}
    assert not any(marker in source for marker in ("://", "url(", "@import"))
    assert "Failed:" in page.text
    assert "Data Docs: <video>" in page.text
    assert f"<iframe> line 11: {term!r}, but 0:3 is 'lid'" in page.text
    assert "Count characters from 0" in page.text
    assert "1,234 train" in page.text
    assert "3 rows without text left out" in page.text
