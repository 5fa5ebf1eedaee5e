"""Score a bundle on held-out data, and write its metrics and plots."""

import logging
from pathlib import Path

from plaudit.bundle.manifest import Bundle
from plaudit.data import store
from plaudit.errors import PlauditError
from plaudit.evaluation.artifacts import write_evaluation
from plaudit.evaluation.scoring import Evaluation, evaluate_bundle
from plaudit.evaluation.slices import is_arts
from plaudit.inference.predictor import Predictor
from plaudit.io.files import check_replaceable, require_outside, stage_directory
from plaudit.io.formatting import format_scores
from plaudit.pipeline.graph import Job

log = logging.getLogger(__name__)


def run_evaluate(job: Job) -> None:
    """Evaluate the model of `job`."""
    evaluate_model(job.get_input("model"), job.get_input("data"), job.outputs["out"])


def evaluate_model(model_directory: Path, data_directory: Path, output_directory: Path) -> None:
    """Score a model on the test split or, in a data set without one, on the development split."""
    require_outside(output_directory, model_directory, data_directory)
    check_replaceable(output_directory)
    splits = store.read_summary(data_directory, "validate")["rows"]
    split = "test" if "test" in splits else "dev"
    bundle = Bundle.open(model_directory)
    predictor = Predictor(bundle)

    def score_split(name: str) -> Evaluation:
        reviews = list(store.read_reviews(store.get_split_path(data_directory, name)))
        return evaluate_bundle(bundle, reviews, predictor)

    evaluation = score_split(split)
    if split == "test" and evaluation.training_overlap_count:
        raise PlauditError(
            f"{model_directory} was trained on {evaluation.training_overlap_count:,} texts of "
            f"the test split in {data_directory}. Evaluate it on the data set that it was "
            "trained on."
        )
    has_robustness = store.ROBUSTNESS in splits and "polarity" in predictor.tasks
    robustness = score_split(store.ROBUSTNESS) if has_robustness else None
    if robustness and not is_arts(robustness.main.gold):
        raise PlauditError(
            f"The `robustness` file of {data_directory} has no altered copies. "
            "Give an ARTS file, or none."
        )
    with stage_directory(output_directory) as directory:
        write_evaluation(evaluation, robustness, bundle, predictor, split, directory)
    log.info("On the %s split: %s", split, format_scores(evaluation.scores))
