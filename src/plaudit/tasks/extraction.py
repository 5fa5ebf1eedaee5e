"""Aspect term extraction."""

from collections.abc import Sequence
from dataclasses import replace

from plaudit.records import Aspect, Review
from plaudit.tasks.base import Array, Example, Task
from plaudit.tasks.metrics import Metric, Outcome, align_spans, compute_micro_f1
from plaudit.tasks.tags import TAGS, decode_spans, encode_spans

_ASPECT = "aspect"


class Extraction(Task):
    """Tag each token of a sentence. Includes conflict aspects, and sentences with no aspect."""

    name = "extraction"
    required_data = "rows with aspects"
    labels = (_ASPECT,)
    metrics = (Metric("span_f1", compute_micro_f1, default_floor=0.6),)

    def select(self, reviews: Sequence[Review]) -> list[Review]:
        annotated = [review for review in reviews if review.aspects is not None]
        return annotated if any(review.aspects for review in annotated) else []

    def create_examples(self, reviews: Sequence[Review]) -> list[Example]:
        return [
            Example(sentence.words, spans=tuple(spans.values()))
            for review in reviews
            for sentence, spans in review.locate_aspects()
        ]

    def list_labels(self, examples: Sequence[Example]) -> list[str]:
        return list(TAGS)

    def encode_targets(self, example: Example, labels: Sequence[str]) -> Array:
        return encode_spans(example.spans, len(example.words))[None]

    def decode(
        self, reviews: Sequence[Review], outputs: Sequence[Array], labels: Sequence[str]
    ) -> list[Review]:
        tags = iter(outputs)
        decoded = []
        for review in reviews:
            spans = [
                (sentence.starts[first], sentence.ends[last - 1])
                for sentence in review.sentences
                for first, last in decode_spans(next(tags))
            ]
            aspects = tuple(Aspect(review.text[start:end], start, end) for start, end in spans)
            decoded.append(replace(review, aspects=aspects))
        return decoded

    def compare(self, gold: Review, predicted: Review) -> list[Outcome]:
        """Compare exact character spans. A repeated span counts once."""
        gold_spans, predicted_spans = (
            {aspect.span: _ASPECT for aspect in review.aspects or ()}
            for review in (gold, predicted)
        )
        return align_spans(gold_spans, predicted_spans)
