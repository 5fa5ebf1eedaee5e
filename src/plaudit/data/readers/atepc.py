"""PyABSA's `.atepc`: a token, its tag and its label per line, and blank lines between examples."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from plaudit.data.lines import Line, read_lines
from plaudit.data.readers.fields import NUMERIC_LABELS, Notes, read_label, remove_chinese_spaces
from plaudit.errors import PlauditError
from plaudit.records import Aspect, Review

TOKEN_LINE = re.compile(r"(\S.{0,200}?)\s(O|B-ASP|I-ASP)\s([a-z]+|-?\d+)", re.IGNORECASE)
_NO_LABEL = ("-100", "-999")


def read_atepc(path: Path, notes: Notes, encoding: str | None) -> Iterator[Review]:
    """Yield one review per sentence. The format repeats a sentence for each labelled aspect."""
    blocks = groupby(read_lines(path, encoding), key=lambda line: bool(line[1].strip()))
    examples = (_read_example(list(lines), path) for has_text, lines in blocks if has_text)
    for _, copies in groupby(examples, key=lambda example: example.text):
        yield remove_chinese_spaces(_merge_copies(list(copies), notes))


def _read_example(lines: Sequence[Line], path: Path) -> Review:
    tokens: list[str] = []
    aspects: list[Aspect] = []
    end = -1
    for line_number, line in lines:
        if not (match := TOKEN_LINE.fullmatch(line.strip())):
            raise PlauditError(
                f"{path} line {line_number}: expected a token, O, B-ASP or I-ASP, and a label, "
                "with a space between them."
            )
        token, tag, label = match[1], match[2].upper(), match[3]
        start, end = end + 1, end + 1 + len(token)
        tokens.append(token)
        if tag == "I-ASP" and aspects and aspects[-1].end == start - 1:
            aspects[-1] = replace(aspects[-1], term=f"{aspects[-1].term} {token}", end=end)
        elif tag != "O":
            polarity = None if label in _NO_LABEL else NUMERIC_LABELS.get(label, read_label(label))
            aspects.append(Aspect(token, start, end, polarity))
    location = f"{path.name} line {lines[0][0]}"
    return Review(str(lines[0][0]), " ".join(tokens), tuple(aspects), location=location)


def _merge_copies(copies: Sequence[Review], notes: Notes) -> Review:
    """Keep the labelled aspects of all copies, or all aspects if none is labelled."""
    aspects = [aspect for copy in copies for aspect in copy.aspects or ()]
    labelled = [aspect for aspect in aspects if aspect.polarity]
    kept = {aspect.span: aspect for aspect in labelled or aspects}
    if unlabelled_count := len({aspect.span for aspect in aspects}) - len(kept):
        notes["aspects left out, as no copy of their sentence labels them"] += unlabelled_count
    if len(labelled) > len(kept):
        notes["repeated spans merged"] += len(labelled) - len(kept)
    return replace(copies[0], aspects=tuple(kept[span] for span in sorted(kept)))
