"""Runs the commands of README.md and docs/, and checks the documented results."""

import gzip
import json
import os
import re
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import pytest
import requests
from manual.pages import PAGES, ROOT, is_left_out, list_commands, read_blocks, read_samples
from manual.terminal import Terminal
from markdown_it import MarkdownIt
from ruamel.yaml import YAML

from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import PromotionSettings, Source
from plaudit.data.loader import DatasetLoader
from plaudit.data.results import read_results
from plaudit.io.files import read_json, write_json
from plaudit.pipeline.runners.dvc import load_project_params
from plaudit.tasks import TASKS
from plaudit.tasks.triplets import list_opinion_tasks

TESTED_PAGES = {
    *("README.md", "analyze.md", "using.md", "pipeline.md", "registry.md"),
    *("kubeflow.md", "onepass.md", "python-api.md"),
    *("report.md", "serving.md", "tracking-server.md"),  # in tests/servers/test_manual.py
    "adding-a-model.md",  # in tests/models/test_adding.py
}


def test_each_command_is_run_or_skipped_with_reason():
    runnable = {page for page in PAGES if not all(map(is_left_out, list_commands(page)))}
    assert runnable == TESTED_PAGES, "Test the page, or add its commands to SKIPPED_COMMANDS."


def test_no_code_block_uses_another_language():
    for page in PAGES:
        languages = {language for language, _ in read_blocks(page)}
        assert languages <= {"sh", "python", "json", "yaml", "csv", "text"}, page


def list_anchors(path):
    """Return the anchors that GitHub generates for the headings of a Markdown file."""
    tokens = MarkdownIt().parse(path.read_text(encoding="utf-8"))
    headings = (text for tag, text in pairwise(tokens) if tag.type == "heading_open")
    return {re.sub(r"[^\w -]", "", text.content.lower()).replace(" ", "-") for text in headings}


def test_relative_links_resolve():
    broken_links = []
    for path in *PAGES.values(), ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md":
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", path.read_text(encoding="utf-8")):
            name, _, anchor = link.partition("#")
            target = path.parent / name if name else path
            if not target.exists() or (anchor and anchor not in list_anchors(target)):
                broken_links.append(f"{path.name}: {link}")
    assert not broken_links


@pytest.mark.parametrize(
    "command", ["false && true", "false | true", "true $UNSET", "true --out x"]
)
def test_terminal_detects_failing_command(command, tmp_path):
    with Terminal(tmp_path, os.environ) as terminal, pytest.raises(AssertionError):
        terminal.run(command)


@pytest.fixture(scope="module")
def pipeline_terminal(open_terminal, tmp_path_factory):
    """A terminal that has run pipeline.md, which creates the project for the other pages."""
    clone = tmp_path_factory.mktemp("manual") / "clone"
    clone.mkdir()
    (clone / ".venv").symlink_to(sys.prefix)
    with open_terminal(clone) as terminal:
        terminal.follow("pipeline.md")
        yield terminal


@pytest.fixture
def terminal(pipeline_terminal, open_terminal, tmp_path):
    pipeline_terminal.run(f"cp -R . '{tmp_path}'")
    Path(".venv").symlink_to(sys.prefix)
    with open_terminal(tmp_path) as terminal:
        yield terminal


@pytest.fixture
def texts(add_reviews, tmp_path):
    return add_reviews(tmp_path)


def read_manifest(directory):
    return Bundle.open(Path(directory)).manifest


def read_texts(path):
    return [result["text"] for result in read_results(Path(path)) if result["status"] == "ok"]


def test_pipeline_page_trains_and_registers_every_model(pipeline_terminal, terminal):
    params = YAML(typ="safe").load(Path("params.yaml"))
    names = {*params["experiments"], *params["analyzers"]}
    ui_url = f"http://127.0.0.1:{pipeline_terminal.ports[5000]}"
    search_url = f"{ui_url}/api/2.0/mlflow/registered-models/search"
    registered = requests.get(search_url, timeout=60).json()
    assert {model["name"] for model in registered["registered_models"]} == names
    for command in "plaudit results", "dvc metrics show":
        assert all(name in pipeline_terminal.get_output(command) for name in names)
    assert "confusion" in Path("dvc_plots/index.html").read_text(encoding="utf-8")
    assert read_manifest("models/asgcn").model == "asgcn"


def test_pipeline_page_compares_runs_in_dvc_and_mlflow(pipeline_terminal):
    table = pipeline_terminal.get_output("dvc exp show")
    assert all(name in table for name in ("window-2", "window-8"))
    assert "experiments.linear.settings.window" in pipeline_terminal.get_output("dvc exp diff")
    runs = json.loads(pipeline_terminal.get_output("mlflow.search_runs"))
    assert sorted(run["params.window"] for run in runs) == ["2", "4", "8"]
    for run in runs:
        assert re.fullmatch(r"linear: linear-[0-9a-f]{8} on starter", run["tags.mlflow.runName"])


