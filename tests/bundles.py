"""Tiny trained models that all tests share. Copy a directory before modifying it."""

import json
import shutil

import pytest
from tiny_encoder import get_tiny_encoder

from plaudit.bundle.manifest import Bundle
from plaudit.config.params_file import ParamsFile
from plaudit.config.project import Project
from plaudit.config.settings import DEFAULT_PARSER, Source
from plaudit.models import get_model_class

_PARAMS = """\
code: requirements.txt
datasets:
  tiny: {path: data/tiny.jsonl}
corpora: {}
vectors: {}
experiments:
  asgcn:
    model: asgcn
    dataset: tiny
    general: none
    domain: none
    settings: {vector_size: 12, hidden: 8, epochs: 4, learning_rate: 0.03, precision: fp32}
  cia-crf:
    model: cia-crf
    dataset: tiny
    general: none
    domain: none
    settings:
      vector_size: 12
      hidden: 12
      attention: none
      characters: false
      dropout: 0.1
      epochs: 5
      learning_rate: 0.03
      precision: fp32
  documents:
    model: linear
    dataset: tiny
    general: none
    domain: none
    settings: {task: document, epochs: 3}
analyzers:
  reviews: {extractor: cia-crf, polarity: asgcn, dataset: tiny}
"""


@pytest.fixture(scope="session")
def trained_project(build_once, cache, tiny_data):
    """A project with evaluated models: asgcn, cia-crf, documents and the analyzer `reviews`."""
    return Project(build_once("trained", lambda root: train_project(Project(root), tiny_data)))


def train_project(project, tiny_data):
    from plaudit.pipeline.steps.compose import compose_analyzer
    from plaudit.pipeline.steps.evaluate import evaluate_model
    from plaudit.pipeline.steps.ingest import ingest_dataset
    from plaudit.pipeline.steps.parse import parse_dataset
    from plaudit.pipeline.steps.train import train_model
    from plaudit.pipeline.steps.validate import validate_data

    (project.root / "data").mkdir()
    (project.root / "dvc.yaml").touch()
    project.params.write_text(_PARAMS)
    source = Source(path=str(shutil.copy(tiny_data, project.root / "data")))
    params, data = ParamsFile(project.params).params, project.dataset("tiny")

    ingest_dataset({"train": source}, params.datasets["tiny"].split, data.with_name("ingested"))
    validate_data(data.with_name("ingested"), data, None, "tiny")
    parse_dataset(data, DEFAULT_PARSER, data.with_name("parsed"))
    for name, experiment in params.experiments.items():
        settings = get_model_class(experiment.model).Settings(**experiment.settings)
        train_model(data.with_name("parsed"), experiment.model, settings, [], project.model(name))
    extractor, polarity = (Bundle.open(project.model(name)) for name in ("cia-crf", "asgcn"))
    compose_analyzer(extractor, polarity, project.model("reviews"))
    for name in (*params.experiments, *params.analyzers):
        evaluate_model(project.model(name), data, project.evaluation(name))


@pytest.fixture(scope="session")
def analyzer(trained_project):
    import plaudit

    return plaudit.load(trained_project.model("reviews"))


@pytest.fixture(scope="session")
def train_encoder(tmp_path_factory, cache):
    """Train a model over the tiny encoder on a file, and return its directory."""
    from plaudit.pipeline.train_files import TrainingInputs, train_from_files

    def train(name, data, **overrides):
        output_directory = tmp_path_factory.mktemp(name) / "model"
        values = {"encoder": get_tiny_encoder(), "window": 32, "learning_rate": 0.005, "epochs": 12}
        values |= {"head_learning_rate": 0.01, "precision": "fp32"} | overrides
        inputs = TrainingInputs({"train": Source(path=str(data))})
        train_from_files(inputs, name, values, output_directory)
        return output_directory

    return train


@pytest.fixture(scope="session")
def easy_data(tmp_path_factory, tiny_data):
    """The tiny data, and templated sentences that an untrained encoder can learn."""
    rows = [
        {
            "text": f"{prefix} {term} {verb} {word}.",
            "aspects": [
                {
                    "term": term,
                    "start": len(prefix) + 1,
                    "end": len(f"{prefix} {term}"),
                    "polarity": polarity,
                }
            ],
        }
        for prefix in ("The", "Our", "I think the")
        for term in ("food", "service", "screen", "battery", "room", "staff", "price", "soup")
        for verb in ("was", "is", "is really")
        for polarity, words in {"positive": "great good", "negative": "terrible bad"}.items()
        for word in words.split()
    ]
    path = tmp_path_factory.mktemp("data") / "easy.jsonl"
    path.write_text(tiny_data.read_text() + "".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="session")
def onepass(build_once, train_encoder, easy_data):
    """The directory of a trained onepass bundle."""

    def build(directory):
        model = train_encoder("onepass", easy_data, batch_size=16, dropout=0, layer_decay=1)
        model.rename(directory / "model")

    return build_once("onepass", build) / "model"


@pytest.fixture
def write_rows(tmp_path):
    """Write objects as a JSON Lines file."""

    def write(rows, name="rows.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return write


@pytest.fixture
def expect_error(cli):
    """Run `plaudit`, require status 2 and one error message, and return that message."""

    def run(*arguments):
        status, _, error_output = cli(*arguments)
        assert (status, error_output.count("Error: ")) == (2, 1), error_output
        assert "Traceback" not in error_output
        return error_output.partition("Error: ")[2]

    return run
