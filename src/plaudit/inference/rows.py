"""Split each row of a table into the analyzer's inputs and the columns copied to its result."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from plaudit.data.readers.fields import STAR_FIELDS, Fields, parse_list_cell
from plaudit.data.results import RESERVED_COLUMNS, Result
from plaudit.data.tables import Row, Table
from plaudit.data.tables.columns import find_text_column, log_columns, normalize_name
from plaudit.errors import PlauditError
from plaudit.inference.fields import RoleColumns, find_role_columns, select_inputs
from plaudit.inference.requests import format_missing_text, is_term_list, read_terms

if TYPE_CHECKING:
    from plaudit.inference.analyzer import Analyzer

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    """A row's inputs (`text`, `id`, `question`, `aspects`), its copied columns, and any error."""

    inputs: Fields
    copied_columns: Fields
    error: str | None = None


def read_entries(
    table: Table,
    text_column: str | None,
    *,
    verbose: bool = False,
    aspect_column: str | None = None,
) -> Iterator[Entry]:
    """Yield an entry for each row of `table`, optionally logging which columns are read.

    Without `text_column`, it is detected. `aspect_column` names a column of terms to analyse.
    """
    is_explicit = bool(text_column)
    names = tuple(dict.fromkeys(name for row in table.sample for name in row.fields))
    if not text_column or text_column not in names:  # `text` and `Text` may both exist
        text_column = find_text_column(table, text_column)
    role_columns = find_role_columns(names, text_column, is_explicit, aspect_column)
    if aspect_column and names and "aspects" not in role_columns:
        raise PlauditError(
            f"{table.name} has no column {aspect_column!r} besides the text, only: "
            f"{', '.join(map(repr, names)):.1000}. Pass one of those as --aspect-column."
        )
    if verbose:
        _log_roles(table, role_columns, aspect_column)
    logged_count = len(table.notices)
    for row in table.rows:
        yield _create_entry(row, table.name, text_column, is_explicit, aspect_column)
    for notice in table.notices[logged_count:] if verbose else ():
        log.info("In %s, %s.", table.name, notice)


def analyze_entries(
    analyzer: Analyzer,
    entries: Iterable[Entry],
    aspects: str | None = None,
    first_row_number: int = 1,
) -> Iterator[Result]:
    """Yield the result of each entry, in order, with the entry's copied columns appended."""
    pending: deque[Entry] = deque()

    def iterate_inputs() -> Iterator[object]:
        for entry in entries:
            pending.append(entry)
            yield PlauditError(entry.error) if entry.error else entry.inputs

    for result in analyzer.stream(iterate_inputs(), aspects, first_row_number=first_row_number):
        entry = pending.popleft()
        if entry.error:
            result["id"] = entry.inputs.get("id", result["id"])
        yield result | entry.copied_columns


def _log_roles(table: Table, role_columns: RoleColumns, aspect_column: str | None) -> None:
    columns = {role: names[0] for role, names in role_columns.items()}
    if "question" in columns:
        columns["question (question-answer models only)"] = columns.pop("question")
    values = (row.fields.get(columns["aspects"]) for row in table.sample)
    if "aspects" in columns and not aspect_column and not any(map(is_term_list, values)):
        columns["aspects (polarity-only models only)"] = columns.pop("aspects")
    log_columns(table, columns)


def _create_entry(
    row: Row, table_name: str, text_column: str, is_explicit: bool, aspect_column: str | None
) -> Entry:
    fields, error, location = row.fields, row.error, f"{table_name} {row.location}"
    role_columns, result_keys = _map_columns(tuple(fields), text_column, is_explicit, aspect_column)
    inputs = {
        role: value
        for role, value in select_inputs(fields, role_columns).items()
        if role == "text" or value not in (None, "")
    }
    copied = {key: fields[name] for name, key in result_keys.items()}
    if aspect_column and "aspects" in inputs:
        try:
            inputs["aspects"] = list(read_terms(parse_list_cell(inputs["aspects"]), location))
        except PlauditError as terms_error:
            error = error or str(terms_error)
    elif "aspects" in role_columns and _is_consumed(fields[role_columns["aspects"][0]]):
        del copied[result_keys[role_columns["aspects"][0]]]
    if "text" not in inputs and not error:
        # Dumps omit the text field from a rating without text.
        inputs["text"] = None
        if not any(normalize_name(name) in STAR_FIELDS for name in fields):
            error = format_missing_text(location, text_column, fields)
    return Entry(inputs, copied, error)


def _is_consumed(aspects: object) -> bool:
    """Return whether a row's `aspects` value is an input, and so is not copied to its result."""
    return aspects is None or is_term_list(aspects)


@lru_cache(maxsize=256)
def _map_columns(
    names: tuple[str, ...], text_column: str, is_explicit: bool, aspect_column: str | None
) -> tuple[RoleColumns, dict[str, str]]:
    """Return the columns of each input, and the result key of each column that is copied."""
    role_columns = find_role_columns(names, text_column, is_explicit, aspect_column)
    consumed = [columns[0] for role, columns in role_columns.items() if role != "aspects"]
    result_keys: dict[str, str] = {}
    for name in (name for name in names if name not in consumed):
        key = name
        while key.lower() in RESERVED_COLUMNS or (
            key != name and key in (*names, *result_keys.values())
        ):
            key = f"input_{key}"
        result_keys[name] = key
    return role_columns, result_keys
