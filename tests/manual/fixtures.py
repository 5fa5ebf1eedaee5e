"""An environment with tiny data, encoders and vectors, in which the manual runs quickly."""

import os
import re
import shutil
from importlib import metadata

import pytest
from manual.pages import ROOT
from manual.terminal import Terminal
from servers.programs import find_free_port
from speedups import run_fork_server
from tiny_encoder import get_tiny_encoder

from plaudit.config.installation import list_packaged_files

_STARTER_ROW_COUNT = 80
_LAYERS_BY_ENCODER = {
    "intfloat/e5-small-v2": 2,
    "sentence-transformers/all-MiniLM-L6-v2": 4,
    "google-bert/bert-base-chinese": 6,
}


def _install_small_starter(directory):
    """Write package metadata that, on PYTHONPATH, replaces the packaged files by small ones."""
    installed = metadata.distribution("plaudit")
    record = directory / f"plaudit-{installed.version}.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(installed.read_text("METADATA"), encoding="utf-8")
    (record / "RECORD").write_text(
        "".join(f"share/plaudit/{name},,\n" for name in list_packaged_files())
    )
    for name in list_packaged_files():
        text = (ROOT / name).read_text(encoding="utf-8")
        if name.endswith(".jsonl"):
            lines = text.splitlines(keepends=True)
            text = "".join(lines[:: len(lines) // _STARTER_ROW_COUNT][:_STARTER_ROW_COUNT])
        elif name == "params.yaml":  # so that the gate accepts a tiny model
            floors = "floors: {accuracy: 0, macro_f1: 0, span_f1: 0, pair_f1: 0}"
            text, count = re.subn(r"floors: .*", f"{floors}\n  min_reviews: 1", text)
            assert count == 1, "params.yaml must have one `floors` line"
        path = directory / "share" / "plaudit" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _cache_encoders(directory):
    for name, layers in _LAYERS_BY_ENCODER.items():
        model, commit = directory / f"models--{name.replace('/', '--')}", "0" * 40
        shutil.copytree(get_tiny_encoder(layers), model / "snapshots" / commit)
        (model / "refs").mkdir()
        (model / "refs" / "main").write_text(commit)


def _cache_vectors(directory, glove):
    import numpy as np
    import spacy

    nlp = spacy.blank("en")
    for word, *values in map(str.split, glove.read_text(encoding="utf-8").splitlines()):
        nlp.vocab.set_vector(word, np.array(values, dtype="float32"))
    nlp.to_disk(directory / "spacy" / "en_core_web_lg-3.8.0")


@pytest.fixture(scope="module")
def manual_environment(tmp_path_factory, cache, tiny_vectors):
    """The environment variables that select the tiny files and the fork server."""
    directory = tmp_path_factory.mktemp("environment")
    _install_small_starter(directory / "site")
    _cache_encoders(directory / "hub")
    shutil.copytree(cache / "spacy", directory / "cache" / "spacy")
    _cache_vectors(directory / "cache", tiny_vectors)
    variables = {
        "PYTHONPATH": os.pathsep.join([str(directory / "site"), str(ROOT / "src")]),
        "HF_HUB_CACHE": str(directory / "hub"),
        "PLAUDIT_CACHE": str(directory / "cache"),
        "DVC_SITE_CACHE_DIR": str(directory / "dvc"),
        "PET_MASTER_PORT": str(find_free_port()),  # torchrun's
    }
    with run_fork_server(directory, os.environ | variables) as fork_variables:
        yield variables | fork_variables


@pytest.fixture(scope="module")
def open_terminal(manual_environment):
    return lambda directory: Terminal(directory, os.environ | manual_environment)


@pytest.fixture(scope="module")
def add_reviews(starter_rows):
    """Write the input files that the manual expects into a directory, and return the texts."""

    def add(directory):
        import pandas as pd

        rows = starter_rows[::16]
        reviews = pd.DataFrame({"Review": ["The screen is bad.", *(row["text"] for row in rows)]})
        reviews.to_csv(directory / "reviews.csv", index=False)
        reviews.to_excel(directory / "reviews.xlsx", index=False)
        labels = [
            (row["text"], aspect["term"], aspect["polarity"])
            for row in rows
            for aspect in row["aspects"]
        ]
        pd.DataFrame(labels, columns=["text", "aspect", "label"]).to_csv(
            directory / "labelled.csv", index=False
        )
        return list(reviews["Review"])

    return add
