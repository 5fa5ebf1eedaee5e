"""The interface of a task: create examples from reviews, decode model outputs, and score them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plaudit.records import POLARITIES, Review, Span
from plaudit.tasks.metrics import (
    Confusion,
    Metric,
    Outcome,
    compute_accuracy,
    compute_macro_f1,
    count_outcomes,
)

Array = NDArray[Any]
Annotator = Callable[[Sequence[Review]], list[Review]]
"""A function that returns reviews with a model's predictions."""

UNLABELLED = -1
"""The target index that the loss ignores."""


class OpinionSpans(NamedTuple):
    """A labelled opinion, with spans that count an example's words."""

    phrase: Span
    target: Span | None
    polarity: str | None
    category: str | None


@dataclass(frozen=True, slots=True)
class Example:
    """One model input: a sentence with all its aspects, or a whole document."""

    words: tuple[str, ...]
    heads: tuple[int, ...] = ()
    spans: tuple[Span, ...] = ()
    labels: tuple[str | None, ...] = ()
    question: tuple[str, ...] = ()
    sentences: tuple[tuple[int, int, str | None], ...] = ()
    """The span and polarity of each sentence. `labels` holds the polarities of the aspects."""
    has_review_polarity: bool = False
    """Whether the polarity in `sentences` was labelled, and not derived from other labels."""
    phrases: tuple[Span, ...] | None = None
    """The spans of the opinion phrases, or None if opinions were not annotated."""
    opinions: tuple[OpinionSpans, ...] = ()
    weight: int = 1
    """The number of sentences that were joined, by which `batch_size` counts this example."""
    has_span_labels: bool = True
    """False if its aspects were not annotated, so that empty `spans` does not mean "none"."""
    overlap: bool = False
    """Whether an encoder's windows overlap, so that each word has context on both sides."""

    @property
    def length(self) -> int:
        """The sort key for batching: the word count of the text or, if longer, of the question."""
        return max(len(self.words), len(self.question), 1)

    def move_spans(self, move_span: Callable[[Span], Span]) -> Example:
        """Return the example with `move_span` applied to each of its spans."""
        return replace(
            self,
            spans=tuple(map(move_span, self.spans)),
            sentences=tuple((*move_span((a, b)), label) for a, b, label in self.sentences),
            phrases=self.phrases and tuple(map(move_span, self.phrases)),
            opinions=tuple(
                OpinionSpans(move_span(phrase), target and move_span(target), polarity, category)
                for phrase, target, polarity, category in self.opinions
            ),
        )


def join_examples(examples: Sequence[Example]) -> Example:
    """Concatenate examples that have the same kinds of label."""
    if len(examples) == 1:
        return examples[0]

    def shift_example(example: Example, offset: int) -> Example:
        return example.move_spans(lambda span: (span[0] + offset, span[1] + offset))

    offsets = accumulate((len(example.words) for example in examples[:-1]), initial=0)
    shifted = list(map(shift_example, examples, offsets, strict=True))
    names = ["words", "spans", "labels", "sentences", "opinions"]
    names += ["phrases"] if examples[0].phrases is not None else []
    fields: dict[str, Any] = {
        name: tuple(chain.from_iterable(getattr(example, name) for example in shifted))
        for name in names
    }
    return replace(examples[0], **fields, weight=sum(example.weight for example in examples))


class Task(ABC):
    """A prediction problem. Reports, plots and the gate derive from its `labels` and `metrics`."""

    name: ClassVar[str]
    required_data: ClassVar[str]
    """A description of the required training data, for error messages."""
    labels: ClassVar[tuple[str, ...]] = POLARITIES
    """Every class that `compare` returns, in the order of tables and plots."""
    metrics: ClassVar[tuple[Metric, ...]]
    """The gate compares data slices by the first one."""

    @abstractmethod
    def select(self, reviews: Sequence[Review]) -> list[Review]:
        """Return the reviews that have gold labels for this task."""

    @abstractmethod
    def create_examples(self, reviews: Sequence[Review]) -> list[Example]:
        """Convert tokenised reviews to model inputs."""

    @abstractmethod
    def encode_targets(self, example: Example, labels: Sequence[str]) -> Array:
        """Return the target indexes of `example`, with one row for each term of the loss."""

    @abstractmethod
    def decode(
        self, reviews: Sequence[Review], outputs: Sequence[Array], labels: Sequence[str]
    ) -> list[Review]:
        """Return `reviews` with predictions. `outputs` has one array for each of their examples."""

    @abstractmethod
    def compare(self, gold: Review, predicted: Review) -> list[Outcome]:
        """Return a (gold label, predicted label) pair for each scored item of one review."""

    def configure(self, settings: Mapping[str, Any]) -> Task:
        """Return the variant of this task that a model with these `settings` performs."""
        return self

    def encode_extra_targets(self, example: Example) -> dict[str, Array]:
        """Return the batch fields that the loss needs besides `targets`."""
        return {}

    def list_labels(self, examples: Sequence[Example]) -> list[str]:
        """Return the output labels of a model that is trained on `examples`."""
        present = {label for example in examples for label in example.labels}
        return [label for label in self.labels if label in present]

    def get_output_columns(self) -> dict[str, slice]:
        """Return the name of each output of an encoder model, with its columns, in column order."""
        return {"logits": slice(0, None)}

    def pool_scores(self, scores: Array) -> Array:
        """Return the input of `decode` for per-word logits. By default they are not pooled."""
        return scores

    def score_confusion(self, confusion: Confusion) -> dict[str, float]:
        """Return the value of each of `metrics`, by name."""
        return {metric.name: metric.compute(confusion) for metric in self.metrics}

    def score_reviews(
        self, gold: Sequence[Review], predicted: Sequence[Review]
    ) -> dict[str, float]:
        """Compare each review with its prediction, and return the value of each of `metrics`."""
        return self.score_confusion(count_outcomes(map(self.compare, gold, predicted, strict=True)))

    def compute_dev_metrics(self, gold: Sequence[Review], annotate: Annotator) -> dict[str, float]:
        """Return the development metrics of `annotate` on `gold`, the result of `select`."""
        return self.score_reviews(gold, annotate(gold))


class Classification(Task):
    """A task whose outputs are class probabilities, with one row for each classified item."""

    metrics: ClassVar[tuple[Metric, ...]] = (
        Metric("accuracy", compute_accuracy, default_floor=0.6),
        Metric("macro_f1", compute_macro_f1, default_floor=0.5),
    )

    def encode_targets(self, example: Example, labels: Sequence[str]) -> Array:
        # Development data may hold a label that the training data lacks.
        return np.array([encode_label(label, labels) for label in example.labels])


def encode_label(label: str | None, labels: Sequence[str]) -> int:
    """Return the index of `label` in `labels`, or `UNLABELLED` if it is not one of them."""
    return labels.index(label) if label in labels else UNLABELLED


def softmax(logits: Array) -> Array:
    """Return the softmax of `logits` along the last axis."""
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Array = exponentials / exponentials.sum(axis=-1, keepdims=True)
    return probabilities


def choose_label(probabilities: Array, labels: Sequence[str]) -> dict[str, Any]:
    """Return the most probable label and its probability, as fields of an aspect or a review."""
    return {
        "polarity": labels[int(probabilities.argmax())],
        "confidence": round(float(probabilities.max()), 4),
    }
