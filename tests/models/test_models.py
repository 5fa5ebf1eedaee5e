"""The suite that every model passes, in each of its ablations."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from tiny_models import (
    ABLATIONS,
    ONE_TOKEN,
    REVIEWS,
    SEVERAL_ROOTS,
    build_model,
    make_batch,
    make_review,
    parametrize_variants,
)

from plaudit.bundle.manifest import Bundle, Manifest, finalize_bundle
from plaudit.bundle.weights import load_model, save_model
from plaudit.config.settings import validate_settings
from plaudit.errors import PlauditError
from plaudit.models import MODELS, get_model_class
from plaudit.records import Sentence
from plaudit.vectors.table import VectorTable

every_variant = parametrize_variants(*MODELS)
UNSEEN = make_review(f"Žluťoučký {'z' * 60} 汤", [1, -1, 1], {(1, 2): "positive"}, "Qué")


def test_ablations_cover_every_model():
    assert set(ABLATIONS) == set(MODELS)


@every_variant
def test_gradients_reach_every_parameter(name, changes):
    task, model = build_model(name, changes)
    model.compute_loss(make_batch(task, model, REVIEWS)).backward()
    without_gradient = [
        key
        for key, tensor in model.named_parameters()
        if tensor.requires_grad and (tensor.grad is None or not tensor.grad.any())
    ]
    assert without_gradient == []


@every_variant
def test_reloading_preserves_predictions(name, changes, tmp_path):
    task, model = build_model(name, changes)
    save_model(model, tmp_path)
    settings = model.settings.model_dump()
    parser = {"name": "en_core_web_sm", "version": "3.8.0"}
    finalize_bundle(
        tmp_path, Manifest(model=name, task=task.name, parser=parser, settings=settings), [], ""
    )

    loaded, reviews = load_model(Bundle.open(tmp_path)), [*REVIEWS, UNSEEN]

    assert loaded.annotate(task, reviews) == model.freeze().annotate(task, reviews)
    batch = make_batch(task, model, reviews)
    assert loaded.compute_loss(batch) == model.compute_loss(batch)


@every_variant
def test_predictions_do_not_depend_on_batch(name, changes):
    task, model = build_model(name, changes)
    model.freeze()
    reviews = [*REVIEWS, UNSEEN]

    individual = [model.annotate(task, [review])[0] for review in reviews]
    assert model.annotate(task, reviews) == individual

    # The loss shows differences that rounding and decoding would hide.
    batches = [make_batch(task, model, [review]) for review in reviews]
    losses, rows = zip(
        *((model.compute_loss(batch), len(batch["targets"])) for batch in batches), strict=True
    )
    batch_loss = model.compute_loss(make_batch(task, model, reviews))
    assert batch_loss.item() == pytest.approx(np.average(losses, weights=rows), rel=1e-12)


@every_variant
@pytest.mark.parametrize("review", [ONE_TOKEN, SEVERAL_ROOTS], ids=["one token", "several roots"])
def test_degenerate_sentence_works_as_whole_batch(name, changes, review):
    task, model = build_model(name, changes)
    model.compute_loss(make_batch(task, model, [review])).backward()
    assert all(
        tensor.grad.isfinite().all() for tensor in model.parameters() if tensor.grad is not None
    )
    assert all(tensor.isfinite().all() for tensor in model.buffers())
    assert task.compare(review, *model.annotate(task, [review]))


@every_variant
def test_training_runs_under_bfloat16_autocast(name, changes):
    dropout_keys = {"dropout", "word_dropout"} & set(get_model_class(name).Settings.model_fields)
    task, model = build_model(name, changes | dict.fromkeys(dropout_keys, 0))
    batch = make_batch(task, model, REVIEWS)
    fp32_loss = model.compute_loss(batch).item()

    with torch.autocast("cpu", torch.bfloat16):
        loss = model.compute_loss(batch)
    loss.backward()

    assert loss.dtype == torch.float32
    assert loss.item() == pytest.approx(fp32_loss, rel=0.05)
    assert all(
        tensor.grad.isfinite().all() for tensor in model.parameters() if tensor.requires_grad
    )


@every_variant
def test_attention_has_one_weight_per_token(name, changes):
    task, model = build_model(name, changes)
    (example,) = task.create_examples(REVIEWS[:1])
    weights = model.freeze().compute_attention(make_batch(task, model, REVIEWS[:1]))
    settings = model.settings.model_dump()
    lacks_attention = (
        settings.get("attention") in (False, "none")
        or settings.get("shared", "attention") != "attention"
    )
    assert (weights is None) == (lacks_attention or name in ("linear", "encoder", "onepass"))
    if weights is not None and not settings.get("truncate"):
        question = example.question if name == "qa-joint" else ()
        assert weights.shape[-1] == len(question + example.words)
        assert ((weights >= 0) & (weights <= 1)).all()


@pytest.mark.parametrize("name", ["sliced-gru", "qa-joint", "encoder"])
def test_text_without_tokens_gets_prediction(name):
    task, model = build_model(name, {})
    (predicted,) = model.freeze().annotate(
        task, [replace(ONE_TOKEN, sentences=(), question_words=())]
    )
    assert 1 / 3 <= predicted.confidence <= 1


def test_long_document_ending_counts_unless_truncated():
    for truncate in False, True:
        task, model = build_model("sliced-gru", {"truncate": truncate})
        texts = ("soup " * 19_999 + last for last in ("rich", "slow"))
        reviews = [make_review(text, [], {(0, 1): "neutral"}) for text in texts]
        first, second = model.freeze()(make_batch(task, model, reviews))
        assert torch.allclose(first, second, rtol=0, atol=1e-12) == truncate


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("sliced-gru", {"window": 100}, "multiple of the 64 slices"),
        ("qa-joint", {"gated": "none", "shared": "none"}, "cannot both be none"),
    ],
)
def test_invalid_architecture_settings_are_rejected(name, values, message):
    with pytest.raises(PlauditError, match=message):
        validate_settings(get_model_class(name).Settings, values, str)


def test_explicit_settings_override_paper_preset():
    settings = get_model_class("asgcn").Settings(preset="paper", dropout=0.1)
    assert (settings.hidden, settings.averaging, settings.dropout) == (300, 0, 0.1)
    assert type(settings)(**settings.model_dump()) == settings


@pytest.mark.parametrize("name", ["asgcn", "dtda"])
def test_auto_context_joins_short_texts_if_frequent(name):
    first = Sentence(("Cold", "soup"), (0, 5), (4, 9), (1, -1))
    second = Sentence(("lovely", "view", "meh"), (10, 17, 22), (16, 21, 25), (1, -1, -1))
    split_review = replace(SEVERAL_ROOTS, sentences=(first, second))
    model_class = get_model_class(name)
    many, few = (
        model_class.adapt_settings(model_class.Settings(), [split_review] + [ONE_TOKEN] * count)
        for count in (2, 3)
    )

    assert model_class.segment_reviews(many, [split_review]) == [SEVERAL_ROOTS]
    assert model_class.segment_reviews(few, [split_review]) == [split_review]
    long = replace(split_review, sentences=(first, second) * 13)
    assert model_class.segment_reviews(many, [long]) == [long]
    task, model = build_model(name, {"context": "text"})
    assert model.freeze().annotate(task, [split_review]) == model.annotate(task, [SEVERAL_ROOTS])


def test_long_pair_does_not_pad_batch_of_short_pairs():
    task, model = build_model("qa-joint", {})
    long = make_review("soup " * 900, [], {(0, 1): "neutral"}, "rich " * 900)
    shapes = []
    model.matches["answer"].attention.register_forward_hook(
        lambda _, __, output: shapes.append(output.shape)
    )
    assert len(model.freeze().annotate(task, [long, *REVIEWS])) == len(REVIEWS) + 1
    assert max(shapes, key=np.prod) == (1, 900, 900)


def test_vector_tables_are_concatenated_scaled_and_frozen():
    general = VectorTable(["soup", "unmet"], np.array([[8, 8], [-8, 8]], dtype=np.float16))
    domain = VectorTable(["tea"], np.array([[-0.01]], dtype=np.float16))
    _, model = build_model("asgcn", {}, [general, domain])

    rows = model.embedding.fixed[model.look_up_words(["soup", "unmet", "tea", "was"])]

    expected = 0.38 * np.array([[1, 1, 0], [-1, 1, 0], [0, 0, -1], [0, 0, 0]])
    np.testing.assert_allclose(rows, expected, atol=1e-3)
    assert not list(model.embedding.parameters())
