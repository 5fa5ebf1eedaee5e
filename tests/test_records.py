import pytest

from plaudit.records import Aspect, Review, Sentence

TEXT = "Hot lid. Fine tea"
FIRST = Sentence(("Hot", "lid", "."), (0, 4, 7), (3, 7, 8))
SECOND = Sentence(("Fine", "tea"), (9, 14), (13, 17))


@pytest.mark.parametrize(
    ("span", "tokens"),
    [((4, 7), (1, 2)), ((0, 8), (0, 3)), ((2, 5), (0, 2)), ((3, 7), (1, 2)), ((3, 4), (1, 1))],
)
def test_locate_tokens_returns_overlapping_range(span, tokens):
    assert FIRST.locate_tokens(span) == tokens


def test_locate_aspects_keys_spans_by_aspect_index():
    spans = (14, 17), (4, 7), (8, 13), (3, 4)
    aspects = tuple(Aspect(TEXT[start:end], start, end) for start, end in spans)
    assert Review("", TEXT, aspects, sentences=(FIRST, SECOND)).locate_aspects() == [
        (FIRST, {1: (1, 2)}),
        (SECOND, {0: (1, 2), 2: (0, 1)}),
    ]


@pytest.mark.parametrize(
    ("first", "second", "is_equal"),
    [
        ("It isn't hot.", "it is n’t  HOT !", True),
        ("café", "cafe\u0301", True),
        ("ｔｅａ", "tea", True),
        ("2 stars", "5 stars", False),
        ("👍", "👎", False),
    ],
)
def test_fingerprint_ignores_case_spacing_and_punctuation(first, second, is_equal):
    assert (
        Review("a", first).compute_fingerprint() == Review("b", second).compute_fingerprint()
    ) == is_equal


def test_fingerprint_includes_question():
    loud, hot = (Review("", "No.", question=question) for question in ("Loud?", "Hot?"))
    assert loud.compute_fingerprint() != hot.compute_fingerprint()
