"""Select the reviews that the gate scores, and find the rules that they cannot support.

Nothing here runs a model, so `plaudit train` makes the same checks before training.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from plaudit.config.settings import PromotionSettings
from plaudit.data import store
from plaudit.evaluation.gate import count_scorable_texts, list_gold_classes
from plaudit.records import Review
from plaudit.tasks import get_task
from plaudit.tasks.triplets import list_opinion_tasks
from plaudit.tracking.registry import GATE_FILE, TEST_TEXTS_FILE, DownloadedVersion

_MIN_CLASS_COUNT = 2


@dataclass(frozen=True)
class GateData:
    """The reviews to score both models on, without their training and test texts."""

    reviews: list[Review]
    """Empty if fewer than `min_reviews` can be scored."""
    retention_reviews: list[Review]
    """The champion's gate split. Empty if that rule is not required or cannot be applied."""
    errors: list[str]
    """One sentence for each rule that cannot be applied. Any of them prevents a promotion."""


def read_gate_split(version: DownloadedVersion) -> list[Review]:
    """Return the gate split that was logged with `version`, or an empty list if it has none."""
    path = version.data_directory / GATE_FILE
    return list(store.read_reviews(path)) if path.exists() else []


def select_gate_data(
    task: str,
    reviews: Sequence[Review],
    challenger_texts: Set[str],
    champion: DownloadedVersion | None,
    rules: PromotionSettings,
    *,
    is_gate_split: bool,
) -> GateData:
    """Exclude both models' training and test texts from `reviews`, and check what remains.

    `challenger_texts` holds the fingerprints of the challenger's training and test texts.
    `is_gate_split` means that `reviews` is the challenger's gate split. Its labels come from the
    same source as the training labels, so the champion's gate split is then required too.
    """
    champion_texts = champion.read_excluded_fingerprints() if champion else set()
    excluded_texts = champion_texts | challenger_texts

    def select_unseen(split: Sequence[Review], description: str) -> tuple[list[Review], list[str]]:
        kept = [review for review in split if review.compute_fingerprint() not in excluded_texts]
        if (text_count := count_scorable_texts(task, kept)) >= rules.min_reviews:
            return kept, []
        excluded_count = len(split) - len(kept)
        cause = f"; {excluded_count:,} are training or test data of one of the models"
        return [], [
            f"Only {text_count} reviews of {description} can be scored for the task {task}, "
            f"and the gate needs {rules.min_reviews}{cause if excluded_count else ''}."
        ]

    selected, errors = select_unseen(reviews, "the gate split" if is_gate_split else "--data")
    if errors:
        return GateData([], [], errors)

    retention_reviews: list[Review] = []
    if champion and is_gate_split:
        errors += check_test_texts(champion)
        if not (champion_gate := read_gate_split(champion)):
            errors.append(f"The champion, version {champion.number}, has no gate split.")
        elif champion_gate != list(reviews):
            retention_reviews, split_errors = select_unseen(
                champion_gate, "the champion's gate split"
            )
            errors += split_errors
    if champion and (manifest := champion.bundle.manifest).has_opinions:
        errors += [
            f"The champion is scored by {scorer.metrics[0].name}, which needs {rules.min_reviews} "
            f"{scorer.required_data}."
            for scorer in list_opinion_tasks(has_categories=manifest.has_categories)
            if sum(bool(review.opinions) for review in scorer.select(selected)) < rules.min_reviews
        ]
    if len(get_task(task).labels) > 1:
        errors += _check_classes(task, selected, retention_reviews, champion)
    return GateData(selected, retention_reviews, errors)


def check_test_texts(version: DownloadedVersion) -> list[str]:
    """Return an error if `version` has a test split whose fingerprints its run does not hold."""
    has_test_split = any("test" in part.manifest.data for part in version.bundle.parts().values())
    if has_test_split and not (version.data_directory / TEST_TEXTS_FILE).exists():
        return [
            f"The run of version {version.number} has no {TEST_TEXTS_FILE}, "
            "so its test texts cannot be excluded."
        ]
    return []


def _check_classes(
    task: str,
    reviews: list[Review],
    retention_reviews: list[Review],
    champion: DownloadedVersion | None,
) -> list[str]:
    """Return an error if `reviews` has one class, or a class of the champion has no gold label."""
    classes = list_gold_classes(task, reviews)
    # On one class, a model that always predicts it scores 100%.
    if len(classes) < _MIN_CLASS_COUNT:
        return [f"Every label in the gate data is {classes[0]}, and the gate needs two classes."]
    classes += list_gold_classes(task, retention_reviews)
    parts = champion.bundle.parts().values() if champion else ()
    unscored = {label for part in parts for label in part.read_vocabulary().labels} - set(classes)
    if missing := [label for label in get_task(task).labels if label in unscored]:
        return [f"The champion predicts {' and '.join(missing)}, which the gate data lacks."]
    return []
