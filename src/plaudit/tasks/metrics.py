"""Metrics, as pure functions of a confusion matrix over any set of labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

NO_LABEL = "none"
"""The predicted label of a missed span, and the gold label of a spurious one. It is no class."""

Outcome = tuple[str, str]
"""A gold label and the predicted label."""
Confusion = Mapping[Outcome, int]
"""A sparse confusion matrix: the count of each outcome."""


@dataclass(frozen=True)
class Metric:
    """A named score from 0 to 1, where higher is better."""

    name: str
    compute: Callable[[Confusion], float]
    default_floor: float
    """The lowest score that the gate accepts, unless `promotion.floors` overrides it."""


@dataclass(frozen=True)
class ClassScores:
    """The scores of one class. `support` is its number of gold labels."""

    precision: float
    recall: float
    f1: float
    support: int


def align_spans(gold: Mapping[Any, str], predicted: Mapping[Any, str]) -> list[Outcome]:
    """Pair the labels of identical spans, with `NO_LABEL` where a span is in one mapping only."""
    spans = sorted({*gold, *predicted})
    return [(gold.get(span, NO_LABEL), predicted.get(span, NO_LABEL)) for span in spans]


def count_outcomes(review_outcomes: Iterable[Iterable[Outcome]]) -> Confusion:
    """Return the confusion matrix of the outcomes of several reviews."""
    return Counter(outcome for outcomes in review_outcomes for outcome in outcomes)


def count_errors(outcomes: Iterable[Outcome]) -> int:
    """Count the outcomes whose predicted label differs from the gold label."""
    return sum(gold != predicted for gold, predicted in outcomes)


def count_gold_labels(confusion: Confusion) -> int:
    """Return the total support: the number of outcomes that have a gold label."""
    return sum(count for (gold, _), count in confusion.items() if gold != NO_LABEL)


def list_classes(confusion: Confusion) -> list[str]:
    """Return the classes that occur as a gold or a predicted label, in alphabetical order."""
    labels = {label for outcome, count in confusion.items() if count for label in outcome}
    return sorted(labels - {NO_LABEL})


def score_classes(confusion: Confusion, *labels: str) -> ClassScores:
    """Return the scores of one class or, for several `labels`, their micro-average."""
    correct_count = sum(confusion.get((label, label), 0) for label in labels)
    gold_count = sum(count for (label, _), count in confusion.items() if label in labels)
    predicted_count = sum(count for (_, label), count in confusion.items() if label in labels)
    return ClassScores(
        precision=correct_count / max(predicted_count, 1),
        recall=correct_count / max(gold_count, 1),
        f1=2 * correct_count / max(gold_count + predicted_count, 1),
        support=gold_count,
    )


def compute_accuracy(confusion: Confusion) -> float:
    """Return the fraction of outcomes that are correct, or 0 if there is none."""
    correct_count = sum(count for (gold, label), count in confusion.items() if gold == label)
    return correct_count / max(sum(confusion.values()), 1)


def compute_macro_f1(confusion: Confusion) -> float:
    """Return the mean F1 of the classes that occur as a gold or a predicted label."""
    scores = [score_classes(confusion, label).f1 for label in list_classes(confusion)]
    return sum(scores) / max(len(scores), 1)


def compute_micro_f1(confusion: Confusion) -> float:
    """Return the F1 of the pooled counts of all classes."""
    return score_classes(confusion, *list_classes(confusion)).f1


def compute_calibration_error(predictions: Sequence[tuple[float, bool]]) -> float:
    """Return the expected calibration error of (confidence, is_correct) pairs, in ten bins."""
    bin_gaps = [0.0] * 10
    for confidence, is_correct in predictions:
        bin_gaps[min(int(10 * confidence), 9)] += confidence - is_correct
    return sum(map(abs, bin_gaps)) / len(predictions)
