"""Joint aspect extraction and classification, from one row of logits for each word.

A row holds the logits of the tags, of the sentence polarities, and of the aspect polarities.
The logits of a span or a sentence are the mean over its words.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from plaudit.records import CONFLICT, POLARITIES, Aspect, Review, Sentence, Span
from plaudit.tasks.base import Annotator, Array, Example, Task, softmax
from plaudit.tasks.extraction import Extraction
from plaudit.tasks.metrics import Metric, Outcome, align_spans, compute_micro_f1
from plaudit.tasks.polarity import Polarity
from plaudit.tasks.tags import TAGS, decode_spans, encode_spans, find_best_tags
from plaudit.text.words import split_sentences

TAG_COLUMNS = slice(0, len(TAGS))
SENTENCE_COLUMNS = slice(TAG_COLUMNS.stop, TAG_COLUMNS.stop + len(POLARITIES))
ASPECT_COLUMNS = slice(SENTENCE_COLUMNS.stop, None)
TARGETS = ("tag", "aspect", "sentence", "sentence_start", "phrase_tag")
"""The targets of each word. Their indexes start at 1; 0 is padding or a missing label."""


class Joint(Task):
    """Extract the aspects of a sentence, and classify them and the sentence."""

    name = "analyzer"
    required_data = Polarity.required_data
    metrics: ClassVar[tuple[Metric, ...]] = (
        Metric("pair_f1", compute_micro_f1, default_floor=0.4),
    )

    def configure(self, settings: Mapping[str, Any]) -> Task:
        from plaudit.tasks.opinions import JointOpinions

        if not settings.get("opinions"):
            return self
        return JointOpinions(settings["categories"], settings["passage_words"])

    def select(self, reviews: Sequence[Review]) -> list[Review]:
        if not (Polarity().select(reviews) or any(review.opinions for review in reviews)):
            return []
        # The polarity of a review is a sentence label only if the review has one sentence.
        return [
            review
            for review in reviews
            if review.aspects is not None
            or (review.polarity and len(split_sentences(review.text)) == 1)
        ]

    def create_examples(self, reviews: Sequence[Review]) -> list[Example]:
        examples = []
        for review in reviews:
            gold_polarity = review.polarity if len(review.sentences) == 1 else None
            for sentence, spans in review.locate_aspects():
                labels = tuple((review.aspects or ())[index].polarity for index in spans)
                polarity = gold_polarity or (aggregate_polarities(labels) if labels else None)
                examples.append(
                    Example(
                        sentence.words,
                        spans=tuple(spans.values()),
                        labels=labels,
                        sentences=((0, len(sentence.words), polarity),),
                        has_review_polarity=bool(gold_polarity),
                        has_span_labels=review.aspects is not None,
                        overlap=True,
                    )
                )
        return examples

    def list_labels(self, examples: Sequence[Example]) -> list[str]:
        return [label for label in super().list_labels(examples) if label != CONFLICT]

    def encode_targets(self, example: Example, labels: Sequence[str]) -> Array:
        targets = np.zeros((len(example.words), len(TARGETS)), dtype=np.int64)
        if example.has_span_labels:
            tags = encode_spans(example.spans, len(example.words))
            polarities = dict(zip(example.spans, example.labels, strict=True))
            targets[:, 0] = 1 + tags
            for first, last in decode_spans(tags):
                if (label := polarities[first, last]) in labels:
                    targets[first:last, 1] = 1 + labels.index(label)
        for first, last, polarity in example.sentences:
            targets[first:last, 2] = 1 + POLARITIES.index(polarity) if polarity else 0
            targets[first, 3] = 1
        if example.phrases is not None:
            targets[:, 4] = 1 + encode_spans(example.phrases, len(example.words))
        return targets.reshape(1, -1)

    def get_output_columns(self) -> dict[str, slice]:
        return {
            "tag_logits": TAG_COLUMNS,
            "sentence_logits": SENTENCE_COLUMNS,
            "aspect_logits": ASPECT_COLUMNS,
        }

    def decode(
        self, reviews: Sequence[Review], outputs: Sequence[Array], labels: Sequence[str]
    ) -> list[Review]:
        best_tags = find_best_tags([output[:, TAG_COLUMNS] for output in outputs])
        sentence_logits = [output[:, SENTENCE_COLUMNS] for output in outputs]
        sentence_predictions = iter(_classify_spans(sentence_logits, POLARITIES))
        sentence_outputs = zip(outputs, best_tags, strict=True)
        # Collect the spans of all reviews first, so that one NumPy call classifies them.
        review_spans: list[list[Span]] = []
        aspect_logits: list[Array] = []
        for review in reviews:
            provided_spans = [aspect.span for aspect in review.aspects or ()]
            review_spans.append([])
            for sentence, located in review.locate_aspects():
                output, tags = next(sentence_outputs)
                word_spans = decode_spans(tags) if review.aspects is None else located.values()
                aspect_logits += [output[first:last, ASPECT_COLUMNS] for first, last in word_spans]
                review_spans[-1] += [provided_spans[index] for index in located] or [
                    (sentence.starts[first], sentence.ends[last - 1]) for first, last in word_spans
                ]
        aspect_predictions = iter(_classify_spans(aspect_logits, labels))
        decoded = []
        for review, spans in zip(reviews, review_spans, strict=True):
            predictions = {span: next(aspect_predictions) for span in spans}
            if review.aspects is not None:  # includes spans that cover no word
                spans = [aspect.span for aspect in review.aspects]
            aspects = tuple(
                Aspect(review.text[start:end], start, end, *predictions.get((start, end), ()))
                for start, end in spans
            )
            sentences = tuple(
                Sentence(source.words, source.starts, source.ends, (), *next(sentence_predictions))
                for source in review.sentences
            )
            polarity = aggregate_polarities(sentence.polarity for sentence in sentences)
            decoded.append(
                replace(
                    review, aspects=aspects, sentences=sentences, polarity=polarity, opinions=None
                )
            )
        return decoded

    def compare(self, gold: Review, predicted: Review) -> list[Outcome]:
        """Compare spans with their polarities, except the spans of gold conflicts."""
        outcomes = align_spans(self._map_polarities(gold), self._map_polarities(predicted))
        return [outcome for outcome in outcomes if outcome[0] != CONFLICT]

    def _map_polarities(self, review: Review) -> dict[Any, str]:
        """Return the polarity of each scored item of `review`, keyed by what must match exactly."""
        return {aspect.span: aspect.polarity for aspect in review.aspects or () if aspect.polarity}

    def compute_dev_metrics(self, gold: Sequence[Review], annotate: Annotator) -> dict[str, float]:
        """Return the accuracy on gold aspects, and span and pair F1 from the text alone."""
        annotated = [review for review in gold if review.aspects is not None]
        predicted = annotate([review.remove_spans() for review in annotated])
        polarity_metrics = Polarity().compute_dev_metrics(Polarity().select(gold), annotate)
        return {
            "accuracy": polarity_metrics["accuracy"],
            **Extraction().score_reviews(annotated, predicted),
            **self.score_reviews(annotated, predicted),
        }


def aggregate_polarities(polarities: Iterable[str | None]) -> str:
    """Return the overall polarity: a conflict, unless one sign is over twice as frequent."""
    counts = Counter(polarities)
    positive, negative = (counts[label] + counts[CONFLICT] for label in ("positive", "negative"))
    if positive > 2 * negative:
        return "positive"
    return "negative" if negative > 2 * positive else CONFLICT if negative else "neutral"


def _classify_spans(span_logits: Sequence[Array], labels: Sequence[str]) -> list[tuple[str, float]]:
    """Mean-pool each (words, labels) array, and return its top label and that probability."""
    if not span_logits:
        return []
    lengths = np.array(list(map(len, span_logits)))
    sums = np.add.reduceat(np.concatenate(span_logits, dtype=float), lengths.cumsum() - lengths)
    probabilities = softmax(sums / lengths[:, None])
    top_labels = [labels[index] for index in probabilities.argmax(axis=1).tolist()]
    return list(zip(top_labels, probabilities.max(axis=1).round(4).tolist(), strict=True))
