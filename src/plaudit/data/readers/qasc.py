r"""QASC: `<question>…<\question><answer>…<\answer><label>…<\label>` on each line. It is not XML."""

import re
from collections.abc import Iterator
from pathlib import Path

from plaudit.data.lines import read_lines
from plaudit.data.readers.fields import Notes, read_label
from plaudit.errors import PlauditError
from plaudit.records import Review

_FIELDS = ("question", "answer", "label")
_PAIR = re.compile(
    "".join(rf"\s*<{name}>(?>(.*?)<[\\/]{name}>)" for name in _FIELDS) + r"\s*", re.IGNORECASE
)


def read_qasc(path: Path, notes: Notes, encoding: str | None) -> Iterator[Review]:
    """Yield the question-answer pair on each line."""
    for row_number, line in read_lines(path, encoding):
        if not line.strip():
            continue
        if not (pair := _PAIR.fullmatch(line)):
            raise PlauditError(
                f"{path} line {row_number} is not a whole pair. Write each on one line, as "
                r"<question>…<\question><answer>…<\answer><label>…<\label>."
            )
        question, answer, label = pair.groups()
        polarity, location = read_label(label), f"{path.name} line {row_number}"
        yield Review(str(row_number), answer, None, polarity, question=question, location=location)
