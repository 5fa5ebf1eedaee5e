"""Document classification."""

from collections.abc import Sequence
from dataclasses import replace

from plaudit.records import Review
from plaudit.tasks.base import Array, Classification, Example, choose_label, softmax
from plaudit.tasks.metrics import NO_LABEL, Outcome


class Document(Classification):
    """Classify a whole review. An example holds all its words."""

    name = "document"
    required_data = "rows with a polarity"

    def select(self, reviews: Sequence[Review]) -> list[Review]:
        return [review for review in reviews if review.polarity]

    def create_examples(self, reviews: Sequence[Review]) -> list[Example]:
        return [
            Example(
                tuple(word for sentence in review.sentences for word in sentence.words),
                labels=(review.polarity,),
                question=review.question_words,
            )
            for review in reviews
        ]

    def pool_scores(self, scores: Array) -> Array:
        return softmax(scores.mean(axis=0, keepdims=True, dtype=float))

    def decode(
        self, reviews: Sequence[Review], outputs: Sequence[Array], labels: Sequence[str]
    ) -> list[Review]:
        return [
            replace(review, **choose_label(output[0], labels))
            for review, output in zip(reviews, outputs, strict=True)
        ]

    def compare(self, gold: Review, predicted: Review) -> list[Outcome]:
        return [(gold.polarity, predicted.polarity or NO_LABEL)] if gold.polarity else []
