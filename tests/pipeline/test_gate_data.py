"""A gate rule that cannot be applied prevents a promotion, and is reported before training."""

import json
import runpy
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from shared_registry import populate_registry, use_registry

from plaudit.config.settings import Source
from plaudit.pipeline.train_files import TrainingInputs, train_from_files
from plaudit.tracking.champions import Champions
from plaudit.tracking.store import open_store

ADJECTIVES = {"positive": "excellent", "negative": "terrible", "neutral": "average"}
BINARY = {"positive": "positive", "negative": "negative"}
CORRECT = BINARY | {"neutral": "neutral"}
SWAPPED = CORRECT | {"positive": "negative", "negative": "positive"}
FAST_SETTINGS = {"epochs": 8, "learning_rate": 0.1, "split.test": 0.1}


def write_reviews(path, indexes, labels=CORRECT, template="Order {} was {} today."):
    """Write one review for each index. `labels` maps the true polarity to the written label."""
    polarities = list(labels)
    with Path(path).open("w", encoding="utf-8") as file:
        for index in indexes:
            polarity = polarities[index % len(polarities)]
            text = template.format(index, ADJECTIVES[polarity])
            print(json.dumps({"text": text, "polarity": labels[polarity]}), file=file)
    return str(path)


def train_model(path, name="shop", **settings):
    inputs = TrainingInputs({"train": Source(path=path)})
    train_from_files(inputs, "linear", FAST_SETTINGS | settings, Path("model"), name)


def set_champion(version):
    with open_store() as store:
        store.client.set_registered_model_alias("shop", "champion", str(version))


def get_champion():
    with open_store() as store:
        return Champions(store, "shop").get_current_version()


@pytest.fixture(scope="module")
def registry_directory(tmp_path_factory):
    """Versions of `shop`, registered while it had no champion."""
    directory = tmp_path_factory.mktemp("registry")
    with populate_registry(directory):
        train_model(write_reviews("old.jsonl", range(400)))
        # 2: swapped labels, and trained on the gate split of version 1.
        swapped = Source(path=write_reviews("swapped.jsonl", range(1000, 2500), SWAPPED))
        inputs = TrainingInputs({"train": swapped, "extra-1": Source(path="old.jsonl")})
        settings = FAST_SETTINGS | {"split.test": 0}
        train_from_files(inputs, "linear", settings, Path("model"), "shop")
        # 3: no neutral class. 4: no gate split. 5: Chinese.
        train_model(write_reviews("binary.jsonl", range(3000, 3400), BINARY))
        train_model(write_reviews("other.jsonl", range(4000, 4400)), **{"split.gate": 0})
        train_model(
            write_reviews("zh.jsonl", range(400), template="这个订单{}的东西真是{}我们都这样觉得。")
        )
    return directory


@pytest.fixture(autouse=True)
def registry(registry_directory, chdir_to_tmp_path, monkeypatch):
    use_registry(registry_directory, monkeypatch)
    for name in "old.jsonl", "swapped.jsonl":
        shutil.copy(registry_directory / name, ".")
    set_champion(1)


@pytest.fixture
def train_arguments():
    options = [f"--set={key}={FAST_SETTINGS[key]}" for key in ("epochs", "learning_rate")]
    return lambda path, *more: ("train", path, "--model=linear", "--out=new", *options, *more)


def test_no_decision_if_challenger_trained_on_champion_gate_split(cli, expect_error):
    message = expect_error("promote", "shop", "--version=2")
    assert "Only 0 reviews of the champion's gate split" in message
    assert "--version 2 --data FILE" in message
    truth = write_reviews("truth.jsonl", range(9000, 9060))
    assert cli("promote", "shop", "--version=2", "--data", truth).status == 1
    assert get_champion() == "1"


def test_no_decision_if_champion_has_no_gate_split(cli, expect_error):
    set_champion(4)
    assert "version 4, has no gate split" in expect_error("promote", "shop", "--version=1")
    truth = write_reviews("truth.jsonl", range(9000, 9060))
    Path("truth.jsonl").write_text(Path(truth).read_text().replace('"text"', '"words"'))
    outcome = cli("promote", "shop", "--version=1", "--data", truth, "--text-column=words")
    assert (outcome.status, get_champion()) == (0, "1"), outcome.err


def test_column_option_requires_data(expect_error):
    assert "--text-column requires --data" in expect_error("promote", "shop", "--text-column=words")


def test_class_missing_from_challenger_gate_is_scored_on_champion_gate(cli):
    outcome = cli("promote", "shop", "--version=3")
    assert outcome.status == 1
    (row,) = (line for line in outcome.out.splitlines() if "| F1 of neutral on the champ" in line)
    assert "FAIL" in row


