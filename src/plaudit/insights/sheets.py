"""Write tables and charts to a workbook. Text never becomes a formula or a link."""

import math
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from plaudit.insights.quotes import Quote

Cell = str | float | date | Quote | None
Row = list[Cell]

_MAX_CHART_ROWS = 10


class Column(NamedTuple):
    """A column's heading and cell format."""

    name: str
    width: int
    number_format: str = "General"
    wraps: bool = False


def add_sheet(
    book: Workbook,
    name: str,
    columns: Sequence[Column],
    rows: Iterable[Row],
    placeholder: str = "None.",
) -> int:
    """Add a sheet with a filterable table, or `placeholder` if empty, and return its row count."""
    sheet = book.add_worksheet(name)
    highlight = book.add_format({"bold": True, "underline": True})
    heading = book.add_format(
        {"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#e9edf2"}
    )
    styles = [
        book.add_format({"num_format": number_format, "text_wrap": wraps, "valign": "top"})
        for _, _, number_format, wraps in columns
    ]
    for index, column in enumerate(columns):
        sheet.set_column(index, index, column.width)
        sheet.write_string(0, index, column.name, heading)
    row_count = 0
    for row_count, row in enumerate(rows, 1):
        for index, cell in enumerate(row):
            _write_cell(sheet, (row_count, index), cell, styles[index], highlight)
    if not row_count:
        sheet.write_string(1, 0, placeholder)
    elif len(columns) > 1:
        sheet.autofilter(0, 0, row_count, len(columns) - 1)
        sheet.freeze_panes(1, 1)
    return row_count


def create_bar_chart(book: Workbook, sheet: str, row_count: int, color: str) -> Any:
    """Chart the first rows of `sheet`, which has names in column A and counts in column B."""
    last_row = min(row_count, _MAX_CHART_ROWS)
    chart = book.add_chart({"type": "bar"})
    ranges = {"categories": [sheet, 1, 0, last_row, 0], "values": [sheet, 1, 1, last_row, 1]}
    chart.add_series(ranges | {"fill": {"color": color}, "gap": 60})
    chart.set_title({"name": f"Top {sheet.lower()}"})
    chart.set_y_axis({"reverse": True})
    chart.set_legend({"none": True})
    return chart


def _write_cell(
    sheet: Any, position: tuple[int, int], cell: Cell, style: Any, highlight: Any
) -> None:
    if isinstance(cell, Quote):
        if cell.highlight and (cell.before or cell.after):
            fragments = filter(None, [cell.before, highlight, cell.highlight, cell.after])
            sheet.write_rich_string(*position, *fragments, style)
            return
        cell = "".join(cell)
    if isinstance(cell, str):
        # XlsxWriter treats a string that ends in </r> as its own rich-text XML.
        sheet.write_string(*position, f"{cell} " if cell.endswith("</r>") else cell, style)
    elif isinstance(cell, date):
        sheet.write_datetime(*position, cell, style)
    elif cell is not None and not math.isnan(cell):
        sheet.write_number(*position, cell, style)
