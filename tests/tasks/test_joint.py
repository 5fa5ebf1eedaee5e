from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import REVIEWS, build_model, make_batch

from plaudit.config.settings import TrainingSettings
from plaudit.errors import PlauditError
from plaudit.records import POLARITIES, Aspect, Review
from plaudit.tasks.joint import (
    ASPECT_COLUMNS,
    SENTENCE_COLUMNS,
    TAG_COLUMNS,
    TARGETS,
    Joint,
    aggregate_polarities,
)
from plaudit.tasks.tags import TAGS, decode_spans, encode_spans, find_best_tags
from plaudit.text.words import tokenize_review
from plaudit.training.preparation import choose_task

LABELS = ["positive", "neutral", "negative"]
TASK = Joint()


def create_perfect_logits(example):
    """Return the logits of a model that predicts the targets of `example`."""
    tags, aspects, sentence, *_ = TASK.encode_targets(example, LABELS).reshape(-1, len(TARGETS)).T
    parts = zip((tags, sentence, aspects), (TAGS, POLARITIES, LABELS), strict=True)
    return 9 * np.hstack([np.eye(len(names) + 1)[targets, 1:] for targets, names in parts])


def test_decode_inverts_encode_targets(starter_rows):
    gold = [
        tokenize_review(
            Review(row["id"], row["text"], tuple(Aspect(**aspect) for aspect in row["aspects"]))
        )
        for row in starter_rows
        if all(aspect["polarity"] in LABELS for aspect in row["aspects"])
    ]
    outputs = list(map(create_perfect_logits, TASK.create_examples(gold)))
    for inputs in gold, [replace(review, aspects=None) for review in gold]:
        decoded = TASK.decode(inputs, outputs, LABELS)
        assert [
            tuple(replace(aspect, confidence=None) for aspect in review.aspects)
            for review in decoded
        ] == [review.aspects for review in gold]


def test_decode_classifies_overlapping_and_repeated_spans_independently():
    spans = [("soup", 5, 9), ("Fish soup", 0, 9), ("Fish", 0, 4), ("soup", 5, 9), (" ", 4, 5)]
    review = tokenize_review(Review("1", "Fish soup", tuple(Aspect(*span) for span in spans)))
    scores = np.zeros((2, ASPECT_COLUMNS.start + 3))
    scores[:, ASPECT_COLUMNS] = [[3, 2, 0], [0, 2, 3]]
    (decoded,) = TASK.decode([review], [scores], LABELS)
    polarities = [aspect.polarity for aspect in decoded.aspects]
    assert polarities == ["negative", "neutral", "positive", "negative", None]


def test_output_columns_cover_logits_in_order():
    logits = np.arange(len(TAGS) + len(POLARITIES) + len(LABELS))
    outputs = [logits[columns] for columns in TASK.get_output_columns().values()]
    assert list(map(len, outputs)) == [len(TAGS), len(POLARITIES), len(LABELS)]
    assert np.concatenate(outputs).tolist() == logits.tolist()


def test_encode_targets_masks_missing_labels():
    unannotated = tokenize_review(Review("1", "Far too expensive", None, "negative"))
    without_polarity = tokenize_review(Review("2", "We went on Monday", ()))
    two_sentences = tokenize_review(Review("3", "We went. It was bad.", (), "negative"))
    has_targets = [
        TASK.encode_targets(example, LABELS).reshape(-1, len(TARGETS)).any(axis=0)[:3].tolist()
        for example in TASK.create_examples([unannotated, without_polarity, two_sentences])
    ]
    assert has_targets == [[False, False, True]] + [[True, False, False]] * 3


def test_select_drops_review_without_usable_label():
    annotated = Review("1", "Bad soup", (Aspect("soup", 4, 8, "negative"),))
    short = Review("2", "Far too expensive.", None, "negative")
    long = Review("3", "We went. It was bad.", None, "negative")
    assert TASK.select([annotated, short, long]) == [annotated, short]


