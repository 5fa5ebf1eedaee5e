"""Helpers for test modules that register models once and run the gate on them many times."""

import sqlite3
from contextlib import chdir, closing, contextmanager

import pytest

from plaudit.evaluation import plots
from plaudit.pipeline import promotion
from plaudit.text.segmenter import Segmenter

_evaluations = {}
_segmenter_state = {}


def skip_slow_setup(monkeypatch):
    """Skip the plots, which the gate does not read, and build spaCy's tokeniser only once."""
    initialize = Segmenter.__init__

    def initialize_once(segmenter):
        if not _segmenter_state:
            initialize(segmenter)
            _segmenter_state.update(vars(segmenter))
        vars(segmenter).update(_segmenter_state)

    monkeypatch.setattr(Segmenter, "__init__", initialize_once)
    for name in "draw_confusion", "draw_curves":
        monkeypatch.setattr(plots, name, lambda *_: None)


@contextmanager
def populate_registry(directory):
    """Run a block that registers models in `directory`, then save a snapshot of the store."""
    with chdir(directory), pytest.MonkeyPatch.context() as monkeypatch:
        skip_slow_setup(monkeypatch)
        yield
    _copy_database(directory / "mlflow.db", directory / "snapshot.db")


def use_registry(directory, monkeypatch):
    """Restore the snapshot and select that store. Each bundle is scored once on the same reviews.

    The store keeps its path, so MLflow reuses its connection and its compiled SQL statements.
    """
    evaluate_bundle = promotion.evaluate_bundle

    def evaluate_once(bundle, reviews):
        if (key := (bundle.hash, tuple(reviews))) not in _evaluations:
            _evaluations[key] = evaluate_bundle(bundle, reviews)
        return _evaluations[key]

    _copy_database(directory / "snapshot.db", directory / "mlflow.db")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{directory / 'mlflow.db'}")
    monkeypatch.setattr(promotion, "evaluate_bundle", evaluate_once)
    skip_slow_setup(monkeypatch)


def _copy_database(source_path, target_path):
    """Copy with SQLite's backup API, which is safe while MLflow has connections open."""
    with (
        closing(sqlite3.connect(source_path)) as source,
        closing(sqlite3.connect(target_path)) as target,
    ):
        source.backup(target)
