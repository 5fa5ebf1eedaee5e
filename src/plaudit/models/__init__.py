"""The models, one per module, and the registry that maps a model name to its class."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from plaudit.errors import PlauditError, suggest_choice

if TYPE_CHECKING:
    from plaudit.models.base import Model

MODELS = {
    "asgcn": "plaudit.models.asgcn:ASGCN",
    "cia-crf": "plaudit.models.cia_crf:CIACRF",
    "dtda": "plaudit.models.dtda:DTDA",
    "encoder": "plaudit.models.encoder:DocumentEncoder",
    "linear": "plaudit.models.linear:Linear",
    "onepass": "plaudit.models.onepass:OnePass",
    "qa-joint": "plaudit.models.qa_joint:JointQA",
    "sliced-gru": "plaudit.models.sliced_gru:SlicedGRU",
}


def get_model_class(name: str) -> type[Model]:
    """Import and return the class of the model `name`."""
    if name not in MODELS:
        raise PlauditError(f"There is no model {name!r}. {suggest_choice(name, MODELS)}")
    return cast("type[Model]", resolve_name(MODELS[name]))
