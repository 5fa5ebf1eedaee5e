"""A task with new labels and a new metric needs no change to scoring, reports or the gate."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from plaudit.bundle.manifest import Bundle, Manifest, finalize_bundle
from plaudit.config.settings import PromotionSettings
from plaudit.evaluation.artifacts import write_evaluation
from plaudit.evaluation.gate import compare_models
from plaudit.evaluation.scoring import evaluate_bundle
from plaudit.pipeline.gate_data import select_gate_data
from plaudit.records import Review
from plaudit.tasks import TASKS, list_metric_names
from plaudit.tasks.document import Document
from plaudit.tasks.metrics import Metric, score_classes

GOLD = [
    Review(str(index), f"Ticket {index}", polarity="urgent" if index < 40 else "routine")
    for index in range(100)
]


def compute_urgent_recall(confusion):
    return score_classes(confusion, "urgent").recall


class Triage(Document):
    name = "triage"
    labels = ("urgent", "routine")
    metrics = (Metric("urgent_recall", compute_urgent_recall, default_floor=0.9), *Document.metrics)


class StubPredictor:
    """Predicts `urgent` for the first `urgent_count` reviews of `GOLD`."""

    tasks, graph = ("triage",), True

    def __init__(self, urgent_count):
        self.urgent_count = urgent_count

    def predict_from_text(self, reviews):
        return [
            replace(review, polarity="urgent" if int(review.id) < self.urgent_count else "routine")
            for review in reviews
        ]


@pytest.fixture(autouse=True)
def register_task(monkeypatch):
    monkeypatch.setitem(TASKS, "triage", Triage())


@pytest.fixture
def bundle(tmp_path):
    history = [{"epoch": 1, "loss": 0.5, "dev_urgent_recall": 1}]
    finalize_bundle(tmp_path, Manifest(model="stub", task="document", history=history), [], "")
    return Bundle.open(tmp_path)


@pytest.fixture
def evaluate_stub(bundle):
    return lambda urgent_count: evaluate_bundle(bundle, GOLD, StubPredictor(urgent_count))


def test_perfect_predictions_score_one(evaluate_stub):
    assert evaluate_stub(40).scores == {"urgent_recall": 1, "accuracy": 1, "macro_f1": 1}
    assert "urgent_recall" in list_metric_names()


def test_report_uses_declared_labels_and_metrics(bundle, evaluate_stub):
    write_evaluation(evaluate_stub(30), None, bundle, StubPredictor(30), "test", Path())
    report = json.loads(Path("report.json").read_text())
    assert report["confusion"] == {"labels": ["urgent", "routine"], "rows": [[30, 10], [0, 60]]}
    assert report["classes"]["urgent"]["recall"] == report["scores"]["urgent_recall"] == 0.75
    assert report["slices"][0]["urgent_recall"] == 0.75


def test_gate_applies_default_floor_unless_overridden(evaluate_stub):
    def list_failures(**floors):
        metrics = compare_models(evaluate_stub(30), None, PromotionSettings(floors=floors))
        return [metric.failure for metric in metrics if metric.failure]

    assert list_failures() == ["urgent_recall is 75.0%, below the floor of 90.0%"]
    assert list_failures(urgent_recall=0.7) == []


def test_gate_compares_new_metric_and_classes_with_champion(evaluate_stub):
    rules = PromotionSettings(floors={"urgent_recall": 0})
    assert select_gate_data("triage", GOLD, set(), None, rules, is_gate_split=True).errors == []
    metrics = compare_models(evaluate_stub(30), evaluate_stub(40), rules)
    failed_names = {metric.name for metric in metrics if metric.failure}
    assert {"urgent_recall", "F1 of urgent", "urgent_recall on short texts"} <= failed_names
    assert metrics[0].interval[0] < -0.25 < metrics[0].interval[1] < 0
