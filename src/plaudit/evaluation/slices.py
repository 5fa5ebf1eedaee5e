"""Data slices: subsets of reviews that are scored separately."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from plaudit.records import HAN, Review
from plaudit.tasks.metrics import Confusion, Outcome, count_errors

ReviewOutcomes = Sequence[Sequence[Outcome]]
Slice = tuple[int, str]
"""The sort key and the name of a slice."""
Slicer = Callable[[Review], Slice | None]
"""A function that assigns a review to one slice, or to none."""

_WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\s{HAN}]+")
_LENGTH_BOUNDS = (0, 10, 20, 40, 100, 250, 500)
_MAX_SHORT_TEXT_WORDS = 12
_MAX_ASPECT_COUNT = 7
_ARTS_ID_SUFFIX = re.compile(r"_adv([123])$")
_PERTURBATIONS = ("original", "target reversed", "others reversed", "contrary aspects added")


def count_words(review: Review) -> int:
    """Count whitespace-separated words. Two Chinese characters count as one word."""
    return len(_WORD.findall(review.text))


def is_arts(reviews: Iterable[Review]) -> bool:
    """Return whether `reviews` comes from ARTS, the Aspect Robustness Test Set."""
    return any(review.group and _ARTS_ID_SUFFIX.search(review.id) for review in reviews)


def slice_by_length(review: Review) -> Slice:
    """Return the word-count bin of `review`."""
    index = max(bisect_left(_LENGTH_BOUNDS, count_words(review)), 1)
    if index == len(_LENGTH_BOUNDS):
        return index, f"over {_LENGTH_BOUNDS[-1]} words"
    return index, f"{_LENGTH_BOUNDS[index - 1] + 1} to {_LENGTH_BOUNDS[index]} words"


def slice_short_and_long(review: Review) -> Slice:
    """Return one of two word-count bins, which are large enough for the gate to compare."""
    return (0, "short texts") if count_words(review) <= _MAX_SHORT_TEXT_WORDS else (1, "long texts")


def slice_by_aspect_count(review: Review) -> Slice | None:
    """Return the slice for the number of gold aspects, or None if there is no aspect."""
    if (count := len(review.aspects or ())) >= _MAX_ASPECT_COUNT:
        return _MAX_ASPECT_COUNT, f"{_MAX_ASPECT_COUNT} aspects or more"
    return (count, f"{count} aspects" if count > 1 else "1 aspect") if count else None


def slice_by_agreement(review: Review) -> Slice | None:
    """Return the DTDA paper's slice: one aspect, several of one polarity, or mixed polarities."""
    if not (aspects := review.aspects):
        return None
    if len(aspects) == 1:
        return 1, "one aspect (S1)"
    is_mixed = len({aspect.polarity for aspect in aspects}) > 1
    return (3, "mixed aspects (S3)") if is_mixed else (2, "like aspects (S2)")


def slice_by_perturbation(review: Review) -> Slice:
    """Return the ARTS perturbation that the suffix of the review's id names."""
    index = int(match[1]) if (match := _ARTS_ID_SUFFIX.search(review.id)) else 0
    return index, f"ARTS: {_PERTURBATIONS[index]}"


def count_slice_outcomes(
    gold: Sequence[Review], review_outcomes: ReviewOutcomes, slicer: Slicer
) -> list[tuple[str, Confusion]]:
    """Return the name and the confusion matrix of each slice of `slicer`, in sort order."""
    confusions: dict[Slice, Counter[Outcome]] = defaultdict(Counter)
    for review, outcomes in zip(gold, review_outcomes, strict=True):
        if key := slicer(review):
            confusions[key].update(outcomes)
    return [(name, confusions[index, name]) for index, name in sorted(confusions)]


def score_arts_groups(gold: Sequence[Review], review_outcomes: ReviewOutcomes) -> list[bool]:
    """Return, for each ARTS aspect, whether the original and all perturbations are correct."""
    is_correct: dict[str | None, bool] = defaultdict(lambda: True)
    for review, outcomes in zip(gold, review_outcomes, strict=True):
        is_correct[review.group] &= not count_errors(outcomes)
    return list(is_correct.values())
