"""Aspect polarity classification."""

from collections.abc import Sequence
from dataclasses import replace

from plaudit.records import CONFLICT, Aspect, Review
from plaudit.tasks.base import Array, Classification, Example, choose_label
from plaudit.tasks.metrics import NO_LABEL, Outcome


class Polarity(Classification):
    """Classify each provided aspect. An example is a sentence with all its aspects."""

    name = "polarity"
    required_data = "aspects that are positive, neutral or negative"

    def select(self, reviews: Sequence[Review]) -> list[Review]:
        return [
            replace(review, aspects=tuple(aspects), opinions=None)
            for review in reviews
            if (aspects := list(filter(_is_scored, review.aspects or ())))
        ]

    def create_examples(self, reviews: Sequence[Review]) -> list[Example]:
        return [
            Example(
                sentence.words,
                sentence.heads,
                tuple(spans.values()),
                tuple((review.aspects or ())[index].polarity for index in spans),
            )
            for review in reviews
            for sentence, spans in review.locate_aspects()
            if spans
        ]

    def decode(
        self, reviews: Sequence[Review], outputs: Sequence[Array], labels: Sequence[str]
    ) -> list[Review]:
        rows = (row for output in outputs for row in output)
        decoded = []
        for review in reviews:
            aspects = [replace(aspect, polarity=None) for aspect in review.aspects or ()]
            for _, spans in review.locate_aspects():
                for index in spans:
                    aspects[index] = replace(aspects[index], **choose_label(next(rows), labels))
            decoded.append(replace(review, aspects=tuple(aspects)))
        return decoded

    def compare(self, gold: Review, predicted: Review) -> list[Outcome]:
        """Compare the polarities of the provided aspects, except gold conflicts."""
        return [
            (str(aspect.polarity), prediction.polarity or NO_LABEL)
            for aspect, prediction in zip(gold.aspects or (), predicted.aspects or (), strict=True)
            if _is_scored(aspect)
        ]


def _is_scored(aspect: Aspect) -> bool:
    return aspect.polarity not in (None, CONFLICT)
