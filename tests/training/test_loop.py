"""The trainer on prepared examples. It needs no parser, so a bare GPU machine can run it."""

import numpy as np
import pytest
import torch
from tiny_models import REVIEWS, SIZES, build_model, make_batch, make_features, parametrize_variants

from plaudit.config.settings import TrainingSettings
from plaudit.errors import PlauditError
from plaudit.models import encoder
from plaudit.training.checkpoints import Checkpoint
from plaudit.training.loop import TrainingData, fit_model, sample_batches
from plaudit.training.workers import Worker, choose_device

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
every_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])


class Interrupted(Exception):
    pass


def run_training(
    name, directory, scores=None, device="cpu", on_epoch=lambda history: None, **settings
):
    """Train on the tiny reviews. `scores` overrides the development score of each epoch."""
    task, model = build_model(
        name, {"learning_rate": 0.02, "batch_size": 3, "checkpoint_seconds": 0} | settings
    )
    examples = task.create_examples(REVIEWS)
    features = make_features(task, model, REVIEWS)
    epoch_weights = []

    def score():
        model.annotate(task, REVIEWS)
        epoch_weights.append(
            [weight.detach().to("cpu", copy=True) for weight in model.parameters()]
        )
        loss = model.compute_loss(make_batch(task, model, REVIEWS)).item()
        return {"score": scores[len(epoch_weights) - 1] if scores else 1 / (1 + loss)}

    data = TrainingData(features, [len(example.words) for example in examples], score)
    history = fit_model(
        model,
        data,
        Worker(choose_device(device)),
        Checkpoint(str(directory / "run.pt")),
        on_epoch,
    )
    return list(model.parameters()), history, epoch_weights


def test_early_stopping_keeps_best_epoch(tmp_path):
    weights, history, epoch_weights = run_training(
        "asgcn", tmp_path, [0.2, 0.7, 0.7, 0.6, 0.9], patience=2
    )
    assert len(history) == 4
    assert all(map(torch.equal, weights, epoch_weights[1], strict=True))
    assert not all(map(torch.equal, weights, epoch_weights[2], strict=True))


def test_early_stopping_waits_for_nonzero_score(tmp_path):
    _, history, _ = run_training("cia-crf", tmp_path, [0, 0, 0, 0.5, 0.4], patience=1)
    assert len(history) == 5


@every_device
@pytest.mark.parametrize("precision", ["auto", "bf16", "fp16"])
@pytest.mark.parametrize("name", SIZES)
def test_every_model_learns_in_every_precision(name, precision, device, tmp_path):
    weights, history, _ = run_training(
        name, tmp_path, device=device, precision=precision, epochs=10, patience=10
    )
    assert history[-1].mean_score > history[0].mean_score
    assert {(weight.device.type, weight.dtype) for weight in weights} == {("cpu", torch.float32)}


@every_device
@pytest.mark.parametrize("name", SIZES)
def test_resumed_run_equals_uninterrupted_run(name, device, tmp_path):
    def interrupt(history):
        if len(history) == 2:
            raise Interrupted

    expected, history, _ = run_training(name, tmp_path / "whole", device=device, epochs=4)
    with pytest.raises(Interrupted):
        run_training(name, tmp_path, device=device, on_epoch=interrupt, epochs=4)
    weights, resumed, epoch_weights = run_training(name, tmp_path, device=device, epochs=4)
    assert (len(epoch_weights), len(resumed)) == (2, len(history))
    # Some GPU kernels add in no fixed order.
    torch.testing.assert_close(weights, expected, rtol=0, atol=0 if device == "cpu" else 0.02)


def test_damaged_checkpoint_restarts_training(tmp_path):
    run_training("linear", tmp_path, epochs=2)
    (tmp_path / "run.pt").write_bytes((tmp_path / "run.pt").read_bytes()[:200])
    assert len(run_training("linear", tmp_path, epochs=2)[2]) == 2


def test_checkpoint_storage_error_does_not_stop_training(tmp_path):
    (tmp_path / "file").touch()
    assert len(run_training("linear", tmp_path / "file", epochs=2)[1]) == 2


def test_divergence_raises_error(tmp_path):
    with pytest.raises(PlauditError, match="diverged"):
        run_training("asgcn", tmp_path, learning_rate=1e30, epochs=3)


def test_missing_gpu_raises_error():
    with pytest.raises(PlauditError, match=r"needs \d+ GPU"):
        choose_device("cuda", torch.cuda.device_count() + 1)


@parametrize_variants(*SIZES)
def test_every_ablation_learns(name, changes, tmp_path):
    _, history, _ = run_training(
        name, tmp_path, epochs=5, patience=5, checkpoint_seconds=60, **changes
    )
    assert history[-1].scores["score"] > history[0].scores["score"]


@every_device
def test_gradient_accumulation_equals_single_pass(device, tmp_path, monkeypatch):
    settings = {"device": device, "dropout": 0, "epochs": 3, "batch_size": 6, "precision": "fp32"}
    _, whole, _ = run_training("encoder", tmp_path / "whole", **settings)
    monkeypatch.setattr(encoder, "_TOKENS_PER_MICRO_BATCH", 20)
    task, model = build_model("encoder", {})
    sizes = list(map(len, model.split_batch(make_features(task, model, REVIEWS))))
    assert sum(sizes) == len(REVIEWS)
    assert min(sizes) < max(sizes)
    _, accumulated, _ = run_training("encoder", tmp_path, **settings)
    for expected, actual in zip(whole, accumulated, strict=True):
        assert (actual.loss, actual.mean_score) == pytest.approx(
            (expected.loss, expected.mean_score), abs=1e-4
        )


def test_batches_get_auxiliary_examples_of_similar_length():
    main = [{"targets": np.array([index])} for index in range(60)]
    auxiliary = [{"length": np.array([index])} for index in range(90)]
    data = TrainingData(main, [1] * 60, dict, auxiliary)
    first, second = (
        sample_batches(data, TrainingSettings(batch_size=10), epoch) for epoch in (1, 2)
    )

    assert sorted(example["targets"][0] for batch in first for example in batch) == list(range(60))
    batch_lengths = [[int(example["length"][0]) for example in batch] for batch in first]
    joined = [length for run_lengths in sorted(batch_lengths) for length in run_lengths]
    assert joined == sorted(set(joined))
    assert batch_lengths != sorted(batch_lengths)
    assert set(joined) != {example["length"][0] for batch in second for example in batch}
