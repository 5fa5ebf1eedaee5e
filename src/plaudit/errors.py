"""Errors that a user can fix."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches


class PlauditError(Exception):
    """An error whose message gives a location and a hint. Commands print it and exit with 2."""


def is_disk_full(error: BaseException) -> bool:
    """Return whether `error` reports a full disk, an exceeded quota or a file size limit."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def suggest_choice(invalid_name: str, choices: Iterable[str]) -> str:
    """Return a hint with the choice closest to `invalid_name`, or else with all `choices`."""
    names = sorted(choices)
    if matches := get_close_matches(invalid_name.lower(), names, n=1):
        return f"Did you mean {matches[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "None is defined yet."
