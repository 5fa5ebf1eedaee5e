"""`plaudit train`: describe the files as a small project, and run its stages in this process."""

import logging
import re
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from plaudit.api import open_bundle, open_project_starter
from plaudit.bundle.manifest import MANIFEST_FILE, Bundle
from plaudit.config import settings as config
from plaudit.config.extras import require_extra
from plaudit.data import store
from plaudit.errors import PlauditError
from plaudit.evaluation.labelled_files import find_label_scheme
from plaudit.inference.starter import open_starter
from plaudit.io.files import check_replaceable, read_json
from plaudit.models import get_model_class
from plaudit.models.base import MultiTaskModel
from plaudit.pipeline.dependencies import JobId
from plaudit.pipeline.runners.in_process import InProcessRunner
from plaudit.records import Review
from plaudit.text.languages import detect_language, get_language_profile
from plaudit.training.continuation import inherit_settings
from plaudit.training.preparation import choose_task
from plaudit.training.workers import choose_device, is_leader

log = logging.getLogger(__name__)

_SECTION_PREFIXES = ("split.", "word2vec.", "teacher.")


@dataclass(frozen=True)
class TrainingInputs:
    """The files and models that the command's options name."""

    splits: Mapping[str, config.Source]
    """The `train` source, and any `dev`, `test`, `auxiliary` and `extra` ones."""
    vectors: Sequence[str] = ()
    corpora: Sequence[str] = ()
    teacher: str | None = None
    start: str | None = None


class _FileDataset(config.Dataset):
    """A data set whose files need not share a directory."""

    files: dict[str, config.Source]

    def get_sources(self) -> dict[str, config.Source]:
        return self.files


def train_from_files(
    inputs: TrainingInputs,
    model_name: str | None,
    values: Mapping[str, Any],
    output_directory: Path,
    register_as: str | None = None,
) -> dict[str, Any] | None:
    """Train a model into `output_directory`, and return its evaluation's report.

    Keys of `values` that start with `split.`, `word2vec.` or `teacher.` set those sections, and
    the others set the model. Under torchrun, only rank 0 evaluates and returns a report.
    """
    check_replaceable(output_directory)
    if register_as:
        require_extra("mlflow")
    name = "model" if register_as is None else register_as
    config.validate_model_name(name)
    if inputs.start and (inputs.vectors or (inputs.corpora and not inputs.teacher)):
        raise PlauditError("--from keeps that model's vectors. Leave out --vectors and --corpus.")
    # Only a registered model needs a gate split.
    defaults = {"split.test": 0} | ({} if register_as else {"split.gate": 0})
    fractions = _parse_section(config.SplitFractions, "split.", defaults | dict(values))
    word2vec = _parse_section(config.Word2VecSettings, "word2vec.", values)
    distillation = _parse_section(config.Distillation, "teacher.", values)
    values = {key: value for key, value in values.items() if not key.startswith(_SECTION_PREFIXES)}
    dataset_name = Path(inputs.splits["train"].name).stem.strip(".") or "data"
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="plaudit-")))
        preflight = None
        if register_as and fractions.gate:
            from plaudit.pipeline.gate_preflight import GatePreflight

            preflight = GatePreflight(register_as, root / "champion")
        elif register_as:
            log.info("With split.gate=0, `plaudit promote %s` will need --data.", register_as)

        @cache
        def load_dataset(*label_scheme: tuple[str, Any]) -> tuple[InProcessRunner, list[Review]]:
            """Return a runner that has validated the data, and the training split."""
            dataset = _FileDataset(
                path=dataset_name,
                files=dict(inputs.splits),
                split=fractions,
                label_scheme=dict(label_scheme),
            )
            params = config.Params.model_construct(code="", datasets={dataset_name: dataset})
            runner = InProcessRunner(params, Path(tempfile.mkdtemp(dir=root)))
            ingested = runner.run_job(JobId("ingest", dataset_name))
            if preflight:
                preflight.exclude_champion_gate(ingested)
            validated = runner.run_job(JobId("validate", dataset_name))
            return runner, list(store.read_reviews(store.get_split_path(validated, "train")))

        def load_dataset_for(model: Bundle | None) -> tuple[InProcessRunner, list[Review]]:
            return load_dataset(*(find_label_scheme(model).items() if model else ()))

        start = None
        if inputs.start == config.STARTER and not Path(inputs.start, MANIFEST_FILE).exists():
            start = open_project_starter()
            language = detect_language(review.text for review in load_dataset_for(start)[1])
            if not start or start.manifest.language != language:
                start = open_starter(language)
        elif inputs.start:
            start = stack.enter_context(open_bundle(inputs.start))
        if start:
            values = inherit_settings(start, values)
            if model_name not in (None, start.manifest.model):
                raise PlauditError(f"{inputs.start} is {start.manifest.model}. Leave out --model.")
            model_name = start.manifest.model
        model_name = model_name or choose_model(load_dataset()[1])
        # The options are validated before the data is read, which may need a download.
        settings = _validate_options(inputs, model_name, values)
        runner, reviews = load_dataset_for(start)
        teacher = stack.enter_context(open_bundle(inputs.teacher)) if inputs.teacher else None
        models = {key: model for key, model in (("start", start), ("teacher", teacher)) if model}
        if preflight:
            validated = runner.run_job(JobId("validate", dataset_name))
            task = choose_task(model_name, settings, reviews)
            preflight.check_dataset(validated, task.name, list(models.values()))

        corpora = {
            f"corpus-{index + 1}": config.Corpus(path=path, word2vec=word2vec)
            for index, path in enumerate(inputs.corpora)
        }
        sections: dict[str, Any] = {"corpora": corpora}
        entry: dict[str, Any] = {"dataset": dataset_name, "settings": values}
        if teacher:
            entry |= dict(distillation, teacher="", corpora=tuple(corpora))
            entry["settings"] = {"preset": "default"} | dict(values)
            sections["students"] = {name: config.Student.model_construct(**entry)}
        else:
            needs_vectors = get_model_class(model_name).reads_vectors(settings) and not start
            tables = _describe_vectors(inputs.vectors, reviews) if needs_vectors else {}
            entry |= {"model": model_name, "general": tuple(tables), "domain": tuple(corpora)}
            sections["experiments"] = {name: config.Experiment.model_construct(**entry)}
            files = {key: source for key, source in tables.items() if source}
            sections["vectors"] = config.Vectors(
                pipelines=tuple(tables.keys() - files), files=files
            )
        if start and start.manifest.parser:
            sections["parser"] = start.manifest.parser.name
        runner.params = runner.params.model_copy(update=sections)
        directories = {key: [model.directory] for key, model in models.items()}
        runner.run_job(JobId("distil" if teacher else "train", name), directories, output_directory)
        if not is_leader():
            return None
        report: dict[str, Any] = read_json(runner.run_job(JobId("evaluate", name)) / "report.json")
        if register_as:
            runner.run_job(JobId("register", name))
    return report


