"""Epochs, early stopping and checkpoints."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean

import numpy as np
import torch
from tqdm import tqdm

from plaudit.config.settings import TrainingSettings
from plaudit.models.base import Model
from plaudit.models.batches import Features, group_by_budget, limit_attention_area
from plaudit.training.checkpoints import Checkpoint
from plaudit.training.trainer import Trainer
from plaudit.training.workers import Worker

# Lengths are scaled by up to this factor before sorting, so that batches differ between epochs.
_LENGTH_JITTER = 1.3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingData:
    """The training features, their lengths in tokens, and a function that scores on dev data."""

    features: Sequence[Features]
    lengths: Sequence[int]
    score: Callable[[], dict[str, float]]
    auxiliary: Sequence[Features] = ()
    """Examples of the auxiliary task, sorted by length."""
    max_area: int | None = None
    weights: Sequence[int] | int = 1
    """The factor by which each example's targets count towards `batch_size`."""
    augment: Callable[[int], TrainingData] | None = None
    """Maps an epoch's number to its training data."""


@dataclass(frozen=True)
class Epoch:
    """One epoch's number (from 1), mean training loss and development scores."""

    number: int
    loss: float
    scores: dict[str, float]

    @property
    def mean_score(self) -> float:
        """The mean of the development scores, which early stopping maximises."""
        return fmean(self.scores.values())


def find_best_epoch(history: Sequence[Epoch]) -> Epoch:
    """Return the earliest epoch with the highest mean development score."""
    return max(history, key=lambda epoch: epoch.mean_score)


def fit_model(
    model: Model,
    data: TrainingData,
    worker: Worker,
    checkpoint: Checkpoint,
    on_epoch: Callable[[Sequence[Epoch]], None],
) -> list[Epoch]:
    """Train `model`, and leave it on the CPU with the EMA weights of its best epoch.

    All randomness derives from the seed and the epoch number, so a resumed run equals an
    uninterrupted one. After each epoch, rank 0 calls `on_epoch` with the history.
    """
    settings, trainer = model.settings, Trainer(model, worker)
    history: list[Epoch] = []
    if state := worker.broadcast_result(checkpoint.load):
        trainer.load_state_dict(state["trainer"])
        history, best_weights = [Epoch(**record) for record in state["history"]], state["best"]
        log.info("Resuming after epoch %d.", len(history))
    saved_at = time.monotonic()
    while not _should_stop(history, settings):
        epoch = len(history) + 1
        torch.manual_seed(settings.seed * 1_000_003 + epoch + 10_007 * worker.rank)
        batches = sample_batches(data.augment(epoch) if data.augment else data, settings, epoch)
        disable = None if worker.is_leader else True  # None shows the bar on a terminal only
        loss = trainer.run_epoch(tqdm(batches, f"epoch {epoch}", leave=False, disable=disable))
        with trainer.use_ema_weights():
            history.append(Epoch(epoch, loss, worker.broadcast_result(data.score)))
            if find_best_epoch(history) is history[-1]:
                best_weights = trainer.copy_weights()
        if not worker.is_leader:
            continue
        if time.monotonic() - saved_at >= settings.checkpoint_seconds:
            progress = {"history": list(map(asdict, history)), "best": best_weights}
            checkpoint.save(progress | {"trainer": trainer.state_dict()})
            saved_at = time.monotonic()
        on_epoch(history)
    model.cpu().eval().load_state_dict(best_weights, strict=False)
    return history


def _should_stop(history: Sequence[Epoch], settings: TrainingSettings) -> bool:
    """Return whether early stopping triggers or `settings.epochs` is reached."""
    if not history:
        return False
    best = find_best_epoch(history)
    # Early stopping starts only once the development score is above zero.
    has_plateaued = best.mean_score > 0 and len(history) - best.number >= settings.patience
    return has_plateaued or len(history) == settings.epochs


def sample_batches(
    data: TrainingData, settings: TrainingSettings, epoch: int
) -> list[list[Features]]:
    """Return an epoch's shuffled batches, each of similar lengths and `batch_size` targets."""
    rng = np.random.default_rng([settings.seed, epoch])
    jittered_lengths = np.array(data.lengths) * rng.uniform(1, _LENGTH_JITTER, len(data.lengths))
    target_counts = np.array([len(example["targets"]) for example in data.features])
    length_order = jittered_lengths.argsort(kind="stable")
    batches = group_by_budget(length_order, target_counts * data.weights, settings.batch_size)
    batches = limit_attention_area(batches, np.array(data.lengths), data.max_area)
    features = list(data.features)
    if data.auxiliary:
        # The sample is sorted by length, so each batch gets auxiliary examples of similar length.
        replace = len(data.auxiliary) < len(features)
        sampled = np.sort(rng.choice(len(data.auxiliary), len(features), replace=replace))
        main_indices = np.concatenate([batches[index] for index in rng.permutation(len(batches))])
        for main_index, auxiliary_index in zip(main_indices, sampled.tolist(), strict=True):
            features[main_index] = features[main_index] | data.auxiliary[auxiliary_index]
    batch_order = rng.permutation(len(batches))
    return [[features[index] for index in batches[batch_index]] for batch_index in batch_order]
