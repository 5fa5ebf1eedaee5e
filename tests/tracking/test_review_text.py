"""The registry holds review text in the gate split alone, and the user is told so."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq

from plaudit.bundle.manifest import Bundle
from plaudit.pipeline.steps.register import register_model

CONTACT = re.compile(rb"buyer\d+@example\.org|555010\d{4}|example\.org/orders")


def test_only_gate_split_contains_review_text(cli, write_rows):
    rows = [
        {
            "text": f"{'Great' if index % 3 else 'Awful'} kettle. Mail buyer{index}@example.org, "
            f"call 555010{index:04} or see https://example.org/orders/{index}",
            "polarity": "positive" if index % 3 and index % 7 else "negative",
        }
        for index in range(400)
    ]
    outcome = cli("train", write_rows(rows), "--model=linear", "--out=model", "--register=shop")
    assert outcome.status == 0, outcome.err
    assert "can read the text of those reviews" in outcome.err

    files = [*Path().glob("mlflow.db*"), *filter(Path.is_file, Path("mlruns").rglob("*"))]
    (gate,) = (path for path in files if path.name == "gate.parquet")
    assert CONTACT.search(json.dumps(pq.read_table(gate)["text"].to_pylist()).encode())
    assert [path.name for path in files if path != gate and CONTACT.search(path.read_bytes())] == []
    assert not CONTACT.search((outcome.out + outcome.err).encode())


def test_upload_of_plain_text_vocabulary_is_announced(trained_project, monkeypatch, caplog):
    read_vocabulary = Bundle.read_vocabulary
    monkeypatch.setattr(
        Bundle, "read_vocabulary", lambda bundle: replace(read_vocabulary(bundle), hashed=False)
    )
    name = "documents"
    register_model(
        trained_project.model(name),
        trained_project.evaluation(name),
        trained_project.dataset("tiny"),
        name,
    )
    assert "training terms as plain text" in caplog.text
