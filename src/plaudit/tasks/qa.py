"""Question-answer sentiment classification."""

from collections.abc import Sequence

from plaudit.records import Review
from plaudit.tasks.document import Document


class QuestionAnswer(Document):
    """Classify a question with its answer, as a document that has a `question`."""

    name = "qa"
    required_data = "rows with a question, an answer and a polarity"

    def select(self, reviews: Sequence[Review]) -> list[Review]:
        return [review for review in super().select(reviews) if review.question is not None]
