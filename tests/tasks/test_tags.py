import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from plaudit.tasks.tags import TAGS, decode_spans, encode_spans

LENGTH = 12
any_span = st.sets(st.integers(0, LENGTH), min_size=2, max_size=2).map(sorted).map(tuple)
legal_tags = st.from_regex("(O|S|BM{0,3}E){1,8}", fullmatch=True)


def format_tags(tags):
    return "".join(TAGS[tag] for tag in tags)


def test_encode_spans_returns_obmes_tags():
    assert format_tags(encode_spans([(5, 7), (0, 1), (2, 5)], 8)) == "SOBMEBEO"


@given(legal_tags)
def test_legal_tags_round_trip(letters):
    spans = decode_spans(np.array([TAGS.index(letter) for letter in letters]))
    assert format_tags(encode_spans(spans, len(letters))) == letters


@given(st.lists(any_span, max_size=5))
def test_encode_spans_drops_span_only_for_longer_or_equal_overlap(spans):
    tags = encode_spans(spans, LENGTH)
    kept = decode_spans(tags)

    assert re.fullmatch("(O|S|BM*E)*", format_tags(tags))
    assert set(kept) <= set(spans)
    assert format_tags(encode_spans(reversed(spans), LENGTH)) == format_tags(tags)
    for first, last in set(spans) - set(kept):
        assert any(
            start < last and first < end and end - start >= last - first for start, end in kept
        )
