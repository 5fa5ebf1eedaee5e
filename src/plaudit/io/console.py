"""Progress and messages on standard error, for commands and Kubeflow components alike."""

import logging
import os
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from plaudit.config.extras import find_extra, format_missing_extra
from plaudit.config.telemetry import disable_telemetry
from plaudit.errors import PlauditError, is_disk_full


@contextmanager
def report_errors() -> Iterator[None]:
    """Log to standard error, and turn an error that the user can fix into a message and status 2.

    Any other exception propagates with its traceback.
    """
    disable_telemetry()
    logger = logging.getLogger("plaudit")
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
    # Under torchrun, only rank 0 logs progress.
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    try:
        yield
    except Exception as error:
        if (message := _format_user_error(error)) is None:
            raise
        logger.error("Error: %s", message)
        sys.exit(2)


def _format_user_error(error: Exception) -> str | None:
    """Return the cause of `error` and a hint, or None if it is not the user's to fix."""
    match error:
        case PlauditError():
            return str(error)
        case ModuleNotFoundError(name=module) if extra := find_extra(module):
            return format_missing_extra(extra, module)
        case OSError():
            location = f"{error.filename}: " if error.filename else ""
            hint = "Check the path, its permissions and the free space."
            if is_disk_full(error):
                hint = "Free disk space, in the temporary directory (TMPDIR) too, and run again."
            return f"{location}{error.strerror or error}. {hint}"
        case BrokenExecutor():
            return "A worker was killed, most likely for lack of memory. Allocate more memory."
        case MemoryError():
            return "Out of memory. Allocate more memory, or use less data."
    return None
