"""The Kubeflow pipelines: their graph equals DVC's, and the local runner gives DVC's results."""

import json
import shutil
from pathlib import Path

import pytest
from dvc.repo import Repo
from ruamel.yaml import YAML

from plaudit.io.files import read_json

ROOT = Path(__file__).parents[2]


def list_dvc_edges(project):
    def get_step_name(stage):
        return stage.cmd.split()[2]

    with Repo(str(project)) as repo:
        return {
            (get_step_name(before), get_step_name(after))
            for after, before in repo.index.graph.edges
        }


def list_kubeflow_edges(path):
    """Follow each artifact back through loops and gathering to the step that made it."""
    spec = next(YAML(typ="safe").load_all(path))
    edges = set()

    def trace_dag(dag, input_origins):
        """Return the steps that produce each output of `dag`, given those of its inputs."""
        traced = {}

        def find_origins(name):
            if name in traced:
                return traced[name]
            task = dag["tasks"][name]
            component = spec["components"][task["componentRef"]["name"]]
            inputs = {
                key: input_origins[source["componentInputArtifact"]]
                if "componentInputArtifact" in source
                else find_origins(source["taskOutputArtifact"]["producerTask"])(
                    source["taskOutputArtifact"]["outputArtifactKey"]
                )
                for key, source in task.get("inputs", {}).get("artifacts", {}).items()
            }
            if "dag" in component:
                traced[name] = trace_dag(component["dag"], inputs).get
                return traced[name]
            step = spec["deploymentSpec"]["executors"][component["executorLabel"]]["container"][
                "args"
            ][-1].replace("_", "-")
            before = set().union(*inputs.values())
            if step != "gather":
                edges.update((item, step) for item in before)
            traced[name] = lambda _: before if step == "gather" else {step}
            return traced[name]

        for name in dag["tasks"]:
            find_origins(name)
        return {
            key: {
                step
                for item in output["artifactSelectors"]
                for step in find_origins(item["producerSubtask"])(item["outputArtifactKey"])
            }
            for key, output in dag.get("outputs", {}).get("artifacts", {}).items()
        }

    trace_dag(spec["root"]["dag"], {})
    return edges


@pytest.mark.parametrize("form", ["cpu", "gpu"])
def test_kubeflow_and_dvc_graphs_have_same_edges(reproduced_project, form):
    edges = list_kubeflow_edges(ROOT / "pipelines" / f"training-{form}.yaml")
    dvc_edges = {edge for edge in list_dvc_edges(reproduced_project) if edge[0] != "check"}
    # No entry of this project has a `from`, so DVC has no job of `import-model`.
    assert {edge for edge in edges if not {"promote", "import-model"} & set(edge)} == dvc_edges
    assert ("import-model", "train") in edges
    assert ("tokenize", "embed") in edges


def test_committed_yaml_equals_fresh_compilation(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert cli("kubeflow", "compile", "--out", tmp_path).status == 0
    fresh = {path.name: path.read_text() for path in tmp_path.glob("*.yaml")}
    committed = {path.name: path.read_text() for path in (ROOT / "pipelines").glob("*.yaml")}
    assert len(fresh) == 3
    stale = [name for name in fresh | committed if fresh.get(name) != committed.get(name)]
    assert not stale, "Run `plaudit kubeflow compile`."


@pytest.fixture(scope="module")
def kubeflow_run(reproduced_project, tmp_path_factory, shell):
    """The same project without its outputs, trained and promoted by KFP's local runner."""
    skipped = shutil.ignore_patterns("outputs", "mlflow.db*", "mlruns")
    project = shutil.copytree(
        reproduced_project, tmp_path_factory.mktemp("kfp") / "project", ignore=skipped
    )
    shell("plaudit", "kubeflow", "run-local", "--set", "promote=reviews", cwd=project)
    return project


def test_both_runners_give_the_same_metrics(reproduced_project, kubeflow_run):
    def read_reports(paths):
        return {path.parent.name: read_json(path) for path in paths}

    expected = read_reports(reproduced_project.glob("outputs/evaluations/*/report.json"))
    assert (
        read_reports(kubeflow_run.glob("outputs/kubeflow/**/evaluations/*/report.json")) == expected
    )
    assert len(expected) == 5
    assert expected["reviews"]["scores"]["pair_f1"] > 0


def test_run_promotes_only_requested_model(kubeflow_run, cli, monkeypatch):
    monkeypatch.chdir(kubeflow_run)
    assert "promoted" in cli("history", "reviews").out
    assert "never" in cli("history", "asgcn").out


def test_run_fills_ui_artifacts(kubeflow_run):
    (output,) = kubeflow_run.glob("outputs/kubeflow/**/evaluate-2/executor_output.json")
    metadata = {
        name: item["artifacts"][0]["metadata"]
        for name, item in read_json(output)["artifacts"].items()
    }
    assert metadata["scores"]["pair_f1"] > 0
    assert len(metadata["confusion"]["confusionMatrix"]["rows"]) == 4
    pages = list(kubeflow_run.glob("outputs/kubeflow/**/data_docs"))
    assert len(pages) == 3
    assert all("Passed" in page.read_text() for page in pages)


def test_sharded_scoring_equals_one_analyze(kubeflow_run, cli, shell, monkeypatch):
    rows = [json.dumps({"text": f"The soup was cold on day {day}."}) for day in range(9)]
    rows[2:5] = ["", '{"id": "007", "text": " "}', '{"text": "broken']
    rows[7] = '{"text": 5}'
    (kubeflow_run / "new.jsonl").write_text("\n".join(rows))
    form = ["reviews=new.jsonl", "output=scored/all.jsonl", "rows_per_shard=5"]
    shell(
        "plaudit",
        "kubeflow",
        "run-local",
        "scoring",
        *(f"--set={item}" for item in form),
        cwd=kubeflow_run,
    )
    monkeypatch.chdir(kubeflow_run)
    expected = cli("analyze", "new.jsonl", "--model", "models:/reviews@champion").out
    assert Path("scored/all.jsonl").read_text() == expected
    assert len(expected.splitlines()) == 8
    assert [path.name for path in Path("scored").iterdir()] == ["all.jsonl"]
