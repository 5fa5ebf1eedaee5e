"""Read CSV and other delimited text. A stray quote never consumes the rows below it."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from plaudit.data.lines import MAX_LINE_LENGTH, Line, get_format_suffix, has_undecoded_bytes
from plaudit.data.tables.cells import Record, check_title_rows, create_rows
from plaudit.data.tables.columns import PRIMARY_NAMES, Cells, has_text_column, normalize_name
from plaudit.data.tables.headers import (
    MAX_HEADER_ROWS,
    count_nonempty_cells,
    find_header,
    looks_like_names,
)
from plaudit.data.tables.quotes import classify_lines
from plaudit.data.tables.rows import ENCODING_ERROR, MAX_COLUMNS, Row
from plaudit.errors import PlauditError

_DELIMITERS = "\t;|,"  # by priority: a comma is the most likely to be part of a column name
_NO_DELIMITER = "\x1f"
_SNIFF_LENGTH = 4_000
_BASE_REREAD_LIMIT = 1_000_000
_REREAD_LIMIT_PER_LINE = 20
_OPENING_QUOTE = re.compile(f'(^|[{_DELIMITERS}] ?)"')

csv.field_size_limit(MAX_LINE_LENGTH)


@dataclass(frozen=True)
class Header:
    """A header line, its zero-based index in the file, and its CSV dialect."""

    index: int
    cells: Cells
    delimiter: str
    is_spaced: bool
    """Whether a space follows every delimiter, as in prose."""
    is_quoted: bool

    @property
    def is_standard(self) -> bool:
        """Whether this is a first line such as `id,text`, which identifies a table by itself."""
        has_primary_name = any(normalize_name(cell) in PRIMARY_NAMES for cell in self.cells)
        return has_primary_name and self.index == 0 and not self.is_spaced


def locate_header(lines: Sequence[str], text_column: str | None) -> Header | None:
    """Return the header among the first `lines` of a file, or None if there is none."""
    if lines and lines[0].strip() == "text" and text_column in (None, "text"):
        return _sniff_header(lines[0], 0)  # declares one column, whatever the next lines contain
    candidates = [_sniff_header(line, index) for index, line in enumerate(lines)]
    rows, is_below_text_name = [], False
    for candidate, line in zip(candidates, lines, strict=True):
        # Below a text column name, "Hot, loud" is a review and not a wider header.
        is_review = (
            is_below_text_name
            and candidate.is_spaced
            and not _is_text_header(lines, candidate, text_column)
        )
        rows.append([line] if is_review else candidate.cells)
        if is_below_text_name and line.count('"') % 2 and _OPENING_QUOTE.search(line):
            break  # the next lines continue a quoted cell
        is_below_text_name |= has_text_column(candidate.cells, text_column)
    index = find_header(rows, text_column)
    return None if index is None else candidates[index]


def reject_undeclared_table(lines: Sequence[str], header: Header, name: str) -> None:
    """Raise if `lines`, about to be read as one review each, have the shape of a table."""
    if len(header.cells) == 1 and header.index:
        return
    # The last row may continue beyond `lines`.
    matches = _compare_column_counts(lines, header)[: -1 if len(lines) == MAX_HEADER_ROWS else None]
    is_rectangular = len(matches) > 1 and all(matches) and not header.is_spaced
    if _is_text_header(lines, header, None) or (
        is_rectangular and get_format_suffix(name) != ".txt"
    ):
        raise PlauditError(
            f"{name} line {header.index + 1} may be the header of a table: "
            f"{', '.join(map(repr, header.cells)):.300}. Pass the column of reviews as "
            "--text-column or, if each line is one review, add a first line `text`."
        )


def read_delimited(
    lines: Iterator[Line], header: Header, table_name: str, notices: list[str]
) -> Iterator[Row]:
    """Return the rows below `header`, and append what is skipped or assumed to `notices`."""
    title_rows = [_split_literally(next(lines)[1], header) for _ in range(header.index)]
    notices += check_title_rows(title_rows, header.cells, table_name)
    records = _read_records(lines, header, table_name, notices)
    _, names, _ = next(records)
    return create_rows(names, records, table_name)


def split_cells(lines: Sequence[str]) -> list[Cells]:
    """Parse a small table with the delimiter of its header or, without one, of its first row."""
    first_lines = [line for line in lines if line.strip()][:MAX_HEADER_ROWS]
    header = locate_header(first_lines, None) or _sniff_header("".join(first_lines[:1]), 0)
    terminated_lines = (f"{line}\n" for line in lines)
    return list(csv.reader(terminated_lines, delimiter=header.delimiter, skipinitialspace=True))


def _is_text_header(lines: Sequence[str], header: Header, text_column: str | None) -> bool:
    """Return whether `header` has a text column, and most rows below it have its width."""
    # A sentence may list a word such as "content" between its commas.
    is_sentence = header.is_spaced and not (text_column or looks_like_names(header.cells))
    if is_sentence or not has_text_column(header.cells, text_column):
        return False
    matches = _compare_column_counts(lines, header)
    return 2 * sum(matches) > len(matches)


def _compare_column_counts(lines: Sequence[str], header: Header) -> list[bool]:
    """Return, for each non-blank row below `header`, whether it has as many cells."""
    rows = csv.reader(lines[header.index + 1 :], delimiter=header.delimiter, skipinitialspace=True)
    return [len(cells) == len(header.cells) for cells in rows if count_nonempty_cells(cells)]


def _sniff_header(line: str, index: int) -> Header:
    """Detect the dialect of `line`, and parse it as if it were the header."""
    line, sniffer = line.rstrip("\r\n"), csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        delimiter = sniffer.sniff(line[:_SNIFF_LENGTH], _DELIMITERS).delimiter
    except csv.Error:
        delimiter = _NO_DELIMITER
    is_spaced = line.count(f"{delimiter} ") == line.count(delimiter) > 0
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=is_spaced), [])
    is_quoted = line.startswith('"') and line.endswith('"')
    return Header(index, cells[: MAX_COLUMNS + 1], delimiter, is_spaced, is_quoted)


def _read_records(
    lines: Iterator[Line], header: Header, table_name: str, notices: list[str]
) -> Iterator[Record]:
    """Parse `lines`, starting at the header. After a stray quote, resume at the next line."""
    pending_lines: deque[Line] = deque()
    record_lines: list[Line] = []

    def feed_lines() -> Iterator[str]:
        record_length = 0
        while line := (pending_lines.popleft() if pending_lines else next(lines, None)):
            record_length = len(line[1]) + (record_length if record_lines else 0)
            record_lines.append(line)
            if record_length > MAX_LINE_LENGTH:
                raise csv.Error("the quote is never closed")
            yield line[1]

    def create_reader() -> Iterator[list[str]]:
        return csv.reader(
            feed_lines(), delimiter=header.delimiter, skipinitialspace=header.is_spaced, strict=True
        )

    reader, width, reread_count, has_notice = create_reader(), 0, 0, False
    while True:
        record_lines.clear()
        try:
            cells, structure = next(reader), "cell"
            if len(record_lines) > 1:
                texts = [line for _, line in record_lines]
                structure = classify_lines(texts, header.delimiter, width, header.is_spaced)
        except StopIteration:
            return
        except csv.Error:
            structure = "rows"
        (first_number, first_line), last_number = record_lines[0], record_lines[-1][0]
        location, error = f"line {first_number}", ""
        if has_stray_quote := structure == "rows":
            # If every row's quote extended to the end of the file, parsing would be quadratic.
            reread_count += len(record_lines) - 1
            if reread_count > _BASE_REREAD_LIMIT + _REREAD_LIMIT_PER_LINE * last_number:
                raise PlauditError(
                    f"{table_name} {location}: row after row opens a quote that is never closed. "
                    "Export the file again."
                )
            pending_lines.extendleft(reversed(record_lines[1:]))
            del record_lines[1:]
            reader, cells = create_reader(), _split_literally(first_line, header)
        width = width or len(cells)
        if len(cells) > width and len(record_lines) == 1 and not first_line.count('"') % 2:
            # People type a space before a quoted cell, even where the header has none.
            retry = csv.reader([first_line], delimiter=header.delimiter, skipinitialspace=True)
            cells = retried_cells if len(retried_cells := next(retry)) == width else cells
        if width == 1 and len(record_lines) > 1 and not has_notice:
            # With one column, any line is a valid row, so stray quotes cannot be detected.
            has_notice = True
            notices.append(
                f"quotes join lines {first_number} to {last_number} into one review, "
                "and may join later lines"
            )
        if structure == "ambiguous":
            error = (
                f"opens a quote that closes on line {last_number}, but these lines look like "
                "separate rows. Remove the stray quotes or, if this is one review, save the file "
                "as .xlsx."
            )
        elif "".join(cells[width:]).strip() or (has_stray_quote and len(cells) < width):
            error = (
                f"is not a row of the table: it has {len(cells)} cells, and the header {width}. "
                f"Quote each text that contains {header.delimiter!r} or a quote, "
                "and double the quotes inside it."
            )
        elif any(has_undecoded_bytes(line) for _, line in record_lines):
            error = ENCODING_ERROR
        if error:
            raw_text = "".join(line for _, line in record_lines).rstrip("\r\n")
            # Only the first cell is certain to be in the right column.
            yield location, cells[:1], f"{table_name} {location} {error} Input: {raw_text!r:.300}"
        else:
            yield location, cells, None


def _split_literally(line: str, header: Header) -> list[str]:
    """Split a line that has unbalanced quotes, and keep those quotes as part of its text."""
    line = line.rstrip("\r\n")
    if header.is_quoted and line.startswith('"') and line.endswith('"'):
        return re.split(f'"{re.escape(header.delimiter)} ?"', line[1:-1])
    return line.split(f"{header.delimiter} " if header.is_spaced else header.delimiter)
