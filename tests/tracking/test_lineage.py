"""The lineage, data set and duration that a run records."""

import json
import shutil
import time
from pathlib import Path

import pytest

from plaudit.bundle.manifest import Bundle
from plaudit.errors import PlauditError
from plaudit.pipeline.steps.compose import compose_analyzer
from plaudit.pipeline.steps.register import register_model
from plaudit.tracking.store import open_store

MODEL = Path("model")


@pytest.fixture
def create_commit(shell):
    def commit():
        shell("git", "commit", "--allow-empty", "--message", "Change")
        return shell("git", "rev-parse", "HEAD").out.strip()

    shell("git", "init")
    return commit


@pytest.fixture
def training_commit(trained_project, create_commit):
    """Compose the analyzer in `MODEL` after a new commit, and return that commit."""
    head = create_commit()
    compose_analyzer(
        *(Bundle.open(trained_project.model(name)) for name in ("cia-crf", "asgcn")), MODEL
    )
    return head


def read_run():
    with open_store() as store:
        return store.client.get_run(store.client.get_model_version("shop", "1").run_id)


def update_json(path, **changes):
    """Set the keys of a JSON file, and remove those whose value is None."""
    content = json.loads(path.read_text()) | changes
    path.write_text(json.dumps({key: value for key, value in content.items() if value is not None}))


@pytest.mark.parametrize("extra_tags", [{}, {"git_commit": "pinned"}])
def test_run_records_training_commit_unless_overridden(
    trained_project, training_commit, create_commit, extra_tags
):
    assert create_commit() != training_commit
    register_model(
        MODEL,
        trained_project.evaluation("reviews"),
        trained_project.dataset("tiny"),
        "shop",
        tags=extra_tags,
    )
    tags = read_run().data.tags
    assert (tags["git_commit"], tags["git_dirty"]) == (
        extra_tags.get("git_commit", training_commit),
        "false",
    )


@pytest.mark.usefixtures("training_commit")
def test_bundle_without_lineage_is_registered_without_lineage_tags(trained_project, cli):
    (MODEL / "lineage.json").unlink()
    inputs = (
        "--evaluation",
        trained_project.evaluation("reviews"),
        "--data",
        trained_project.dataset("tiny"),
    )
    outcome = cli("step", "register", "shop", "--model", MODEL, *inputs, "--out", "registered")
    assert (outcome.status, outcome.err.count("no git commit")) == (0, 1)
    assert not {"git_commit", "git_dirty", "code_hash"} & set(read_run().data.tags)


def test_evaluation_of_another_model_is_rejected(trained_project):
    with pytest.raises(PlauditError, match="Evaluate it again"):
        register_model(
            trained_project.model("asgcn"),
            trained_project.evaluation("reviews"),
            trained_project.dataset("tiny"),
            "x",
        )
    assert not Path("mlflow.db").exists()


@pytest.mark.parametrize(
    ("dataset_name", "seconds", "expected_name"),
    [("autumn", "3600.5", "autumn"), (None, None, "tiny.jsonl")],
    ids=["current outputs", "outputs without name and duration"],
)
def test_run_has_name_dataset_and_training_duration(
    trained_project, dataset_name, seconds, expected_name
):
    shutil.copytree(trained_project.model("reviews"), MODEL)
    data = shutil.copytree(trained_project.dataset("tiny"), Path("data"))
    update_json(data / "summary.json", name=dataset_name)
    for role in "extractor", "polarity":
        update_json(MODEL / role / "lineage.json", training_seconds=seconds)

    before = int(1000 * time.time())
    register_model(MODEL, trained_project.evaluation("reviews"), data, "shop")

    run = read_run()
    assert run.info.run_name == f"shop: {Bundle.open(MODEL).name} on {expected_name}"
    assert run.info.status == "FINISHED"
    assert before <= run.info.end_time <= 1000 * time.time()
    if seconds:
        assert run.info.end_time - run.info.start_time == 2 * 3_600_500
    else:
        assert run.info.start_time >= before
    with open_store() as store:
        for field in "dataset.name", "tags.dataset":
            for name, count in (expected_name, 1), ("other", 0):
                runs = store.client.search_runs([run.info.experiment_id], f"{field} = '{name}'")
                assert len(runs) == count