@pytest.mark.parametrize(
    ("indexes", "labels", "expected"),
    [
        (range(9000, 9060), BINARY, "The champion predicts neutral"),
        (range(9000, 9060), {"positive": "positive"}, "needs two classes"),
        ([9000, 9001] * 30, BINARY, "Only 2 reviews"),
    ],
)
def test_no_decision_on_incomplete_data(expect_error, indexes, labels, expected):
    data = write_reviews("data.jsonl", indexes, labels)
    assert expected in expect_error("promote", "shop", "--version=3", "--data", data)
    assert get_champion() == "1"


def test_no_decision_if_test_texts_are_missing(expect_error, request):
    with open_store() as store:
        store.client.delete_registered_model_alias("shop", "champion")
        run = store.client.get_run(store.client.get_model_version("shop", "1").run_id)
    path = Path(unquote(urlsplit(run.info.artifact_uri).path), "data", "test_texts.txt")
    moved_path = path.rename(path.with_suffix(".moved"))
    request.addfinalizer(lambda: moved_path.rename(path))  # other tests share the artifacts
    assert "version 1 has no test_texts.txt" in expect_error("promote", "shop", "--version=1")


def test_another_language_is_refused(cli):
    outcome = cli("promote", "shop", "--version=5")
    assert (outcome.status, "language is zh, not en" in outcome.out) == (1, True)


def test_extra_file_keeps_champion_gate_split_out_of_training(cli, train_arguments):
    training = cli(*train_arguments("swapped.jsonl", "--extra=old.jsonl", "--register=shop"))
    assert "in the champion's gate split" in training.err
    outcome = cli("promote", "shop")
    assert (outcome.status, "on the champion's gate falls" in outcome.out) == (1, True)


@pytest.mark.parametrize(
    ("indexes", "options"),
    [(range(600), []), (range(5000, 5400), ["--from=models:/shop@champion"])],
    ids=["grown file", "from the champion"],
)
def test_monthly_retraining_is_promoted(cli, train_arguments, indexes, options):
    data = write_reviews("data.jsonl", indexes)
    assert cli(*train_arguments(data, "--register=shop", *options)).status == 0
    outcome = cli("promote", "shop")
    assert (outcome.status, get_champion()) == (0, "6"), outcome


def test_small_gate_split_stops_before_training(cli, expect_error, train_arguments):
    arguments = train_arguments(write_reviews("few.jsonl", range(100)), "--register=other")
    message = expect_error(*arguments)
    assert ("the gate needs 20" in message, "split.gate=0;" in message) == (True, True)
    assert not Path("new").exists()
    outcome = cli(*arguments, "--set=split.gate=0")
    assert (outcome.status, "will need --data" in outcome.err) == (0, True)


def test_gate_split_that_start_model_trained_on_stops_before_training(
    expect_error, train_arguments
):
    train_model("old.jsonl", None)
    message = expect_error(*train_arguments("old.jsonl", "--from=model", "--register=other"))
    assert "Only 0 reviews of the gate split" in message
    assert not Path("new").exists()


@pytest.mark.parametrize(
    ("champion", "expected"), [(2, "Only 0 reviews of the gate split"), (5, "language is en")]
)
def test_conflict_with_champion_stops_before_training(
    expect_error, train_arguments, champion, expected
):
    set_champion(champion)
    assert expected in expect_error(*train_arguments("old.jsonl", "--register=shop"))
    assert not Path("new").exists()


@pytest.fixture
def run_promote_component(tmp_path):
    """Run Kubeflow's promote step on a registered version, and return its result."""
    from kfp.dsl import Markdown, Model

    from plaudit.api import open_bundle
    from plaudit.pipeline.stages import STAGES

    def run(version):
        with open_bundle(f"models:/shop/{version}") as bundle:
            bundle.copy(tmp_path / "artifact" / STAGES["train"].get_output_path("shop"))
        model, comparison = Model(uri=str(tmp_path / "artifact")), Markdown(uri="comparison.md")
        path = Path(__file__).parents[2] / "components" / "promote.py"
        return runpy.run_path(path)["promote"].python_func("shop", model, "{}", comparison)

    return run


def test_kubeflow_step_shows_and_fails_on_no_decision(run_promote_component):
    with pytest.raises(SystemExit, match="2"):
        run_promote_component(2)
    assert "cannot decide" in Path("comparison.md").read_text()


def test_kubeflow_rerun_does_not_restore_rolled_back_version(cli, run_promote_component):
    truth = write_reviews("truth.jsonl", range(9000, 9060))
    assert cli("promote", "shop", "--version=4", "--data", truth).status == 0
    assert cli("rollback", "shop").status == 0
    assert run_promote_component(4) is False
    assert "rolled back" in Path("comparison.md").read_text()
    assert get_champion() == "1"
