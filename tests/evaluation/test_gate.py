import pytest

from plaudit.config.settings import PromotionSettings
from plaudit.evaluation.gate import compare_models
from plaudit.evaluation.scoring import Comparison, Evaluation
from plaudit.records import Review
from plaudit.tasks import get_task

NO_FLOORS = PromotionSettings(floors={"accuracy": 0, "macro_f1": 0})
# 100 short positive reviews, 100 long negative ones, and 20 short neutral ones.
GOLD = (
    [Review("", "Fine.", polarity="positive")] * 100
    + [Review("", "word " * 30, polarity="negative")] * 100
    + [Review("", "So so.", polarity="neutral")] * 20
)


def create_evaluation(positive, negative, neutral):
    """Return an evaluation with this many correct predictions for each class."""
    labels = ["positive"] * positive + ["negative"] * (100 - positive)
    labels += ["negative"] * negative + ["positive"] * (100 - negative)
    labels += ["neutral"] * neutral + ["positive"] * (20 - neutral)
    predicted = [Review("", "", polarity=label) for label in labels]
    return Evaluation([Comparison(get_task("document"), GOLD, predicted)], 0)


def list_failed_metrics(challenger, champion, rules=NO_FLOORS):
    return [metric.name for metric in compare_models(challenger, champion, rules) if metric.failure]


def test_better_model_wins_as_challenger_and_as_champion():
    better, worse = create_evaluation(90, 90, 15), create_evaluation(89, 90, 15)
    assert list_failed_metrics(better, worse) == []
    assert list_failed_metrics(worse, better) == ["accuracy", "macro_f1"]


def test_equal_model_passes():
    assert list_failed_metrics(create_evaluation(80, 80, 10), create_evaluation(80, 80, 10)) == []


def test_floors_apply_with_and_without_champion():
    weak = create_evaluation(55, 55, 20)
    assert list_failed_metrics(weak, None, PromotionSettings()) == ["accuracy"]
    assert list_failed_metrics(weak, create_evaluation(40, 40, 10), PromotionSettings()) == [
        "accuracy"
    ]


def test_class_regression_fails_despite_overall_gain():
    assert list_failed_metrics(create_evaluation(100, 100, 10), create_evaluation(70, 70, 16)) == [
        "F1 of neutral"
    ]


def test_slice_regression_fails_despite_overall_gain():
    challenger, champion = create_evaluation(100, 80, 20), create_evaluation(70, 90, 20)
    assert list_failed_metrics(challenger, champion) == ["accuracy on long texts"]
    assert (
        list_failed_metrics(challenger, champion, NO_FLOORS.model_copy(update={"tolerance": 0.1}))
        == []
    )


def test_small_class_may_regress_by_spare_errors():
    challenger, champion = create_evaluation(100, 100, 17), create_evaluation(80, 80, 20)
    assert list_failed_metrics(challenger, champion) == []
    assert list_failed_metrics(
        challenger, champion, NO_FLOORS.model_copy(update={"spare_errors": 0})
    ) == ["F1 of neutral"]


def test_bootstrap_interval_is_paired():
    same = compare_models(create_evaluation(60, 60, 10), create_evaluation(60, 60, 10), NO_FLOORS)[
        0
    ]
    assert same.interval == (0, 0)
    # 22 of 220 reviews differ, all one way: 0.1 ± 1.96 √(0.1 · 0.9 / 220).
    gain = compare_models(create_evaluation(82, 60, 10), create_evaluation(60, 60, 10), NO_FLOORS)[
        0
    ]
    assert gain.interval == pytest.approx((0.060, 0.140), abs=0.006)
