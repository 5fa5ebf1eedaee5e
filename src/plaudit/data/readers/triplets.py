"""The `text####[...]` formats of ASTE, DMASTE, ROAST and ASQP, whose texts are tokenised."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from plaudit.data.lines import read_lines
from plaudit.data.readers.fields import Notes, read_label
from plaudit.data.readers.opinions import (
    MissingTermError,
    OpinionRow,
    add_opinions,
    locate_opinions,
)
from plaudit.errors import PlauditError
from plaudit.records import Opinion, Review, Span
from plaudit.text.detokenization import detokenize

SEPARATOR = "####"
LABELLED_LINE = re.compile(rf"{SEPARATOR}\s*\[\s*(?:\]|\(\[|[\[(]\s*['\"])")
_MAX_LABEL_LENGTH = 100_000


def read_triplets(path: Path, notes: Notes, encoding: str | None) -> Iterator[Review]:
    """Yield the review of each line, with its text spaced as people type it."""
    for line_number, line in read_lines(path, encoding):
        if not line.strip():
            continue
        location = f"{path} line {line_number}"
        try:
            tokens, labels = _parse_line(line)
            review = Review(str(line_number), tokens, location=f"{path.name} line {line_number}")
            if labels and isinstance(labels[0][0], str):
                rows = [
                    OpinionRow.from_cells(phrase, target, read_label(polarity), category, location)
                    for target, category, polarity, phrase in labels
                ]
                review = locate_opinions(review, rows, notes)
            else:
                review = add_opinions(review, _read_indexed_opinions(tokens, labels))
        except MissingTermError:  # published corpora have a few such typing errors
            notes["rows left out, as their text lacks a labelled phrase or target"] += 1
            continue
        except ValueError, TypeError, SyntaxError, IndexError, RecursionError, MemoryError:
            raise PlauditError(
                f"{location} is not `text{SEPARATOR}[([target indexes], [phrase indexes], 'POS')]` "
                f"or `text{SEPARATOR}[['target', 'category', 'polarity', 'phrase']]`, with indexes "
                "that count the text's words from 0."
            ) from None
        yield detokenize(review)


def _parse_line(line: str) -> tuple[str, list[Any]]:
    match = LABELLED_LINE.search(line)
    if not match or len(line) - match.start() > _MAX_LABEL_LENGTH:
        raise ValueError("no list of labels")
    labels = line[match.start() :].split(SEPARATOR)[1]
    return line[: match.start()].strip(), list(ast.literal_eval(labels.strip()))


def _read_indexed_opinions(text: str, labels: Sequence[Any]) -> list[Opinion]:
    """Convert triplets whose spans list word indexes, of which the first and last count."""
    words = [match.span() for match in re.finditer(r"\S+", text)]

    def convert_span(indexes: Sequence[int]) -> Span:
        if not 0 <= indexes[0] <= indexes[-1]:
            raise IndexError(indexes)
        return words[indexes[0]][0], words[indexes[-1]][1]

    return [
        Opinion.from_spans(
            text,
            convert_span(phrase),
            None if list(target) in ([-1], []) else convert_span(target),
            read_label(polarity),
        )
        for target, phrase, polarity in labels
    ]
