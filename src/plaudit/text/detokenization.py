"""Restore the spacing of tokenised English text, so that a model trains on text as it is typed."""

import re
from bisect import bisect_left
from dataclasses import replace

from plaudit.records import Opinion, Review, Span
from plaudit.text.words import is_inside_word

# Each match is one space to delete.
_TOKEN_SPACE = re.compile(
    r"""
    [ ] (?= [.,;:!?%)\]]+ (?:[ ]|$) )
    | (?<=[(\[$]) [ ]
    | (?<=\d[ ][.,:]) [ ] (?=\d)                                       # 3 . 5
    | (?<=\w) [ ] (?= n't\b | ['’] [ ]? (?:s|t|d|m|re|ve|ll) \b )        # did n't, didn ' t
    | (?<=\w[ ]['’]) [ ] (?= (?:s|t|d|m|re|ve|ll) \b )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def detokenize(review: Review) -> Review:
    """Delete the spaces that a tokeniser added, and move the spans of aspects and opinions."""
    deleted_offsets = [match.start() for match in _TOKEN_SPACE.finditer(review.text)]
    text = _TOKEN_SPACE.sub("", review.text)

    def move_span(span: Span) -> Span:
        start, end = (offset - bisect_left(deleted_offsets, offset) for offset in span)
        # A span may have started or ended inside a word, as "n't work" does in "doesn't work".
        while is_inside_word(text, start):
            start -= 1
        while is_inside_word(text, end):
            end += 1
        return start, end

    aspects = []
    for aspect in review.aspects or ():
        start, end = move_span(aspect.span)
        aspects.append(replace(aspect, term=text[start:end], start=start, end=end))
    opinions = tuple(
        Opinion.from_spans(
            text,
            move_span(opinion.span),
            move_span(opinion.target_span) if opinion.target_span else None,
            opinion.polarity,
            opinion.category,
        )
        for opinion in review.opinions or ()
    )
    return replace(
        review,
        text=text,
        aspects=review.aspects and tuple(aspects),
        opinions=review.opinions and opinions,
    )
