"""Runs the worked examples of docs/adding-a-model.md and CONTRIBUTING.md."""

import json
import runpy
import shlex
import sys
from ast import literal_eval
from inspect import signature
from pathlib import Path

import pytest
from manual.pages import ROOT, read_blocks, read_samples
from tiny_models import ABLATIONS, SEVERAL_ROOTS, SIZES

from plaudit import models
from plaudit.data import result_schema
from plaudit.data.store import write_reviews
from plaudit.io.files import read_json
from plaudit.pipeline import stages, steps
from plaudit.pipeline.runners.dvc import load_project_params, run_stage, update_dvc_yaml
from plaudit.records import Review

MODEL_CODE, MODEL_ROW, COMMANDS, TEST_ROWS = (text for _, text in read_blocks("adding-a-model.md"))
STAGE_DEFINITION, STEP_CODE, COMPONENT_CODE, RESULT_FIELD = read_samples(
    ROOT / "CONTRIBUTING.md", "python"
)


@pytest.fixture
def add_module(tmp_path, monkeypatch):
    """Return a function that makes `code` importable as the module `name` of `package`."""
    module_names = []

    def add_module(package, name, code):
        (tmp_path / f"{name}.py").write_text(code)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
        module_names.append(f"{package.__name__}.{name}")

    yield add_module
    for module_name in module_names:
        sys.modules.pop(module_name, None)


@pytest.fixture
def cnn_model(add_module, monkeypatch):
    add_module(models, "cnn", MODEL_CODE)
    monkeypatch.setitem(models.MODELS, *literal_eval(f"{{{MODEL_ROW}}}").popitem())


def test_new_model_trains_and_predicts(cnn_model, cli):
    Path("data").symlink_to(ROOT / "data")
    outcomes = [cli(*shlex.split(line)[1:]) for line in COMMANDS.splitlines()]
    assert [outcome.status for outcome in outcomes] == [0, 0, 0], outcomes
    scores, result = (json.loads(outcome.out) for outcome in outcomes[1:])
    assert scores["accuracy"] > 0.8
    assert (result["status"], result["model"][:4]) == ("ok", "cnn-")


def test_new_model_passes_shared_model_tests(cnn_model, monkeypatch, tmp_path):
    sizes, ablations = (literal_eval(f"{{{row}}}")["cnn"] for row in TEST_ROWS.splitlines())
    monkeypatch.setitem(SIZES, "cnn", sizes)
    monkeypatch.setitem(ABLATIONS, "cnn", ablations)
    directory = tmp_path / "bundle"
    directory.mkdir()
    arguments = {"name": "cnn", "changes": {}, "review": SEVERAL_ROOTS, "tmp_path": directory}
    suite = runpy.run_path(str(ROOT / "tests" / "models" / "test_models.py"))
    tests = [function for name, function in suite.items() if name.startswith("test_")]
    shared_tests = [test for test in tests if "changes" in signature(test).parameters]
    assert shared_tests
    for test in shared_tests:
        test(*(arguments[name] for name in signature(test).parameters))


def test_new_stage_runs_and_appears_in_dvc_yaml(add_module, monkeypatch):
    stage = eval(STAGE_DEFINITION, vars(stages))
    monkeypatch.setitem(stages.STAGES, stage.name, stage)
    add_module(steps, "count_labels", STEP_CODE)
    params_path = Path("params.yaml")
    params_path.write_text("code: params.yaml\ndatasets: {ours: {path: ours.jsonl}}\n")
    split_path = Path("outputs/datasets/ours/validated/train.parquet")
    split_path.parent.mkdir(parents=True)
    write_reviews(split_path, [Review("1", "Fine.", polarity="positive")])

    update_dvc_yaml(load_project_params(params_path))
    run_stage(stage, "ours", params_path, {})

    assert "plaudit step count-labels ${key}" in Path("dvc.yaml").read_text()
    assert read_json(Path("outputs/datasets/ours/labels/counts.json")) == {"positive": 1}
    Path("component.py").write_text(COMPONENT_CODE)
    specification = runpy.run_path("component.py")["count_labels"].component_spec
    assert set(specification.inputs) == {"job", *stage.producers}
    assert set(specification.outputs) == {output.name for output in stage.outputs}


def test_new_result_field_is_derived_from_its_declaration():
    namespace = dict(vars(result_schema))
    exec(f"class ExtendedRecord(ResultRecord):\n    {RESULT_FIELD}", namespace)
    field = result_schema.list_fields(namespace["ExtendedRecord"])[-1]
    assert (field.name, field.item_type, field.is_required) == ("word_count", int, False)
