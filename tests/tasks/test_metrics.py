from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.records import POLARITIES, Aspect, Review
from plaudit.tasks import get_task, list_metric_names, metrics

POSITIVE, NEUTRAL, NEGATIVE, CONFLICT = POLARITIES
LABELS = st.sampled_from([*POLARITIES, "urgent", "routine"])


def create_review(*aspects):
    return Review("", "", tuple(Aspect("", *aspect) for aspect in aspects))


def test_metrics_match_worked_example():
    confusion = {
        (POSITIVE, POSITIVE): 5,
        (POSITIVE, NEGATIVE): 1,
        (NEGATIVE, NEGATIVE): 2,
        (NEGATIVE, POSITIVE): 1,
        (NEUTRAL, POSITIVE): 1,
        (CONFLICT, CONFLICT): 0,
    }
    classes = {
        label: astuple(metrics.score_classes(confusion, label))
        for label in metrics.list_classes(confusion)
    }
    assert classes == {
        POSITIVE: pytest.approx((5 / 7, 5 / 6, 10 / 13, 6)),
        NEUTRAL: (0, 0, 0, 1),
        NEGATIVE: pytest.approx((2 / 3, 2 / 3, 2 / 3, 3)),
    }
    assert metrics.compute_accuracy(confusion) == 0.7
    assert metrics.compute_macro_f1(confusion) == pytest.approx(56 / 117)


@given(st.lists(st.tuples(LABELS, LABELS), min_size=1))
def test_metrics_match_definitions_for_any_labels(outcomes):
    gold, predicted = np.array(outcomes).T
    scores = []
    for label in {*gold, *predicted}:
        true_positives = (gold == label) & (predicted == label)
        if true_positives.any():
            precision, recall = (
                true_positives[predicted == label].mean(),
                true_positives[gold == label].mean(),
            )
        scores.append(2 / (1 / precision + 1 / recall) if true_positives.any() else 0)
    confusion = Counter(outcomes)
    assert metrics.compute_macro_f1(confusion) == pytest.approx(np.mean(scores))
    assert metrics.compute_accuracy(confusion) == pytest.approx((gold == predicted).mean())
    assert metrics.compute_micro_f1(confusion) == pytest.approx((gold == predicted).mean())


def test_spans_match_exactly_and_count_once():
    pairs = [
        (
            create_review((0, 3), (0, 3), (5, 9), (12, 15, CONFLICT)),
            create_review((0, 3), (5, 8), (12, 15)),
        ),
        (create_review(), create_review((0, 3))),
    ]
    confusion = metrics.count_outcomes(get_task("extraction").compare(*pair) for pair in pairs)
    # Two correct, of four predicted and three gold spans.
    assert metrics.compute_micro_f1(confusion) == pytest.approx(4 / 7)
    assert astuple(metrics.score_classes(confusion, "aspect"))[:2] == (2 / 4, 2 / 3)


def test_pairs_require_span_and_polarity_and_exclude_gold_conflicts():
    gold = create_review((0, 1, POSITIVE), (2, 3, NEGATIVE), (4, 5, CONFLICT), (6, 7, NEUTRAL))
    predicted = create_review(
        (0, 1, POSITIVE), (2, 3, POSITIVE), (4, 5, NEGATIVE), (8, 9, NEUTRAL), (10, 11, NEUTRAL)
    )
    # One correct, of four predicted and three gold spans.
    assert metrics.compute_micro_f1(
        Counter(get_task("analyzer").compare(gold, predicted))
    ) == pytest.approx(2 / 7)


def test_polarity_excludes_conflict_and_counts_missing_prediction_as_error():
    gold = create_review((0, 1, POSITIVE), (2, 3, CONFLICT), (4, 5, NEGATIVE))
    predicted = create_review((0, 1, POSITIVE), (2, 3, POSITIVE), (4, 5, None))
    confusion = Counter(get_task("polarity").compare(gold, predicted))
    assert (metrics.compute_accuracy(confusion), metrics.compute_macro_f1(confusion)) == (0.5, 0.5)


def test_documents_count_conflict_but_not_unlabelled_rows():
    predicted = Review("", "", polarity=POSITIVE)
    gold = Review("", "", polarity=CONFLICT)
    assert get_task("document").compare(gold, predicted) == [(CONFLICT, POSITIVE)]
    assert get_task("document").compare(Review("", ""), predicted) == []


def test_empty_confusion_scores_zero():
    assert (
        metrics.compute_accuracy({})
        == metrics.compute_macro_f1({})
        == metrics.compute_micro_f1({})
        == 0
    )


def test_calibration_error_weights_bins_by_size():
    calibrated = [(0.75, True)] * 3 + [(0.75, False)]
    assert metrics.compute_calibration_error(calibrated) == 0
    assert metrics.compute_calibration_error([*calibrated, (1.0, False)]) == pytest.approx(0.2)
    assert metrics.compute_calibration_error([(0.9, False), (0.1, True)]) == pytest.approx(0.9)


def test_list_metric_names_covers_all_tasks():
    expected = ["accuracy", "macro_f1", "pair_f1", "quad_f1", "span_f1", "triplet_f1"]
    assert list_metric_names() == expected
