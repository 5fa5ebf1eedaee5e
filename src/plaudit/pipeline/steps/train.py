"""Train one model, and write its bundle."""

import hashlib
import json
import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from math import ceil
from pathlib import Path
from typing import Any

from plaudit.bundle.card import list_sources, render_card
from plaudit.bundle.export import export_graph
from plaudit.bundle.manifest import Bundle, Manifest, finalize_bundle
from plaudit.bundle.notes import preserve_notes
from plaudit.bundle.weights import save_model
from plaudit.config.installation import hash_code
from plaudit.config.settings import TrainingSettings, validate_settings
from plaudit.data import store
from plaudit.errors import PlauditError
from plaudit.io.files import (
    check_replaceable,
    hash_file,
    require_outside,
    stage_directory,
)
from plaudit.io.formatting import format_scores
from plaudit.models import get_model_class
from plaudit.models.base import MultiTaskModel
from plaudit.models.encoder_model import EncoderModel
from plaudit.pipeline.graph import Job
from plaudit.text.languages import detect_language
from plaudit.training.checkpoints import Checkpoint
from plaudit.training.continuation import inherit_settings
from plaudit.training.loop import Epoch, find_best_epoch, fit_model
from plaudit.training.preparation import choose_task, prepare_training
from plaudit.training.workers import choose_device, is_leader, join_workers, launch_workers
from plaudit.vectors.table import VectorTable

log = logging.getLogger(__name__)


def run_train(job: Job) -> None:
    """Train the experiment of `job`, with one process for each of a pod's GPUs."""
    settings, start = resolve_settings(job)
    arguments = job.entry.model, settings, job.inputs["vectors"], job.outputs["out"], start
    process_count = job.gpu_count or 1
    launch_workers(process_count, settings.device, train_model, job.get_input("data"), *arguments)


def resolve_settings(job: Job) -> tuple[TrainingSettings, Bundle | None]:
    """Return the model settings of an experiment or student, and any model that it starts from."""
    model_name, values = job.entry.model, job.entry.model_settings
    start = Bundle.open(job.get_input("start")) if job.inputs["start"] else None
    if start:
        values = inherit_settings(start, job.entry.settings)
        if start.manifest.model != model_name:
            raise PlauditError(
                f"{job.name} has `model: {model_name}`, but its `from` is {start.manifest.model}."
            )
    if job.gpu_count is not None:
        values = values | {"device": "cuda" if job.gpu_count else "cpu"}
    settings_class = get_model_class(model_name).Settings
    return validate_settings(settings_class, values, lambda keys: job.name), start


