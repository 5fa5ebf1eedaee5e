"""The storage format of word vectors, whether trained by Plaudit or pretrained."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.io.files import read_json, write_json

MAX_WORDS = 400_000


@dataclass(frozen=True)
class VectorTable:
    """Lower-case words, most frequent first, and their vectors (words, size)."""

    words: list[str]
    rows: NDArray[np.float16]

    @classmethod
    def collect(cls, entries: Iterable[tuple[str, NDArray[np.float32]]]) -> Self:
        """Build a table of the first `MAX_WORDS` words, preferring lower-case forms' vectors."""
        rows: dict[str, NDArray[np.float32]] = {}
        for word, row in entries:
            folded = word.lower()
            should_store = folded == word if folded in rows else len(rows) < MAX_WORDS
            if should_store:
                rows[folded] = row
        return cls(list(rows), np.array(list(rows.values()), dtype=np.float16, ndmin=2))

    @classmethod
    def load(cls, directory: Path) -> Self:
        """Read a table that `save` wrote to `directory`, with its rows memory-mapped."""
        if not (directory / "words.json").exists():
            raise PlauditError(f"{directory} holds no word vectors. Run the step that creates it.")
        try:
            rows = np.load(directory / "rows.npy", mmap_mode="r")
        except ValueError, EOFError:
            raise PlauditError(f"{directory / 'rows.npy'} is damaged. Recreate it.") from None
        return cls(read_json(directory / "words.json"), rows)

    def save(self, directory: Path) -> None:
        """Write words.json and rows.npy to `directory`."""
        write_json(directory / "words.json", self.words)
        np.save(directory / "rows.npy", self.rows)

    def look_up_words(self, words: Iterable[str]) -> NDArray[np.float32]:
        """Return the vectors (words, size) of `words`, with zeros for unknown words."""
        row_indices = {word: row for row, word in enumerate(self.words)}
        indices = np.array([row_indices.get(word, -1) for word in words], dtype=np.int64)
        return np.where(indices[:, None] >= 0, self.rows[indices], 0).astype(np.float32)
