"""Training as real processes: killed, and several at once."""

import json
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from tiny_encoder import get_tiny_encoder

from plaudit.bundle.manifest import Bundle
from plaudit.data import store
from plaudit.models import get_model_class
from plaudit.pipeline.steps.train import train_model
from plaudit.records import POLARITIES, Review
from plaudit.training.workers import launch_workers

# Dropout is off, as each process draws its own. With batches of 3, some leave a process idle.
SETTINGS = {
    "vector_size": 8,
    "hidden": 8,
    "dropout": 0,
    "word_dropout": 0,
    "epochs": 2,
    "batch_size": 3,
    "precision": "fp32",
}
TOLERANCE = 1e-4

two_gpus = pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")


@pytest.fixture
def parsed(trained_project, monkeypatch):
    for library in "GLOO", "NCCL":
        monkeypatch.setenv(f"{library}_SOCKET_IFNAME", "lo")
    return trained_project.dataset("tiny").with_name("parsed")


def write_step(parsed, model, settings):
    experiment = {
        "model": model,
        "dataset": "tiny",
        "settings": settings,
    }
    params = {
        "code": "",
        "datasets": {"tiny": {"path": "x"}},
    }
    Path("params.yaml").write_text(json.dumps(params | {"experiments": {"one": experiment}}))
    return ["step", "train", "one", "--data", str(parsed)]


def assert_bundles_close(first, second, tolerance):
    weights = [load_file(Path(name, "weights.safetensors")) for name in (first, second)]
    torch.testing.assert_close(*weights, rtol=0, atol=tolerance)
    losses = [
        [epoch["loss"] for epoch in Bundle.open(Path(name)).manifest.history]
        for name in (first, second)
    ]
    assert losses[0] == pytest.approx(losses[1], abs=0.001)


def test_killed_run_leaves_no_model_and_resumes_to_identical_bundle(parsed, cli, cache):
    step = write_step(
        parsed,
        "dtda",
        {"hidden": 8, "attention_size": 8, "epochs": 8, "checkpoint_seconds": 0, "device": "cpu"},
    )
    assert cli(*step, "--out", "uninterrupted").status == 0
    with subprocess.Popen(
        ["plaudit", *step, "--out", "killed"], stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if line.startswith("Epoch 2:"))
        process.kill()
    assert not Path("killed").exists()
    outcome = cli(*step, "--out", "killed")
    assert "Resuming after epoch" in outcome.err
    assert "Epoch 1:" not in outcome.err
    assert Bundle.open(Path("killed")).hash == Bundle.open(Path("uninterrupted")).hash
    assert not list(cache.glob("checkpoints/*.pt"))
    assert not list(Path().glob(".killed*"))


def test_two_nodes_under_torchrun_match_one_process(parsed, cli):
    step = write_step(parsed, "asgcn", SETTINGS | {"device": "cpu"})
    assert cli(*step, "--out", "one").status == 0
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    torchrun = ["torchrun", "--nnodes=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    nodes = [
        subprocess.Popen([*torchrun, f"--node-rank={rank}", "-m", "plaudit", *step, "--out", "two"])
        for rank in (0, 1)
    ]
    assert [node.wait(300) for node in nodes] == [0, 0]
    assert_bundles_close("one", "two", TOLERANCE)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=two_gpus)])
def test_two_processes_in_a_pod_match_one_process(parsed, device):
    settings = get_model_class("cia-crf").Settings(
        **SETTINGS | {"device": device, "attention": "none", "batch_size": 9}
    )
    for count, directory in (1, "one"), (2, "two"):
        launch_workers(count, device, train_model, parsed, "cia-crf", settings, [], Path(directory))
    assert_bundles_close("one", "two", TOLERANCE if device == "cpu" else 0.01)


def test_processes_may_need_different_numbers_of_passes(parsed):
    data = Path(shutil.copytree(parsed, "long"))
    # Each review fills a pass, and one process gets three of the five.
    reviews = [
        Review(str(index), f"{word} {word}ish. " * 200, polarity=POLARITIES[index % 2])
        for index, word in enumerate(("stalely", "warmly", "coldly", "richly", "sourly"))
    ]
    store.write_reviews(store.get_split_path(data, "train"), reviews)
    settings = get_model_class("encoder").Settings(
        encoder=get_tiny_encoder(), window=32, dropout=0, epochs=3, precision="fp32", device="cpu"
    )
    for count, directory in (1, "one"), (2, "two"):
        launch_workers(count, "cpu", train_model, data, "encoder", settings, [], Path(directory))
    assert_bundles_close("one", "two", TOLERANCE)
