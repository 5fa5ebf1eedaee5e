"""Convert rows of cells below a header into rows of named fields."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from plaudit.data.tables.columns import Cells, is_short
from plaudit.data.tables.headers import SENTENCE_ENDS, count_nonempty_cells
from plaudit.data.tables.rows import MAX_COLUMNS, Row
from plaudit.errors import PlauditError

Record = tuple[str, Cells, str | None]
"""The location of a row, its cells, and its error message if it is invalid."""


def create_rows(header: Cells, records: Iterable[Record], table_name: str) -> Iterator[Row]:
    """Yield a row for each record. Empty records are skipped, unless there is only one column."""
    if len(header) > MAX_COLUMNS:
        raise PlauditError(f"{table_name} has more than {MAX_COLUMNS:,} columns. Remove some.")
    width = len(header)
    while width > 1 and not header[width - 1].strip():
        width -= 1
    names, is_single_column = _name_columns(header[:width]), count_nonempty_cells(header) == 1
    for location, cells, error in records:
        if not (is_single_column or error or "".join(cells).strip()):
            continue
        fields = dict(zip_longest(names, cells[:width], fillvalue=""))
        if len(cells) > width and count_nonempty_cells(cells[width:]):
            extra_names = _name_columns([*names, *[""] * (len(cells) - width)])[width:]
            extra_fields = zip(extra_names, cells[width:], strict=True)
            fields |= {name: cell for name, cell in extra_fields if cell}
        yield Row(location, fields, error)


def _name_columns(header: Cells) -> list[str]:
    """Return a unique name for each cell of `header`. Blank and repeated ones are numbered."""
    names: dict[str, None] = {}
    for column_number, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{column_number}"
        while name in names:
            name += f"_{column_number}"
        names[name] = None
    return list(names)


def check_title_rows(rows: Sequence[Cells], header: Cells, table_name: str) -> list[str]:
    """Return a notice of the non-blank `rows` above `header`, or raise if they look like data."""
    rows = [row for row in rows if count_nonempty_cells(row)]
    sentences = [
        cell
        for row in rows
        if count_nonempty_cells(row) >= count_nonempty_cells(header)
        for cell in row
        if not is_short(cell) and cell.rstrip().endswith(SENTENCE_ENDS)
    ]
    if len(sentences) > 1:
        raise PlauditError(
            f"{table_name} has rows that may be reviews, such as {sentences[0]!r:.100}, above the "
            f"header {', '.join(map(repr, header)):.200}. Make the header the first row."
        )
    return [f"skipped {len(rows)} title row(s) above the header"] if rows else []


def create_missing_header_error(table_name: str, first_row: Cells) -> PlauditError:
    """Return the error for a table in which no header was found."""
    return PlauditError(
        f"{table_name} has no header with a text column. It begins with: "
        f"{', '.join(map(repr, first_row)):.300}. Pass the column's name as --text-column, "
        "or add a header that names it `text`."
    )
