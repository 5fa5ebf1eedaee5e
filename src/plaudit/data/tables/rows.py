"""The types that all table formats are read into."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_COLUMNS = 16_384
SAMPLE_ROWS = 200
ENCODING_ERROR = "has bytes that are invalid in the file's encoding. Correct that line."


class Row(NamedTuple):
    """One row, at a `location` such as "line 3". With an `error`, `fields` may be incomplete."""

    location: str
    fields: dict[str, Any]
    error: str | None = None


@dataclass(frozen=True)
class Layout:
    """The user's options for reading a file."""

    encoding: str | None = None
    sheet: str | None = None
    text_column: str | None = None
    aspect_column: str | None = None


@dataclass(frozen=True)
class Table:
    """An open table. `sample` repeats the first `rows`. Plain text has the one column `text`."""

    name: str
    rows: Iterator[Row]
    sample: list[Row]
    file_format: str
    """One of: text, json, cells, parquet."""
    sheet: str | None = None
    """The title of the worksheet that was read, if the file is a workbook."""
    notices: list[str] = field(default_factory=list)
    """What the reader skipped or assumed. It may append more while `rows` is consumed."""
