"""Temporary overrides of the settings that MLflow reads only from environment variables."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from mlflow.environment_variables import MLFLOW_HTTP_REQUEST_TIMEOUT

MIN_BYTES_PER_SECOND = 2_000_000


@contextmanager
def override_environment(**values: str) -> Iterator[None]:
    """Set environment variables for the block, and then restore those variables only."""
    previous_values = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values.keys() - previous_values.keys():
            os.environ.pop(name, None)
        os.environ.update(previous_values)


def use_short_timeouts() -> AbstractContextManager[None]:
    """Shorten the timeout and disable retries, for cleanup while the server may be unreachable."""
    return override_environment(
        MLFLOW_HTTP_REQUEST_TIMEOUT="2", MLFLOW_HTTP_REQUEST_MAX_RETRIES="0"
    )


def extend_transfer_timeout(byte_count: int) -> AbstractContextManager[None]:
    """Extend the request timeout by the time that a transfer of `byte_count` bytes may take.

    The server sends no response until it has copied a whole file to or from S3.
    """
    seconds = MLFLOW_HTTP_REQUEST_TIMEOUT.get() + byte_count // MIN_BYTES_PER_SECOND
    return override_environment(MLFLOW_HTTP_REQUEST_TIMEOUT=str(seconds))