def test_readme_commands_match_shown_result(terminal, texts):
    terminal.follow("README.md")
    (expected,) = map(json.loads, read_samples("README.md", "json"))
    result = json.loads(terminal.get_output("analyze --text"))
    assert (list(result), result["text"]) == (list(expected), expected["text"])
    assert read_texts("results.csv") == texts
    health = requests.get(f"http://127.0.0.1:{terminal.ports[8000]}/health", timeout=60).json()
    assert health["model"]["name"] == f"onepass-{Bundle.open(Path('models/mine')).hash[:8]}"


def test_analyze_page_analyses_and_retrains_on_corrections(terminal, texts, onepass):
    def submit_tasks():
        tasks = read_json(Path("tasks.json"))
        assert {task["data"]["text"] for task in tasks} == set(texts)
        assert Path("tasks.config.xml").exists()
        submitted = [task | {"annotations": task["predictions"]} for task in tasks]
        write_json(Path("export.json"), submitted)

    shutil.copytree(onepass, "models/mine")
    terminal.follow("analyze.md", before={"train export.json": submit_tasks})
    assert json.loads(terminal.get_output("analyze --text"))["status"] == "ok"
    assert read_texts("results.csv") == read_texts("results.jsonl") == texts
    restricted = json.loads(terminal.get_output("--aspects"))
    assert [aspect["term"] for aspect in restricted["aspects"]] == ["room"]
    assert restricted["not_mentioned"] == ["breakfast"]
    assert read_manifest("models/better").model == "onepass"


@pytest.mark.usefixtures("texts")
def test_using_page_trains_each_architecture(terminal):
    terminal.follow("using.md")
    expected = {"mine": "onepass", "two-step": "cia-crf+asgcn", "documents": "sliced-gru"}
    assert {name: read_manifest(f"models/{name}").model for name in expected} == expected
    assert json.loads(terminal.get_output("--question"))["polarity"]
    assert "waiter" in Path("outputs/why.html").read_text(encoding="utf-8")


def test_python_api_page_matches_mlflow_results(terminal):
    terminal.follow("python-api.md")
    (result,) = json.loads(terminal.get_output("plaudit.load"))
    assert result["status"] == "ok"
    assert json.loads(terminal.get_output("mlflow.pyfunc")) == [result]


def test_registry_page_promotes_model(terminal):
    terminal.follow("registry.md")
    assert "promoted" in terminal.get_output("plaudit history")


def test_kubeflow_page_trains_scores_and_compiles(terminal):
    terminal.follow("kubeflow.md")
    assert "promoted" in terminal.run("plaudit history reviews")
    assert read_texts("outputs/scored.jsonl")
    assert "REGISTRY/plaudit:1-gpu" in Path("pipelines/training-gpu.yaml").read_text()


def test_onepass_page_distils_student(terminal, onepass):
    shutil.copytree(onepass, "models/accurate")
    shutil.copy("data/starter/english.jsonl", "labelled.jsonl")
    reviews = Path("data/starter/documents.jsonl").read_bytes().splitlines(keepends=True)
    for name, lines in {"yelp": reviews[:20], "amazon": reviews[20:40]}.items():
        Path(f"{name}.jsonl.gz").write_bytes(gzip.compress(b"".join(lines)))
    terminal.follow("onepass.md")
    assert "teacher" in read_manifest("models/fast").data


@pytest.mark.parametrize(("language", "review_count"), [("json", 4), ("csv", 2)])
def test_labelled_data_samples_are_readable(language, review_count):
    Path("sample").write_text(read_samples("data.md", language)[0], encoding="utf-8")
    reviews = list(DatasetLoader().read(Source(path="sample")))
    assert (len(reviews), reviews[0].aspects[0].term) == (review_count, "kettle")


def test_promotion_samples_show_defaults():
    (sample,) = read_samples("registry.md", "yaml")
    settings = PromotionSettings(**YAML(typ="safe").load(sample)["promotion"])
    tasks = *TASKS.values(), *list_opinion_tasks()
    metrics = (metric for task in tasks for metric in task.metrics)
    floors = {metric.name: metric.default_floor for metric in metrics}
    assert settings == PromotionSettings(floors=floors)


def test_params_samples_are_valid():
    samples = read_samples("settings.md", "yaml") + read_samples("data.md", "yaml")
    Path("params.yaml").write_text("".join(samples), encoding="utf-8")
    Path("constraints.txt").touch()
    params = load_project_params(Path("params.yaml")).params
    assert params.experiments["reviews"].start == "starter"
    assert list(params.corpora) == ["unlabelled"]


@pytest.mark.parametrize("language", ["json", "csv"])
def test_opinion_samples_are_readable(language):
    sample = read_samples("opinions.md", language)[0]
    content = json.dumps(json.loads(sample)) if language == "json" else sample
    Path("sample").write_text(content, encoding="utf-8")
    review = next(DatasetLoader().read(Source(path="sample")))
    triplets = [opinion.triplet for opinion in review.opinions]
    assert triplets == [((0, 17), None, "negative"), ((38, 41), (27, 33), "negative")]
