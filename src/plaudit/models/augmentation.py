"""Data augmentation with run-on text: several sentences in lower case, without punctuation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from plaudit.records import Span
from plaudit.tasks.base import Example, join_examples
from plaudit.tasks.joint import aggregate_polarities

_PUNCTUATION = frozenset(".,;:!?…。，；：！？")
_MIN_WORDS, _MAX_WORDS = 30, 160


def create_run_on_examples(
    examples: Sequence[Example], fraction: float, rng: np.random.Generator
) -> list[Example]:
    """Return `examples` with a random `fraction` replaced by run-on texts of several of them."""
    augmented: list[Example] = []
    # Only examples with the same kinds of label are joined, so that a missing kind stays missing.
    pending: dict[bool, list[Example]] = defaultdict(list)
    min_length = rng.integers(_MIN_WORDS, _MAX_WORDS)
    for rank, index in enumerate(rng.permutation(len(examples)).tolist()):
        example = examples[index]
        if rank >= fraction * len(examples) or not example.has_span_labels:
            augmented.append(example)
            continue
        group = pending[example.phrases is None]
        group.append(example)
        if sum(len(member.words) for member in group) >= min_length:
            augmented.append(_remove_punctuation(join_examples(group)))
            min_length = rng.integers(_MIN_WORDS, _MAX_WORDS)
            group.clear()
    return augmented + [example for group in pending.values() for example in group]


def _remove_punctuation(example: Example) -> Example:
    """Return `example` as one lower-case sentence, with punctuation only inside its spans."""
    spans = (*example.spans, *(example.phrases or ()))
    labelled_indexes = {index for span in spans for index in range(*span)}
    is_kept = [
        index in labelled_indexes or word not in _PUNCTUATION
        for index, word in enumerate(example.words)
    ]
    indexes = list(accumulate(is_kept, initial=0))
    if not indexes[-1]:
        return example

    def move_span(span: Span) -> Span:
        return indexes[span[0]], indexes[span[1]]

    polarities = [polarity for *_, polarity in example.sentences]
    return replace(
        example.move_spans(move_span),
        words=tuple(
            word.lower() for word, keep in zip(example.words, is_kept, strict=True) if keep
        ),
        sentences=(
            (0, indexes[-1], aggregate_polarities(polarities) if all(polarities) else None),
        ),
    )
