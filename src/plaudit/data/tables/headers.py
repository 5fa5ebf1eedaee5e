"""Find the header among the first rows of a table."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from plaudit.data.tables.columns import (
    LETTER,
    MIN_PROSE_WORDS,
    Cells,
    count_words,
    has_text_column,
    is_short,
    normalize_name,
)

MAX_HEADER_ROWS = 30
"""The number of leading rows that are searched for the header."""
SENTENCE_ENDS = (".", "!", "。", "！")

_NUMBER_OR_LABEL = re.compile(r'[^\s"\d]*\d[^\s"]*|positive|negative|neutral')


def count_nonempty_cells(cells: Cells) -> int:
    """Count the cells that contain more than whitespace."""
    return sum(bool(cell.strip()) for cell in cells)


def looks_like_names(cells: Cells) -> bool:
    """Return whether every non-blank cell could be a column name: short, and not a sentence."""
    return all(
        (LETTER.search(cell) or cell == "#")
        and is_short(cell)
        and (not cell.endswith(SENTENCE_ENDS) or cell.lower().endswith("no."))
        for cell in filter(None, map(str.strip, cells))
    )


def has_structured_column(rows: Iterable[Cells], width: int) -> bool:
    """Return whether the rows with `width` cells have a column of only numbers or labels."""
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    return any(all(map(_NUMBER_OR_LABEL.fullmatch, column)) for column in columns)


def find_header(rows: Sequence[Cells], text_column: str | None) -> int | None:
    """Return the index of the widest row that has a text column, or else of column names."""
    widths = list(map(_measure_width, rows))
    text_headers, other_headers = [], []
    for index, row in enumerate(rows):
        is_widest_so_far = all(width < widths[index] for width in widths[:index])
        has_names = looks_like_names(row)
        # A data row may contain the word "review" too.
        if has_text_column(row, text_column) and (
            text_column or is_widest_so_far or (has_names and _starts_table(rows, index))
        ):
            text_headers.append(index)
        if has_names and is_widest_so_far and widths[index] > 1:
            other_headers.append(index)
    if not other_headers:
        return max(text_headers, key=widths.__getitem__, default=None)
    # A single cell such as "Feedback" is a title if every row below it has several cells.
    table_widths = list(filter(None, widths[other_headers[0] :]))
    are_titles = (
        all(widths[index] == 1 and index < other_headers[0] for index in text_headers)
        and len(table_widths) > 1
        and min(table_widths) > 1
    )
    candidates = text_headers if text_headers and not are_titles else other_headers
    return max(candidates, key=widths.__getitem__)


def _starts_table(rows: Sequence[Cells], index: int) -> bool:
    """Return whether `rows[index]`, which has a text column name, is a header and not data.

    Directly below a row of equal width, "It broke,Feedback" is data unless there is evidence.
    """
    row, rows_below = rows[index], rows[index + 1 :]
    if _measure_width(row) == 1 or _measure_width(row) != _measure_width(rows[index - 1]):
        return True
    columns = zip(row, *(cells for cells in rows_below if len(cells) == len(row)), strict=True)
    texts = (text for name, *cells in columns if has_text_column([name]) for text in cells)
    has_structured_body = has_structured_column(rows_below, len(row))
    return (
        any(count_words(text) >= MIN_PROSE_WORDS for text in texts)
        or any(normalize_name(cell).endswith("text") for cell in row)
        or (has_structured_body and not any(map(_NUMBER_OR_LABEL.fullmatch, row)))
        or (max(map(count_words, row)) <= 1 and all(map(is_short, chain(*rows[:index]))))
    )


def _measure_width(cells: Cells) -> int:
    """Count the non-blank cells, and the unnamed index column that a data frame writes first."""
    cell_count = count_nonempty_cells(cells)
    return cell_count + 1 if cell_count > 1 and not cells[0].strip() else cell_count
