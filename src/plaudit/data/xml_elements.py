"""Stream XML elements in bounded memory. External entities are never resolved."""

from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from plaudit.errors import PlauditError

MAX_ELEMENT_BYTES = 8_000_000


def stream_elements(source: IO[bytes], name: str, *tags: str) -> Iterator[Any]:
    """Yield each complete element that has one of `tags`, then remove it from the tree."""
    reader = _BoundedReader(source, name)
    for _, element in etree.iterparse(reader, tag=tags, resolve_entities="internal"):
        yield element
        reader.byte_count = 0
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]


class _BoundedReader:
    """A stream that fails once `byte_count`, which its user resets, exceeds MAX_ELEMENT_BYTES."""

    def __init__(self, source: IO[bytes], name: str) -> None:
        self._source, self._name, self.byte_count = source, name, 0

    def read(self, size: int) -> bytes:
        """Read up to `size` bytes and add them to `byte_count`."""
        if self.byte_count > MAX_ELEMENT_BYTES:
            raise PlauditError(
                f"{self._name} has more than {MAX_ELEMENT_BYTES:,} bytes of XML in or between "
                "its rows. Save the reviews as CSV."
            )
        self.byte_count += len(block := self._source.read(size))
        return block
