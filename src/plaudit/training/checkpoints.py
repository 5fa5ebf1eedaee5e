"""Store the state of an unfinished training run, so that it can resume after an interruption."""

import logging
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import torch

from plaudit.errors import PlauditError
from plaudit.io import locations
from plaudit.io.files import get_cache_directory

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint file at a local path or an S3 URI."""

    location: str

    @classmethod
    def find(cls, key: str) -> Self:
        """Return the checkpoint for `key`, which must cover code, data, settings and devices."""
        directory = os.environ.get("PLAUDIT_CHECKPOINTS") or get_cache_directory() / "checkpoints"
        return cls(locations.join_location(str(directory), f"{key}.pt"))

    def load(self) -> dict[str, Any] | None:
        """Return the saved state, or None if the file is missing or damaged."""
        with locations.open_local_copy(self.location) as path:
            try:
                return path and torch.load(path, "cpu", weights_only=True)  # type: ignore[return-value]
            except RuntimeError, EOFError, OSError, pickle.UnpicklingError:
                log.warning("The checkpoint %s is damaged. Restarting training.", self.location)
                return None

    def save(self, state: dict[str, Any]) -> None:
        """Write `state` atomically. A storage error is logged, not raised."""
        with _log_errors(), locations.publish_file(self.location) as path, path.open("wb") as file:
            torch.save(state, file)

    def discard(self) -> None:
        """Delete the file. A storage error is logged, not raised."""
        with _log_errors():
            locations.remove_file(self.location)


@contextmanager
def _log_errors() -> Iterator[None]:
    """Log storage errors as warnings, so that they do not abort training."""
    try:
        yield
    except (PlauditError, OSError, RuntimeError) as error:
        log.warning("Continuing without the checkpoint. %s", error)
