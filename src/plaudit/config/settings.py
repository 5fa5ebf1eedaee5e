"""Typed settings for params.yaml. Each model's own settings are defined beside the model."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import Annotated, Any, ClassVar, Literal, Self, get_origin

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from plaudit.config.credentials import redact_credentials
from plaudit.errors import PlauditError, suggest_choice

PROJECT_FORMAT = 1
DEFAULT_PARSER = "en_core_web_sm"
NO_VECTORS = "none"
STARTER = "starter"
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]*$"
PIPELINE_PATTERN = r"^[a-z]{2,3}_(core|dep)_[a-z0-9_]+$"
REGISTRY_SCHEMES = ("models:/", "runs:/")

Name = Annotated[str, Field(pattern=NAME_PATTERN)]
SpacyPipelineName = Annotated[str, Field(pattern=PIPELINE_PATTERN)]
Checksum = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")]
Count = Annotated[int, Field(ge=1)]
Fraction = Annotated[float, Field(ge=0, lt=1)]
Score = Annotated[float, Field(ge=0, le=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
KeyPath = Sequence[str | int]

_FILE_ROLES = ("train", "dev", "test", "extra", "auxiliary", "robustness")
# Pydantic's own messages for these errors use Python's terms.
_YAML_MESSAGES = {
    "model_type": "expected settings in the form {key: value}",
    "dict_type": "expected entries in the form name: {key: value}",
    "tuple_type": "expected a list such as [one, two]",
}


class Settings(pydantic.BaseModel):
    """The base class of all settings: frozen, and with a hint for each unknown key."""

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False
    )

    @model_validator(mode="wrap")
    @classmethod
    def _report_unknown_keys(cls, values: Any, handler: Callable[[Any], Self]) -> Self:
        """Report each unknown key together with the errors in the other keys."""
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        if not isinstance(values, Mapping) or set(values) <= set(keys):
            return handler(values)
        known_values = {key: value for key, value in values.items() if key in keys}
        errors: list[Any] = []
        for key in filter(lambda key: key not in keys, values):
            message = f"no such setting. {suggest_choice(str(key), keys)}"
            errors.append({"type": "unknown_key", "msg": message, "loc": (str(key),), "input": key})
            # A misspelled key must not also be reported as missing.
            for intended_key in get_close_matches(str(key).lower(), keys, n=1):
                known_values.setdefault(intended_key, values[key])
        try:
            handler(known_values)
        except ValidationError as validation_error:
            errors += validation_error.errors()
        for error in errors:
            error["type"] = PydanticCustomError(error["type"], error["msg"])
        raise ValidationError.from_exception_data(cls.__name__, errors)

    @pydantic.field_validator("*", mode="before")
    @classmethod
    def _normalize_yaml_value(cls, value: Any, info: pydantic.ValidationInfo) -> Any:
        annotation = cls.model_fields[str(info.field_name)].annotation
        if isinstance(value, bool) and annotation not in (bool, bool | None):
            raise ValueError("true and false do not fit this setting")
        # YAML reads an empty section as null, and a name such as 2014 as a number.
        container = get_origin(annotation)
        if value is None and container in (dict, tuple):
            return container()
        if isinstance(value, Mapping) and container is dict:
            return {str(key): entry for key, entry in value.items()}
        return value


class Source(Settings):
    """A file or directory, an `s3://` object or prefix, or an HTTPS URL with its checksum."""

    path: str = Field(min_length=1)
    sha256: Checksum | None = None
    where: dict[str, str] = {}
    """Read only the rows that have these values."""
    encoding: str | None = None
    sheet: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    aspect_column: str | None = None
    keep_label_conflicts: bool = False
    """Keep copies of a text that have different labels, instead of stopping."""

    @property
    def name(self) -> str:
        """The path for messages, without a URL's credentials or signature."""
        return redact_credentials(self.path)


