"""Score a bundle on labelled reviews, with the same predictor that analyses raw text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import batched
from statistics import fmean

from plaudit.bundle.manifest import ANALYZER_TASK, GRAPH_FILE, Bundle
from plaudit.errors import PlauditError
from plaudit.evaluation import slices
from plaudit.inference.predictor import Predictor
from plaudit.records import Review
from plaudit.tasks import get_task, metrics
from plaudit.tasks.base import Classification, Task
from plaudit.tasks.triplets import list_opinion_tasks

_BATCH_SIZE = 1_000


@dataclass(frozen=True)
class Comparison:
    """Gold reviews and a model's predictions for them, scored as `task`."""

    task: Task
    gold: list[Review]
    predicted: list[Review]

    @cached_property
    def outcomes(self) -> list[list[metrics.Outcome]]:
        """The (gold label, predicted label) pairs of each review."""
        return list(map(self.task.compare, self.gold, self.predicted, strict=True))

    @cached_property
    def confusion(self) -> metrics.Confusion:
        """The confusion matrix of all reviews."""
        return metrics.count_outcomes(self.outcomes)

    @property
    def scores(self) -> dict[str, float]:
        """The value of each of the task's metrics."""
        return self.task.score_confusion(self.confusion)

    @property
    def class_scores(self) -> dict[str, metrics.ClassScores]:
        """The scores of each class that occurs, in the order of the task's labels."""
        labels = sorted(metrics.list_classes(self.confusion), key=self.task.labels.index)
        return {label: metrics.score_classes(self.confusion, label) for label in labels}

    def iterate_slices(
        self, *slicers: slices.Slicer
    ) -> Iterator[tuple[str, int, dict[str, float]]]:
        """Yield the name, support and scores of each slice that has a gold label."""
        for slicer in slicers:
            for name, confusion in slices.count_slice_outcomes(self.gold, self.outcomes, slicer):
                if support := metrics.count_gold_labels(confusion):
                    yield name, support, self.task.score_confusion(confusion)

    def score_slices(self) -> list[dict[str, object]]:
        """Return a table row for each slice. For ARTS data, the last is its robustness score."""
        slicers: list[slices.Slicer] = [slices.slice_by_length]
        if is_arts := slices.is_arts(self.gold):
            slicers = [slices.slice_by_perturbation]
        elif any(review.aspects is not None for review in self.predicted):
            slicers += slices.slice_by_aspect_count, slices.slice_by_agreement
        rows = list(self.iterate_slices(*slicers))
        if is_arts:
            correct = slices.score_arts_groups(self.gold, self.outcomes)
            rows.append(("ARTS: all copies right", len(correct), {"accuracy": fmean(correct)}))
        return [{"slice": name, "n": support, **scores} for name, support, scores in rows]


@dataclass(frozen=True)
class Evaluation:
    """The results of one model on one data set, with a comparison for each task."""

    comparisons: list[Comparison]
    training_overlap_count: int
    """The number of reviews whose text is in the model's training data."""
    is_calibrated: bool = False

    @property
    def scores(self) -> dict[str, float]:
        """The value of each metric of each task."""
        return {name: score for part in self.comparisons for name, score in part.scores.items()}

    @property
    def calibration_error(self) -> float | None:
        """The expected calibration error of a calibrated classifier, or else None."""
        comparison = self.comparisons[0]
        if not (self.is_calibrated and isinstance(comparison.task, Classification)):
            return None
        confidences = [
            prediction.confidence or 0
            for review in comparison.predicted
            for prediction in ([review] if review.aspects is None else review.aspects)
        ]
        correct = [gold == label for outcomes in comparison.outcomes for gold, label in outcomes]
        return metrics.compute_calibration_error(list(zip(confidences, correct, strict=True)))

    @property
    def reported_metrics(self) -> dict[str, float]:
        """`scores`, with each calibration error that applies."""
        errors = {
            "calibration_error": self.calibration_error,
            "opinion_calibration_error": self.opinion_calibration_error,
        }
        return self.scores | {name: error for name, error in errors.items() if error is not None}

    @property
    def opinion_calibration_error(self) -> float | None:
        """The expected calibration error of the predicted triplets, if there are any."""
        predictions = []
        for gold, predicted in zip(self.main.gold, self.main.predicted, strict=True):
            triplets = {opinion.triplet for opinion in gold.opinions or ()}
            predictions += [
                (opinion.confidence or 0, opinion.triplet in triplets)
                for opinion in predicted.opinions or ()
                if gold.opinions is not None
            ]
        return metrics.compute_calibration_error(predictions) if predictions else None

    @property
    def main(self) -> Comparison:
        """The primary comparison. An analyzer's is that of its triplets, or else its pairs."""
        return self.comparisons[-1]


def evaluate_bundle(
    bundle: Bundle, reviews: Sequence[Review], predictor: Predictor | None = None
) -> Evaluation:
    """Score `bundle` on `reviews`. Pass its `predictor` to avoid loading the model again."""
    comparisons = compare_predictions(predictor or Predictor(bundle), reviews)
    if not comparisons:
        task = get_task(next(iter(bundle.parts().values())).manifest.task)
        raise PlauditError(
            f"The data has no labels to score {bundle.manifest.model} on. "
            f"It needs {task.required_data}."
        )
    fingerprints = bundle.read_training_fingerprints()
    overlap_count = sum(review.compute_fingerprint() in fingerprints for review in reviews)
    return Evaluation(comparisons, overlap_count, is_calibrated=GRAPH_FILE in bundle.manifest.files)


def compare_predictions(predictor: Predictor, reviews: Sequence[Review]) -> list[Comparison]:
    """Run `predictor`, and return a comparison for each of its tasks that has gold labels."""
    comparisons: dict[str, Comparison] = {}
    text_predictions: dict[int, Review] = {}

    def predict(inputs: Iterable[Review], *, from_text: bool = False) -> list[Review]:
        predict_batch = predictor.predict_from_text if from_text else predictor.predict
        return [
            replace(review, sentences=(), question_words=())  # drop the tokens to save memory
            for batch in batched(inputs, _BATCH_SIZE, strict=False)
            for review in predict_batch(batch)
        ]

    def predict_from_text(gold: Sequence[Review]) -> list[Review]:
        """Predict each review once, for all tasks that select it."""
        new = [review for review in gold if id(review) not in text_predictions]
        predicted = predict(new, from_text=True)
        text_predictions.update(zip(map(id, new), predicted, strict=True))
        return [text_predictions[id(review)] for review in gold]

    for name in predictor.tasks:
        task = get_task(name)
        # ARTS labels one aspect of each sentence, so it can only score provided aspects.
        if not (gold := task.select(reviews)) or (name != "polarity" and slices.is_arts(gold)):
            continue
        predicted = predict(gold) if name == "polarity" else predict_from_text(gold)
        comparisons[name] = Comparison(task, gold, predicted)
    if comparisons.keys() == {"polarity", "extraction"}:
        pair_task = get_task(ANALYZER_TASK)
        comparisons[ANALYZER_TASK] = replace(comparisons["extraction"], task=pair_task)
    if "extraction" in predictor.tasks and predictor.manifest.has_opinions:
        for task in list_opinion_tasks(has_categories=predictor.manifest.has_categories):
            if gold := task.select(reviews):
                comparisons[task.name] = Comparison(task, gold, predict_from_text(gold))
    return list(comparisons.values())
