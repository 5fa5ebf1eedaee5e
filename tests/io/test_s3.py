"""Stubbed responses that the S3 server of tests/servers cannot produce."""

import pytest
from botocore.stub import Stubber

from plaudit.errors import PlauditError
from plaudit.io import s3


@pytest.fixture
def stubber(monkeypatch):
    client = s3._create_client()
    monkeypatch.setattr(s3, "_create_client", lambda: client)
    with Stubber(client) as stub:
        yield stub
        stub.assert_no_pending_responses()


def add_page(stubber, *keys, **paging):
    contents = {"Contents": [{"Key": key, "ETag": "e"} for key in keys]} if keys else {}
    stubber.add_response("list_objects_v2", contents | paging)


def test_listing_continues_after_empty_page(stubber):
    add_page(stubber, "parts/a", IsTruncated=True, NextContinuationToken="1")
    add_page(stubber, IsTruncated=True, NextContinuationToken="2")
    add_page(stubber, "parts/b")
    assert list(s3.list_objects("s3://shop/parts/")) == ["parts/a", "parts/b"]


def test_prefix_is_listed_with_prefix_only_permission(stubber):
    stubber.add_client_error("head_object", "403", http_status_code=403)
    add_page(stubber, "parts/a")
    assert list(s3.list_objects("s3://shop/parts")) == ["parts/a"]


def test_forbidden_object_is_not_reported_as_missing(stubber):
    stubber.add_client_error("head_object", "403", http_status_code=403)
    add_page(stubber)
    with pytest.raises(PlauditError, match=r"refused s3://shop/a \(403\)"):
        s3.list_objects("s3://shop/a", required=False)


@pytest.mark.parametrize("code", ["NoSuchKey", "AccessDenied"])
def test_missing_checkpoint_needs_no_list_permission(stubber, code):
    from plaudit.training.checkpoints import Checkpoint

    stubber.add_client_error("get_object", code)
    assert Checkpoint("s3://shop/checkpoints/run.pt").load() is None


def test_wrong_credentials_are_not_treated_as_missing_object(stubber, tmp_path):
    stubber.add_client_error("get_object", "SignatureDoesNotMatch", http_status_code=403)
    with pytest.raises(PlauditError, match="SignatureDoesNotMatch"):
        s3.download_object("s3://shop/a", tmp_path / "a")
