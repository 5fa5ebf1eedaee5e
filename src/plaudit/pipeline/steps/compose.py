"""Join an extractor and a polarity model into one analyzer."""

import logging
from pathlib import Path

from plaudit.bundle.card import render_card
from plaudit.bundle.manifest import ANALYZER_TASK, PART_ROLES, Bundle, Manifest, finalize_bundle
from plaudit.bundle.notes import preserve_notes
from plaudit.errors import PlauditError
from plaudit.io.files import stage_directory
from plaudit.pipeline.graph import Job

log = logging.getLogger(__name__)


def run_compose(job: Job) -> None:
    """Compose the analyzer of `job`."""
    extractor, polarity = (Bundle.open(job.get_input(role)) for role in PART_ROLES)
    compose_analyzer(extractor, polarity, job.outputs["out"])


def compose_analyzer(extractor: Bundle, polarity: Bundle, output_directory: Path) -> None:
    """Write a bundle that holds both models, and so extracts aspects and classifies them."""
    parts = dict(zip(PART_ROLES, (extractor, polarity), strict=True))
    for (role, part), task in zip(parts.items(), ("extraction", "polarity"), strict=True):
        if part.manifest.task != task:
            raise PlauditError(
                f"The {role} must be trained for {task}, but {part.manifest.model} was trained "
                f"for {part.manifest.task}. Give the extractor first and the polarity model second."
            )
        if output_directory.resolve().is_relative_to(part.directory.resolve()):
            raise PlauditError(f"{output_directory} is the {role}'s directory. Name another.")
    if extractor.manifest.language != polarity.manifest.language:
        raise PlauditError(
            f"The extractor knows {extractor.manifest.language} and the polarity model "
            f"{polarity.manifest.language}. Give two models of one language."
        )
    manifest = Manifest(
        model="+".join(part.manifest.model for part in parts.values()),
        task=ANALYZER_TASK,
        language=polarity.manifest.language,
        parser=polarity.manifest.parser,
        label_scheme=polarity.manifest.label_scheme,
        data={
            f"{role}.{name}": checksum
            for role, part in parts.items()
            for name, checksum in part.manifest.data.items()
        },
    )
    with stage_directory(output_directory) as directory:
        for role, part in parts.items():
            part.copy(directory / role)
        details = [
            f"[{role}/]({role}/README.md) holds {part.manifest.model}."
            for role, part in parts.items()
        ]
        finalize_bundle(
            directory,
            manifest,
            extractor.read_training_fingerprints() | polarity.read_training_fingerprints(),
            render_card(manifest, details),
        )
        preserve_notes(output_directory, directory)
    log.info("Wrote the analyzer %s to %s", manifest.model, output_directory)
