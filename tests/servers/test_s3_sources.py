"""`s3://` sources on a server that verifies credentials."""

from pathlib import Path

import pytest

from plaudit.config.settings import Source
from plaudit.io.sources import open_source

pytestmark = pytest.mark.servers


def read_source(location):
    with open_source(Source(path=location)) as files:
        return [(file.name, file.read_bytes()) for file in files]


def test_object_is_read_without_keys_that_share_its_prefix(bucket):
    bucket.put_object(Key="one/café reviews.jsonl", Body=b"expected")
    bucket.put_object(Key="one/café reviews.jsonl.old", Body=b"unexpected")
    assert read_source("s3://plaudit/one/café reviews.jsonl") == [
        ("café reviews.jsonl", b"expected")
    ]


@pytest.mark.parametrize("prefix", ["parts", "parts/"])
def test_prefix_is_read_in_key_order(bucket, prefix):
    for key in ("parts/b/x.jsonl", "parts/a/x.jsonl", "parts/.hidden", "parts-old/x.jsonl"):
        bucket.put_object(Key=key, Body=key.encode())
    assert read_source(f"s3://plaudit/{prefix}") == [
        ("x.jsonl", b"parts/a/x.jsonl"),
        ("x.jsonl", b"parts/b/x.jsonl"),
    ]


def test_train_from_s3_matches_local_file(bucket, cli, tiny_data):
    bucket.upload_file(str(tiny_data), "train/tiny.jsonl")
    for data, output in (("s3://plaudit/train/tiny.jsonl", "remote"), (tiny_data, "local")):
        assert cli("train", data, "--model", "linear", "--out", output).status == 0
    remote, local = (
        cli("evaluate", model, tiny_data, "--json").out for model in ("remote", "local")
    )
    assert "accuracy" in remote
    assert remote == local


def test_analyze_from_s3_matches_local_file(bucket, cli, trained_project):
    Path("in.csv").write_text("id;text;stars\n007;Cold soup.;1\n")
    bucket.upload_file("in.csv", "analyze/in.csv")
    remote, local = (
        cli("analyze", source, "--model", trained_project.model("reviews")).out
        for source in ("s3://plaudit/analyze/in.csv", "in.csv")
    )
    assert '"007"' in remote
    assert remote == local


@pytest.mark.parametrize("location", ["s3://plaudit/absent.jsonl", "s3://absent/reviews.jsonl"])
def test_error_names_missing_key_or_bucket(bucket, cli, location):
    outcome = cli("train", location, "--model", "linear", "--out", "model")
    assert outcome.status == 2
    assert location in outcome.err
    assert "Check the bucket" in outcome.err


def test_wrong_secret_is_reported_but_not_printed(bucket, cli, tiny_data, monkeypatch):
    bucket.upload_file(str(tiny_data), "private/tiny.jsonl")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "mistyped-secret")
    outcome = cli("train", "s3://plaudit/private/tiny.jsonl", "--model", "linear", "--out", "model")
    assert outcome.status == 2
    assert "S3 refused" in outcome.err
    assert "credentials" in outcome.err
    assert "mistyped-secret" not in outcome.out + outcome.err
