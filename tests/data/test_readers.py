import gzip
import json
import lzma
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.data import lines, store
from plaudit.data.readers import Notes, read_file
from plaudit.data.readers.stars import parse_stars
from plaudit.errors import PlauditError
from plaudit.records import POLARITIES, Aspect

TEXT = "The crêpe was cold ."
ASPECT = Aspect("crêpe", 4, 9, "negative")
JSON_LINES = (
    '{"text": "The crêpe was cold .", '
    '"aspects": [{"term": "crêpe", "start": 4, "end": 9, "polarity": "negative"}]}\n'
)
THREE_LINE = "The $T$ was cold .\ncrêpe\n-1\n"
XML_2014 = """<?xml version="1.0" encoding="UTF-8"?>
<sentences>
  <sentence id="7">
    <text>The crêpe was cold .</text>
    <aspectTerms><aspectTerm term="crêpe" polarity="negative" from="4" to="9"/></aspectTerms>
  </sentence>
</sentences>
"""
XML_2016 = """<Reviews><Review rid="r1"><sentences>
<sentence id="r1:0"><text>Fine tea, dear tea.</text><Opinions>
  <Opinion target="tea" category="DRINKS#QUALITY" polarity="positive" from="5" to="8"/>
  <Opinion target="tea" category="DRINKS#PRICES" polarity="negative" from="5" to="8"/>
  <Opinion target="tea" category="DRINKS#PRICES" polarity="negative" from="15" to="18"/>
  <Opinion target="tea" category="DRINKS#STYLE" polarity="negative" from="15" to="18"/>
  <Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="positive" from="0" to="0"/>
</Opinions></sentence>
<sentence id="r1:1" OutOfScope="TRUE"><text>It rained.</text></sentence>
</sentences></Review></Reviews>
"""
FILE_VARIANTS = {
    "plain": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: text.replace("\n", " \n\n").encode(),
    "UTF-16": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


def read_content(content, notes=None):
    path = Path("reviews")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_file(path, Notes() if notes is None else notes))


def dump_json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("variant", FILE_VARIANTS)
@pytest.mark.parametrize("content", [JSON_LINES, THREE_LINE, XML_2014], ids=["json", "$T$", "xml"])
def test_format_is_detected_in_every_file_variant(content, variant):
    (review,) = read_content(FILE_VARIANTS[variant](content))
    assert (review.text, review.aspects) == (TEXT, (ASPECT,))


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_xml_is_read_in_the_encoding_it_declares(encoding):
    (review,) = read_content(XML_2014.replace("UTF-8", encoding).encode(encoding))
    assert (review.id, review.text, review.location) == ("7", TEXT, "reviews line 3")


def test_opinions_merge_by_span_and_are_counted():
    notes = Notes()
    first, second = read_content(XML_2016, notes)
    assert first.aspects == (Aspect("tea", 5, 8, "conflict"), Aspect("tea", 15, 18, "negative"))
    assert (first.group, second.group, second.aspects) == ("r1", "r1", ())
    assert notes == {
        "repeated spans merged": 2,
        "implicit targets left out": 1,
        "out-of-scope sentences kept as published, without aspects": 1,
    }


def test_merging_does_not_hide_an_unknown_label():
    first, _ = read_content(XML_2016.replace('"positive" from="5"', '"good" from="5"'))
    assert first.aspects[0].polarity == "good"


def test_xml_entities_read_no_other_file(tmp_path):
    (tmp_path / "other").write_text("private")
    doctype = f'<!DOCTYPE s [<!ENTITY x SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    with pytest.raises(PlauditError, match="not well-formed") as caught:
        read_content(f"{doctype}<s><sentence><text>&x;</text></sentence></s>")
    assert "private" not in str(caught.value).replace(str(tmp_path), "")


def test_three_line_examples_merge_by_sentence():
    notes = Notes()
    examples = ["Quiet $T$ , hot lid\nfan\n1", "Quiet fan , hot $T$\nlid\nNegative"]
    reviews = read_content("\n".join([*examples, examples[1], "$T$ is $T$\ntea\n0"]), notes)
    assert [review.aspects for review in reviews] == [
        (Aspect("fan", 6, 9, "positive"), Aspect("lid", 16, 19, "negative")),
        (Aspect("lid", 16, 19, "negative"),),
        (Aspect("tea", 0, 3, "neutral"),),
    ]
    assert (reviews[2].text, reviews[2].location) == ("tea is tea", "reviews line 10")
    assert notes == {"examples with several $T$ read at the first": 1}


