"""Error messages about the URIs of MLflow and S3. Nothing here opens a connection."""

import pytest
from mlflow.exceptions import MlflowException

from plaudit.errors import PlauditError
from plaudit.io import s3
from plaudit.tracking import store


@pytest.mark.parametrize(
    "uri",
    [
        "postgresql://me:open/sesame@db.example/mlflow",
        "postgresql://db.example/mlflow?user=me&password=sesame",
        f"https://me:{'sesame' * 60}@db.example/mlflow",
    ],
    ids=["slash", "query", "long"],
)
def test_store_error_redacts_password(expect_error, monkeypatch, uri):
    def raise_error(_):
        raise MlflowException(f"No way to {uri} with url: /api?password=sesame today")

    monkeypatch.setattr(store, "_create_client", raise_error)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    message = expect_error("history", "shop")
    assert "sesame" not in message
    assert "://db.example/mlflow with url: /api today" in message


@pytest.mark.parametrize("uri", ["mlflow.example:5000", "mlflow.example", "me:sesame@mlflow:5000"])
def test_tracking_uri_without_scheme_is_rejected(expect_error, monkeypatch, uri):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    message = expect_error("history", "shop")
    assert "Add http://" in message
    assert "sesame" not in message


def test_s3_endpoint_without_scheme_is_rejected(monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", "s3.example:9000")
    with pytest.raises(PlauditError, match="AWS_ENDPOINT_URL in the form http://"):
        s3.list_objects("s3://bucket/key")
