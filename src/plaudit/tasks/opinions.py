"""Joint extraction of aspects and opinions. A word's opinion outputs follow those of `Joint`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, chain, islice, pairwise

import numpy as np

from plaudit.records import POLARITIES, Opinion, Review, Sentence, Span
from plaudit.tasks import links
from plaudit.tasks.base import (
    Annotator,
    Array,
    Example,
    OpinionSpans,
    encode_label,
    join_examples,
    softmax,
)
from plaudit.tasks.candidates import Candidates
from plaudit.tasks.joint import TAG_COLUMNS, Joint, aggregate_polarities
from plaudit.tasks.tags import OUTSIDE, TAGS, encode_adjacent_spans, find_best_tags
from plaudit.tasks.triplets import Triplets, list_opinion_tasks

OPINION_POLARITIES = POLARITIES[:3]
MIN_CONFIDENCE = 0.25
"""A less probable opinion is not returned."""
# Lowering the logit of the tag O adds doubtful phrases, which `MIN_CONFIDENCE` then filters.
_PHRASE_TAG_BIASES = -1.0 * (np.arange(len(TAGS)) == OUTSIDE)


class JointOpinions(Joint):
    """Also tag opinion phrases, link them to aspects, and classify each linked pair.

    An example is a passage: consecutive sentences of at most `passage_words` words in all, or one
    longer sentence. An opinion's target is in the same passage as its phrase.
    """

    def __init__(self, categories: Sequence[str], passage_words: int) -> None:
        self._categories, self._passage_words = list(categories), passage_words
        self.head_sizes = {
            "phrase_tag_logits": len(TAGS),
            "link_queries": links.QUERY_SIZE,
            "link_keys": links.KEY_SIZE,
            "opinion_logits": 2 * len(OPINION_POLARITIES),
        } | ({"category_logits": 2 * len(categories)} if categories else {})
        """The width of each opinion output."""
        # The offsets are negative, since the width of the aspect logits depends on the data.
        self._first_column = -sum(self.head_sizes.values())
        bounds = pairwise(accumulate(self.head_sizes.values(), initial=self._first_column))
        self.columns = {
            name: slice(start, stop or None)
            for name, (start, stop) in zip(self.head_sizes, bounds, strict=True)
        }
        """The columns of each opinion output."""

    def get_output_columns(self) -> dict[str, slice]:
        columns = super().get_output_columns()
        aspect_columns = slice(columns["aspect_logits"].start, self._first_column)
        return columns | {"aspect_logits": aspect_columns} | self.columns

    def create_examples(self, reviews: Sequence[Review]) -> list[Example]:
        sentence_examples, examples = iter(super().create_examples(reviews)), []
        for review in reviews:
            opinions = sorted(review.opinions or (), key=lambda opinion: opinion.start)
            stop = 0
            for sentences in self._group_passages(review):
                example = join_examples(list(islice(sentence_examples, len(sentences))))
                if review.opinions is not None:
                    passage, start = reduce(Sentence.join, sentences), stop
                    stop = bisect_right(opinions, passage.ends[-1] - 1, key=lambda item: item.start)
                    example = _add_opinions(example, passage, opinions[start:stop])
                examples.append(example)
        return examples

    def list_labels(self, examples: Sequence[Example]) -> list[str]:
        present = {opinion.polarity for example in examples for opinion in example.opinions}
        present |= set(super().list_labels(examples))
        return [label for label in OPINION_POLARITIES if label in present]

    def encode_extra_targets(self, example: Example) -> dict[str, Array]:
        """Return one row for each candidate pair: its spans, its bias columns and its labels."""
        gold = {(item.phrase, item.target): item for item in example.opinions}
        phrases, targets = sorted({phrase for phrase, _ in gold}), sorted(set(example.spans))
        rows = []
        for pair in links.list_pairs(phrases, targets):
            phrase = phrases[pair.phrase]
            target = None if pair.target == links.IMPLICIT else targets[pair.target]
            opinion = gold.get((phrase, target))
            labels = (
                opinion is not None,
                encode_label(opinion.polarity if opinion else None, OPINION_POLARITIES),
                encode_label(opinion.category if opinion else None, self._categories),
            )
            rows.append((*phrase, *(target or (0, 0)), *pair[2:], *labels))
        return {
            "pairs": np.array(rows, dtype=np.int64).reshape(-1, 10),
            "pair_counts": np.array([len(rows)]),
        }

    def decode(
        self, reviews: Sequence[Review], outputs: Sequence[Array], labels: Sequence[str]
    ) -> list[Review]:
        if not outputs:
            return [replace(review, opinions=()) for review in super().decode(reviews, [], labels)]
        scores = np.concatenate(outputs)  # (words of all reviews, columns)
        lengths = [len(sentence.words) for review in reviews for sentence in review.sentences]
        sentence_scores = [scores[a:b] for a, b in pairwise(accumulate(lengths, initial=0))]
        aspect_outputs = [rows[:, : self._first_column] for rows in sentence_scores]
        decoded = super().decode(reviews, aspect_outputs, labels)
        phrase_columns = self.columns["phrase_tag_logits"]
        phrase_tags = find_best_tags(
            [rows[:, phrase_columns] + _PHRASE_TAG_BIASES for rows in sentence_scores]
        )
        candidates, sentence_outputs = Candidates(), zip(sentence_scores, phrase_tags, strict=True)
        for index, review in enumerate(decoded):
            located = iter(review.locate_aspects())
            for sentences in self._group_passages(review):
                passage = [(*next(located), *next(sentence_outputs)) for _ in sentences]
                candidates.add_passage(index, passage, reviews[index].aspects is not None)
        opinions: list[list[Opinion]] = [[] for _ in reviews]
        for index, opinion in self._decode_pairs(decoded, scores, candidates):
            opinions[index].append(opinion)
        return [
            replace(review, opinions=tuple(review_opinions))
            for review, review_opinions in zip(decoded, opinions, strict=True)
        ]

    def compute_dev_metrics(self, gold: Sequence[Review], annotate: Annotator) -> dict[str, float]:
        """Return triplet and quad F1, or without gold opinions the metrics of aspects."""
        if not Triplets().select(gold):
            return super().compute_dev_metrics(gold, annotate)
        gold = [review for review in gold if review.opinions is not None]
        predicted = annotate([review.remove_spans() for review in gold])
        predictions = dict(zip(map(id, gold), predicted, strict=True))
        metrics: dict[str, float] = {}
        for task in list_opinion_tasks(has_categories=bool(self._categories)):
            if selected := task.select(gold):
                metrics |= task.score_reviews(selected, [predictions[id(row)] for row in selected])
        return metrics

    def _group_passages(self, review: Review) -> list[list[Sentence]]:
        passages: list[list[Sentence]] = []
        word_count = 0
        for sentence in review.sentences:
            word_count += len(sentence.words)
            if not passages or word_count > self._passage_words:
                passages.append([])
                word_count = len(sentence.words)
            passages[-1].append(sentence)
        return passages

    def _decode_pairs(
        self, reviews: Sequence[Review], scores: Array, candidates: Candidates
    ) -> Iterator[tuple[int, Opinion]]:
        """Yield each sufficiently probable opinion, with the index of its review."""
        if not candidates.pairs:
            return
        columns, pairs = self.columns, np.array(candidates.pairs)
        phrases, phrase_probabilities = _pool_spans(
            scores, candidates.phrases, columns["phrase_tag_logits"]
        )
        targets, target_probabilities = _pool_spans(scores, candidates.targets, TAG_COLUMNS)
        phrase_indexes, target_indexes = pairs[:, 0], pairs[:, 1]

        def compute_probabilities(name: str) -> Array:
            phrase_logits = phrases[phrase_indexes, columns[name]]
            target_logits = targets[target_indexes, columns[name]]
            return softmax(links.compute_class_logits(phrase_logits, target_logits))

        queries = phrases[phrase_indexes, columns["link_queries"]]
        keys = targets[target_indexes, columns["link_keys"]]
        biases = np.take_along_axis(queries, pairs[:, 2:], axis=1)
        link_logits = links.compute_link_logits(queries, keys, biases)
        polarities = compute_probabilities("opinion_logits")
        confidences = (1 + np.tanh(link_logits / 2)) / 2 * polarities.max(axis=1)  # a sigmoid
        # A requested term is certain to be a target, unless an unrequested one links more strongly.
        is_returned, rival_logits = np.array(candidates.is_returned), np.zeros(len(phrases))
        np.maximum.at(rival_logits, phrase_indexes[~is_returned], link_logits[~is_returned])
        is_certain = np.isin(target_indexes, candidates.requested_targets)
        is_certain &= link_logits > rival_logits[phrase_indexes]
        confidences *= np.where(is_certain, 1, target_probabilities[target_indexes])
        confidences *= phrase_probabilities[phrase_indexes]
        is_kept = is_returned & (confidences >= MIN_CONFIDENCE)
        phrase_indexes, target_indexes = phrase_indexes[is_kept], target_indexes[is_kept]
        categories: list[str | None] = [None] * len(phrase_indexes)
        if self._categories:
            category_indexes = compute_probabilities("category_logits").argmax(axis=1)
            categories = [self._categories[index] for index in category_indexes]
        for phrase_index, target_index, polarity_index, category, confidence in zip(
            phrase_indexes.tolist(),
            target_indexes.tolist(),
            polarities[is_kept].argmax(axis=1).tolist(),
            categories,
            confidences[is_kept].round(4).tolist(),
            strict=True,
        ):
            index, span = candidates.phrase_locations[phrase_index]
            target = None if target_index == links.IMPLICIT else candidates.offsets[target_index]
            labels = OPINION_POLARITIES[polarity_index], category, confidence
            yield index, Opinion.from_spans(reviews[index].text, span, target, *labels)


def _pool_spans(scores: Array, spans: Sequence[Span], tag_columns: slice) -> tuple[Array, Array]:
    """Return each span's mean row of `scores`, and the lowest probability of one of its tags.

    A last row, for the index `IMPLICIT`, has the mean 0 and the probability 1.
    """
    means, probabilities = np.zeros((len(spans) + 1, scores.shape[1])), np.ones(len(spans) + 1)
    if spans:
        lengths = np.array([last - first for first, last in spans])
        starts = lengths.cumsum() - lengths
        rows = scores[list(chain.from_iterable(range(*span) for span in spans))].astype(float)
        means[:-1] = np.add.reduceat(rows, starts) / lengths[:, None]
        tags = encode_adjacent_spans(lengths)
        tag_probabilities = softmax(rows[:, tag_columns])[np.arange(len(rows)), tags]
        probabilities[:-1] = np.minimum.reduceat(tag_probabilities, starts)
    return means, probabilities


def _add_opinions(example: Example, passage: Sentence, opinions: Sequence[Opinion]) -> Example:
    """Label the example of a `passage` with its `opinions`, from which sentence labels follow."""
    phrases, located = [], []
    for opinion in opinions:
        phrase = passage.locate_tokens(opinion.span)
        target = passage.locate_tokens(opinion.target_span) if opinion.target_span else None
        if phrase[0] < phrase[1]:
            phrases.append((phrase, opinion.polarity))
            # A target in another passage is no candidate, and its phrase is only tagged.
            if target is None or target[0] < target[1]:
                located.append(OpinionSpans(phrase, target, opinion.polarity, opinion.category))
    sentences = []
    for first, last, polarity in example.sentences:
        labels = [label for phrase, label in phrases if first <= phrase[0] < last]
        keeps_label = polarity and (example.has_review_polarity or not labels)
        sentences.append((first, last, polarity if keeps_label else aggregate_polarities(labels)))
    return replace(
        example,
        phrases=tuple(phrase for phrase, _ in phrases),
        opinions=tuple(located),
        sentences=tuple(sentences),
    )
