"""Exact-match scoring of opinions, as triplets and as quads."""

from collections.abc import Sequence
from typing import Any

from plaudit.records import Opinion, Review
from plaudit.tasks.joint import Joint
from plaudit.tasks.metrics import Metric, compute_micro_f1


class Triplets(Joint):
    """Score the phrase, target and polarity of each opinion."""

    name = "triplet"
    required_data = "rows with opinions"
    metrics = (Metric("triplet_f1", compute_micro_f1, default_floor=0.25),)

    def select(self, reviews: Sequence[Review]) -> list[Review]:
        annotated = [review for review in reviews if review.opinions is not None]
        return annotated if any(review.opinions for review in annotated) else []

    def _map_polarities(self, review: Review) -> dict[Any, str]:
        return {self._get_key(opinion): str(opinion.polarity) for opinion in review.opinions or ()}

    def _get_key(self, opinion: Opinion) -> tuple[object, ...]:
        return opinion.span, opinion.target_span or ()


class Quads(Triplets):
    """Score the phrase, target, category and polarity of each opinion."""

    name = "quad"
    required_data = "rows with opinions that have a category"
    metrics = (Metric("quad_f1", compute_micro_f1, default_floor=0.15),)

    def select(self, reviews: Sequence[Review]) -> list[Review]:
        return super().select(
            [review for review in reviews if all(item.category for item in review.opinions or ())]
        )

    def _get_key(self, opinion: Opinion) -> tuple[object, ...]:
        return *super()._get_key(opinion), opinion.category or ""


def list_opinion_tasks(*, has_categories: bool = True) -> list[Triplets]:
    """Return the tasks that score a model's opinions. The last is the primary one."""
    return [Quads(), Triplets()] if has_categories else [Triplets()]
