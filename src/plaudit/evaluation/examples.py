"""Choose the reviews that an evaluation's page shows."""

from heapq import nlargest
from operator import itemgetter

from plaudit.evaluation.page import Case
from plaudit.evaluation.scoring import Comparison
from plaudit.inference.predictor import Predictor
from plaudit.records import Review
from plaudit.tasks.metrics import count_errors

_MAX_ERRORS = 20
_MAX_CORRECT = 5


def choose_examples(predictor: Predictor, comparison: Comparison) -> dict[str, list[Case]]:
    """Return the page's sections: the worst errors, and some correct predictions.

    Errors are ranked by the confidence of the incorrect prediction, then by their count.
    """
    errors, correct = [], []
    for gold, predicted, outcomes in zip(
        comparison.gold, comparison.predicted, comparison.outcomes, strict=True
    ):
        if error_count := count_errors(outcomes):
            errors.append(((_get_error_confidence(gold, predicted), error_count), gold))
        elif outcomes:
            correct.append(gold)
    sections = {
        "Most confident errors": [gold for _, gold in nlargest(_MAX_ERRORS, errors, itemgetter(0))],
        "Correct predictions": correct[:_MAX_CORRECT],
    }
    # A comparison holds no tokens, so the chosen reviews are predicted again.
    predict = predictor.predict if predictor.tasks == ("polarity",) else predictor.predict_from_text
    return {
        title: list(map(Case, predict(gold), gold, strict=True)) for title, gold in sections.items()
    }


def _get_error_confidence(gold: Review, predicted: Review) -> float:
    """Return the highest confidence of an incorrect span, or else that of the whole review."""
    gold_pairs = {(aspect.span, aspect.polarity) for aspect in gold.aspects or ()}
    confidences = [
        aspect.confidence or 0
        for aspect in predicted.aspects or ()
        if (aspect.span, aspect.polarity) not in gold_pairs
    ]
    gold_triplets = {opinion.triplet for opinion in gold.opinions or ()}
    if gold.opinions is not None and predicted.opinions is not None:
        confidences = [
            opinion.confidence or 0
            for opinion in predicted.opinions
            if opinion.triplet not in gold_triplets
        ]
    return max(confidences, default=predicted.confidence or 0)
