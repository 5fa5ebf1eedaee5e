"""Score the pairs of an opinion phrase and a candidate target, from per-word encoder outputs.

Every output is mean-pooled over a span before it is used, and no weights are needed here. The same
functions therefore serve training, on PyTorch tensors, and decoding, on NumPy arrays.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from plaudit.records import Span

IMPLICIT = -1
"""The target index of a pair without a target."""
KEY_SIZE = 32

_GAP_BOUNDS = (0, 1, 2, 4, 7, 15, 31)
_MAX_SPANS_BETWEEN = 2
# A phrase has a bias for each gap bucket, count of targets between and count of phrases between.
_TARGET_COUNT_OFFSET = len(_GAP_BOUNDS) + 1
_PHRASE_COUNT_OFFSET = _TARGET_COUNT_OFFSET + _MAX_SPANS_BETWEEN + 1
_BIASES_PER_SIDE = _PHRASE_COUNT_OFFSET + _MAX_SPANS_BETWEEN + 1
_IMPLICIT_COLUMN = KEY_SIZE + 2 * _BIASES_PER_SIDE
QUERY_SIZE = _IMPLICIT_COLUMN + 1
# This keeps the number of pairs linear in the number of phrases.
_MAX_TARGETS_PER_SIDE = 8


class Pair(NamedTuple):
    """The indexes of a phrase and a target, and the query columns of their position biases."""

    phrase: int
    target: int
    gap_column: int = _IMPLICIT_COLUMN
    target_count_column: int = _IMPLICIT_COLUMN
    phrase_count_column: int = _IMPLICIT_COLUMN


def list_pairs(phrases: Sequence[Span], targets: Sequence[Span]) -> Iterator[Pair]:
    """Pair each phrase with the implicit target and the nearest targets. Both lists are sorted."""
    for phrase_index, phrase in enumerate(phrases):
        yield Pair(phrase_index, IMPLICIT)
        next_index = bisect_left(targets, phrase)
        stop = min(next_index + _MAX_TARGETS_PER_SIDE, len(targets))
        for index in range(max(next_index - _MAX_TARGETS_PER_SIDE, 0), stop):
            target, next_phrase_index = targets[index], bisect_left(phrases, targets[index])
            if index < next_index:
                offset, gap, target_count = KEY_SIZE, phrase[0] - target[1], next_index - index - 1
                phrase_count = phrase_index - next_phrase_index
            else:
                offset, gap = KEY_SIZE + _BIASES_PER_SIDE, target[0] - phrase[1]
                target_count = index - next_index
                phrase_count = max(next_phrase_index - phrase_index - 1, 0)
            yield Pair(
                phrase_index,
                index,
                offset + bisect_left(_GAP_BOUNDS, gap),
                offset + _TARGET_COUNT_OFFSET + min(target_count, _MAX_SPANS_BETWEEN),
                offset + _PHRASE_COUNT_OFFSET + min(phrase_count, _MAX_SPANS_BETWEEN),
            )


def compute_link_logits(queries: Any, keys: Any, biases: Any) -> Any:
    """Return each pair's logit of being linked: a scaled dot product plus position biases.

    `queries` (pairs, `QUERY_SIZE`) is pooled over the phrase, and `keys` (pairs, `KEY_SIZE`) over
    the target, or is 0 without one. `biases` (pairs, 3) holds the columns that `Pair` names.
    """
    return (queries[:, :KEY_SIZE] * keys).sum(-1) / KEY_SIZE**0.5 + biases.sum(-1)


def compute_class_logits(phrase_outputs: Any, target_outputs: Any) -> Any:
    """Return logits (pairs, classes): a phrase's even columns plus its target's odd columns."""
    return phrase_outputs[:, 0::2] + target_outputs[:, 1::2]
