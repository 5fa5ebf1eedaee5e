"""Create a model and its training data from labelled reviews."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import torch

from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import TrainingSettings
from plaudit.errors import PlauditError
from plaudit.models import MODELS, get_model_class
from plaudit.models.base import Model, MultiTaskModel
from plaudit.records import Review
from plaudit.tasks import TASKS, get_task
from plaudit.tasks.base import Example, Task
from plaudit.training.continuation import restore_model
from plaudit.training.loop import TrainingData
from plaudit.vectors.table import VectorTable

log = logging.getLogger(__name__)


def choose_task(name: str, settings: TrainingSettings, reviews: Sequence[Review]) -> Task:
    """Return the task in `settings`, or the model's first one for which `reviews` have labels."""
    requested = getattr(settings, "task", None)
    tasks = list(map(get_task, [requested] if requested else get_model_class(name).tasks))
    for task in tasks:
        if task.select(reviews):
            return task
    needs = " or ".join(task.required_data for task in tasks)
    labelled_tasks = {task_name for task_name in TASKS if get_task(task_name).select(reviews)}
    models = [model for model in MODELS if labelled_tasks & set(get_model_class(model).tasks)]
    hint = f"Choose another model: {', '.join(models)}." if models else "Choose another file."
    raise PlauditError(f"{name} learns from {needs}, and the training data has none. {hint}")


def prepare_training(
    model_class: type[Model],
    settings: TrainingSettings,
    task: Task,
    rows: Mapping[str, Sequence[Review]],
    tables: Sequence[VectorTable],
    start: Bundle | None = None,
) -> tuple[Model, TrainingData]:
    """Return the initial model and its featurised training data.

    `rows` maps `train`, `dev` and optionally `auxiliary` to reviews, which are tokenised here if
    they have no sentences. With `start`, the model has that bundle's weights and vocabulary.
    """
    if model_class.uses_spacy_tokens:
        rows = _tokenize_splits(rows)
    train, dev = task.select(rows["train"]), task.select(rows["dev"])
    settings = model_class.adapt_settings(settings, train)
    task = task.configure(dict(settings))
    examples = task.create_examples(model_class.segment_reviews(settings, train))
    labels = task.list_labels(examples)
    if len(labels) < 2:
        raise PlauditError(
            f"The training data has only {labels} among its {task.required_data}. Add other labels."
        )
    if not dev:
        raise PlauditError(
            f"The development split has no {task.required_data}. Add reviews, or raise `split.dev`."
        )
    counts = f"{len(train):,} of {len(rows['train']):,}"
    log.info("Training the %s task on the %s rows that are labelled for it.", task.name, counts)
    auxiliary: list[Example] = []
    if issubclass(model_class, MultiTaskModel) and model_class.uses_auxiliary(settings):
        auxiliary = _create_auxiliary_examples(rows.get("auxiliary", ()))
        if not auxiliary:
            log.info("There are no auxiliary reviews, so only the main task is trained.")
            settings = settings.model_copy(update={"auxiliary_weight": 0.0})
    torch.manual_seed(settings.seed)
    if start:
        model = restore_model(start, settings, labels)
    else:
        model = model_class.build(settings, examples + auxiliary, labels, list(tables))
    score_dev = partial(task.compute_dev_metrics, dev, partial(model.annotate, task))
    auxiliary_features = []
    if isinstance(model, MultiTaskModel):
        auxiliary_features = list(map(model.featurize_auxiliary, auxiliary))

    def featurize_examples(examples: Sequence[Example]) -> TrainingData:
        features = [model.featurize_labelled(task, example) for example in examples]
        lengths, weights = (
            list(map(model.count_tokens, examples)),
            [example.weight for example in examples],
        )
        return TrainingData(
            features, lengths, score_dev, auxiliary_features, model.max_area, weights
        )

    def augment_data(epoch: int) -> TrainingData:
        augmented = model.augment_examples(examples, epoch)
        return data if augmented is examples else featurize_examples(augmented)

    data = featurize_examples(examples)
    return model, replace(data, augment=augment_data)


def _create_auxiliary_examples(reviews: Sequence[Review]) -> list[Example]:
    """Return document examples of the positive and negative `reviews`, sorted by length."""
    polar_reviews = [review for review in reviews if review.polarity in ("positive", "negative")]
    if reviews:
        counts = f"{len(polar_reviews):,} of {len(reviews):,}"
        log.info("Using the %s auxiliary reviews that are positive or negative.", counts)
    examples = get_task("document").create_examples(polar_reviews)
    return sorted(examples, key=lambda example: example.length)


def _tokenize_splits(splits: Mapping[str, Sequence[Review]]) -> dict[str, list[Review]]:
    """Tokenise, with spaCy, each review that has no `sentences` yet."""
    from plaudit.text.segmenter import Segmenter

    segment = Segmenter().segment
    return {
        split: [review if review.sentences else segment(review) for review in reviews]
        for split, reviews in splits.items()
    }
