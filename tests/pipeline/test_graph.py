"""The stage graph: dependency resolution, the generated dvc.yaml, and adding a stage."""

import ast
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from ruamel.yaml import YAML

from plaudit.bundle.manifest import Bundle
from plaudit.config.params_file import ParamsFile
from plaudit.pipeline.dependencies import JobId, list_all_jobs, resolve_inputs
from plaudit.pipeline.graph import Input, Output, Stage
from plaudit.pipeline.runners.dvc import update_dvc_yaml
from plaudit.pipeline.runners.in_process import InProcessRunner
from plaudit.pipeline.stages import STAGES

ROOT = Path(__file__).parents[2]
PARAMS = """\
code: .
datasets: {trees: {path: a}, plain: {path: b}}
corpora: {a: {path: a}, b: {path: b}, c: {path: c}}
vectors: {pipelines: [en_core_web_lg, en_core_web_md]}
experiments:
  gcn: {model: asgcn, dataset: trees, general: [b, en_core_web_lg], domain: a}
  teacher: {model: onepass, dataset: plain}
students:
  small: {teacher: teacher, dataset: plain, corpora: [c, a, b]}
"""
COMPONENT = """\
from kfp.dsl import Artifact, Input, Output
from plaudit.kubeflow import component

@component
def count_rows(job: str, data: Input[Artifact], out: Output[Artifact]) -> None:
    from plaudit.kubeflow import run_stage
    run_stage("count-rows", job, data=data, out=out)
"""


def write_params(text):
    Path("params.yaml").write_text(text)
    return ParamsFile(Path("params.yaml"))


def read_stages():
    return YAML(typ="safe").load(Path("dvc.yaml"))["stages"]


def test_only_used_parses_and_vector_tables_are_jobs():
    jobs = list_all_jobs(write_params(PARAMS).params)
    on_demand_jobs = {job for job in jobs if STAGES[job.stage].on_demand}
    assert on_demand_jobs == {("parse", "trees"), ("vectors", "en_core_web_lg")}


def test_inputs_keep_the_order_of_their_entry():
    params = write_params(PARAMS).params
    vectors = resolve_inputs(params, JobId("train", "gcn"))["vectors"]
    assert vectors == [("embed", "b"), ("vectors", "en_core_web_lg"), ("embed", "a")]
    corpora = resolve_inputs(params, JobId("distil", "small"))["corpus"]
    assert [job.name for job in corpora] == ["c", "a", "b"]


def test_committed_dvc_yaml_equals_fresh_generation():
    assert update_dvc_yaml(write_params((ROOT / "params.yaml").read_text()))
    assert Path("dvc.yaml").read_text() == (ROOT / "dvc.yaml").read_text(), "Run `make generate`."


def test_update_keeps_user_stages_and_commands():
    update_dvc_yaml(write_params(PARAMS))
    text = Path("dvc.yaml").read_text().replace("plaudit step train", "nice plaudit step train")
    Path("dvc.yaml").write_text(f"{text}  mine:  # my notes\n    cmd: echo\n")
    assert not update_dvc_yaml(write_params(PARAMS.replace("path: a", "path: elsewhere")))
    Path("outputs").mkdir()
    Path("outputs/checked").touch()
    assert update_dvc_yaml(write_params(PARAMS.replace("domain: a", "domain: c")))
    assert not Path("outputs/checked").exists()
    stages = read_stages()
    assert "outputs/vectors/c" in stages["train"]["foreach"]["gcn"]["deps"]
    assert stages["train"]["do"]["cmd"].startswith("nice ")
    assert "mine:  # my notes" in Path("dvc.yaml").read_text()


def test_project_files_import_one_plaudit_module():
    paths = [*ROOT.glob("components/*.py"), *ROOT.glob("pipelines/*.py")]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {name for name in modules if name.startswith("plaudit")} == {"plaudit.kubeflow"}


def test_new_stage_reaches_every_runner(cli, monkeypatch, tiny_data):
    jobs = []
    step_module = SimpleNamespace(run_count_rows=jobs.append)
    monkeypatch.setitem(sys.modules, "plaudit.pipeline.steps.count_rows", step_module)
    stage = Stage(
        name="count-rows",
        description="Count a data set's rows.",
        function="count_rows:run_count_rows",
        sections=("datasets",),
        inputs=(Input("data", "ingest"),),
        outputs=(Output("out", "outputs/datasets/{name}/counts"),),
    )
    monkeypatch.setitem(STAGES, stage.name, stage)
    for name in "components", "pipelines":
        shutil.copytree(ROOT / name, name)
    Path("components/count_rows.py").write_text(COMPONENT)
    params_file = write_params(f"code: .\ndatasets: {{tiny: {{path: {tiny_data}}}}}")

    update_dvc_yaml(params_file)
    assert read_stages()["count-rows"]["foreach"] == {
        "tiny": {"deps": ["outputs/datasets/tiny/ingested"]}
    }
    assert cli("kubeflow", "compile").status == 0
    assert "exec-count-rows" in Path("pipelines/training-cpu.yaml").read_text()
    InProcessRunner(params_file.params, Path()).run_job(JobId("count-rows", "tiny"))
    assert (jobs[0].get_input("data") / "train.parquet").exists()


@pytest.fixture
def continue_from(trained_project, cli):
    """Run the stages of an experiment that has a `from`, and return the last one's outcome."""

    def run_stages(start, model="linear"):
        entry = f"{{model: {model}, dataset: tiny, from: {start}, settings: {{epochs: 1}}}}"
        write_params(f"code: .\ndatasets: {{tiny: {{path: a}}}}\nexperiments: {{more: {entry}}}")
        data = "--data", trained_project.dataset("tiny")
        assert cli("step", "import-model", "more", *data).status == 0
        return cli("step", "train", "more", *data)

    return run_stages


@pytest.mark.parametrize("is_starter", [False, True])
def test_experiment_continues_from_model(continue_from, trained_project, monkeypatch, is_starter):
    start = Bundle.open(trained_project.model("documents"))
    target = "plaudit.pipeline.steps.import_model.open_starter"
    monkeypatch.setattr(target, lambda language: {"en": start}[language])
    assert continue_from("starter" if is_starter else start.directory).status == 0
    assert Bundle.open(Path("outputs/models/more")).manifest.data["start"] == start.hash


def test_experiment_must_name_the_model_of_its_from(continue_from, trained_project):
    outcome = continue_from(trained_project.model("documents"), model="sliced-gru")
    assert "has `model: sliced-gru`, but its `from` is linear" in outcome.err
