"""Record a trained model in MLflow."""

import logging
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import validate_model_name
from plaudit.data import store
from plaudit.errors import PlauditError
from plaudit.io.files import read_json, stage_directory, write_json
from plaudit.pipeline.graph import Job
from plaudit.tracking.registry import GATE_FILE, TEST_TEXTS_FILE, register_bundle

log = logging.getLogger(__name__)


def run_register(job: Job) -> None:
    """Register the model of `job` under its entry's name."""
    model, evaluation, data = map(job.get_input, ("model", "evaluation", "data"))
    register_model(model, evaluation, data, job.name, job.outputs["out"], job.tags)


def register_model(
    model_directory: Path,
    evaluation_directory: Path,
    data_directory: Path,
    name: str,
    output_directory: Path | None = None,
    tags: Mapping[str, str] = {},
) -> str:
    """Register a bundle and return its version. Registering the same bundle again adds nothing."""
    validate_model_name(name)
    bundle = Bundle.open(model_directory)
    if read_json(evaluation_directory / "report.json").get("bundle_hash") != bundle.hash:
        raise PlauditError(
            f"{evaluation_directory} does not hold the scores of the model now in "
            f"{model_directory}. Evaluate it again; in a project, `dvc repro` does."
        )
    with tempfile.TemporaryDirectory(prefix="plaudit-") as gate_directory:
        _copy_gate_data(data_directory, Path(gate_directory))
        version = register_bundle(bundle, name, evaluation_directory, Path(gate_directory), tags)
    if output_directory:
        # The version number is omitted: it belongs to one store, and many may share DVC's cache.
        with stage_directory(output_directory) as directory:
            write_json(directory / "registered.json", {"name": name, "bundle_hash": bundle.hash})
    log.info("Registered as models:/%s/%s", name, version)
    return version


def _copy_gate_data(data_directory: Path, directory: Path) -> None:
    """Write what the gate needs: its split, and the fingerprints of the test texts to exclude."""
    splits = store.read_summary(data_directory, "validate")["rows"]
    shutil.copyfile(data_directory / store.SUMMARY_FILE, directory / store.SUMMARY_FILE)
    if "gate" in splits:
        shutil.copyfile(store.get_split_path(data_directory, "gate"), directory / GATE_FILE)
    if "test" in splits:
        reviews = store.read_reviews(store.get_split_path(data_directory, "test"))
        fingerprints = sorted({review.compute_fingerprint() for review in reviews})
        (directory / TEST_TEXTS_FILE).write_text("\n".join(fingerprints) + "\n")
