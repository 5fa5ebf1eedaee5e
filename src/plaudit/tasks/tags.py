"""OBMES tags (outside, begin, middle, end, single) for spans, and constrained Viterbi decoding."""

from collections.abc import Iterable, Sequence

import numpy as np

from plaudit.records import Span
from plaudit.tasks.base import Array

_VITERBI_BATCH_SIZE = 256

TAGS = "OBMES"
OUTSIDE, BEGIN, MIDDLE, END, SINGLE = range(len(TAGS))

# A tag that leaves a span open must lead to one that continues it, and no other may.
# The last row is the sequence's start and the last column its end.
LEGAL_TRANSITIONS: Array = np.equal.outer(
    [tag in "BM" for tag in f"{TAGS}|"], [tag in "ME" for tag in f"{TAGS}|"]
)


def encode_spans(spans: Iterable[Span], length: int) -> Array:
    """Return the tag index of each of `length` tokens. Of overlapping spans, keep the longest."""
    tags = np.full(length, OUTSIDE)
    for first, last in sorted(spans, key=lambda span: (span[0] - span[1], span)):
        if (tags[first:last] == OUTSIDE).all():
            tags[first:last] = MIDDLE
            tags[first] = BEGIN
            tags[last - 1] = END if last - first > 1 else SINGLE
    return tags


def encode_adjacent_spans(lengths: Array) -> Array:
    """Return the tags of consecutive spans that have these `lengths`."""
    ends = lengths.cumsum()
    tags = np.full(ends[-1], MIDDLE)
    tags[ends - lengths] = BEGIN
    tags[ends - 1] = np.where(lengths > 1, END, SINGLE)
    return tags


def decode_spans(tags: Array) -> list[Span]:
    """Return the token spans of a legal tag sequence."""
    firsts = np.flatnonzero((tags == BEGIN) | (tags == SINGLE))
    lasts = np.flatnonzero((tags == END) | (tags == SINGLE)) + 1
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))


def find_best_tags(scores: Sequence[Array]) -> list[Array]:
    """Return the best legal tags of each sentence's scores, of shape (words, tags)."""
    order = sorted(range(len(scores)), key=lambda index: len(scores[index]))
    best: dict[int, Array] = {}
    for start in range(0, len(order), _VITERBI_BATCH_SIZE):
        indexes = order[start : start + _VITERBI_BATCH_SIZE]
        lengths = np.array([len(scores[index]) for index in indexes])
        padded = np.zeros((len(indexes), lengths[-1], len(TAGS)))
        padded[np.arange(lengths[-1]) < lengths[:, None]] = np.concatenate(
            [scores[index] for index in indexes]
        )
        paths = decode_viterbi(padded, lengths, np.zeros(LEGAL_TRANSITIONS.shape))
        best.update(zip(indexes, paths, strict=True))
    return [best[index] for index in range(len(scores))]


def decode_viterbi(scores: Array, lengths: Array, transitions: Array) -> list[Array]:
    """Return the best legal tags of each row of `scores`, of shape (batch, width, tags)."""
    transitions = np.where(LEGAL_TRANSITIONS, transitions, -np.inf)
    batch, width, tag_count = scores.shape
    best = transitions[-1, :-1] + scores[:, 0]
    # In the padding each tag points back to itself, which carries the last unpadded tag to the end.
    backpointers = np.tile(np.arange(tag_count), (width, batch, 1))
    for step in range(1, width):
        active = step < lengths
        paths = best[active, :, None] + transitions[:-1, :-1]
        backpointers[step, active] = paths.argmax(axis=1)
        best[active] = paths.max(axis=1) + scores[active, step]
    tags = np.empty((batch, width), dtype=np.int64)
    tags[:, -1] = (best + transitions[:-1, -1]).argmax(axis=1)
    for step in range(width - 1, 0, -1):
        tags[:, step - 1] = backpointers[step, np.arange(batch), tags[:, step]]
    return [row[:length] for row, length in zip(tags, lengths, strict=True)]