def train_model(
    data_directory: Path,
    model_name: str,
    settings: TrainingSettings,
    vector_directories: Sequence[Path],
    output_directory: Path,
    start: Bundle | None = None,
) -> None:
    """Train a model, or continue from `start`, and write its bundle to `output_directory`.

    The vector tables are concatenated. The gate and test splits are never opened. Under torchrun
    every process calls this, and rank 0 writes the bundle.
    """
    start_time = time.monotonic()
    require_outside(output_directory, data_directory, *vector_directories)
    check_replaceable(output_directory)
    device, model_class = choose_device(settings.device), get_model_class(model_name)
    steps = ("parse",) if model_class.reads_trees else ("validate", "parse", "pseudo-label")
    summary = store.read_summary(data_directory, *steps, kind="dataset")
    is_multitask = issubclass(model_class, MultiTaskModel) and model_class.uses_auxiliary(settings)
    splits = {
        split: list(store.read_reviews(store.get_split_path(data_directory, split)))
        for split in store.TRAINING_SPLITS
        if split in summary["rows"] and (is_multitask or split != store.AUXILIARY)
    }
    language = summary.get("language") or detect_language(row.text for row in splits["train"])
    fingerprints = {review.compute_fingerprint() for split in splits.values() for review in split}
    fingerprints.update(summary.get(store.INHERITED, ()))
    if start:
        _check_continuation(start.manifest, language, summary.get("label_scheme", {}))
        fingerprints |= start.read_training_fingerprints()
    task = choose_task(model_name, settings, splits["train"])
    paths = vector_directories if model_class.reads_vectors(settings) else ()
    tables = {path: table for path in paths if (table := VectorTable.load(path)).words}
    model, data = prepare_training(model_class, settings, task, splits, [*tables.values()], start)
    hashes = {f"vectors.{i + 1}": hash_file(path / "rows.npy") for i, path in enumerate(tables)}
    manifest = Manifest(
        model=model_name,
        task=task.name,
        language=language,
        parser=summary["parser"] if model_class.reads_trees else None,
        settings=model.settings.model_dump(exclude=TrainingSettings.RUNTIME),
        label_scheme=summary.get("label_scheme", {}),
        data=summary["hashes"] | model.origins | hashes,
    )
    with (
        join_workers(device) as worker,
        stage_directory(output_directory) if is_leader() else nullcontext() as directory,
    ):
        run_key = json.dumps([manifest.model_dump(), hash_code(), device.type, worker.count])
        checkpoint = Checkpoint.find(hashlib.sha256(run_key.encode()).hexdigest())
        history = fit_model(model, data, worker, checkpoint, _EpochLogger(model.settings))
        if directory is None:
            return
        best_epoch = find_best_epoch(history)
        manifest.history = list(map(_serialize_epoch, history))
        manifest.best_epoch = best_epoch.number
        sources = ", ".join(list_sources(manifest))
        details = [
            f"Trained on {len(splits['train']):,} rows. Data files: {sources}.",
            f"Epoch {best_epoch.number} of {len(history)} was chosen on {len(splits['dev']):,} "
            f"other rows, where it scored {format_scores(best_epoch.scores)}.",
        ]
        if manifest.has_opinions:
            details.append("It also extracts opinion phrases and their targets.")
        if start:
            details.append(f"It continues from the model {start.name}.")
        if isinstance(model, EncoderModel):
            log.info("Calibrating, and exporting to ONNX in int8.")
            model.to(device).calibrate(model.task, splits["dev"])
            export_graph(model.cpu(), directory)
            details.append(f"It starts from {model.settings.encoder}, whose licence applies.")
        save_model(model, directory)
        card, seconds = render_card(manifest, details), f"{time.monotonic() - start_time:.1f}"
        finalize_bundle(directory, manifest, fingerprints, card, training_seconds=seconds)
        preserve_notes(output_directory, directory)
    checkpoint.discard()
    log.info("Kept epoch %d.", best_epoch.number)


def _check_continuation(start: Manifest, language: str, label_scheme: Mapping[str, Any]) -> None:
    """Raise if the data's language or numeric labels differ from those of the model `start`."""
    if start.language != language:
        raise PlauditError(
            f"The model to continue from knows {start.language}, and the data is in {language}. "
            "Give a model of that language."
        )
    for label, polarity in start.label_scheme.items():
        if label_scheme.get(label, polarity) != polarity:
            raise PlauditError(
                f"The label {label} is {polarity} for the model to continue from, and "
                f"{label_scheme[label]} in the data. Set the data set's `label_scheme`."
            )


def _serialize_epoch(epoch: Epoch) -> dict[str, float]:
    metrics = {"loss": epoch.loss} | {f"dev_{name}": score for name, score in epoch.scores.items()}
    return {"epoch": epoch.number} | {name: round(value, 4) for name, value in metrics.items()}


class _EpochLogger:
    """Logs each epoch's scores and, unless early stopping may end the run, the remaining time."""

    def __init__(self, settings: TrainingSettings) -> None:
        self._epoch_count = settings.epochs if settings.patience >= settings.epochs else 0
        self._epoch_start = time.monotonic()

    def __call__(self, history: Sequence[Epoch]) -> None:
        epoch, now = history[-1], time.monotonic()
        remaining_seconds = (self._epoch_count - epoch.number) * (now - self._epoch_start)
        self._epoch_start = now
        suffix = " *" if epoch is find_best_epoch(history) else ""
        if remaining_seconds > 0:
            suffix += f" (about {ceil(remaining_seconds / 60)} min left)"
        scores = format_scores(epoch.scores)
        log.info("Epoch %d: loss %.3f, development %s%s", epoch.number, epoch.loss, scores, suffix)
