"""Read the bytes and the numbered lines of a file that may be compressed."""

import json
import re
import shutil
import tempfile
import zlib
from collections.abc import Generator, Iterator
from compression.zstd import ZstdError
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from io import BufferedReader, StringIO, TextIOWrapper
from itertools import chain
from lzma import LZMAError
from pathlib import Path, PurePath
from typing import BinaryIO, cast

from isal.igzip_lib import IsalError
from xopen import xopen

from plaudit.data.limits import check_unpacked_size
from plaudit.errors import PlauditError

MAX_LINE_LENGTH = 16_000_000

Line = tuple[int, str]
"""A line number, counted from 1, and the text of that line."""

_BLOCK_SIZE = 2**16
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_DECOMPRESSION_ERRORS = (EOFError, OSError, zlib.error, IsalError, LZMAError, ZstdError)
_COMPRESSION_MAGIC = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


def get_format_suffix(name: str) -> str:
    """Return the last suffix of `name` before any compression suffix, in lower case."""
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if path.suffix in _COMPRESSION_SUFFIXES else path.suffix


def has_undecoded_bytes(text: str) -> bool:
    """Return whether `text` has invalid bytes, which TextStream decodes as surrogate escapes."""
    return not text.isascii() and bool(_ESCAPED_BYTE.search(text))


@contextmanager
def open_bytes(source: Path | BinaryIO, name: str = "") -> Iterator[BufferedReader]:
    """Open `source` as a stream of decompressed bytes. `name` identifies it in error messages.

    A compressed source is validated in a first pass, so that it fails before any row is read.
    """
    with ExitStack() as stack:
        name = name or str(source)
        file = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
        if cast(BufferedReader, file).peek(6).startswith(_COMPRESSION_MAGIC):
            if not (isinstance(source, Path) and source.is_file()):
                copy = stack.enter_context(tempfile.NamedTemporaryFile(prefix="plaudit-"))
                shutil.copyfileobj(file, copy)
                copy.flush()
                source = Path(copy.name)
            status = source.stat()
            _check_archive(source, name, status.st_size, (status.st_ino, status.st_ctime_ns))
            file = stack.enter_context(xopen(source, "rb", threads=0))
        yield cast(BufferedReader, file)


@lru_cache
def _check_archive(path: Path, name: str, packed_size: int, cache_key: object) -> None:
    """Reject a corrupt or oversized compressed file. `cache_key` changes with its content."""
    size = 0
    try:
        with xopen(path, "rb", threads=0) as stream:
            while block := stream.read(2**20):
                size += len(block)
                check_unpacked_size(name, size, packed_size)
    except _DECOMPRESSION_ERRORS as error:  # type: ignore[misc]
        raise PlauditError(f"{name} is a damaged archive ({error}). Get the file again.") from None


class TextStream:
    """A decoded byte stream. `opening` is its first block, which callers may inspect."""

    def __init__(self, stream: BufferedReader, name: str, encoding: str | None = None) -> None:
        self.name, self._encoding = name, encoding
        try:
            codec = encoding or json.detect_encoding(stream.peek(4))
            self._text = TextIOWrapper(stream, codec, "surrogateescape", newline="")
        except LookupError:
            raise PlauditError(
                f"{encoding!r} is not an encoding. Try utf-8, utf-16, cp1252 or gb18030."
            ) from None
        self.opening = self._read().removeprefix("\ufeff")
        if "\0" in self.opening.partition("\n")[0][:16]:
            raise self.create_encoding_error("line 1")

    def read_blocks(self) -> Iterator[str]:
        """Yield the whole text in blocks, starting with `opening`."""
        return chain([self.opening], iter(self._read, ""))

    def read_lines(self, *, lenient: bool = False) -> Iterator[Line]:
        """Yield each line with its number and its line terminator.

        Invalid bytes raise an error, unless `lenient` is set and the encoding is explicit.
        """
        first_lines = StringIO(self.opening + self._read(line=True), newline="")
        other_lines = iter(partial(self._read, line=True), "")
        for line_number, line in enumerate(chain(first_lines, other_lines), 1):
            if len(line) >= MAX_LINE_LENGTH:
                raise PlauditError(
                    f"{self.name} line {line_number} reaches the limit of {MAX_LINE_LENGTH:,} "
                    "characters. Put each review on a separate line."
                )
            if has_undecoded_bytes(line) and not (lenient and self._encoding):
                raise self.create_encoding_error(f"line {line_number}")
            yield line_number, line

    def create_encoding_error(self, location: str = "") -> PlauditError:
        """Return the error for bytes at `location` that are invalid in the encoding."""
        return PlauditError(
            f"{f'{self.name} {location}'.rstrip()} is not {self._encoding or 'UTF-8'} text. "
            "Save the file as UTF-8, or name its encoding: --encoding cp1252 for Western Windows, "
            "or --encoding gb18030 for Chinese."
        )

    def _read(self, *, line: bool = False) -> str:
        try:
            return self._text.readline(MAX_LINE_LENGTH) if line else self._text.read(_BLOCK_SIZE)
        except UnicodeError:
            raise self.create_encoding_error() from None


def read_lines(path: Path, encoding: str | None = None) -> Generator[Line]:
    """Yield each line of the file with its number and without its line terminator."""
    with open_bytes(path) as stream:
        for line_number, line in TextStream(stream, str(path), encoding).read_lines():
            yield line_number, line.rstrip("\r\n")
