"""The documented import path of `read_results`."""

from plaudit.data.results import read_results

__all__ = ["read_results"]
