"""Check before training that the gate will be able to decide on the new model."""

import logging
from collections.abc import Sequence
from pathlib import Path

from plaudit.bundle.manifest import Bundle
from plaudit.config.params_file import load_promotion_rules
from plaudit.data import store
from plaudit.errors import PlauditError
from plaudit.evaluation.gate import ModelInterface
from plaudit.io.files import hash_file, write_json
from plaudit.pipeline.gate_data import read_gate_split, select_gate_data
from plaudit.records import Review
from plaudit.text.languages import detect_language
from plaudit.tracking.champions import download_champion
from plaudit.tracking.registry import DownloadedVersion

log = logging.getLogger(__name__)


class GatePreflight:
    """The checks for a model that will be registered as `name` with a gate split."""

    def __init__(self, name: str, temporary_directory: Path) -> None:
        self._name = name
        self._rules = load_promotion_rules()
        self._champion: DownloadedVersion | None = None
        try:
            self._champion = download_champion(name, temporary_directory)
        except PlauditError as error:
            # A registry outage must not block training. `promote` repeats every check.
            log.warning("Training without a check against the champion of %s: %s", name, error)

    def exclude_champion_gate(self, dataset: Path) -> None:
        """Remove the champion's gate texts from the ingested splits that training reads."""
        if self._champion is None:
            return
        gate_texts = {review.compute_fingerprint() for review in read_gate_split(self._champion)}
        summary = store.read_summary(dataset, "ingest")
        for split in filter(summary["rows"].get, store.TRAINING_SPLITS):
            reviews = _read_split(dataset, split)
            kept = [review for review in reviews if review.compute_fingerprint() not in gate_texts]
            if removed_count := len(reviews) - len(kept):
                path = store.get_split_path(dataset, split)
                summary["rows"][split] = store.write_reviews(path, kept)
                summary["hashes"][split] = hash_file(path)
                note = f"{split} rows left out, as their text is in the champion's gate split"
                summary["notes"][note] = removed_count
                log.info("%s %s", f"{removed_count:,}", note)
        write_json(dataset / store.SUMMARY_FILE, summary)

    def check_dataset(self, dataset: Path, task: str, source_models: Sequence[Bundle]) -> None:
        """Raise if the gate could never promote a `task` model that is trained on `dataset`.

        The model inherits the training texts of `source_models`: `--from` and `--teacher`.
        """
        if self._champion:
            reviews = _read_split(dataset, "train")
            opinions = [opinion for review in reviews for opinion in review.opinions or ()]
            manifests = [model.manifest for model in source_models]
            interface = ModelInterface(
                task,
                detect_language(review.text for review in reviews),
                bool(opinions) or any(manifest.has_opinions for manifest in manifests),
                any(opinion.category for opinion in opinions)
                or any(manifest.has_categories for manifest in manifests),
            )
            champion_interface = ModelInterface.from_manifest(self._champion.bundle.manifest)
            if mismatch := interface.describe_mismatch(champion_interface):
                raise PlauditError(
                    f"The gate would refuse this model as {self._name}: its {mismatch}. "
                    "Pass another name to --register."
                )
        excluded_texts = {
            review.compute_fingerprint()
            for split in (*store.TRAINING_SPLITS, "test")
            for review in _read_split(dataset, split)
        }.union(*(model.read_training_fingerprints() for model in source_models))
        reviews = _read_split(dataset, "gate")
        gate_data = select_gate_data(
            task, reviews, excluded_texts, self._champion, self._rules, is_gate_split=True
        )
        if gate_data.errors:
            raise PlauditError(
                "The gate could not decide on this model, so training did not start. "
                f"{' '.join(gate_data.errors)} Add new labelled rows, or hold out more with "
                "--set split.gate=0.2. To register it anyway, pass --set split.gate=0; "
                f"`plaudit promote {self._name} --data FILE` then decides on other reviews."
            )


def _read_split(dataset: Path, split: str) -> list[Review]:
    path = store.get_split_path(dataset, split)
    return list(store.read_reviews(path)) if path.exists() else []
