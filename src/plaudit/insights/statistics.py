"""A report's statistics over all reviews. templates/statistics.js recomputes them under filters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from plaudit.insights.findings import Findings
from plaudit.insights.reviews import COMPLAINT, PRAISE


@dataclass(frozen=True)
class Parameters:
    """The statistical constants that the page and the workbook share."""

    z_score: float = 1.96
    min_count: int = 10
    min_total: int = 30
    significance_level: float = 0.05
    min_increase_ratio: float = 1.2
    window_days: tuple[int, ...] = (7, 30, 90, 365)
    baseline_window_count: int = 4


PARAMETERS = Parameters()


class Proportion(NamedTuple):
    """`matches` reviews out of `total`."""

    matches: int
    total: int

    @property
    def fraction(self) -> float:
        """The proportion as a number from 0 to 1."""
        return self.matches / self.total

    @property
    def is_small(self) -> bool:
        """Whether the report marks the proportion as a small sample."""
        return self.matches < PARAMETERS.min_count or self.total < PARAMETERS.min_total


class Increase(NamedTuple):
    """A topic's complaints in the last `window_days`, against the baseline period before them."""

    topic: int
    window_days: int
    baseline: Proportion
    recent: Proportion
    log_p_value: float


class TopicStatistics:
    """Counts and ranks the reviews of each topic. Topics and reviews are given by index."""

    def __init__(self, findings: Findings) -> None:
        self._findings, mentions = findings, findings.mentions
        self._reviews: dict[tuple[int, int], NDArray[np.int32]] = {}
        for polarity in COMPLAINT, PRAISE:
            rows = mentions[mentions["polarity"] == polarity]
            rows = rows[np.argsort(rows["topic"], kind="stable")]
            offsets = np.searchsorted(rows["topic"], range(1, len(findings.topics)))
            for topic, reviews in enumerate(np.split(rows["review"].copy(), offsets)):
                self._reviews[topic, polarity] = reviews

    def get_reviews(self, topic: int, polarity: int = COMPLAINT) -> NDArray[np.int32]:
        """Return the sorted indices of the reviews that mention `topic` with `polarity`."""
        return self._reviews[topic, polarity]

    def get_proportion(self, topic: int, polarity: int = COMPLAINT) -> Proportion:
        """Return the proportion of all reviews that mention `topic` with `polarity`."""
        return Proportion(len(self._reviews[topic, polarity]), len(self._findings.reviews.texts))

    def rank_topics(self, polarity: int, *topic_types: str) -> list[int]:
        """List the topics of `topic_types` that are mentioned with `polarity`, most often first."""
        counts = {
            index: len(self._reviews[index, polarity])
            for index, topic in enumerate(self._findings.topics)
            if topic.type in topic_types
        }
        return sorted(filter(counts.get, counts), key=lambda topic: -counts[topic])

    def find_increases(self) -> list[Increase]:
        """List the topics whose complaints increased significantly, the largest increase first.

        The last week, month, quarter and year are each tested against the four before.
        """
        days = self._findings.reviews.facets.days
        ages = np.nanmax(days) - days
        tests = []
        for window in PARAMETERS.window_days:
            max_age = window * (1 + PARAMETERS.baseline_window_count)
            masks = (ages >= window) & (ages < max_age), ages < window
            totals = [int(mask.sum()) for mask in masks]
            if min(totals) < PARAMETERS.min_total:
                continue
            for topic in self.rank_topics(COMPLAINT, "aspect", "phrase", "unnamed"):
                counts = [int(mask[self.get_reviews(topic)].sum()) for mask in masks]
                if sum(counts) >= PARAMETERS.min_count:
                    baseline, recent = map(Proportion, counts, totals, strict=True)
                    log_p_value = _test_increase(baseline, recent)
                    tests.append(Increase(topic, window, baseline, recent, log_p_value))
        best: dict[int, Increase] = {}
        for test in sorted(tests, key=lambda test: test.log_p_value):
            # Bonferroni correction.
            if test.log_p_value < math.log(PARAMETERS.significance_level / len(tests)):
                best.setdefault(test.topic, test)
        return sorted(best.values(), key=lambda test: test.baseline.fraction - test.recent.fraction)


def compute_intervals(proportions: Sequence[Proportion]) -> list[tuple[float, float]]:
    """Return each proportion's Wilson score interval. Batch them: each SciPy call is slow."""
    if not proportions:
        return []
    confidence_level = math.erf(PARAMETERS.z_score / math.sqrt(2))
    low, high = stats.binomtest(*np.transpose(proportions)).proportion_ci(
        confidence_level, "wilson"
    )
    return list(zip(low.tolist(), high.tolist(), strict=True))


def average_stars(stars: NDArray[np.float64]) -> tuple[int, float, float]:
    """Return the count, mean and margin of error of the ratings in `stars` that are not NaN."""
    ratings = stars[~np.isnan(stars)]
    mean = ratings.mean() if len(ratings) else math.nan
    deviation = ratings.std(ddof=1) / len(ratings) ** 0.5 if len(ratings) > 1 else math.nan
    return len(ratings), float(mean), float(PARAMETERS.z_score * deviation)


def _test_increase(baseline: Proportion, recent: Proportion) -> float:
    """Return the log p-value of a one-sided Fisher's exact test, or 0 for a slight increase."""
    if recent.fraction < PARAMETERS.min_increase_ratio * baseline.fraction:
        return 0
    # The p-value of `fisher_exact` underflows to 0 for large counts, so windows would tie.
    total, matches = baseline.total + recent.total, baseline.matches + recent.matches
    return float(stats.hypergeom.logsf(recent.matches - 1, total, recent.total, matches))