@pytest.mark.parametrize(
    ("polarities", "expected"),
    [
        ([], "neutral"),
        (["neutral", "negative"], "negative"),
        (["conflict"], "conflict"),
        (["positive", "positive", "negative"], "conflict"),
        (["positive", "positive", "positive", "negative"], "positive"),
    ],
)
def test_aggregate_polarities(polarities, expected):
    assert aggregate_polarities(polarities) == expected


@given(st.lists(st.integers(1, 12), max_size=300), st.integers(0, 99))
def test_best_tags_are_legal_and_independent_of_batch(lengths, seed):
    random = np.random.default_rng(seed)
    scores = [random.normal(size=(length, len(TAGS))) for length in lengths]
    for sentence_scores, tags in zip(scores, find_best_tags(scores), strict=True):
        assert (encode_spans(decode_spans(tags), len(sentence_scores)) == tags).all()
        assert (find_best_tags([sentence_scores])[0] == tags).all()


def test_loss_and_decoder_pool_spans_identically():
    task, model = build_model("onepass", {})
    batch = make_batch(task, model.freeze(), REVIEWS)
    (_, logits, targets), *_ = model.compute_head_outputs(*model.score_words(batch), batch)
    decoded = [
        aspect.confidence for review in model.annotate(task, REVIEWS) for aspect in review.aspects
    ]
    assert logits[targets >= 0].softmax(dim=1).amax(dim=1).tolist() == pytest.approx(
        decoded, abs=1e-4
    )


def test_calibration_reduces_overconfidence_and_preserves_predictions():
    task, model = build_model("onepass", {})
    with torch.no_grad():
        model.aspect.weight *= 5
    batch = make_batch(task, model.eval(), REVIEWS)
    before = model.score_words(batch)[0]
    model.calibrate(task, REVIEWS * 5)
    after = model.score_words(batch)[0]

    assert after[..., ASPECT_COLUMNS].abs().sum() < before[..., ASPECT_COLUMNS].abs().sum() / 2
    for columns in TAG_COLUMNS, ASPECT_COLUMNS, SENTENCE_COLUMNS:
        assert torch.equal(after[..., columns].argmax(dim=-1), before[..., columns].argmax(dim=-1))


@pytest.mark.parametrize("name", ["onepass", "encoder"])
def test_calibration_ignores_label_absent_from_training(name):
    task, model = build_model(name, {})
    assert "conflict" not in model.vocabulary.labels
    other = build_model(name, {})[1]
    head = "aspect" if name == "onepass" else "output"
    model.calibrate(task, REVIEWS * 5)
    aspects = tuple(replace(aspect, polarity="conflict") for aspect in REVIEWS[0].aspects)
    other.calibrate(task, [*REVIEWS * 5, replace(REVIEWS[0], aspects=aspects, polarity="conflict")])
    assert torch.equal(getattr(model, head).weight, getattr(other, head).weight)


def test_preset_does_not_override_explicit_settings():
    model_class = type(build_model("onepass", {})[1])

    def adapt_settings(text, rows=5_000, **values):
        return model_class.adapt_settings(
            model_class.Settings(**values), [Review("1", text)] * rows
        )

    assert adapt_settings("Cold soup").encoder == "intfloat/e5-small-v2"
    assert "chinese" in adapt_settings("汤凉了").encoder
    assert adapt_settings("Cold soup", preset="accurate", learning_rate=1.0).learning_rate == 1
    assert adapt_settings("Cold soup", preset="fast", encoder="mine").layers is None
    assert adapt_settings("Cold soup", rows=300).epochs > adapt_settings("Cold soup").epochs
    assert adapt_settings("Cold soup", rows=300, epochs=2).epochs == 2
    assert [adapt_settings("Cold soup", rows).epochs for rows in (9_999, 10_000, 50_000)] == [
        6,
        4,
        2,
    ]


def test_document_labels_error_lists_compatible_models():
    reviews = [Review("1", "Good.", polarity="positive")]
    with pytest.raises(PlauditError, match="another model: encoder, linear, sliced-gru"):
        choose_task("onepass", TrainingSettings(), reviews)
