"""Read pretrained vectors from a GloVe or word2vec file, or from a spaCy pipeline."""

import re
import zlib
from collections.abc import Iterator
from gzip import BadGzipFile
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plaudit.data.lines import get_format_suffix, open_bytes, read_lines
from plaudit.errors import PlauditError
from plaudit.vectors.gensim_build import ensure_gensim
from plaudit.vectors.table import MAX_WORDS, VectorTable

# A cased file has several entries for one lower-case word.
_MAX_ENTRIES = 2 * MAX_WORDS

_ENDS_IN_DECIMAL = re.compile(r" -?\d\.\d+(e-\d+)?$")


def read_pipeline(name: str) -> VectorTable:
    """Return the word vectors of the spaCy pipeline `name`."""
    from plaudit.text.spacy_pipelines import read_pipeline_vectors

    words, rows, matrix = read_pipeline_vectors(name)
    return VectorTable.collect((word, matrix[row]) for word, row in zip(words, rows, strict=True))


def read_vector_file(path: Path) -> VectorTable:
    """Read a GloVe or word2vec file, which is binary if its suffix is `.bin`."""
    is_binary = get_format_suffix(path.name) == ".bin"
    table = _read_word2vec_binary(path) if is_binary else _read_text_table(path)
    if not table.words or not table.rows.size or not np.isfinite(table.rows).all():
        raise PlauditError(f"{path} holds no usable vectors. Pass a GloVe or word2vec file.")
    return table


def _read_word2vec_binary(path: Path) -> VectorTable:
    ensure_gensim()
    from gensim.models import KeyedVectors

    try:
        with open_bytes(path):  # enforces the limit on decompressed size
            vectors = KeyedVectors.load_word2vec_format(str(path), binary=True, limit=_MAX_ENTRIES)
    except (ValueError, EOFError, BadGzipFile, zlib.error) as error:
        raise PlauditError(
            f"{path} is not a binary word2vec file ({error}). Download it again."
        ) from None
    return VectorTable.collect(zip(vectors.index_to_key, vectors.vectors, strict=True))


def _read_text_table(path: Path) -> VectorTable:
    """Parse lines from the right, because gensim fails on GloVe 840B's words with spaces."""

    def parse_entries() -> Iterator[tuple[str, NDArray[np.float32]]]:
        size = 0
        for line_number, line in islice(read_lines(path), _MAX_ENTRIES):
            if not line.strip() or (not size and re.fullmatch(r"\d+ \d+ ?", line)):
                continue  # word2vec's header
            size = size or line.rstrip().count(" ")
            if not size:
                return
            word, *values = line.rstrip().rsplit(" ", size)
            try:
                if _ENDS_IN_DECIMAL.search(word):
                    raise ValueError("too many numbers")
                yield word, np.array(values, dtype=np.float32).reshape(size)
            except ValueError:
                raise PlauditError(
                    f"{path} line {line_number} is not a word followed by {size} numbers. "
                    "Pass a GloVe or word2vec file."
                ) from None

    try:
        return VectorTable.collect(parse_entries())
    except PlauditError as error:
        raise PlauditError(f"{error} A binary word2vec file needs the suffix .bin.") from None
