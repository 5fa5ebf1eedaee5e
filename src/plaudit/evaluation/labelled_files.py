"""`plaudit evaluate`: score a model on a whole labelled file."""

import logging
from collections.abc import Mapping

from plaudit.api import open_bundle
from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import Source
from plaudit.data.loader import DatasetLoader
from plaudit.data.readers.labels import SIGNED_SCHEME
from plaudit.data.validation.suites import check_rows, require_success
from plaudit.data.validation.validator import Validator
from plaudit.evaluation.scoring import Evaluation, evaluate_bundle
from plaudit.records import Review

log = logging.getLogger(__name__)


def find_label_scheme(bundle: Bundle) -> dict[str, str]:
    """Return the scheme with which to read numeric labels for `bundle`.

    It is empty if the model was trained on words, so that the file's own labels decide. If the
    bundle does not record the meaning of 0, that is negative for a model with no neutral class.
    For any other model the scheme omits 0, and a file in which 0 is ambiguous is rejected.
    """
    classifier = list(bundle.parts().values())[-1]
    manifest = classifier.manifest
    is_recorded = "label_scheme" in manifest.model_fields_set
    if "0" in manifest.label_scheme or (is_recorded and not manifest.label_scheme):
        return manifest.label_scheme
    classes = classifier.read_vocabulary().labels
    return SIGNED_SCHEME | ({} if "neutral" in classes else {"0": "negative"})


def read_labelled_reviews(
    source: Source, label_scheme: Mapping[str, str] | None = None
) -> list[Review]:
    """Read and validate a labelled file. `find_label_scheme` returns a model's `label_scheme`."""
    loader, validator = DatasetLoader(), Validator()
    reviews = list(check_rows(validator, loader.read(source, "test", label_scheme), labelled=True))
    require_success(validator, source.name)
    loader.report()
    return reviews


def evaluate_file(model: str, source: Source) -> Evaluation:
    """Score `model`, a directory or a registry URI, on every labelled review of `source`."""
    with open_bundle(model) as bundle:
        reviews = read_labelled_reviews(source, find_label_scheme(bundle))
        evaluation = evaluate_bundle(bundle, reviews)
    if evaluation.training_overlap_count:
        log.warning(
            "The model met %s of these %s texts in training.",
            f"{evaluation.training_overlap_count:,}",
            f"{len(reviews):,}",
        )
    return evaluation
