from dataclasses import replace

import pytest

from plaudit import PlauditError
from plaudit.bundle.manifest import Bundle
from plaudit.evaluation.scoring import evaluate_bundle
from plaudit.records import Aspect, Review

WRONG_LABELS = {"positive": "negative", "negative": "neutral", "neutral": "positive"}


@pytest.fixture(scope="module")
def bundle(trained_project):
    return Bundle.open(trained_project.model("reviews"))


@pytest.fixture(scope="module")
def pseudo_labelled(analyzer, starter_rows):
    """Reviews labelled with the analyzer's predictions; the first has an aspect."""
    results = analyzer.analyze(row["text"] for row in starter_rows[:90:3])
    reviews = [
        Review(str(row["id"]), row["text"], tuple(Aspect(**aspect) for aspect in row["aspects"]))
        for row in results
    ]
    return sorted(reviews, key=lambda review: not review.aspects)


def relabel_first(reviews, polarity):
    first, *others = reviews[0].aspects
    return [replace(reviews[0], aspects=(replace(first, polarity=polarity), *others)), *reviews[1:]]


def test_evaluation_and_analysis_predict_identically(bundle, pseudo_labelled):
    scores = evaluate_bundle(bundle, pseudo_labelled).scores
    assert scores == {"accuracy": 1, "macro_f1": 1, "span_f1": 1, "pair_f1": 1}


def test_wrong_polarity_lowers_accuracy_and_pair_f1_only(bundle, pseudo_labelled):
    correct_fraction = 1 - 1 / sum(len(review.aspects) for review in pseudo_labelled)
    gold = relabel_first(pseudo_labelled, WRONG_LABELS[pseudo_labelled[0].aspects[0].polarity])
    scores = evaluate_bundle(bundle, gold).scores
    assert [scores[name] for name in ("accuracy", "span_f1", "pair_f1")] == pytest.approx(
        [correct_fraction, 1, correct_fraction]
    )


def test_conflict_is_excluded_from_polarity_scores(bundle, pseudo_labelled):
    assert set(
        evaluate_bundle(bundle, relabel_first(pseudo_labelled, "conflict")).scores.values()
    ) == {1}


def test_spurious_spans_lower_span_f1(bundle, pseudo_labelled):
    total, spurious = (
        sum(len(review.aspects) for review in pseudo_labelled),
        len(pseudo_labelled[0].aspects),
    )
    scores = evaluate_bundle(
        bundle, [replace(pseudo_labelled[0], aspects=()), *pseudo_labelled[1:]]
    ).scores
    assert scores["span_f1"] == pytest.approx(2 * (total - spurious) / (2 * total - spurious))


def test_extraction_is_independent_of_gold_spans(bundle, pseudo_labelled):
    gold = [
        replace(review, aspects=(Aspect(review.text[:1], 0, 1, "neutral"),))
        for review in pseudo_labelled
    ]
    predicted = evaluate_bundle(bundle, gold).main.predicted
    assert [review.aspects for review in predicted] == [
        review.aspects for review in pseudo_labelled
    ]


def test_spans_without_polarity_get_only_the_span_score(bundle, pseudo_labelled):
    gold = [
        replace(review, aspects=tuple(replace(aspect, polarity=None) for aspect in review.aspects))
        for review in pseudo_labelled
    ]
    assert evaluate_bundle(bundle, gold).scores == {"span_f1": 1}


def test_data_for_another_task_is_rejected(bundle):
    with pytest.raises(PlauditError, match="It needs rows with aspects"):
        evaluate_bundle(bundle, [Review("1", "Never again.", polarity="negative")])
