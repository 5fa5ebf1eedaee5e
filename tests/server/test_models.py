"""Model selection: the target of an alias in a real registry, or the starter."""

import shutil
import threading
from pathlib import Path

import pytest
from rest import wait_until

import plaudit
from plaudit.inference import starter
from plaudit.io.files import read_json, write_json
from plaudit.server import models as models_module
from plaudit.server.models import ModelManager
from plaudit.tracking.store import open_store

TEXT = "The service was slow, but the food was great."
ALIAS = "models:/shop@champion"


@pytest.fixture
def alias_manager(store):
    shutil.copy(store / "mlflow.db", ".")
    return ModelManager(ALIAS)


def move_alias(version):
    with open_store() as store:
        store.client.set_registered_model_alias("shop", "champion", version)


def read_health(client):
    health = client.get("/health").json()
    assert client.get_metric("plaudit_model_stale") == (health["status"] == "stale")
    assert client.analyze(TEXT)["model"] == health["model"]
    return health["status"], health["model"]["version"], health.get("fault")


def test_swaps_under_load_drop_no_request_and_report_the_model(
    start_server, alias_manager, pool, local_analyzer, inverted_bundle
):
    client, stop = start_server(alias_manager), threading.Event()
    rows = [{"text": TEXT, "aspects": ["food"]}] * 3
    expected = {"1": local_analyzer.analyze(rows), "2": plaudit.load(inverted_bundle).analyze(rows)}
    assert expected["1"][0]["aspects"] != expected["2"][0]["aspects"]

    def send_requests():
        versions = set()
        while not stop.wait(0.01):
            response = client.analyze(*rows)
            assert response["results"] == expected[response["model"]["version"]]
            assert response["model"]["name"] == response["results"][0]["model"]
            versions.add(response["model"]["version"])
        return versions

    futures = [pool.submit(send_requests) for _ in range(4)]
    try:
        for version in "2", "1":
            move_alias(version)
            alias_manager.refresh()
            for _ in range(10):
                assert client.analyze(TEXT)["model"]["version"] == version
    finally:
        stop.set()
    assert set().union(*(future.result() for future in futures)) == {"1", "2"}
    assert client.get_metric("plaudit_model_swaps_total") == 2


def test_pending_request_keeps_its_model_across_a_swap(start_server, alias_manager, blocking_model):
    client = start_server(alias_manager)
    future = blocking_model.submit_blocked(client, *["BLOCK " + TEXT] * 400)
    move_alias("2")
    with alias_manager.poll_alias(0.01):
        wait_until(lambda: alias_manager.swap_count)
    blocking_model.release.set()
    model, results = future.result().values()
    assert (model["version"], {result["model"] for result in results}) == ("1", {model["name"]})
    assert read_health(client) == ("ok", "2", None)


def test_load_failure_is_reported_and_retried_later(start_server, alias_manager, monkeypatch):
    client, attempts, load = start_server(alias_manager), [], models_module.load
    monkeypatch.setattr(models_module, "load", lambda model: attempts.append(model) or load(model))
    move_alias("3")
    for _ in range(2):
        alias_manager.refresh()
    status, version, error = read_health(client)
    assert (status, version, attempts) == ("stale", "1", ["models:/shop/3"])
    assert "models:/shop/3 cannot be loaded" in error

    move_alias("1")
    alias_manager.refresh()
    assert (read_health(client), len(attempts)) == (("ok", "1", None), 1)

    monkeypatch.setattr(models_module, "RETRY_SECONDS", 0)
    move_alias("3")
    for _ in range(2):
        alias_manager.refresh()
    assert len(attempts) == 3


def test_version_that_fails_warmup_is_not_served(
    start_server, alias_manager, blocking_model, monkeypatch
):
    monkeypatch.setitem(models_module._WARMUP_INPUTS, "en", ("FAIL", ""))
    move_alias("2")
    alias_manager.refresh()
    assert read_health(start_server(alias_manager))[:2] == ("stale", "1")


@pytest.mark.parametrize(("field", "value"), [("task", "document"), ("language", "zh")])
def test_version_with_another_task_or_language_is_not_served(
    start_server, alias_manager, trained_project, onepass, tmp_path, field, value
):
    source = trained_project.model("documents") if field == "task" else onepass
    manifest = shutil.copytree(source, tmp_path / "other/artifacts/bundle") / "bundle.json"
    write_json(manifest, read_json(manifest) | {field: value})
    with open_store() as store:
        store.client.create_model_version("shop", (tmp_path / "other").as_uri())
    client = start_server(alias_manager)
    move_alias("4")
    alias_manager.refresh()
    status, version, error = read_health(client)
    assert (status, version) == ("stale", "1")
    assert f"{field} is {value}" in error
    move_alias("2")
    alias_manager.refresh()
    assert read_health(client) == ("ok", "2", None)


def test_model_is_served_while_registry_is_unavailable(start_server, alias_manager, monkeypatch):
    client = start_server(alias_manager)
    with monkeypatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", "sqlite:///gone.db")
        alias_manager.refresh()
    status, version, error = read_health(client)
    assert (status, version, "no registry" in error) == ("stale", "1", True)
    alias_manager.refresh()
    assert read_health(client) == ("ok", "1", None)


def test_reused_version_number_loads_the_new_model(alias_manager, store):
    before = alias_manager.current.describe()
    with open_store() as registry:
        registry.client.delete_registered_model("shop")
        registry.client.create_registered_model("shop")
        registry.client.create_model_version("shop", (store / "second").as_uri())
    move_alias("1")
    alias_manager.refresh()
    after = alias_manager.current.describe()
    assert (after["version"], after["name"] == before["name"]) == ("1", False)


def test_request_never_trains_starter_but_loads_it_once_cached(
    start_server, onepass, tmp_path, monkeypatch
):
    monkeypatch.setenv("PLAUDIT_CACHE", str(tmp_path / "cache"))
    trained_directories = []
    monkeypatch.setattr(
        starter,
        "_train_starter",
        lambda _, directory: trained_directories.append(shutil.copytree(onepass, directory)),
    )
    client = start_server(ModelManager(None))
    english, chinese = client.analyze(TEXT, "屏幕很好")["results"]
    assert (english["status"], chinese["status"], len(trained_directories)) == ("ok", "failed", 1)
    assert "not trained yet" in chinese["error"]

    manifest = Path(shutil.copytree(onepass, starter.locate_starter("zh")), "bundle.json")
    write_json(manifest, read_json(manifest) | {"language": "zh"})
    response = client.analyze("屏幕很好")
    assert response["results"] == plaudit.load().analyze("屏幕很好")
    assert response["model"]["name"] == response["results"][0]["model"] != english["model"]
