import json
import re
import shutil

import pytest

from plaudit.bundle.manifest import Bundle


@pytest.fixture
def project_copy(reproduced_project, tmp_path):
    return shutil.copytree(reproduced_project, tmp_path / "copy")


def list_executed_stages(outcome):
    return re.findall(r"Running stage '(.*)'", outcome.out + outcome.err)


def replace_text(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_second_repro_runs_no_stage(reproduced_project, shell):
    outcome = shell("dvc", "repro", cwd=reproduced_project)
    assert list_executed_stages(outcome) == []
    assert "up to date" in outcome.out


def test_changed_setting_reruns_its_experiment_and_dependents(project_copy, shell):
    replace_text(project_copy / "params.yaml", "hidden: 8,", "hidden: 6,")
    assert sorted(list_executed_stages(shell("dvc", "repro", cwd=project_copy))) == [
        "check",
        "compose@reviews",
        "evaluate@asgcn",
        "evaluate@reviews",
        "register@asgcn",
        "register@reviews",
        "train@asgcn",
    ]


def test_changed_code_invalidates_every_stage(project_copy, shell):
    (project_copy / "constraints.txt").write_text("another release")
    outdated = json.loads(shell("dvc", "status", "--json", cwd=project_copy).out)
    assert set(outdated) == set(
        shell("dvc", "stage", "list", "--name-only", cwd=project_copy).out.split()
    )


def test_invalid_row_stops_run_before_training(project_copy, shell):
    with (project_copy / "data" / "tiny.jsonl").open("a") as data:
        print(json.dumps({"text": "A fine kettle.", "polarity": "superb"}), file=data)
    outcome = shell("dvc", "repro", cwd=project_copy, check=False)
    assert outcome.status != 0
    assert list_executed_stages(outcome) == ["ingest@tiny", "validate@tiny"]
    assert "tiny.jsonl line 335: 'superb'" in outcome.err
    assert not (project_copy / "outputs/datasets/tiny/validated").exists()
    assert "superb" in (project_copy / "outputs/datasets/tiny/data-docs/index.html").read_text()


def test_dvc_shows_metrics_and_plots(project_copy, shell):
    metrics = shell("dvc", "metrics", "show", cwd=project_copy).out
    assert all(name in metrics for name in ("pair_f1", "f1.negative", "wordsim353_coverage"))
    plots = json.loads(shell("dvc", "plots", "show", "--json", cwd=project_copy).out)
    assert not plots.get("errors")
    assert {
        f"outputs/evaluations/asgcn/{name}.csv" for name in ("confusion", "loss", "development")
    } <= set(plots["data"])


def test_repro_registers_but_never_promotes(reproduced_project, cli, monkeypatch):
    monkeypatch.chdir(reproduced_project)
    assert cli("analyze", "--model", "models:/reviews/1", "--text", "Good food.").status == 0
    assert cli("history", "reviews").out == "reviews has never had a champion.\n"


def test_new_experiment_updates_graph_and_continues_from_champion(project_copy, shell):
    shell("plaudit", "step", "register", "cia-crf", cwd=project_copy)
    shell("plaudit", "promote", "cia-crf", cwd=project_copy)
    start = "from: models:/cia-crf@champion, settings: {epochs: 1}"
    entry = f"more: {{model: cia-crf, dataset: tiny, {start}}}"
    replace_text(project_copy / "params.yaml", "experiments:\n", f"experiments:\n  {entry}\n")
    outcome = shell("dvc", "repro", cwd=project_copy, check=False)
    assert list_executed_stages(outcome) == ["check"]
    assert "Run `dvc repro` again" in outcome.err

    stages = list_executed_stages(shell("dvc", "repro", "train@more", cwd=project_copy))
    assert stages == ["check", "import-model@more", "train@more"]
    models = project_copy / "outputs" / "models"
    assert (
        Bundle.open(models / "more").manifest.data["start"] == Bundle.open(models / "cia-crf").hash
    )
    # The alias is resolved again, and the same champion trains nothing.
    stages = list_executed_stages(shell("dvc", "repro", "train@more", cwd=project_copy))
    assert stages == ["import-model@more"]
