import json
from itertools import count
from pathlib import Path

import pytest
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from shared_registry import populate_registry, use_registry

from plaudit.config.settings import Source
from plaudit.errors import PlauditError
from plaudit.pipeline.train_files import TrainingInputs, train_from_files
from plaudit.tracking import locks
from plaudit.tracking.champions import Champions, Decision
from plaudit.tracking.registry import resolve_model_uri
from plaudit.tracking.store import open_store

PARAMS = """{code: x, datasets: {}, corpora: {}, vectors: {}, experiments: {}, analyzers: {},
promotion: {floors: {accuracy: 0, macro_f1: 0}, tolerance: 1}}"""
WEAK, STRONG, DOCUMENTS, WITHOUT_GATE = 1, 2, 3, 4
WRITE_METHODS = (
    "create_run",
    "set_registered_model_alias",
    "delete_registered_model",
    "set_terminated",
)


@pytest.fixture(scope="module")
def data_path(tmp_path_factory, starter_rows):
    path = tmp_path_factory.mktemp("data") / "starter.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in starter_rows))
    return path


@pytest.fixture(scope="module")
def registry(tmp_path_factory, data_path):
    directory = tmp_path_factory.mktemp("registry")
    with populate_registry(directory):
        for values in {"max_features": 3}, {}, {"task": "document"}, {"split.gate": 0}:
            values |= {"split.test": 0.1, "epochs": 6}
            train_from_files(
                TrainingInputs({"train": Source(path=str(data_path))}),
                "linear",
                values,
                directory / "model",
                "shop",
            )
    return directory


@pytest.fixture(autouse=True)
def project(registry, chdir_to_tmp_path, monkeypatch):
    use_registry(registry, monkeypatch)
    Path("dvc.yaml").touch()
    Path("params.yaml").write_text(PARAMS)


def read_state():
    with open_store() as store:
        champions = Champions(store, "shop")
        return champions.get_current_version(), [
            (entry.action, entry.version) for entry in champions.read_history()
        ]


def list_statuses():
    with open_store() as store:
        runs = store.client.search_runs([store.get_or_create_experiment("plaudit-promotions")])
    return [run.info.status for run in runs]


def set_alias(version):
    with open_store() as store:
        store.client.set_registered_model_alias("shop", "champion", str(version))


def promote_versions(*versions):
    with open_store() as store:
        champions = Champions(store, "shop")
        for version in versions:
            assert champions.apply_decision(
                Decision("promoted", str(version), champions.get_current_version()), ""
            )


@pytest.fixture
def run_with_failure(expect_error, monkeypatch):
    """Run a command while one method of the MLflow client raises."""

    monkeypatch.setattr(locks, "STALE_SECONDS", 0)

    def raise_error(*_, **__):
        raise MlflowException("The connection broke.")

    def run(method, *command):
        with monkeypatch.context() as patch:
            patch.setattr(MlflowClient, method, raise_error)
            assert "connection broke" in expect_error(*command)

    return run


def test_promote_refuse_and_roll_back(cli, expect_error):
    assert cli("promote", "shop", "--version", WEAK).status == 0
    better = cli("promote", "shop", "--version", STRONG)
    assert (better.status, "95% interval" in better.out) == (0, True)
    assert resolve_model_uri("models:/shop@champion") == "models:/shop/2"
    assert "already" in cli("promote", "shop", "--version", STRONG).out
    worse = cli("promote", "shop", "--version", WEAK)
    assert (worse.status, "accuracy falls" in worse.out) == (1, True)
    assert read_state()[0] == "2"
    assert cli("rollback", "shop").status == 0
    assert read_state() == (
        "1",
        [("promoted", "1"), ("promoted", "2"), ("refused", "1"), ("rolled back", "1")],
    )
    assert "none to restore" in expect_error("rollback", "shop")


