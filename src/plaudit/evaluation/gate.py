"""The promotion rule: a pure function of two evaluations on the same reviews."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from plaudit.bundle.manifest import ANALYZER_TASK, Manifest
from plaudit.config.settings import PromotionSettings
from plaudit.evaluation import slices
from plaudit.evaluation.scoring import Comparison, Evaluation
from plaudit.records import Review
from plaudit.tasks import get_task
from plaudit.tasks.metrics import count_gold_labels
from plaudit.tasks.triplets import Triplets

_RESAMPLE_COUNT = 1_000
_EPSILON = 1e-9

_SubsetScores = dict[str, tuple[int, float]]
"""The support and the score of each named subset of the reviews."""


@dataclass(frozen=True)
class ModelInterface:
    """What clients depend on. A model can replace only one with the same interface."""

    task: str
    language: str
    has_opinions: bool = False
    has_categories: bool = False

    @classmethod
    def from_manifest(cls, manifest: Manifest) -> Self:
        """Return the interface of a trained model."""
        return cls(manifest.task, manifest.language, manifest.has_opinions, manifest.has_categories)

    def describe_mismatch(self, current: Self) -> str | None:
        """Return why this model cannot replace the `current` one, or None if it can."""
        if self.task != current.task:
            return f"task is {self.task}, not {current.task}"
        if self.language != current.language:
            return f"language is {self.language}, not {current.language}"
        if current.has_opinions and not self.has_opinions:
            return "output is without opinions, not with them"
        if current.has_categories and not self.has_categories:
            return "output is without categories, not with them"
        return None


@dataclass(frozen=True)
class MetricComparison:
    """One metric of the challenger and the champion, with the limits that the gate applies."""

    name: str
    support: int
    challenger: float
    champion: float | None = None
    allowed_regression: float = 0.0
    floor: float = 0.0
    interval: tuple[float, float] | None = None
    """The 95% paired bootstrap interval of `challenger - champion`."""

    @property
    def failure(self) -> str | None:
        """A description of the violated limit, or None if the challenger passes."""
        if self.challenger < self.floor:
            return f"{self.name} is {self.challenger:.1%}, below the floor of {self.floor:.1%}"
        if (self.champion or 0) - self.challenger > self.allowed_regression + _EPSILON:
            return f"{self.name} falls from {self.champion:.1%} to {self.challenger:.1%}"
        return None


def count_scorable_texts(task: str, reviews: Sequence[Review]) -> int:
    """Count the distinct texts that have a gold label for every metric of `task`."""
    # ARTS marks one aspect of each sentence, so span_f1 and pair_f1 are undefined on it.
    if task in (ANALYZER_TASK, "extraction") and slices.is_arts(reviews):
        return 0
    return len({review.compute_fingerprint() for review, _ in _list_gold_labels(task, reviews)})


def list_gold_classes(task: str, reviews: Sequence[Review]) -> list[str]:
    """Return the distinct gold labels that `reviews` has for `task`."""
    return sorted({label for _, label in _list_gold_labels(task, reviews)})


def _list_gold_labels(task_name: str, reviews: Sequence[Review]) -> list[tuple[Review, str]]:
    is_analyzer = task_name == ANALYZER_TASK
    tasks = [get_task("polarity"), Triplets()] if is_analyzer else [get_task(task_name)]
    return [
        (review, label)
        for task in tasks
        for review in task.select(reviews)
        for label, _ in task.compare(review, review)
    ]


def compare_models(
    challenger: Evaluation, champion: Evaluation | None, rules: PromotionSettings
) -> list[MetricComparison]:
    """Compare each metric, class and slice. Without a champion, only the floors apply."""
    results = []
    baselines = {part.task.name: part for part in champion.comparisons} if champion else {}
    for comparison in challenger.comparisons:
        baseline = baselines.get(comparison.task.name)  # None if only the challenger has opinions
        intervals = _bootstrap_intervals(comparison, baseline) if baseline else {}
        results += [
            MetricComparison(
                metric.name,
                count_gold_labels(comparison.confusion),
                comparison.scores[metric.name],
                baseline.scores[metric.name] if baseline else None,
                # An analyzer's subtasks may regress within `tolerance`; its primary task may not.
                0.0 if baseline is (champion and champion.main) else rules.tolerance,
                rules.floors.get(metric.name, metric.default_floor),
                intervals.get(metric.name),
            )
            for metric in comparison.task.metrics
        ]
    if champion:
        for after, before in _pair_comparisons(challenger, champion):
            results += _compare_subsets(_score_subsets(after), _score_subsets(before), rules)
    return results


def compare_retention(
    challenger: Evaluation,
    champion: Evaluation,
    rules: PromotionSettings,
    scored_classes: Collection[str],
) -> list[MetricComparison]:
    """Compare on the champion's gate split, whose labels are independent of the challenger's data.

    Includes the F1 of each class outside `scored_classes`, those of the challenger's gate split.
    """

    def score_retention(comparison: Comparison) -> _SubsetScores:
        support = count_gold_labels(comparison.confusion)
        scores = {name: (support, score) for name, score in comparison.scores.items()}
        scores |= _score_gold_classes(comparison, excluded_classes=scored_classes)
        return {f"{name} on the champion's gate": value for name, value in scores.items()}

    return [
        result
        for after, before in _pair_comparisons(challenger, champion)
        for result in _compare_subsets(score_retention(after), score_retention(before), rules)
    ]


def _pair_comparisons(
    challenger: Evaluation, champion: Evaluation
) -> list[tuple[Comparison, Comparison]]:
    """Pair the comparisons of the champion's primary task and, for an analyzer, of its aspects."""
    by_task = {part.task.name: part for part in challenger.comparisons}
    return [
        (by_task[part.task.name], part)
        for part in champion.comparisons
        if part is champion.main or part.task.name == ANALYZER_TASK
    ]


