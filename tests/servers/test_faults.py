"""Errors when a server is down, unresponsive or rejects credentials, and concurrent promotions."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from servers.programs import Relay, find_free_port

from plaudit.bundle.manifest import Bundle

pytestmark = pytest.mark.servers

WRONG_SECRET = "mistyped-secret"
TIMEOUT_SECONDS = 60
TRAINING_SECONDS = 90  # for the check against the champion and for training, on a busy machine


def build_train_command(data, name):
    return "train", data, "--model=linear", "--set=epochs=1", "--out", name, "--register", name


@pytest.fixture(scope="module")
def attempts(shell, s3_server, mlflow_server, artifact_link, tiny_data, tmp_path_factory):
    """Train and register once under each injected fault.

    A run that is blocked on an unresponsive server uses no CPU, so the next one starts meanwhile.
    """
    directory, closed_endpoint = tmp_path_factory.mktemp("faults"), f"127.0.0.1:{find_free_port()}"
    remote, outcomes = "s3://plaudit/faults/tiny.jsonl", {}

    def start_attempt(name, data, silent=None, **variables):
        command = "plaudit", *build_train_command(data, name)
        options = {"cwd": directory, "env": os.environ | s3_server | mlflow_server | variables}
        outcomes[name] = pool.submit(
            shell, *command, check=False, timeout=TRAINING_SECONDS + TIMEOUT_SECONDS, **options
        )
        while not (outcomes[name].done() or (silent and silent.fault_hit.is_set())):
            time.sleep(0.1)

    with ExitStack() as stack:
        s3, mlflow, fading = (
            stack.enter_context(closing(Relay(urlsplit(url).port)))
            for url in (s3_server["AWS_ENDPOINT_URL"], *[mlflow_server["MLFLOW_TRACKING_URI"]] * 2)
        )
        with artifact_link.inject_fault("down"), ThreadPoolExecutor() as pool:
            start_attempt("artifacts-down", tiny_data)
        for relay in (s3, mlflow, artifact_link):
            stack.enter_context(relay.inject_fault("silent"))
        stack.enter_context(fading.inject_fault("fading"))
        with ThreadPoolExecutor() as pool:
            start_attempt("mlflow-fading", tiny_data, fading, MLFLOW_TRACKING_URI=fading.url)
            start_attempt("s3-silent", remote, s3, AWS_ENDPOINT_URL=s3.url)
            start_attempt("mlflow-silent", tiny_data, mlflow, MLFLOW_TRACKING_URI=mlflow.url)
            start_attempt("artifacts-silent", tiny_data, artifact_link)
            start_attempt("s3-down", remote, AWS_ENDPOINT_URL=f"http://{closed_endpoint}")
            start_attempt("s3-refusing", remote, AWS_SECRET_ACCESS_KEY=WRONG_SECRET)
            start_attempt(
                "mlflow-down",
                tiny_data,
                MLFLOW_TRACKING_URI=f"http://me:{WRONG_SECRET}@{closed_endpoint}",
            )
            start_attempt("mlflow-refusing", tiny_data, MLFLOW_TRACKING_PASSWORD=WRONG_SECRET)
    return directory, outcomes


@pytest.fixture
def check_failure(passwords, mlflow_server):
    def check(outcome, *words):
        assert outcome.status == 2, outcome.err
        message = outcome.err.splitlines()[-1]
        assert message.startswith("Error: ")
        for word in words:
            assert word in message
        secrets = WRONG_SECRET, mlflow_server["MLFLOW_TRACKING_PASSWORD"], *passwords.values()
        for forbidden in ("Traceback", *secrets):
            assert forbidden not in outcome.out + outcome.err

    return check


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("s3-down", "Cannot reach S3"),
        ("s3-silent", "Cannot reach S3"),
        ("s3-refusing", "S3 refused"),
    ],
)
def test_s3_source_error_is_reported_within_timeout(attempts, check_failure, fault, words):
    directory, outcomes = attempts
    check_failure(outcomes[fault].result(), words)
    assert not (directory / fault).exists()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("mlflow-down", ["MLflow"]),
        ("mlflow-silent", ["MLflow"]),
        ("mlflow-fading", ["MLflow"]),
        ("mlflow-refusing", ["MLflow", "MLFLOW_TRACKING_PASSWORD"]),
        ("artifacts-down", ["MLflow", "S3"]),
        ("artifacts-silent", ["MLflow", "S3"]),
    ],
)
def test_failed_registration_keeps_model_and_retry_registers_once(
    attempts, check_failure, cli, registry, tiny_data, fault, words
):
    directory, outcomes = attempts
    check_failure(outcomes[fault].result(), *words)
    saved_hash = Bundle.open(shutil.copytree(directory / fault, Path(fault))).hash
    assert not registry.search_model_versions(f"name = '{fault}'")

    for _ in range(2):
        assert cli(*build_train_command(tiny_data, fault)).status == 0
    (version,) = registry.search_model_versions(f"name = '{fault}'")
    assert version.tags["bundle_hash"] == saved_hash
    finished = registry.search_runs(
        [registry.get_run(version.run_id).info.experiment_id],
        f"run_name LIKE '{fault}: %' and status = 'FINISHED'",
    )
    assert [run.info.run_id for run in finished] == [version.run_id]


def test_dropped_response_adds_no_duplicate_version(
    cli, registry, mlflow_server, monkeypatch, tiny_data
):
    with closing(Relay(urlsplit(mlflow_server["MLFLOW_TRACKING_URI"]).port)) as relay:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", relay.url)
        relay.lost = b"/model-versions/create"
        statuses = [cli(*build_train_command(tiny_data, "unanswered")).status for _ in range(2)]
    assert len(registry.search_model_versions("name = 'unanswered'")) == 1
    assert statuses == [2, 0]


@pytest.mark.usefixtures("lenient_project")
def test_promotion_during_s3_outage_changes_nothing(
    shell, train, registry, history, artifact_link, check_failure, tiny_data
):
    train(tiny_data, "stranded")
    with artifact_link.inject_fault("down"):
        check_failure(
            shell("plaudit", "promote", "stranded", check=False, timeout=TIMEOUT_SECONDS), "S3"
        )
    assert not registry.get_registered_model("stranded").aliases
    assert history("stranded") == []


@pytest.mark.usefixtures("lenient_project")
def test_concurrent_promotions_are_serialized(shell, train, registry, champion, history, tiny_data):
    # The limit is never reached, so the two differ in their settings alone and both pass the gate.
    for limit in (100_000, 200_000):
        train(tiny_data, "contested", f"max_features={limit}")
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                lambda number: shell("plaudit", "promote", "contested", "--version", number), (1, 2)
            )
        )

    last = champion("contested")
    first = 3 - last
    assert history("contested") == [("promoted", first, None), ("promoted", last, first)]
    names = [model.name for model in registry.search_registered_models("name LIKE 'contested%'")]
    assert names == ["contested"]
