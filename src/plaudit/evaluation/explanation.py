"""The attention weights behind a model's predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from plaudit.inference.predictor import Predictor
from plaudit.records import Review, Span
from plaudit.tasks import get_task
from plaudit.tasks.base import Array, Example

if TYPE_CHECKING:
    from plaudit.models.base import Model


@dataclass(frozen=True)
class AttentionView:
    """The input words of one prediction, with their weights if the model has attention."""

    words: tuple[str, ...]
    weights: Array | None
    span: Span = (0, 0)
    heads: tuple[int, ...] = ()
    question_length: int = 0


def explain_review(predictor: Predictor, predicted: Review) -> Iterator[AttentionView]:
    """Yield a view for each aspect of a predicted review or, for a document task, for its text.

    The views of an analyzer come from its polarity model.
    """
    task = predictor.tasks[0]
    for example in get_task(task).create_examples([predicted]):
        weights = None if predictor.graph else _compute_attention(predictor.models[task], example)
        if task not in ("polarity", "extraction"):
            question = (example.question or ("",)) if task == "qa" else ()
            words = question + example.words
            # A model may truncate its input, so the remaining words get a weight of 0.
            padded = None if weights is None else np.pad(weights[0], (0, len(words)))[: len(words)]
            yield AttentionView(words, padded, question_length=len(question))
        for index, (first, last) in enumerate(example.spans):
            row = None
            if weights is not None:
                row = weights[index] if task == "polarity" else weights[0, first:last].mean(axis=0)
            yield AttentionView(example.words, row, (first, last), example.heads)


def _compute_attention(model: Model, example: Example) -> Array | None:
    from plaudit.models.batches import collate_batch

    weights = model.compute_attention(collate_batch([model.featurize(example)], model.device))
    return None if weights is None else weights.numpy()
