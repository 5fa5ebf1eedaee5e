"""Validate each model's settings, from params.yaml or from the command line."""

from collections.abc import Collection, Sequence
from io import StringIO
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAMLError

from plaudit import tasks
from plaudit.config.credentials import reject_credentials
from plaudit.config.params_file import Errors, ParamsFile, load_yaml
from plaudit.config.settings import Student, describe_errors
from plaudit.errors import PlauditError, suggest_choice
from plaudit.models import MODELS, get_model_class


def find_model_errors(params_file: ParamsFile, names: Collection[str] | None = None) -> Errors:
    """Yield the errors that only a model's class can detect, for all entries or for `names`."""
    params = params_file.params
    for section in "experiments", "students":
        for name, entry in params.get_section(section).items():
            if names is not None and name not in names:
                continue
            if entry.model not in MODELS:
                hint = suggest_choice(entry.model, MODELS)
                yield [section, name, "model"], f"there is no {entry.model!r}. {hint}"
                continue
            try:
                get_model_class(entry.model).Settings.model_validate(entry.model_settings)
            except ValidationError as error:
                for keys, message in describe_errors(error):
                    yield [section, name, "settings", *keys], message
            if entry.start and getattr(entry, "vector_names", None):
                yield (
                    [section, name, "from"],
                    "it keeps its vectors. Remove `general` and `domain`.",
                )
    if names is not None:
        return
    models = {
        name: entry.model for name, entry in params.experiments.items() if entry.model in MODELS
    }
    for name, student in params.students.items():
        if (model := models.get(student.teacher, Student.model)) != Student.model:
            hint = f"Name a {Student.model} experiment."
            yield ["students", name, "teacher"], f"{model} cannot be a teacher. {hint}"
    for name, analyzer in params.analyzers.items():
        for role, task in ("extractor", "extraction"), ("polarity", "polarity"):
            part = getattr(analyzer, role)
            if part in models and task not in get_model_class(models[part]).tasks:
                message = f"{models[part]} cannot learn {task}. Name another experiment."
                yield ["analyzers", name, role], message


def find_floor_errors(params_file: ParamsFile) -> Errors:
    """Yield an error for each floor of the promotion gate that names no task's metric."""
    metric_names = tasks.list_metric_names()
    for name in params_file.params.promotion.floors:
        if name not in metric_names:
            hint = suggest_choice(name, metric_names)
            yield ["promotion", "floors", name], f"no such metric. {hint}"


def parse_assignments(assignments: Sequence[str]) -> dict[str, Any]:
    """Parse the `key=value` pairs of `--set`. Each value is YAML, as in params.yaml."""
    values = {}
    for assignment in assignments:
        reject_credentials(assignment)
        key, separator, value = assignment.partition("=")
        try:
            values[key.strip()] = load_yaml(StringIO(value), "safe")
        except YAMLError:
            separator = ""
        if not separator or not key.strip():
            raise PlauditError(f"--set {assignment:.200}: expected key=value, such as epochs=10.")
    return values
