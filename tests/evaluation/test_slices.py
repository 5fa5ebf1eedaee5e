from dataclasses import replace

import pytest

from plaudit.evaluation.scoring import Comparison
from plaudit.records import Aspect, Review
from plaudit.tasks import get_task

POSITIVE, NEGATIVE = "positive", "negative"


def create_review(text, *polarities):
    return Review("", text, tuple(Aspect("a", 0, 1, polarity) for polarity in polarities))


def score_slices(gold, predicted_labels):
    """Return the support and accuracy of each slice. Each review has a list of predicted labels."""
    predicted = [create_review("", *labels) for labels in predicted_labels]
    rows = Comparison(get_task("polarity"), gold, predicted).score_slices()
    return {row["slice"]: (row["n"], pytest.approx(row["accuracy"])) for row in rows}


def test_each_slicer_counts_aspects():
    gold = [
        create_review("word " * 10, POSITIVE),
        create_review("好" * 22, POSITIVE, POSITIVE),
        create_review("word " * 501, *[POSITIVE] * 7, NEGATIVE),
    ]
    assert score_slices(gold, [[NEGATIVE], [POSITIVE, NEGATIVE], [POSITIVE] * 7 + [NEGATIVE]]) == {
        "1 to 10 words": (1, 0),
        "11 to 20 words": (2, 0.5),
        "over 500 words": (8, 1),
        "1 aspect": (1, 0),
        "2 aspects": (2, 0.5),
        "7 aspects or more": (8, 1),
        "one aspect (S1)": (1, 0),
        "like aspects (S2)": (2, 0.5),
        "mixed aspects (S3)": (8, 1),
    }


def test_arts_aspect_is_robust_only_if_every_perturbation_is_correct():
    ids = ["1", "1_adv1", "1_adv3", "2", "2_adv3"]
    gold = [replace(create_review("a", POSITIVE), id=id_, group=id_[0]) for id_ in ids]
    assert score_slices(gold, [[POSITIVE], [NEGATIVE], [POSITIVE], [POSITIVE], [POSITIVE]]) == {
        "ARTS: original": (2, 1),
        "ARTS: target reversed": (1, 0),
        "ARTS: contrary aspects added": (2, 1),
        "ARTS: all copies right": (2, 0.5),
    }