class SplitFractions(Settings):
    """The fractions of the training file to hold out. A split with its own file takes none."""

    dev: float = Field(0.12, gt=0, lt=1)
    gate: Fraction = 0.1
    test: Fraction = 0.1
    group_key: Literal["text", "id", "first_id"] = "text"
    """What is hashed to choose the split of a review with a `review_id`.

    With `first_id`, a sentence of several reviews follows the first. That depends on row order,
    so it suits only a published file that never changes.
    """

    @model_validator(mode="after")
    def _require_training_fraction(self) -> Self:
        if self.dev + self.gate + self.test >= 1:
            raise ValueError("dev, gate and test must add up to less than 1")
        return self


def _wrap_in_list(value: Any) -> Any:
    if value is None:
        return ()
    return value if isinstance(value, list | tuple) else [value]


def _convert_to_source(value: Any) -> Any:
    return {"path": value} if isinstance(value, str | int) else value


def _require_relative_path(source: Source) -> Source:
    # DVC tracks the data set's `path` alone, and would miss a change to a file outside it.
    path = PurePosixPath(source.path)
    if path.is_absolute() or ".." in path.parts:
        raise ValueError("must name a file inside the directory that `path` gives")
    return source


_File = Annotated[
    Source, BeforeValidator(_convert_to_source), AfterValidator(_require_relative_path)
]
_Files = Annotated[tuple[_File, ...], BeforeValidator(_wrap_in_list)]
_Names = Annotated[tuple[Name, ...], BeforeValidator(_wrap_in_list)]


def key_sources_by_role(role: str, sources: Sequence[Source]) -> dict[str, Source]:
    """Return the sources of one role under the keys `train`, `train-2` and so on."""
    return {
        f"{role}-{index + 1}" if index else role: source for index, source in enumerate(sources)
    }


class Dataset(Source):
    """Labelled data: one source, or several files that are named inside the directory `path`.

    `train`, `dev` and `test` are published splits, `auxiliary` holds reviews for a model's second
    task, and `robustness` is an ARTS file. `extra` files join the training split. Each may be a
    file name, a source with its own `where`, or a list of those.
    """

    train: _Files = ()
    dev: _Files = ()
    test: _Files = ()
    extra: _Files = ()
    auxiliary: _Files = ()
    robustness: _Files = ()
    split: SplitFractions = SplitFractions()
    label_scheme: dict[str, Literal["positive", "neutral", "negative"]] = {}
    """The polarity of each numeric label. By default it is inferred from the labels."""

    @model_validator(mode="after")
    def _require_training_file(self) -> Self:
        if not self.train and (roles := [role for role in _FILE_ROLES if getattr(self, role)]):
            raise ValueError(f"with `{roles[0]}`, name the `train` file too")
        if self.train and self.sha256:
            raise ValueError("`sha256` checks a single file; remove it, or `train`")
        return self

    def get_sources(self) -> dict[str, Source]:
        """Return each file by its role, with its full path and the data set's reader options."""
        options = self.model_dump(include=set(Source.model_fields))
        sources = {}
        for role in _FILE_ROLES:
            inherited = options | ({"aspect_column": None} if role == "auxiliary" else {})
            for key, file in key_sources_by_role(role, getattr(self, role)).items():
                joined = {
                    "path": f"{self.path.rstrip('/')}/{file.path}",
                    "where": self.where | file.where,
                }
                sources[key] = Source(**inherited | file.model_dump(exclude_defaults=True) | joined)
        return sources or {"train": self}


class Word2VecSettings(Settings):
    """The hyperparameters of skip-gram word2vec, and the words whose neighbours are reported."""

    size: Count = 100
    window: Count = 5
    min_count: Count = 5
    negative: Count = 5
    sample: Fraction = 1e-3
    epochs: Count = 5
    seed: Seed = 1
    workers: Count | None = None
    probes: tuple[str, ...] = ("food", "service", "screen", "battery", "great", "terrible")


