"""A distributed lock that is stored in the model registry.

MLflow has no compare-and-swap for an alias, but it rejects a duplicate registered model name.
The lock is a registered model, whose description is the owner's token.
"""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mlflow import MlflowClient

from plaudit.errors import PlauditError
from plaudit.tracking.store import (
    ALREADY_EXISTS,
    NOT_FOUND,
    find_registered_model,
    suppress_error_codes,
)

STALE_SECONDS = 60.0
"""An owner needs only a few requests, so a lock that is held this long is treated as abandoned."""
_POLL_SECONDS = 0.3


@contextmanager
def lock_model(client: MlflowClient, name: str) -> Iterator[Callable[[], None]]:
    """Lock the model `name`. Yield a function that raises if the lock was lost, to guard writes."""
    lock_name, token = f"{name} (lock)", uuid.uuid4().hex

    def find_owner() -> str | None:
        model = find_registered_model(client, lock_name)
        return model.description if model else None

    def verify_lock() -> None:
        if find_owner() != token:
            raise PlauditError(f"The lock on {name} expired, and another run holds it. Try again.")

    last_owner, owned_since = None, time.monotonic()
    while (owner := find_owner()) != token:
        if owner != last_owner:
            last_owner, owned_since = owner, time.monotonic()
        with suppress_error_codes(ALREADY_EXISTS, NOT_FOUND):  # another process was first
            if owner is None:
                client.create_registered_model(lock_name, description=token)
            elif time.monotonic() - owned_since > STALE_SECONDS:
                client.delete_registered_model(lock_name)
            else:
                time.sleep(_POLL_SECONDS)
    try:
        yield verify_lock
    finally:
        if find_owner() == token:
            client.delete_registered_model(lock_name)
