"""Read and write S3 objects, with the credentials and the endpoint of boto3's configuration."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import boto3
from boto3.exceptions import Boto3Error, S3UploadFailedError
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from plaudit.errors import PlauditError
from plaudit.io.listing import select_data_files

log = logging.getLogger(__name__)

# An unreachable or unresponsive server fails a step within a minute.
_CLIENT_CONFIG = Config(
    connect_timeout=5, read_timeout=12, retries={"mode": "standard", "total_max_attempts": 3}
)


def download_objects(location: str, directory: Path) -> list[Path]:
    """Copy an object, or every object under a prefix, into `directory`, and return the copies."""
    files = []
    with _connect(location) as (client, bucket, _):
        for index, key in enumerate(list_objects(location)):
            # A key may contain `..`, so only its last component is used as a path.
            target = directory / str(index) / key.rpartition("/")[2]
            target.parent.mkdir()
            client.download_file(bucket, key, str(target))
            files.append(target)
    return files


def download_object(location: str, path: Path) -> bool:
    """Copy one object to `path`, and return whether it exists. Needs only s3:GetObject."""
    with _connect(location) as (client, bucket, key):
        try:
            body = client.get_object(Bucket=bucket, Key=key)["Body"]
        except ClientError as error:
            # Without s3:ListBucket, a missing key is AccessDenied. Bad keys have other codes.
            if (code := error.response["Error"]["Code"]) not in ("NoSuchKey", "AccessDenied"):
                raise
            if code == "AccessDenied":
                log.info("%s does not exist, or s3:GetObject is denied for it.", location)
            return False
        with body, path.open("wb") as stream:
            shutil.copyfileobj(body, stream)
    return True


def list_etags(prefix: str) -> dict[str, str]:
    """Map the location of every object that starts with `prefix` to its ETag."""
    with _connect(prefix) as (client, bucket, key):
        etags = _list_keys(client, bucket, key)
    return {f"s3://{bucket}/{key}": etag for key, etag in etags.items()}


def list_objects(location: str, *, required: bool = True) -> dict[str, str]:
    """Map the key of an object, or of each data object under a prefix, to its ETag.

    With `required`, raise PlauditError if there is none.
    """
    with _connect(location) as (client, bucket, key):
        forbidden_error = None
        if key and not key.endswith("/"):
            # Try the key first, since reading one object does not require s3:ListBucket.
            try:
                return {key: client.head_object(Bucket=bucket, Key=key)["ETag"]}
            except ClientError as error:
                # A policy for `reviews/*` gives 403 for `reviews`, but may allow listing it.
                if (code := error.response["Error"]["Code"]) not in ("403", "404", "NoSuchKey"):
                    raise
                forbidden_error = error if code == "403" else None
            key += "/"
        etags = _list_keys(client, bucket, key)
        selected_names = select_data_files(
            location,
            (object_key.removeprefix(key) for object_key in etags),
            lambda name: client.get_object(Bucket=bucket, Key=key + name)["Body"].read(),
        )
        selected_etags = {key + name: etags[key + name] for name in selected_names}
        if forbidden_error and not selected_etags:
            raise forbidden_error
    if required and not selected_etags:
        raise PlauditError(f"{location} does not exist in S3. Check the bucket and the key.")
    return selected_etags


def _list_keys(client: Any, bucket: str, prefix: str) -> dict[str, str]:
    pages = client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
    entries = (entry for page in pages for entry in page.get("Contents", ()))
    return {entry["Key"]: entry["ETag"] for entry in entries if not entry["Key"].endswith("/")}


def upload_file(path: Path, location: str) -> None:
    """Upload the file at `path` to the S3 URI `location`."""
    with _connect(location) as (client, bucket, key):
        client.upload_file(str(path), bucket, key)


def delete_object(location: str) -> None:
    """Delete the object at the S3 URI `location`."""
    with _connect(location) as (client, bucket, key):
        client.delete_object(Bucket=bucket, Key=key)


@contextmanager
def _connect(location: str) -> Iterator[tuple[Any, str, str]]:
    """Yield a client, the bucket and the key, and convert boto3's exceptions into PlauditError."""
    bucket, _, key = location[len("s3://") :].partition("/")
    try:
        yield _create_client(), bucket, key
    except (ClientError, S3UploadFailedError) as error:
        cause = error if isinstance(error, ClientError) else error.__context__
        code = getattr(cause, "response", {}).get("Error", {}).get("Code")
        raise PlauditError(
            f"S3 refused {location} ({code}). "
            "Check the bucket, the key, your AWS credentials and their permissions."
        ) from None
    except (BotoCoreError, Boto3Error) as error:
        raise PlauditError(
            f"Cannot reach S3 for {location} ({type(error).__name__}). "
            "Check AWS_ENDPOINT_URL, your connection and your AWS credentials."
        ) from None


def _create_client() -> Any:
    try:
        return boto3.session.Session().client("s3", config=_CLIENT_CONFIG)
    except BotoCoreError:  # some are ValueErrors too
        raise
    except ValueError:
        raise PlauditError(
            "The S3 endpoint is not a valid URL. "
            "Set AWS_ENDPOINT_URL in the form http://HOST:PORT or https://HOST."
        ) from None