def _compare_subsets(
    challenger: _SubsetScores, champion: _SubsetScores, rules: PromotionSettings
) -> list[MetricComparison]:
    """Pair the scores by name. Each may regress by `tolerance`, or by `spare_errors` examples."""
    results = []
    for name, (support, score) in challenger.items():
        regression = max(rules.tolerance, rules.spare_errors / max(support, 1))
        results.append(MetricComparison(name, support, score, champion[name][1], regression))
    return results


def _score_gold_classes(comparison: Comparison, excluded_classes: Collection[str]) -> _SubsetScores:
    """Return the F1 of each class that has a gold label, if the task has several classes."""
    prefix = "triplet " if isinstance(comparison.task, Triplets) else ""
    return {
        f"{prefix}F1 of {label}": (scores.support, scores.f1)
        for label, scores in comparison.class_scores.items()
        if scores.support and label not in excluded_classes and len(comparison.task.labels) > 1
    }


def _score_subsets(comparison: Comparison) -> _SubsetScores:
    """Return the F1 of each class, and the task's first metric on each slice."""
    metric_name = comparison.task.metrics[0].name
    rows = comparison.iterate_slices(slices.slice_short_and_long, slices.slice_by_agreement)
    return _score_gold_classes(comparison, excluded_classes=()) | {
        f"{metric_name} on {name}": (support, scores[metric_name]) for name, support, scores in rows
    }


def _bootstrap_intervals(
    challenger: Comparison, champion: Comparison
) -> dict[str, tuple[float, float]]:
    """Return the 95% interval of each metric's difference, from paired resamples of reviews."""
    cells = sorted({*challenger.confusion, *champion.confusion})
    counts = np.array(  # (models, reviews, cells of the confusion matrix)
        [
            [[outcomes.count(cell) for cell in cells] for outcomes in comparison.outcomes]
            for comparison in (challenger, champion)
        ]
    )
    random, review_count = np.random.default_rng(0), len(challenger.gold)
    metrics, differences = challenger.task.metrics, []
    for _ in range(_RESAMPLE_COUNT):
        sample = random.integers(review_count, size=review_count)
        totals = np.bincount(sample, minlength=review_count) @ counts
        after, before = (dict(zip(cells, row, strict=True)) for row in totals.tolist())
        differences.append([metric.compute(after) - metric.compute(before) for metric in metrics])
    bounds = np.quantile(differences, (0.025, 0.975), axis=0).T.tolist()
    return {metric.name: (low, high) for metric, (low, high) in zip(metrics, bounds, strict=True)}