class Corpus(Source):
    """Unlabelled reviews, for word2vec or for distillation."""

    word2vec: Word2VecSettings = Word2VecSettings()

    @property
    def dataset(self) -> str | None:
        """The data set's name, if `path` is one of the splits that the pipeline writes."""
        match = re.fullmatch(r"outputs/datasets/([^/]+)/validated/[^/]+", self.path)
        return match[1] if match else None


class Vectors(Settings):
    """Pretrained word vectors: the tables of spaCy pipelines, and GloVe or word2vec files."""

    pipelines: tuple[SpacyPipelineName, ...] = ()
    files: dict[Name, Source] = {}


class TrainingSettings(Settings):
    """The trainer's settings. Each model adds its own, and may change these defaults."""

    seed: Seed = 1
    epochs: Count = 30
    patience: Count = 5
    """Early stopping: the number of epochs without a better development score."""
    batch_size: Count = 32
    learning_rate: float = Field(0.001, gt=0)
    learning_rate_decay: float = Field(0.0, ge=0)
    warmup: Fraction = 0.0
    """The fraction of steps with linear warmup. The learning rate then decays linearly to 0."""
    weight_decay: float = Field(0.0, ge=0)
    clip_norm: float | None = Field(None, gt=0)
    averaging: Fraction = 0.99
    """The decay of the exponential moving average (EMA) of the weights."""
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    device: Literal["auto", "cpu", "cuda"] = "auto"
    checkpoint_seconds: float = Field(30, ge=0)

    RUNTIME: ClassVar[set[str]] = {"device", "checkpoint_seconds"}
    """The settings that do not affect the model, and that a bundle therefore omits."""


class TrainedModel(Settings):
    """What experiments and students have in common."""

    dataset: Name
    start: str | None = Field(None, alias="from", min_length=1)
    """The model to continue from: `starter`, a directory or a registry URI."""
    settings: dict[str, Any] = {}

    @property
    def starts_from_registry(self) -> bool:
        """Whether `from` is a registry URI."""
        return bool(self.start and self.start.startswith(REGISTRY_SCHEMES))

    @property
    def model_settings(self) -> dict[str, Any]:
        """The values for the model's settings class."""
        return self.settings

    def list_start_sources(self) -> list[Source]:
        """Return the directory that `from` names, if it names one."""
        is_directory = self.start != STARTER and not self.starts_from_registry
        return [Source(path=self.start)] if self.start and is_directory else []


class Experiment(TrainedModel):
    """A model to train on a data set, with any `general` and `domain` word vectors."""

    model: str
    general: _Names = ()
    domain: _Names = ()

    @property
    def vector_names(self) -> list[str]:
        """The names of the vector tables, in the order in which they are concatenated."""
        return [name for name in (*self.general, *self.domain) if name != NO_VECTORS]


class Composition(Settings):
    """An analyzer that consists of two experiments, and the data set to evaluate it on."""

    extractor: Name
    polarity: Name
    dataset: Name


class Distillation(Settings):
    """The number of sentences that a teacher labels, in equal parts from each corpus."""

    sentences: Count = 100_000


class Student(TrainedModel, Distillation):
    """A `onepass` model that learns from a data set and from a teacher's labels on `corpora`."""

    teacher: Name
    corpora: _Names = Field(min_length=1)

    model: ClassVar[str] = "onepass"

    @property
    def model_settings(self) -> dict[str, Any]:
        """The values for the model's settings class. A new student uses the preset `fast`."""
        return self.settings if self.start else {"preset": "fast"} | self.settings


class PromotionSettings(Settings):
    """A class or slice may lose `tolerance`, or `spare_errors` of its examples if that is more."""

    floors: dict[str, Score] = {}
    """The minimum of each metric, where it differs from the default that the task declares."""
    tolerance: Score = 0.05
    spare_errors: int = Field(2, ge=0)
    min_reviews: Count = 20


class Download(Settings):
    """A file under data/: its URL and checksum, or instructions on `where` to get it."""

    url: str | None = None
    sha256: Checksum | None = None
    where: str | None = None


