"""Distinguish a quoted multi-line cell from several rows between two stray quotes."""

import re
from collections.abc import Sequence
from typing import Literal

from plaudit.data.tables.columns import Cells, is_short
from plaudit.data.tables.headers import has_structured_column

_NUMERIC_OR_LABEL = re.compile(r"[\W\d]*\d[\W\d]*|positive|negative|neutral")
_INCH_MARK = re.compile(r'\d"')


def classify_lines(
    lines: Sequence[str], delimiter: str, column_count: int, is_spaced: bool
) -> Literal["cell", "rows", "ambiguous"]:
    """Classify the `lines` that the CSV parser read as one record.

    Both readings are valid CSV, so the evidence is whether each line has the shape of a row.
    `is_spaced` says that the header has a space after each delimiter.
    """
    lines = [line.rstrip("\r\n") for line in lines if line.strip()]
    if column_count < 2 or len(lines) < 2:
        return "cell"
    rows = [line.split(delimiter) for line in lines]
    if all(len(row) == column_count for row in rows) and (
        delimiter == "\t"
        or (has_structured_column(rows, column_count) and len(rows) + column_count > 4)
    ):
        return "rows"
    # In prose, a comma is followed by a space or groups the digits of a number.
    pattern = re.escape(delimiter) + (" " if is_spaced else r"(?! )(?!(?<=\D\d,)\d{3}\b)")
    first_row, *other_rows = (re.split(pattern, line) for line in lines)
    # A program that quotes other cells of the record also escapes quotes correctly.
    if len(first_row) != column_count or sum(line.count('"') for line in lines) != 2:
        return "cell"
    match_count = sum(_matches_row(row, first_row) for row in other_rows)
    if match_count == len(other_rows) > 1 and _INCH_MARK.search(lines[-1]):
        return "rows"
    return "ambiguous" if 2 * match_count > len(other_rows) else "cell"


def _matches_row(row: Cells, first_row: Cells) -> bool:
    """Return whether `row` has the cell count and the cell types of `first_row`."""
    if len(row) != len(first_row):
        return False
    for index, (cell, first_cell) in enumerate(zip(row, first_row, strict=True)):
        value = cell.strip('" ')
        if first_cell.startswith('"'):
            matches = bool(value)
        elif _NUMERIC_OR_LABEL.fullmatch(first_cell):
            matches = not value or bool(_NUMERIC_OR_LABEL.fullmatch(value))
        else:
            matches = index > 0 or is_short(value) or not is_short(first_cell)
        if not matches:
            return False
    return True
