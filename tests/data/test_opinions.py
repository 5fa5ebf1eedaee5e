"""The formats of labelled opinions. The texts are model-written and model-labelled."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.config.settings import Source
from plaudit.data import store
from plaudit.data.loader import DatasetLoader
from plaudit.errors import PlauditError
from plaudit.inference.results import read_results
from plaudit.records import Opinion, Review
from plaudit.text.detokenization import detokenize

TOKENS = "The lid does n't close , and it broke fast ."
TEXT = "The lid doesn't close, and it broke fast."
EXPECTED = (
    Opinion("doesn't close", 8, 21, "lid", 4, 7, "negative"),
    Opinion("broke fast", 30, 40, polarity="negative"),
)
WITH_OFFSETS = [
    {"phrase": "doesn't close", "start": 8, "end": 21, "polarity": "negative"}
    | {"target": "lid", "target_start": 4, "target_end": 7},
    {"phrase": "broke fast", "start": 30, "end": 40, "target": None, "polarity": "negative"},
]
WITHOUT_OFFSETS = [
    {key: entry[key] for key in ("phrase", "target", "polarity")} for entry in WITH_OFFSETS
]
REGIONS = [
    {"id": "a", "value": {"start": 4, "end": 7, "text": "lid", "labels": ["Aspect"]}},
    {"id": "b", "value": {"start": 8, "end": 21, "text": "doesn't close", "labels": ["Opinion"]}},
    {"id": "c", "value": {"start": 30, "end": 40, "labels": ["negative opinion"]}},
    {"type": "relation", "from_id": "a", "to_id": "b", "labels": ["NEG"]},
]
FILES = {
    "aste.txt": f"{TOKENS}####[([1], [3, 4], 'NEG'), ([-1], [8, 9], 'NEG')]\n",
    "dmaste.txt": f"\n{TOKENS}####[([1], [2, 4], 'NEG'), ([-1], [8, 9], 'NEG')]####Home\r\n",
    "asqp.txt": f"""{TOKENS}####[['lid', 'NULL', 'negative', "does n't close"], """
    "['NULL', '', 'negative', 'broke fast']]",
    "offsets.jsonl": json.dumps({"text": TEXT, "opinions": WITH_OFFSETS}),
    "terms.jsonl": json.dumps({"text": TEXT, "opinions": WITHOUT_OFFSETS}),
    "table.csv": f"Text;Phrase;Target;Polarity\n{TEXT};Doesn't close;lid;Negative\n;;;\n"
    f"{TEXT};broke  fast;;neg\nNobody labelled this.;;;\n",
    "studio.json": json.dumps(
        [{"data": {"text": TEXT}, "annotations": [{"id": 1, "result": REGIONS}]}]
    ),
}


def read_reviews(name, content):
    Path(name).write_text(content, encoding="utf-8", newline="")
    return list(DatasetLoader().read(Source(path=name)))


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_review(name):
    (review,) = read_reviews(name, FILES[name])
    assert (review.text, review.opinions, review.polarity) == (TEXT, EXPECTED, None)
    assert [(aspect.term, aspect.polarity) for aspect in review.aspects] == [("lid", "negative")]
    store.write_reviews(Path("stored.parquet"), [review])
    assert list(store.read_reviews(Path("stored.parquet"))) == [review]


def test_terms_without_offsets_take_the_nearest_mentions():
    text = "The case came today . We love it , but the case is loose and the strap is loose"
    labels = [[target, "fit", "negative", "loose"] for target in ("case", "strap")]
    (review,) = read_reviews("quads.txt", f"{text}####{labels}")
    assert [review.text[item.target_start : item.end] for item in review.opinions] == [
        "case is loose",
        "strap is loose",
    ]
    assert {item.category for item in review.opinions} == {"fit"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Hot lid####[([1], [7], 'NEG')]", "line 1 is not"),
        ("a.txt", "Hot lid####[([1], [0], 'NEG')]\nHot lid", "line 2 is not"),
        ("a.txt", "Hot lid####[([1], [0], __import__('os'))]", "line 1 is not"),
        ("a.csv", "text,phrase,polarity\nHot lid,hot,neg\nBig lid,tiny,neg\n", "lacks 'tiny'"),
        ("a.csv", "text,phrase,polarity\nHot lid,hot,neg\nBig lid,big,\n", "has no `polarity`"),
        ("a.csv", "text,phrase,target,polarity\nBad laptop,bad,top,neg\n", "lacks 'top'"),
        ("a.csv", "text,phrase,target,polarity\nHot,hot,,neg\n,loud,fan,neg\n", "no text"),
        ("a.jsonl", '{"text": "Hot", "opinions": {"phrase": "Hot"}}', "list of objects"),
        ("a.jsonl", '{"text": "Hot lid", "opinions": [{"target": "lid"}]}', "needs a `phrase`"),
        (
            "a.json",
            json.dumps([{"text": TEXT, "annotation_id": 1, "label": [REGIONS[1]["value"]]}]),
            "as JSON, not as JSON-MIN",
        ),
    ],
)
def test_invalid_opinions_are_rejected(name, content, message):
    with pytest.raises(PlauditError, match=message):
        read_reviews(name, content)


def test_other_opinions_column_is_no_label():
    (review,) = read_reviews("a.csv", "text,opinions,polarity\nHot lid,many,negative\n")
    assert (review.opinions, review.polarity) == (None, "negative")


def test_released_results_keep_an_input_column_named_opinions():
    Path("old.csv").write_text("id,status,text,Opinions,aspects\n1,ok,Hot lid,many,[]\n")
    assert next(read_results(Path("old.csv")))["Opinions"] == "many"


@given(
    st.lists(st.sampled_from(["lid", "n't", "'", "s", ",", ".", "(", ")", "3", "$"]), min_size=1),
    st.data(),
)
def test_detokenization_removes_only_spaces_and_keeps_spans(words, data):
    text, index = " ".join(words), data.draw(st.integers(0, len(words) - 1))
    start = sum(len(word) + 1 for word in words[:index])
    opinion = Opinion.from_spans(text, (start, start + len(words[index])), None, "positive")
    review = detokenize(Review("1", text, (), opinions=(opinion,)))
    assert review.text.replace(" ", "") == "".join(words)
    (moved,) = review.opinions
    assert words[index] in moved.phrase == review.text[moved.start : moved.end]
    assert " " not in moved.phrase


def test_rows_without_phrase_are_not_annotated_for_opinions():
    rows = "Awful.,,,negative\nGood lid.,,lid,positive\nIt came.,NULL,,\nSlow,Slow,,negative\n"
    text, aspect, empty, whole = read_reviews("a.csv", f"text,phrase,target,polarity\n{rows}")
    assert (text.polarity, text.aspects, text.opinions) == ("negative", None, None)
    assert (aspect.aspects[0].term, aspect.opinions) == ("lid", None)
    assert (empty.aspects, empty.opinions) == ((), ())
    assert whole.opinions == (Opinion("Slow", 0, 4, polarity="negative"),)


def test_aspect_offsets_take_precedence_over_phrase_column():
    header, row = "text,aspect,start,end,polarity,opinion", "Lid beats old lid,Lid,0,3,pos,old"
    (review,) = read_reviews("a.csv", f"{header}\n{row}\n")
    assert ([aspect.span for aspect in review.aspects], review.opinions) == ([(0, 3)], None)