def choose_model(reviews: Sequence[Review]) -> str:
    """Return the default model for these training reviews."""
    return "onepass" if any(row.aspects or row.opinions for row in reviews) else "encoder"


def _validate_options(
    inputs: TrainingInputs, model_name: str, values: Mapping[str, Any]
) -> config.TrainingSettings:
    """Return the model's settings, or raise if one of them or an input does not fit the model."""
    model_class = get_model_class(model_name)
    settings = _parse_section(model_class.Settings, "", values)
    choose_device(settings.device)
    if inputs.teacher and (model_name != config.Student.model or not inputs.corpora):
        raise PlauditError(f"--teacher needs --model {config.Student.model} and a --corpus.")
    has_vectors = inputs.vectors or (inputs.corpora and not inputs.teacher)
    if has_vectors and not model_class.reads_vectors(settings):
        raise PlauditError(f"{model_name} uses no word vectors. Leave out --vectors and --corpus.")
    if store.AUXILIARY in inputs.splits and not issubclass(model_class, MultiTaskModel):
        raise PlauditError(f"{model_name} has no second task. Leave out --auxiliary.")
    return settings


def _describe_vectors(
    options: Sequence[str], reviews: Sequence[Review]
) -> dict[str, config.Source | None]:
    """Return an entry of `vectors` for each of `options`, or for the language's default table."""
    if not options:
        language = detect_language(review.text for review in reviews)
        options = [get_language_profile(language).vectors or config.NO_VECTORS]
    tables: dict[str, config.Source | None] = {}
    for index, option in enumerate(options):
        if re.fullmatch(config.PIPELINE_PATTERN, option) and not Path(option).is_dir():
            tables[option] = None
        elif option != config.NO_VECTORS:
            tables[f"vectors-{index + 1}"] = config.Source(path=option)
    return tables


def _parse_section[S: config.Settings](
    settings_class: type[S], prefix: str, values: Mapping[str, Any]
) -> S:
    """Build settings from those `--set` values whose key starts with `prefix`."""
    section = {key.removeprefix(prefix): values[key] for key in values if key.startswith(prefix)}
    return config.validate_settings(
        settings_class,
        section,
        lambda keys: f"--set {prefix}{'.'.join(map(str, keys))}".rstrip("."),
    )