@pytest.mark.parametrize(
    ("row", "polarity"),
    [
        ({"review_id": "a", "stars": 5.0, "text": "Tea.", "useful": 0}, "positive"),
        ({"reviewerID": "a", "overall": 3.0, "reviewText": "Tea.", "summary": "Hm"}, "neutral"),
        ({"rating": 2, "title": "Hm", "text": "Tea.", "images": []}, "negative"),
        ({"stars": "4", "text": "Tea."}, "positive"),
        ({"stars": 4.5, "text": "Tea."}, "4.5 stars"),
        ({"stars": "Two Stars", "text": "Tea."}, "negative"),
        ({"stars": "4/10", "text": "Tea."}, "4/10 stars"),
        ({"stars": 1, "text": "Tea.", "polarity": "neutral"}, "neutral"),
        ({" Text": "Tea.", "POLARITY": " Positive "}, "positive"),
    ],
)
def test_stars_and_labels_become_a_polarity(row, polarity):
    (review,) = read_content(dump_json_lines(row))
    assert (review.text, review.polarity, review.aspects) == ("Tea.", polarity, None)


@pytest.mark.parametrize(
    ("rating", "values"),
    [
        (4, [4, "4,0", "Rated 4 out of 5", "4/10", "Four stars", "四星", "４分", "★★★★☆"]),
        (0, ["0", "☆☆☆☆☆"]),
        (None, ["", " ", "n/a", "-1", "4 apples", None]),
    ],
)
def test_parse_stars_reads_common_notations(rating, values):
    assert list(map(parse_stars, values)) == [rating] * len(values)


def test_ratings_without_text_are_counted_and_labelled_rows_kept():
    notes = Notes()
    rows = {"overall": 5}, {"stars": 1, "text": " "}, {"text": "", "polarity": "positive"}
    assert [review.location for review in read_content(dump_json_lines(*rows), notes)] == [
        "reviews line 3"
    ]
    assert notes == {"rows without text left out": 2}


@pytest.mark.parametrize(
    ("row", "question"),
    [
        ({"question": "Loud?", "answer": "No."}, "Loud?"),
        ({"question": "Loud?", "text": "No."}, "Loud?"),
        ({"answer": "No."}, ""),
        ({"text": "No.", "answer": "Thank you for writing."}, None),
        ({"text": "No.", "question": None, "answer": None}, None),
    ],
)
def test_only_pairs_have_a_question(row, question):
    (review,) = read_content(dump_json_lines(row))
    assert (review.text, review.question) == ("No.", question)


def test_review_id_groups_sentences_but_not_whole_reviews():
    rows = [
        {"review_id": 9, "text": "Tea.", **fields} for fields in ({"aspects": []}, {"stars": 5})
    ]
    assert [(review.id, review.group) for review in read_content(dump_json_lines(*rows))] == [
        ("9", "9"),
        ("9", None),
    ]


def test_lone_surrogate_is_replaced_without_shifting_offsets():
    assert read_content(dump_json_lines({"text": "\ud83d tea"}))[0].text == "\ufffd tea"


