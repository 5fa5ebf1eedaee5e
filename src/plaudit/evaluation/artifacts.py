"""Write an evaluation as metrics, plots and reports for DVC, MLflow and users."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from statistics import fmean

from plaudit.bundle.manifest import Bundle, Manifest
from plaudit.evaluation import plots
from plaudit.evaluation.examples import choose_examples
from plaudit.evaluation.page import render_page
from plaudit.evaluation.scoring import Comparison, Evaluation
from plaudit.inference.analyzer import serialize_aspect, serialize_opinion
from plaudit.inference.predictor import Predictor
from plaudit.io.files import write_json
from plaudit.records import Review
from plaudit.tasks.metrics import NO_LABEL, count_errors
from plaudit.tasks.triplets import Triplets


def write_evaluation(
    evaluation: Evaluation,
    robustness: Evaluation | None,
    bundle: Bundle,
    predictor: Predictor,
    split: str,
    directory: Path,
) -> None:
    """Write all files of `evaluation` on `split`, and the `robustness` slices, to `directory`."""
    comparison, title = evaluation.main, f"{bundle.manifest.model} on the {split} split"
    classes, confusion = comparison.class_scores, comparison.confusion
    summary: dict[str, object] = {
        name: round(value, 4) for name, value in evaluation.scores.items()
    }
    if len(comparison.task.labels) > 1:
        summary["f1"] = {label: round(scores.f1, 4) for label, scores in classes.items()}
    write_json(directory / "metrics.json", summary)

    labels = [*classes, NO_LABEL] if NO_LABEL in chain(*confusion) else list(classes)
    matrix = [[confusion.get((gold, predicted), 0) for predicted in labels] for gold in labels]
    plots.draw_confusion(labels, matrix, title, directory / "confusion.png")
    outcomes = chain.from_iterable(comparison.outcomes)
    _write_csv(directory / "confusion.csv", ["actual", "predicted"], outcomes)

    slice_tables = {"slices": comparison.score_slices()}
    if robustness:
        slice_tables["robustness"] = robustness.main.score_slices()
    report = {
        "bundle_hash": bundle.hash,
        "split": split,
        "reviews": len(comparison.gold),
        "scores": evaluation.scores,
        "calibration_error": evaluation.calibration_error,
        **{name: value for name, value in evaluation.reported_metrics.items() if "opinion" in name},
        "classes": {label: asdict(scores) for label, scores in classes.items()},
        "confusion": {"labels": labels, "rows": matrix},
    }
    write_json(directory / "report.json", report | slice_tables)
    tables = {name.title(): rows for name, rows in slice_tables.items()}
    examples = choose_examples(predictor, comparison)
    page = render_page(
        title, predictor, examples, {"Scores": [evaluation.reported_metrics], **tables}
    )
    (directory / "report.html").write_text(page, encoding="utf-8")
    _write_curves([part.manifest for part in bundle.parts().values()], directory)
    _write_mistakes(comparison, directory / "mistakes.jsonl")


def _write_curves(manifests: Sequence[Manifest], directory: Path) -> None:
    """Plot the training history of all `manifests`, and write that of the last one as CSV."""
    plots.draw_curves(manifests, directory / "curves.png")
    history = manifests[-1].history
    losses = [(int(epoch["epoch"]), epoch["loss"]) for epoch in history]
    _write_csv(directory / "loss.csv", ["epoch", "loss"], losses)
    means = [fmean(epoch[name] for name in epoch if name.startswith("dev_")) for epoch in history]
    rows = [(epoch, round(mean, 4)) for epoch, mean in enumerate(means, 1)]
    _write_csv(directory / "development.csv", ["epoch", "score"], rows)


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *rows])


def _write_mistakes(comparison: Comparison, path: Path) -> None:
    """Write each review that has an error as a JSON line, with its gold and predicted labels."""

    def serialize_labels(review: Review) -> object:
        if isinstance(comparison.task, Triplets):
            return [serialize_opinion(opinion, review.text) for opinion in review.opinions or ()]
        return review.polarity if is_document else list(map(serialize_aspect, review.aspects or ()))

    is_document = all(review.aspects is None for review in comparison.predicted)
    with path.open("w", encoding="utf-8") as stream:
        for gold, predicted, outcomes in zip(
            comparison.gold, comparison.predicted, comparison.outcomes, strict=True
        ):
            if count_errors(outcomes):
                row = {
                    "id": gold.id,
                    **({} if gold.question is None else {"question": gold.question}),
                    "text": gold.text,
                    "actual": serialize_labels(gold),
                    "predicted": serialize_labels(predicted),
                }
                print(json.dumps(row, ensure_ascii=False), file=stream)