@pytest.mark.parametrize("is_manual", [False, True])
def test_rolled_back_version_returns_only_when_named(cli, is_manual):
    with open_store() as store:
        for version in DOCUMENTS, WITHOUT_GATE:
            store.client.delete_model_version("shop", str(version))
    promote_versions(WEAK, STRONG)
    if is_manual:
        set_alias(WEAK)
    else:
        assert cli("rollback", "shop").status == 0
    for _ in range(2):
        outcome = cli("promote", "shop")
        assert (outcome.status, "--version 2" in outcome.out, read_state()[0]) == (1, True, "1")
    assert cli("promote", "shop", "--version", STRONG).status == 0
    assert read_state()[0] == "2"


def test_rolled_back_bundle_is_recognized_under_a_new_version_number(cli):
    promote_versions(WEAK, STRONG)
    cli("rollback", "shop")
    with open_store() as store:
        version = store.client.get_model_version("shop", str(STRONG))
        store.client.delete_model_version("shop", str(STRONG))
        store.client.create_model_version("shop", version.source, version.run_id, version.tags)
    outcome = cli("promote", "shop")
    assert (outcome.status, "rolled back" in outcome.out) == (1, True)


def test_rollback_skips_a_version_that_was_rolled_back(cli):
    promote_versions(3, 1, 2, 1)
    cli("rollback", "shop")
    assert "Version 3 of shop is the champion again" in cli("rollback", "shop").out


def test_default_floors_apply_outside_project(cli):
    Path("params.yaml").unlink()
    outcome = cli("promote", "shop", "--version", WEAK)
    assert (outcome.status, "below the floor of 60.0%" in outcome.out) == (1, True)
    assert read_state() == (None, [("refused", "1")])


def test_another_task_is_refused(cli):
    set_alias(WEAK)
    outcome = cli("promote", "shop", "--version", DOCUMENTS)
    assert (outcome.status, "Its task is document" in outcome.out) == (1, True)


def test_manual_move_is_logged_and_can_be_rolled_back(cli):
    cli("promote", "shop", "--version", STRONG)
    set_alias(WEAK)
    assert cli("rollback", "shop").status == 0
    assert read_state() == ("2", [("promoted", "2"), ("moved by hand", "1"), ("rolled back", "2")])


@pytest.mark.parametrize("method", WRITE_METHODS)
def test_retry_completes_failed_rollback_exactly_once(cli, run_with_failure, method):
    promote_versions(1, 2, 3)
    before = read_state()
    after = "2", [*before[1], ("rolled back", "2")]
    run_with_failure(method, "rollback", "shop")
    assert read_state() in (before, after)
    assert "Version 2 of shop is the champion again" in cli("rollback", "shop").out
    assert read_state() == after
    assert "Version 1 of shop is the champion again" in cli("rollback", "shop").out


@pytest.mark.parametrize("method", WRITE_METHODS)
def test_retry_completes_failed_promotion(cli, run_with_failure, method):
    promote_versions(WEAK)
    before, after = read_state(), ("2", [("promoted", "1"), ("promoted", "2")])
    run_with_failure(method, "promote", "shop", "--version", STRONG)
    assert read_state() in (before, after)
    assert cli("promote", "shop", "--version", STRONG).status == 0
    assert read_state() == after
    assert "RUNNING" not in list_statuses()
    assert cli("rollback", "shop").status == 0
    assert read_state() == ("1", [*after[1], ("rolled back", "1")])


@pytest.mark.parametrize(
    ("method", "status"),
    [("set_registered_model_alias", "FAILED"), ("delete_registered_model", "FINISHED")],
)
def test_failed_promotion_terminates_its_run(run_with_failure, method, status):
    run_with_failure(method, "promote", "shop", "--version", STRONG)
    assert list_statuses() == [status]


def test_history_omits_promotion_that_did_not_move_alias(cli, run_with_failure):
    promote_versions(DOCUMENTS, WEAK)
    run_with_failure("set_registered_model_alias", "promote", "shop", "--version", STRONG)
    assert cli("rollback", "shop").status == 0
    assert read_state() == ("3", [("promoted", "3"), ("promoted", "1"), ("rolled back", "3")])


