import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.records import Aspect, Review
from plaudit.text.markup import strip_markup
from plaudit.text.segmenter import Segmenter
from plaudit.text.sentences import MAX_SENTENCE_TOKENS

PLAIN = [
    "lid",
    "Tea",
    "don't",
    " ",
    " ",
    ". ",
    "!",
    ",",
    "(",
    "\n",
    "\r\n",
    "\xa0",
    "👍🏽",
    "好",
    "é",
]
LONG = ["x" * 90, "so on " * 60, "a, " * 60]
MARKUP = ["<br>", "<b>", "</b>", "&amp;", "&nbsp;", "’", "\u200b", "\0"]


def draw_text(fragments):
    return st.lists(st.sampled_from(fragments), min_size=1, max_size=20).map("".join)


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter()


def list_tokens(sentences):
    return [
        token
        for sentence in sentences
        for token in zip(sentence.words, sentence.starts, sentence.ends, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Quiet fan. It isn’t hot!", ["Quiet fan .", "It is n't hot !"]),
        ("Good tea(green) too,bad cake", ["Good tea ( green ) too , bad cake"]),
        ("It cost 1,200.50 at 9:30", ["It cost 1,200.50 at 9:30"]),
        ("Quiet fan\nHot lid\n\ncheap", ["Quiet fan", "Hot lid", "cheap"]),
        ("The fan is\r\nquiet", ["The fan is quiet"]),
        ("<b>Fish</b> &amp; chips<br>fine", ["Fish & chips", "fine"]),
        ("", []),
        (" <br> \n", []),
    ],
)
def test_split_returns_sentences_of_tokens(segmenter, text, expected):
    assert [" ".join(sentence.words) for sentence in segmenter.split(text)] == expected


@given(draw_text(PLAIN + LONG))
def test_tokens_match_the_text(segmenter, text):
    sentences = segmenter.split(text)
    assert all(text[start:end] == word for word, start, end in list_tokens(sentences))
    assert all(0 < len(sentence.words) <= MAX_SENTENCE_TOKENS for sentence in sentences)


@given(draw_text(PLAIN + LONG + MARKUP) | st.text(st.characters(codec="utf-8")))
def test_tokens_cover_every_visible_character(segmenter, text):
    actual = list_tokens(segmenter.split(text))
    assert "".join(word for word, _, _ in actual) == "".join(strip_markup(text)[0].split())
    edges = [edge for _, start, end in actual for edge in (start, end)]
    assert edges == sorted(edges)
    assert all(strip_markup(text[start:end])[0] == word for word, start, end in actual)


@given(draw_text(PLAIN + LONG + MARKUP), st.data())
def test_each_aspect_covers_whole_tokens_of_one_sentence(segmenter, text, data):
    text = f"lid {text}"
    plain_text, origins = strip_markup(text)
    visible = st.sampled_from(
        [i for i, character in enumerate(plain_text) if not character.isspace()]
    )
    pairs = data.draw(st.lists(st.tuples(visible, visible), min_size=1, max_size=3))
    spans = [(origins[min(pair)], origins[max(pair) + 1]) for pair in pairs]
    review = Review("", text, tuple(Aspect(text[start:end], start, end) for start, end in spans))
    located = [
        (index, (sentence.starts[first], sentence.ends[last - 1]))
        for sentence, actual in segmenter.segment(review).locate_aspects()
        for index, (first, last) in actual.items()
    ]
    assert sorted(located) == list(enumerate(spans))


def test_long_sentence_is_split_after_punctuation(segmenter):
    sentences = segmenter.split("tea " * 70 + ", " + "cake " * 70)
    assert [len(sentence.words) for sentence in sentences] == [71, 70]


def test_question_is_tokenized_separately(segmenter):
    review = segmenter.segment(Review("", "No.", question="Loud? Hot?"))
    assert review.question_words == ("Loud", "?", "Hot", "?")
    assert [sentence.words for sentence in review.sentences] == [("No", ".")]


def test_tokenizer_reset_preserves_tokens(segmenter, monkeypatch):
    before = segmenter.split("Good tea(green).")
    monkeypatch.setattr("plaudit.text.segmenter._MAX_VOCABULARY_SIZE", 0)
    assert segmenter.split("Good tea(green).") == before
