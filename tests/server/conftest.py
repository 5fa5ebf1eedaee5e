import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from rest import run_server

import plaudit
from plaudit.bundle.manifest import VOCABULARY_FILE, Bundle, finalize_bundle
from plaudit.inference.predictor import Predictor
from plaudit.io.files import read_json, write_json
from plaudit.server.models import ModelManager


@pytest.fixture(scope="session")
def models(onepass):
    return ModelManager(str(onepass))


@pytest.fixture(scope="session")
def local_analyzer(onepass):
    return plaudit.load(onepass)


@pytest.fixture(scope="module")
def client(models):
    """A server that tests share."""
    with run_server(models) as client:
        yield client


@pytest.fixture
def start_server():
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(run_server(*arguments))


@pytest.fixture
def pool():
    with ThreadPoolExecutor(40) as pool:
        yield pool


@pytest.fixture
def blocking_model(start_server, pool, monkeypatch):
    """Makes the model block on a text that starts with BLOCK, and raise on one with FAIL."""
    blocking_model = SimpleNamespace(
        release=threading.Event(), blocked=threading.Semaphore(0), batches=[]
    )
    predict = Predictor.predict

    def predict_or_block(self, reviews):
        texts = [review.text for review in reviews]
        blocking_model.batches.append(texts)
        if any(text.startswith("BLOCK") for text in texts):
            blocking_model.blocked.release()
            assert blocking_model.release.wait(60)
        if any(text.startswith("FAIL") for text in texts):
            raise RuntimeError("an internal secret")
        return predict(self, reviews)

    def submit_blocked(client, *texts):
        future = pool.submit(client.analyze, *texts)
        assert blocking_model.blocked.acquire(timeout=60)
        return future

    blocking_model.submit_blocked = submit_blocked
    monkeypatch.setattr(Predictor, "predict", predict_or_block)
    yield blocking_model
    blocking_model.release.set()


@pytest.fixture(scope="session")
def inverted_bundle(onepass, tmp_path_factory):
    """The same model with its polarities reversed."""
    directory = shutil.copytree(onepass, tmp_path_factory.mktemp("contrary") / "model")
    vocabulary = read_json(directory / VOCABULARY_FILE)
    write_json(directory / VOCABULARY_FILE, vocabulary | {"labels": vocabulary["labels"][::-1]})
    (directory / "bundle.json").unlink()
    finalize_bundle(directory, Bundle.open(onepass).manifest, ["none"], "")
    return directory


@pytest.fixture(scope="session")
def store(onepass, inverted_bundle, tmp_path_factory):
    """A registry in which `shop` 1 is `onepass`, 2 is `inverted_bundle`, and 3 is damaged."""
    from plaudit.tracking.packaging import log_bundle
    from plaudit.tracking.runs import start_run
    from plaudit.tracking.store import open_store

    directory = tmp_path_factory.mktemp("store")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        with open_store(create=True) as store:
            with start_run(store.get_or_create_experiment("shop"), "shop", "", {}):
                sources = [log_bundle(Bundle.open(onepass), "shop")[0]]
            for name in "second", "damaged":
                shutil.copytree(inverted_bundle, directory / name / "artifacts" / "bundle")
                sources.append((directory / name).as_uri())
            (directory / "damaged/artifacts/bundle/model.onnx").write_bytes(b"truncated")
            store.client.create_registered_model("shop")
            for source in sources:
                store.client.create_model_version("shop", source)
            store.client.set_registered_model_alias("shop", "champion", "1")
    return directory
