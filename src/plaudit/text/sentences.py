"""Group tokens into sentences, aligned to the original text."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from plaudit.records import Sentence, Span

# The cost of attention is quadratic in the sentence length, so longer sentences are split.
MAX_SENTENCE_TOKENS = 100
_MIN_PART_TOKENS = 20

Token = tuple[int, int, bool]
"""A start and an end in the text without markup, and whether the token starts a sentence."""


def group_sentences(
    tokens: Iterable[Token],
    plain_text: str,
    origins: Sequence[int],
    spans: Sequence[Span],
    max_run_length: int = MAX_SENTENCE_TOKENS,
) -> tuple[Sentence, ...]:
    """Return the sentences of `tokens`, with offsets mapped through `origins`.

    Tokens are split, and sentences joined, so that each of `spans` in the original text covers
    whole tokens of one sentence. A run without punctuation is split at `max_run_length` tokens.
    """
    span_edges = sorted({bisect_left(origins, edge) for span in spans for edge in span})
    token_spans: list[Span] = []
    sentence_starts = set()
    for start, end, starts_sentence in tokens:
        if starts_sentence:
            sentence_starts.add(len(token_spans))
        if span_edges:
            inner = span_edges[bisect_right(span_edges, start) : bisect_left(span_edges, end)]
            token_spans += pairwise((start, *inner, end))
        else:
            token_spans.append((start, end))
    document = Sentence(
        tuple([unicodedata.normalize("NFC", plain_text[start:end]) for start, end in token_spans]),
        tuple([origins[start] for start, _ in token_spans]),
        tuple([origins[end] for _, end in token_spans]),
    )
    inside_span = {
        index
        for first, last in map(document.locate_tokens, spans)
        for index in range(first + 1, last)
    }
    return tuple(
        Sentence(document.words[first:last], document.starts[first:last], document.ends[first:last])
        for sentence in pairwise(sorted({0, len(token_spans), *sentence_starts} - inside_span))
        for first, last in _split_long_sentence(
            sentence, document.words, inside_span, max_run_length
        )
    )


def _split_long_sentence(
    sentence: Span, words: Sequence[str], inside_span: set[int], max_run_length: int
) -> Iterator[Span]:
    """Split a long sentence, after punctuation if possible and never inside a span."""
    first, last = sentence
    while last - first > MAX_SENTENCE_TOKENS:
        preferred, limit = first + MAX_SENTENCE_TOKENS, min(first + max_run_length, last)
        candidates = chain(
            range(preferred, first + _MIN_PART_TOKENS, -1), range(preferred + 1, limit)
        )
        boundary = next(
            (index for index in candidates if words[index - 1][0] in ",;:.…，；"), limit
        )
        while boundary in inside_span:
            boundary += 1
        yield first, boundary
        first = boundary
    if first < last:
        yield first, last
