"""Read any file of results that `plaudit analyze` wrote, and count the statuses of results."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from plaudit.data.limits import parse_json
from plaudit.data.result_schema import RESULT_FIELDS, FieldSpec
from plaudit.data.tables import Layout, open_table
from plaudit.errors import PlauditError

Result = dict[str, Any]
"""The fields of `result_schema.ResultRecord`, then any columns copied from the input."""

RESULT_KEYS = tuple(field.name for field in RESULT_FIELDS)
SUMMARY_COLUMNS = {"positive_aspects": "positive", "negative_aspects": "negative"}
"""CSV-only columns that list terms for human readers, each with the polarity of its terms."""
RESERVED_COLUMNS = frozenset({*RESULT_KEYS, *SUMMARY_COLUMNS})

# A cell that a spreadsheet would evaluate. A signed number is harmless.
_FORMULA = re.compile(r"['\s]*(?:[=@＝＠＋－]|[+-](?!\d+(?:\.\d+)?\Z))|'*[\t\r]")
_OPTIONAL_KEYS = {field.name for field in RESULT_FIELDS if not field.is_required}
_JSON_COLUMNS = {
    field.name for field in RESULT_FIELDS if field.is_list or field.item_type not in (str, Any)
}


class StatusCounter:
    """Counts results by status, and keeps the first row error."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._first_error: str | None = None

    def add_result(self, result: Result) -> None:
        """Count `result` under its status."""
        self.counts[result["status"]] += 1
        self._first_error = self._first_error or result.get("error")

    def require_success(self, source_name: str) -> None:
        """Raise if every non-empty row failed, which points to a wrong option or input file."""
        if self._first_error and self.counts.keys() <= {"failed", "empty"}:
            raise PlauditError(f"No row of {source_name} could be analysed. {self._first_error}")

    def format_summary(self) -> str:
        """Return one line with the count of each status and the first error."""
        summary = ", ".join(f"{count:,} {status}" for status, count in self.counts.most_common())
        if self._first_error:
            return f"{summary}. The first failure: {self._first_error}"
        return summary or "No rows."


def read_results(path: Path) -> Iterator[Result]:
    """Stream JSON Lines, CSV or Parquet. CSV has no types, so ids and input columns are strings."""
    with open_table(path, str(path), Layout()) as table:
        parse_row = _ROW_PARSERS.get(table.file_format, dict)
        for row in table.rows:
            if row.error:
                raise PlauditError(row.error)
            try:
                result = parse_row(row.fields)
                is_valid = isinstance(result["status"], str) and isinstance(result["aspects"], list)
            except ValueError, KeyError, TypeError, AttributeError, RecursionError:
                is_valid = False
            if not is_valid:
                raise PlauditError(
                    f"{path} {row.location} is not a result. "
                    "Pass a file that `plaudit analyze` wrote."
                )
            yield result


def escape_formula(text: str) -> str:
    """Prefix an apostrophe if a spreadsheet would evaluate `text` as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(cell: str) -> str:
    """Remove the apostrophe that `escape_formula` added."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def parse_cells(cells: dict[str, str]) -> Result:
    """Convert a CSV row, keyed by column name, to a result."""
    result = {}
    for column, cell in cells.items():
        key = column.lower() if column.lower() in RESERVED_COLUMNS else unescape_formula(column)
        # Before `aspects`, this is an input column in a file of release 0.1.0.
        if key == "opinions" and "aspects" not in result:
            result[unescape_formula(column)] = unescape_formula(cell)
        elif key not in SUMMARY_COLUMNS and (cell or key not in _OPTIONAL_KEYS):
            text = unescape_formula(cell)
            result[key] = parse_json(text or "null") if key in _JSON_COLUMNS else text
    return result


def _drop_nulls(record: Result, fields: Iterable[FieldSpec] = RESULT_FIELDS) -> Result:
    """Delete, in place and at any depth, the optional fields that Parquet stores as null."""
    for field in fields:
        value = record.get(field.name)
        if value is None and not field.is_required:
            record.pop(field.name, None)
        elif isinstance(value, list | dict) and field.children:
            for child in value if isinstance(value, list) else [value]:
                _drop_nulls(child, field.children)
    return record


_ROW_PARSERS: dict[str, Callable[[Any], Result]] = {"cells": parse_cells, "parquet": _drop_nulls}
