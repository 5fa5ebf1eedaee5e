"""Fine-tune a bundle's model on other data."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch

from plaudit.bundle.manifest import PART_ROLES, Bundle
from plaudit.bundle.weights import AllocationLimit, read_weights
from plaudit.config.settings import TrainingSettings
from plaudit.errors import PlauditError
from plaudit.models import get_model_class
from plaudit.models.base import Model

# These depend on the earlier data or machine, so they return to their defaults.
_RESET_KEYS = ("epochs", "batch_size", "seed", "precision")
_OPINION_KEYS = ("opinions", "categories", "passage_words")
# Model settings with these suffixes affect only training, not the architecture.
_MUTABLE_SUFFIXES = ("learning_rate", "dropout", "layer_decay", "fraction", "passage_words")


def inherit_settings(bundle: Bundle, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Return the bundle's settings with `overrides`, which must not change the architecture."""
    if "" not in bundle.parts():
        raise PlauditError(
            f"That analyzer is two models. Continue from {' and '.join(PART_ROLES)}, its "
            "subdirectories, separately, and join the results with `plaudit compose`."
        )
    stored = dict(bundle.manifest.settings)
    # The new data decides whether to add opinions or passages to a model that has none.
    stored = {key: value for key, value in stored.items() if value or key not in _OPINION_KEYS}
    if "task" in stored:  # None if the task was inferred from the data
        stored["task"] = bundle.manifest.task
    for key in overrides.keys() - TrainingSettings.model_fields.keys():
        if key in stored and stored[key] != overrides[key] and not key.endswith(_MUTABLE_SUFFIXES):
            raise PlauditError(
                f"--set {key}: the model that --from names has {key}={stored[key]}, "
                "which cannot change. Omit --from or that setting."
            )
    inherited = {key: value for key, value in stored.items() if key not in _RESET_KEYS}
    return inherited | dict(overrides)


def restore_model(bundle: Bundle, settings: TrainingSettings, labels: Sequence[str]) -> Model:
    """Return the bundle's model for further training on data that has these `labels`."""
    vocabulary = bundle.read_vocabulary()
    if unknown := [label for label in labels if label not in vocabulary.labels]:
        raise PlauditError(
            f"The data has the label {unknown[0]}, and the model to continue from knows only "
            f"{', '.join(vocabulary.labels)}. Remove those rows, or train without --from."
        )
    weights = read_weights(bundle)
    with bundle.handle_load_errors(), AllocationLimit(weights):
        model = get_model_class(bundle.manifest.model)(settings, vocabulary)
    # The weights of an auxiliary task that has no data in this run are dropped.
    # New opinion heads, and the rows of new categories, keep their random initial values.
    for name, tensor in model.state_dict().items():
        if name.startswith("opinions."):
            stored_rows = weights.get(name, tensor[:0])
            weights[name] = torch.cat([stored_rows, tensor[len(stored_rows) :]])
    model.load_state_dict({name: weights[name] for name in model.state_dict()})
    model.origins = {"start": bundle.hash}
    return model
