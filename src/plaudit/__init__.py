"""Find what reviews praise and what they complain about."""

from typing import TYPE_CHECKING

from plaudit.errors import PlauditError

if TYPE_CHECKING:
    from plaudit.api import load

__all__ = ["PlauditError", "load"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # Import `load` lazily: its dependencies would slow down `plaudit --help`.
    if name == "load":
        from plaudit.api import load

        return load
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
