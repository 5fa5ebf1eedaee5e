"""Detect a file's format from its content and stream its reviews."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from plaudit.data.lines import TextStream, open_bytes
from plaudit.data.readers.arts import read_arts
from plaudit.data.readers.atepc import TOKEN_LINE, read_atepc
from plaudit.data.readers.directories import read_archive
from plaudit.data.readers.fields import Notes, Selection
from plaudit.data.readers.qasc import read_qasc
from plaudit.data.readers.records import FORMATS, RecordReader
from plaudit.data.readers.semeval import read_semeval
from plaudit.data.readers.three_line import PLACEHOLDER, read_three_line
from plaudit.data.readers.triplets import LABELLED_LINE, read_triplets
from plaudit.data.tables import OLD_EXCEL, PARQUET, ZIP
from plaudit.errors import PlauditError
from plaudit.records import Review

__all__ = ["Notes", "Selection", "find_numeric_labels", "read_file"]

_XML_DECLARATION = re.compile(rb"[^<{]{0,3}<\?xml")  # perhaps after a byte-order mark
_ARTS = re.compile(r'\{\s*"(?!data")[^"]*"\s*:\s*\{[^{}]*?"sentence"', re.IGNORECASE)
_DEFAULT_SELECTION = Selection()

_Reader = Callable[[Path, Notes], Iterator[Review]]


def read_file(
    path: Path, notes: Notes, selection: Selection = _DEFAULT_SELECTION
) -> Iterator[Review]:
    """Stream the reviews of a file in any supported format."""
    if (reader := _find_corpus_reader(path, selection)) is None:
        return RecordReader(path, selection).read_reviews(notes)
    selection.reject_row_filter(path)
    return reader(path, notes)


def find_numeric_labels(path: Path, selection: Selection) -> set[str]:
    """Return the labels of a file that need a scheme. A corpus format defines its own."""
    if _find_corpus_reader(path, selection):
        return set()
    return RecordReader(path, selection).profile.numeric_labels


def _find_corpus_reader(path: Path, selection: Selection) -> _Reader | None:
    """Return the reader of a corpus format, or None for a table or JSON records."""
    if not path.is_file():
        raise PlauditError(f"{path} is not a regular file. Save the data to a file first.")
    with open_bytes(path) as stream:
        header = stream.read(512)
    if header.startswith(PARQUET):
        from plaudit.data import store  # pyarrow would slow the startup of every command
        from plaudit.data.tables.parquet import check_parquet

        if not store.is_review_file(path):
            return None
        check_parquet(path)
        return lambda path, _: store.read_reviews(path)
    if header.startswith((ZIP, OLD_EXCEL)):
        return None
    if header[257:262] == b"ustar" and b"\0" in header:
        return partial(read_archive, selection=selection)
    if _XML_DECLARATION.match(header.replace(b"\0", b"")):  # XML declares its own encoding
        return read_semeval
    return _find_text_reader(path, selection.layout.encoding)


def _find_text_reader(path: Path, encoding: str | None) -> _Reader | None:
    with open_bytes(path) as stream:
        opening = TextStream(stream, str(path), encoding).opening.strip()
    if not opening:
        raise PlauditError(f"{path} is empty. Use {FORMATS}.")
    first_line = re.split("[\r\n]", opening, maxsplit=1)[0].strip()
    if _ARTS.match(opening):
        return partial(read_arts, encoding=encoding)
    if re.match(r'\{"|\[\s*\{', first_line):
        return None
    if LABELLED_LINE.search(first_line):
        return partial(read_triplets, encoding=encoding)
    if PLACEHOLDER in first_line:
        return partial(read_three_line, encoding=encoding)
    if first_line.lower().startswith("<question>"):
        return partial(read_qasc, encoding=encoding)
    if TOKEN_LINE.fullmatch(first_line):
        return partial(read_atepc, encoding=encoding)
    return read_semeval if first_line.startswith("<") else None