@pytest.mark.parametrize("text", ["<?xml is broken", "$T$ is a placeholder"])
def test_review_text_does_not_affect_format_detection(text):
    assert read_content(dump_json_lines({"text": text}))[0].text == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("\nbody,label\n", "line 2, 'body,label', begins no format"),
        ('[{"text": "Tea."}, {"text": "Te', "row 2 is not valid JSON"),
        (JSON_LINES + '{"text": "Te', "line 2 is not valid JSON"),
        (JSON_LINES + "[" * 100_000, "line 2 is not valid JSON"),
        (JSON_LINES + '"Tea."', "line 2 is not a JSON object"),
        ('{"name": "Tea."}', "has no `text` column, only: 'name'"),
        (JSON_LINES + '{"name": "Tea."}', "line 2 has no `text` field"),
        ('{"text": 5}', "line 1: expected text but found 5"),
        ('{"text": "Tea.", "aspects": ["Tea"]}', "line 1: `aspects` must be a list of objects"),
        (JSON_LINES.replace('"start"', '"from"'), "line 1: a span's `start` is missing"),
        (JSON_LINES.replace("9", "9.5"), "line 1: a span's `end` is 9.5"),
        (JSON_LINES.replace("9", "9" * 12), "line 1: a span's `end` is 999"),
        (THREE_LINE + "A $T$\nlid\n", "line 4: this example is incomplete"),
        ("A $T$\nlid\n" + THREE_LINE, "line 1: this example is incomplete"),
        (XML_2014.replace("was", "&"), "line 4 is not well-formed XML"),
        (XML_2014[:-20], "line 6 is not well-formed XML"),
        (XML_2014.replace('"4"', '"four"'), "line 5: a span's `from` is 'four'"),
        (XML_2014.encode("cp1252"), "line 4 is not well-formed XML.*encoding"),
        (THREE_LINE.encode("cp1252"), "line 2 is not UTF-8 text. Save the file as UTF-8"),
        (b"\x28\xb5\x2f\xfd" + bytes(range(99)), "is a damaged archive"),
        (gzip.compress(JSON_LINES.encode())[:-9], "is a damaged archive"),
        (lzma.compress(JSON_LINES.encode())[:30] + bytes(99), "is a damaged archive"),
        (b"PAR1 and no fields", "is damaged"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_invalid_file_error_names_location_and_cause(content, message):
    with pytest.raises(PlauditError, match=f"^reviews {message}"):
        read_content(content)


def test_zip_archive_is_rejected_with_hint():
    with zipfile.ZipFile("dump.zip", "w") as archive:
        archive.writestr("reviews.json", JSON_LINES)
    with pytest.raises(PlauditError, match="unpack it"):
        read_content(Path("dump.zip").read_bytes())


def test_line_over_length_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_LENGTH", 200)
    with pytest.raises(PlauditError, match="line 2 reaches the limit of 200"):
        read_content(JSON_LINES + dump_json_lines({"text": "tea " * 99}))


@st.composite
def draw_example(draw, alphabet):
    words = st.text(alphabet, min_size=1, max_size=8).filter(lambda text: text == text.strip())
    before, term, after = draw(words), draw(words), draw(words)
    aspect = Aspect(term, len(before), len(before + term), draw(st.sampled_from(POLARITIES)))
    return before + term + after, aspect


PRINTABLE = st.characters(exclude_categories=["Cc", "Cs", "Cn"], exclude_characters="$")


@given(st.lists(draw_example(st.characters(codec="utf-8")), min_size=1, max_size=4), st.booleans())
def test_json_lines_keep_text_and_offsets(rows, escaped):
    content = "\n".join(
        json.dumps(
            {"text": text, "aspects": [{name: getattr(aspect, name) for name in aspect.__slots__}]},
            ensure_ascii=escaped,
        )
        for text, aspect in rows
    )
    assert [(review.text, *review.aspects) for review in read_content(content)] == rows


@given(st.lists(draw_example(PRINTABLE), min_size=1, max_size=4))
def test_xml_keeps_text_and_offsets(rows):
    content = "".join(
        f"<sentence><text>{escape(text)}</text><aspectTerm term={quoteattr(aspect.term)} "
        f'polarity="{aspect.polarity}" from="{aspect.start}" to="{aspect.end}"/></sentence>'
        for text, aspect in rows
    )
    assert [(review.text, *review.aspects) for review in read_content(f"<s>{content}</s>")] == rows


@given(st.lists(draw_example(PRINTABLE), max_size=4))
def test_three_lines_keep_every_example(rows):
    content = THREE_LINE + "".join(
        f"{text[: aspect.start]}$T${text[aspect.end :]}\n{aspect.term}\n{aspect.polarity}\n"
        for text, aspect in rows
    )
    actual = [
        (review.text, aspect) for review in read_content(content) for aspect in review.aspects
    ]
    assert actual == [(TEXT, ASPECT), *rows]


VALUES = st.sampled_from([None, True, 3, -1.5, 1e99, "", " ", "2", "tea", "\ud83d", [], {"a": 1}])
FIELDS = ["id", "review_id", "text", "answer", "question", "stars", "polarity", "aspects"]
ENTRIES = st.fixed_dictionaries(
    {"term": st.just("tea") | VALUES, "start": st.just(0), "end": VALUES, "polarity": VALUES}
)


@given(
    st.dictionaries(st.sampled_from(FIELDS), VALUES | st.lists(ENTRIES, max_size=1), max_size=3),
    st.sampled_from([{}, {"text": "tea"}, {"text": "tea", "polarity": "\ud83d"}]),
)
def test_every_row_is_stored_counted_or_rejected(row, base):
    notes = Notes()
    try:
        outcome = (
            store.write_reviews(Path("stored"), read_content(dump_json_lines(base | row), notes))
            + notes.total()
        )
    except PlauditError as error:
        outcome = str(error).startswith("reviews ")
    assert outcome == 1