def test_retried_request_logs_one_decision(cli, monkeypatch):
    create_run, clock = MlflowClient.create_run, count(1)

    def create_twice(*arguments, **options):
        create_run(*arguments, start_time=next(clock), **options)
        return create_run(*arguments, start_time=next(clock), **options)

    monkeypatch.setattr(MlflowClient, "create_run", create_twice)
    promote_versions(1, 2, 3)
    for version in 2, 1:
        assert f"Version {version} of shop is the champion again" in cli("rollback", "shop").out
    assert [version for _, version in read_state()[1]] == ["1", "2", "3", "2", "1"]


def test_rollback_skips_deleted_versions(cli, expect_error):
    promote_versions(1, 2, 3, 4)
    with open_store() as store:
        for version in "1", "3":
            store.client.delete_model_version("shop", version)
    printed = cli("rollback", "shop").out
    assert printed == "Version 2 of shop is the champion again. Version 3 has been deleted.\n"
    assert read_state()[1][4:] == [("rolled back", "2")]
    assert "Version 1 has been deleted" in expect_error("rollback", "shop")
    assert read_state()[0] == "2"


def test_gate_excludes_training_and_test_texts(cli, expect_error, data_path):
    on_gate = cli("promote", "shop", "--version", WEAK).out
    cli("promote", "shop", "--version", STRONG)
    on_all = cli("promote", "shop", "--version", WEAK, "--data", data_path).out

    def read_accuracy(report):
        return next(line for line in report.splitlines() if line.startswith("| accuracy ")).split()[
            3:6
        ]

    assert read_accuracy(on_all) == read_accuracy(on_gate)
    # This champion was trained on the challenger's gate split.
    set_alias(WITHOUT_GATE)
    assert "Only 0 reviews" in expect_error(
        "promote", "shop", "--version", STRONG, "--data", data_path
    )


def test_champion_gate_split_detects_model_trained_on_swapped_labels(cli, data_path):
    Path("params.yaml").write_text(PARAMS.replace("tolerance: 1", "tolerance: 0.05"))
    set_alias(WEAK)
    swapped = (
        data_path.read_text().replace('"positive"', '"was"').replace('"negative"', '"positive"')
    )
    Path("swapped.jsonl").write_text(swapped.replace('"was"', '"negative"'))
    settings = "--set=split.test=0.1", "--set=epochs=6"
    assert (
        cli(
            "train", "swapped.jsonl", "--model=linear", "--out=new", "--register=shop", *settings
        ).status
        == 0
    )
    outcome = cli("promote", "shop")
    rows = {line.split("|")[1].strip(): line for line in outcome.out.splitlines() if "|" in line}
    assert (outcome.status, "FAIL" in rows["accuracy"]) == (1, False)
    assert "FAIL" in rows["accuracy on the champion's gate"]


def test_invalid_arguments_give_specific_errors(expect_error, write_rows, data_path):
    assert "Version 4 has no gate split" in expect_error("promote", "shop")
    assert "no model 'shopp'" in expect_error("promote", "shopp")
    assert "version=9" in expect_error("promote", "shop", "--version", 9)
    assert "cannot name a model" in expect_error("promote", "x' or name = 'shop")
    row = json.loads(data_path.read_text().splitlines()[0])
    few = write_rows([row | {"text": row["text"] + " Truly."}])
    assert "the gate needs 20" in expect_error("promote", "shop", "--data", few)
    assert read_state() == (None, [])


def test_decision_is_not_applied_if_champion_changed():
    set_alias(STRONG)
    with open_store() as store:
        assert not Champions(store, "shop").apply_decision(Decision("promoted", "1", None), "")
    assert read_state()[0] == "2"


def test_stale_lock_is_acquired_and_previous_owner_cannot_write(monkeypatch):
    monkeypatch.setattr(locks, "STALE_SECONDS", 0)
    with open_store() as store:
        with (
            locks.lock_model(store.client, "shop") as verify_expired_lock,
            locks.lock_model(store.client, "shop") as verify_current_lock,
        ):
            verify_current_lock()
            with pytest.raises(PlauditError, match="lock on shop expired"):
                verify_expired_lock()
        assert [model.name for model in store.client.search_registered_models()] == ["shop"]
