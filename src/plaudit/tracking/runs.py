"""The contents of an MLflow run: parameters, metrics, curves, the data set and lineage tags."""

import hashlib
import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import mlflow
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric
from mlflow.tracking.context.registry import resolve_tags

from plaudit.bundle.manifest import Bundle
from plaudit.io.files import read_json
from plaudit.tracking.environment import override_environment, use_short_timeouts

# An allowlist, because other files, such as mistakes.jsonl and report.html, quote reviews.
_EVALUATION_ARTIFACTS = (
    *("report.json", "metrics.json"),
    *("confusion.csv", "development.csv", "loss.csv"),
    *("confusion.png", "curves.png"),
)


@contextmanager
def start_run(
    experiment_id: str,
    name: str,
    description: str,
    tags: dict[str, str],
    duration_seconds: float | None = None,
) -> Iterator[str]:
    """Create a run, make it the active one for the block, and yield its id.

    With `duration_seconds`, the run is backdated: it ends when this call begins.
    """
    client, now = mlflow.MlflowClient(), int(time.time() * 1000)
    start_time = now - round(1000 * (duration_seconds or 0))
    run_id = client.create_run(experiment_id, start_time, resolve_tags(tags), name).info.run_id
    with (
        override_environment(MLFLOW_RUN_ID=""),  # ending a run would unset the caller's value
        ExitStack() as cleanup,
        mlflow.start_run(run_id, nested=bool(mlflow.active_run()), description=description),
    ):
        try:
            yield run_id
        except BaseException:
            cleanup.enter_context(use_short_timeouts())  # for marking the run as failed
            raise
    if duration_seconds is not None:
        client.set_terminated(run_id, end_time=now)


def read_training_seconds(bundle: Bundle) -> float | None:
    """Return the total training time of the bundle's parts, or None if it was not recorded."""
    lineages = [part.read_lineage() for part in bundle.parts().values()]
    try:
        return sum(float(lineage["training_seconds"]) for lineage in lineages)
    except KeyError, ValueError:
        return None


def describe_dataset(summary: Mapping[str, Any]) -> Dataset:
    """Convert the summary.json of a data set to MLflow's metadata. It includes no review text."""
    hashes = summary["hashes"]
    sources = ", ".join(key.removeprefix("source.") for key in hashes if key.startswith("source."))
    return Dataset(
        name=(summary.get("name") or sources)[:200],
        digest=hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()[:8],
        source_type="local",
        source=json.dumps({"uri": sources}),
        profile=json.dumps({"num_rows": sum(summary["rows"].values()), "splits": summary["rows"]}),
    )


def get_lineage_tags(bundle: Bundle) -> dict[str, str]:
    """Return the tags that identify the model, and the code and data that produced it."""
    manifest = bundle.manifest
    # MLflow restricts the characters and the length of a key.
    checksums = {
        "data." + re.sub(r"[^\w.-]+", "_", name)[:200]: checksum
        for name, checksum in manifest.data.items()
    }
    return {
        **bundle.read_lineage(),
        **checksums,
        "bundle_hash": bundle.hash,
        "model": manifest.model,
        "task": manifest.task,
        "plaudit_version": manifest.plaudit,
    }


def log_training(client: mlflow.MlflowClient, run_id: str, bundle: Bundle, data: Dataset) -> None:
    """Log the data set, and the settings and training curves of each of the bundle's parts."""
    context = InputTag("mlflow.data.context", "training")
    client.log_inputs(run_id, [DatasetInput(data, [context])])
    now = int(time.time() * 1000)
    for role, part in bundle.parts().items():
        prefix = f"{role}." if role else ""
        settings = {"model": part.manifest.model, **part.manifest.settings}
        mlflow.log_params({prefix + name: value for name, value in settings.items()})
        curves = [
            Metric(f"training.{prefix}{name}", value, now, int(epoch["epoch"]))
            for epoch in part.manifest.history
            for name, value in epoch.items()
            if name != "epoch"
        ]
        client.log_batch(run_id, metrics=curves)


def log_evaluation(directory: Path, model_id: str) -> None:
    """Log the metrics and plots of the evaluation in `directory` to the active run."""
    report = read_json(directory / "report.json")
    metrics = report["scores"] | {
        f"{label}.{name}": value
        for label, scores in report["classes"].items()
        for name, value in scores.items()
    }
    named = {f"{report['split']}_{name}": round(value, 4) for name, value in metrics.items()}
    mlflow.log_metrics(named, model_id=model_id)
    for name in _EVALUATION_ARTIFACTS:
        if (directory / name).exists():
            mlflow.log_artifact(str(directory / name), "evaluation")


def describe_results(bundle: Bundle, evaluation_directory: Path) -> str:
    """Return a one-line summary of an evaluation, to describe a run and its model version."""
    report = read_json(evaluation_directory / "report.json")
    scores = ", ".join(f"{name} {score:.1%}" for name, score in report["scores"].items())
    return f"{scores} ({bundle.manifest.model}, {report['split']} split)"
