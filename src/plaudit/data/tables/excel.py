"""Stream a worksheet of an .xlsx workbook, with each cell as text."""

import os
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from itertools import chain, islice, repeat, zip_longest
from typing import IO, Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from plaudit.data.limits import MIN_EXPANDED_LIMIT, check_unpacked_size
from plaudit.data.tables.cells import (
    Record,
    check_title_rows,
    create_missing_header_error,
    create_rows,
)
from plaudit.data.tables.columns import (
    Cells,
    has_review_suffix,
    has_text_column,
    may_contain_reviews,
)
from plaudit.data.tables.headers import MAX_HEADER_ROWS, find_header
from plaudit.data.tables.rows import SAMPLE_ROWS, Layout, Row
from plaudit.data.tables.xlsx_archive import scan_archive
from plaudit.errors import PlauditError, is_disk_full, suggest_choice

_MAX_NOTE_ROWS = 5
_PARSE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, ValueError, LookupError, TypeError, AttributeError, OverflowError),
)

# openpyxl warns about features that it would not save, also while it streams rows.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


class _FormulaError(str):
    """The text of a cell whose formula failed (`#NAME?`) or was never calculated (empty)."""


class _Workbook:
    """A validated workbook in openpyxl's read-only mode."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name, self._packed_size = name, file.seek(0, os.SEEK_END)
        has_uncalculated_formula = scan_archive(file, name)
        options = {"read_only": True, "keep_links": False}
        self.sheets = load_workbook(file, data_only=True, **options).worksheets
        # openpyxl reads either values or formulas, and a missing value looks like a blank cell.
        self._formulas = load_workbook(file, **options) if has_uncalculated_formula else None

    def read_records(self, sheet: Any) -> Iterator[Record]:
        """Yield the rows of `sheet` up to its last non-empty row."""
        formula_rows = _read_cells(self._formulas[sheet.title]) if self._formulas else repeat(())
        last_row_number = text_size = 0
        rows = zip(_read_cells(sheet), formula_rows, strict=False)
        for row_number, (row, formula_row) in enumerate(rows, 1):
            # Any number of cells can refer to one shared string.
            text_size += sum(len(cell.value) for cell in row if isinstance(cell.value, str))
            check_unpacked_size(self.name, text_size, self._packed_size, MIN_EXPANDED_LIMIT)
            cells = [_format_cell(*pair) for pair in zip_longest(row, formula_row)]
            while cells and not cells[-1] and not isinstance(cells[-1], _FormulaError):
                cells.pop()
            if cells:
                for empty_row_number in range(last_row_number + 1, row_number):
                    yield f"row {empty_row_number}", [], None
                yield f"row {row_number}", cells, None
                last_row_number = row_number


def read_sheet(
    file: IO[bytes], name: str, layout: Layout, notices: list[str]
) -> tuple[str, Iterator[Row]]:
    """Select the worksheet with the reviews, and return its title and its rows."""
    with _translate_errors(name):
        workbook = _Workbook(file, name)
        sheet = _select_sheet(workbook, layout, notices)
    return sheet.title, _read_rows(workbook.read_records(sheet), name, layout.text_column, notices)


def read_first_sheet(file: IO[bytes], name: str) -> list[Cells]:
    """Return the non-empty rows of the first worksheet, which need not have a header."""
    with _translate_errors(name):
        workbook = _Workbook(file, name)
        return [cells for _, cells, _ in workbook.read_records(workbook.sheets[0]) if cells]


@contextmanager
def _translate_errors(name: str) -> Iterator[None]:
    """Convert the exceptions that a corrupt workbook causes into PlauditError."""
    try:
        yield
    except _PARSE_ERRORS as error:
        if is_disk_full(error):
            raise
        raise PlauditError(
            f"{name} is a damaged workbook or archive ({error!s:.200}). Save it again."
        ) from None


def _read_rows(
    records: Iterator[Record], name: str, text_column: str | None, notices: list[str]
) -> Iterator[Row]:
    """Find the header among the first `records`, and yield the rows below it."""
    with _translate_errors(name):
        first_records = list(islice(records, MAX_HEADER_ROWS))
        first_rows = [cells for _, cells, _ in first_records]
        if (index := find_header(first_rows, text_column)) is not None:
            header, body = first_rows[index], chain(first_records[index + 1 :], records)
            notices += check_title_rows(first_rows[:index], header, name)
            yield from create_rows(header, _flag_errors(body, header, name, text_column), name)
        elif first_rows:
            raise create_missing_header_error(name, next(filter(None, first_rows), []))


def _flag_errors(
    records: Iterable[Record], header: Cells, name: str, text_column: str | None
) -> Iterator[Record]:
    """Set the error of each record whose text column contains a formula without a value."""
    indices = [index for index, cell in enumerate(header) if has_text_column([cell], text_column)]
    for location, cells, error in records:
        for index in indices:
            if index < len(cells) and isinstance(cells[index], _FormulaError):
                error = (
                    f"{name} {location}: the formula in column {header[index]!r} has "
                    f"{f'the error {cells[index]}' if cells[index] else 'no saved value'}. "
                    "Recalculate and save the workbook in Excel, or enter the review as text."
                )
        yield location, cells, error


def _select_sheet(workbook: _Workbook, layout: Layout, notices: list[str]) -> Any:
    """Return the sheet named in `layout`, or else the only one that may contain reviews."""
    if layout.sheet:
        for sheet in workbook.sheets:
            if sheet.title.casefold() == layout.sheet.casefold():
                return sheet
        hint = suggest_choice(layout.sheet, (sheet.title for sheet in workbook.sheets))
        raise PlauditError(f"{workbook.name} has no sheet {layout.sheet!r}. {hint}")
    nonempty_sheets, candidates = [], []
    for sheet in workbook.sheets:
        if rows := [cells for _, cells, _ in islice(workbook.read_records(sheet), SAMPLE_ROWS)]:
            nonempty_sheets.append(sheet)
            if _has_reviews(rows, layout.text_column):
                candidates.append(sheet)
    visible_sheets = [sheet for sheet in nonempty_sheets if sheet.sheet_state == "visible"]
    candidates = candidates or visible_sheets or workbook.sheets[:1]
    if len(candidates) > 1:
        raise PlauditError(
            f"{workbook.name} has several sheets that may contain the reviews: "
            f"{_format_titles(candidates)}. Name one with --sheet."
        )
    if skipped_sheets := [sheet for sheet in nonempty_sheets if sheet is not candidates[0]]:
        notices.append(f"skipped sheet(s) {_format_titles(skipped_sheets)}")
    return candidates[0]


def _format_titles(sheets: Iterable[Any]) -> str:
    return ", ".join(
        repr(sheet.title) + ("" if sheet.sheet_state == "visible" else " (hidden)")
        for sheet in sheets
    )


def _has_reviews(rows: list[Cells], text_column: str | None) -> bool:
    """Return whether a sheet's first `rows` have `text_column` or, without it, review-like text."""
    index = find_header(rows[:MAX_HEADER_ROWS], text_column)
    if index is not None and has_text_column(rows[index], text_column):
        return True
    header, *body = list(filter(None, rows[index or 0 :])) or [[]]
    # Without a header, a few lines of prose are more likely to be notes about the workbook.
    is_notes = index is None and len(body) <= _MAX_NOTE_ROWS
    if text_column or (is_notes and not any(map(has_review_suffix, header))):
        return False
    return any(
        may_contain_reviews(name, list(filter(None, cells)))
        for name, *cells in zip_longest(header, *body, fillvalue="")
    )


def _read_cells(sheet: Any) -> Any:
    """Iterate over all rows of `sheet`, ignoring its declared size, which exporters get wrong."""
    sheet.reset_dimensions()
    return sheet.iter_rows()


def _format_cell(cell: Any, formula_cell: Any) -> str:
    """Return the value of `cell` as text. `formula_cell` is the same cell with its formula."""
    value = cell.value
    if value is None:
        is_formula = formula_cell is not None and formula_cell.data_type == "f"
        return _FormulaError() if is_formula and cell.data_type != "str" else ""
    if cell.data_type == "e":
        return _FormulaError(value)
    if isinstance(value, str):
        # Excel writes a carriage return as _x000D_.
        return str(unescape(value)) if "_x" in value else value
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and cell.has_style and not cell.number_format.strip("0"):
        return str(value).zfill(len(cell.number_format))  # the format 000 shows 7 as 007
    return f"{value:.15g}" if isinstance(value, float) else str(value)
