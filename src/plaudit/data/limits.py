"""Limits that keep a small input file from exhausting memory or CPU time."""

import json
from typing import Any

from plaudit.errors import PlauditError

MAX_DEPTH = 100
MAX_RATIO = 200
"""The largest accepted compression ratio. Reviews compress by a factor of 2 to 30."""
MIN_UNPACKED_LIMIT = 256 * 2**20
"""The decompressed size that is accepted at any compression ratio."""
MIN_EXPANDED_LIMIT = 2**30
"""The same, counting every reference to a value that the file stores once."""


def compute_unpacked_limit(packed_size: int, min_limit: int = MIN_UNPACKED_LIMIT) -> int:
    """Return the number of bytes that a file of `packed_size` bytes may decompress to."""
    return max(min_limit, MAX_RATIO * packed_size)


def check_unpacked_size(
    name: str, size: int, packed_size: int, min_limit: int = MIN_UNPACKED_LIMIT
) -> None:
    """Reject the file `name` if its decompressed `size` exceeds the limit for `packed_size`."""
    if size > compute_unpacked_limit(packed_size, min_limit):
        raise PlauditError(
            f"{name} unpacks to more than {min_limit >> 20:,} MB and {MAX_RATIO} times its size. "
            "If you trust it, unpack it or save it as plain CSV."
        )


def check_depth(value: object) -> None:
    """Raise RecursionError if the dicts and lists of `value` nest deeper than MAX_DEPTH.

    The JSON parser accepts depths that the writers cannot serialize, and raises the same error.
    """
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        if not (containers := [item for item in level if isinstance(item, dict | list)]):
            return
        level = [
            child
            for container in containers
            for child in (container.values() if isinstance(container, dict) else container)
        ]
    raise RecursionError(f"nested more than {MAX_DEPTH} deep")


def parse_json(text: str | bytes) -> Any:
    """Parse JSON. Raise ValueError if it is invalid, and RecursionError if it is too deep."""
    check_depth(value := json.loads(text))
    return value
