"""One reader for CSV, Excel, JSON, Parquet and plain text, labelled or not."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader, FileIO
from itertools import chain, islice
from pathlib import Path
from typing import IO, BinaryIO

from plaudit.data.lines import TextStream, get_format_suffix, has_undecoded_bytes, open_bytes
from plaudit.data.tables.cells import create_missing_header_error
from plaudit.data.tables.delimited import locate_header, read_delimited, reject_undeclared_table
from plaudit.data.tables.headers import MAX_HEADER_ROWS
from plaudit.data.tables.json_rows import read_json_rows
from plaudit.data.tables.rows import ENCODING_ERROR, SAMPLE_ROWS, Layout, Row, Table
from plaudit.errors import PlauditError

__all__ = ["OLD_EXCEL", "PARQUET", "ZIP", "Layout", "Row", "Table", "open_table"]

PARQUET, ZIP, OLD_EXCEL = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
"""The magic numbers of the binary formats."""

_DOCUMENT_START = re.compile(r"\s*(<\?xml|<!doctype|<html|%pdf-)", re.IGNORECASE)


@contextmanager
def open_table(source: Path | BinaryIO, name: str, layout: Layout) -> Iterator[Table]:
    """Open `source` as a table. Its magic number or the suffix of `name` selects the format."""
    with ExitStack() as stack:
        stream = stack.enter_context(open_bytes(source, name))
        magic, sheet = stream.peek(4)[:4], None
        notices: list[str] = []
        if magic == PARQUET:
            from plaudit.data.tables.parquet import read_parquet

            file_format, rows = "parquet", read_parquet(_make_seekable(stream, stack), name)
        elif magic == ZIP:
            from plaudit.data.tables.excel import read_sheet

            file_format = "cells"
            sheet, rows = read_sheet(_make_seekable(stream, stack), name, layout, notices)
        elif magic == OLD_EXCEL:
            raise PlauditError(
                f"{name} is an old .xls workbook, or one with a password. "
                "Save it as .xlsx, without a password."
            )
        else:
            text = TextStream(stream, name, layout.encoding)
            file_format, rows = _read_text(text, layout.text_column, notices)
        sample = list(islice(rows, SAMPLE_ROWS))
        yield Table(name, chain(sample, rows), sample, file_format, sheet, notices)


def _make_seekable(stream: BufferedReader, stack: ExitStack) -> IO[bytes]:
    """Return `stream` if it is a regular file, or else a temporary copy that `stack` closes."""
    if type(stream) is BufferedReader and isinstance(stream.raw, FileIO) and stream.seekable():
        return stream
    copy = stack.enter_context(tempfile.TemporaryFile(prefix="plaudit-"))  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    return copy


def _read_text(
    text: TextStream, text_column: str | None, notices: list[str]
) -> tuple[str, Iterator[Row]]:
    """Return the format and the rows of JSON, of a delimited table, or of one review per line.

    Text is a table if its suffix, `text_column` or a standard header declares it as one.
    """
    suffix = get_format_suffix(text.name)
    has_table_suffix = suffix in (".csv", ".tsv")
    if not has_table_suffix and (rows := read_json_rows(text)):
        return "json", rows
    if suffix == ".xml" or _DOCUMENT_START.match(text.opening):
        raise PlauditError(
            f"{text.name} is XML, a web page or a PDF. Save the reviews as CSV or .xlsx."
        )
    lines = text.read_lines(lenient=True)
    first_lines = [line for _, line in islice(lines, MAX_HEADER_ROWS)]
    lines = chain(enumerate(first_lines, 1), lines)
    header = locate_header(first_lines, text_column)
    is_declared_table = has_table_suffix or text_column
    if header and (is_declared_table or header.is_standard):
        return "cells", read_delimited(lines, header, text.name, notices)
    if header:
        reject_undeclared_table(first_lines, header, text.name)
    elif is_declared_table and text.opening.strip():
        raise create_missing_header_error(text.name, text.opening.strip().splitlines()[:1])
    return "text", (_create_text_row(text.name, *line) for line in lines)


def _create_text_row(name: str, line_number: int, line: str) -> Row:
    location = f"line {line_number}"
    if has_undecoded_bytes(line):
        return Row(location, {}, f"{name} {location} {ENCODING_ERROR}")
    return Row(location, {"text": line.rstrip("\r\n")})