SECTIONS: dict[str, type[Settings]] = {
    "datasets": Dataset,
    "corpora": Corpus,
    "vectors": Source,
    "experiments": Experiment,
    "analyzers": Composition,
    "students": Student,
}
"""The class of the entries in each section that stages repeat over, in dependency order."""


class Params(Settings):
    """The content of params.yaml."""

    format: int = Field(1, ge=1, le=PROJECT_FORMAT)
    code: str
    """The path whose change reruns every stage under DVC."""
    parser: SpacyPipelineName = DEFAULT_PARSER
    downloads: dict[str, Download] = {}
    datasets: dict[Name, Dataset] = {}
    corpora: dict[Name, Corpus] = {}
    vectors: Vectors = Vectors()
    experiments: dict[Name, Experiment] = {}
    analyzers: dict[Name, Composition] = {}
    students: dict[Name, Student] = {}
    promotion: PromotionSettings = PromotionSettings()
    tables: dict[str, dict[Name, str | None]] = {}
    """The tables that `plaudit results` prints: under each title, rows with any published score."""

    @property
    def models(self) -> dict[str, Experiment | Composition | Student]:
        """All entries that result in a model, by name."""
        return {**self.experiments, **self.analyzers, **self.students}

    def get_section(self, section: str) -> Mapping[str, Any]:
        """Return a section's entries by name. A spaCy pipeline's entry in `vectors` is None."""
        if section == "vectors":
            return dict.fromkeys((NO_VECTORS, *self.vectors.pipelines)) | self.vectors.files
        entries: Mapping[str, Any] = getattr(self, section)
        return entries

    def get_entry_key(self, section: str, name: str) -> str:
        """Return the dotted key of params.yaml that holds an entry."""
        if section == "vectors":
            return f"vectors.files.{name}" if name in self.vectors.files else "vectors.pipelines"
        return f"{section}.{name}"

    def list_runs(self, row: str) -> list[str]:
        """Return a table row's models: the one named `row`, or its seeds `ROW-s1` and so on."""
        return [name for name in self.models if row in (name, re.sub(r"-s\d+$", "", name))]

    def list_baselines(self, row: str) -> list[str]:
        """Return the linear experiments on the same data sets as a table row's experiments."""
        runs = [self.experiments[name] for name in self.list_runs(row) if name in self.experiments]
        datasets = {run.dataset for run in runs if run.model != "linear"}
        return [
            name
            for name, experiment in self.experiments.items()
            if experiment.model == "linear" and experiment.dataset in datasets
        ]


def describe_errors(validation_error: ValidationError) -> Iterator[tuple[KeyPath, str]]:
    """Yield the key path and a message for each of pydantic's errors."""
    errors = validation_error.errors()
    for error in errors:
        keys = [key for key in error["loc"] if key != "[key]"]
        message = _YAML_MESSAGES.get(error["type"], error["msg"].removeprefix("Value error, "))
        if error["type"] == "missing":
            message = "this setting is required. Add it."
        elif error["type"] != "unknown_key":
            message = message[0].lower() + message[1:]
            if not isinstance(error["input"], Mapping):
                message += f", not {redact_credentials(repr(error['input']))}"
            message += "."
        yield keys, message


def validate_settings[S: Settings](
    settings_class: type[S], values: object, locate: Callable[[KeyPath], str]
) -> S:
    """Build settings from `values`, or raise with a line for each error, located by `locate`."""
    try:
        return settings_class.model_validate(values)
    except ValidationError as error:
        lines = (f"{locate(keys)}: {message}" for keys, message in describe_errors(error))
        raise PlauditError("\n".join(lines)) from None


def validate_model_name(name: str) -> None:
    """Raise unless `name` is a valid name for a registered model."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise PlauditError(f"{name!r} cannot name a model. Use letters, digits, '-', '_' and '.'.")
