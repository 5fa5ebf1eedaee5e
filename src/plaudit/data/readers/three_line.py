"""Three lines per example: the sentence with `$T$` for the aspect, the aspect, and its label."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from plaudit.data.lines import read_lines
from plaudit.data.readers.fields import NUMERIC_LABELS, Notes, read_label, remove_chinese_spaces
from plaudit.errors import PlauditError
from plaudit.records import Aspect, Review

PLACEHOLDER = "$T$"


def read_three_line(path: Path, notes: Notes, encoding: str | None) -> Iterator[Review]:
    """Yield one review for the consecutive examples of a sentence."""
    pending: Review | None = None
    for index, (line_number, text, aspect) in enumerate(_read_examples(path, notes, encoding), 1):
        if pending:
            aspects = pending.aspects or ()
            # A repeated example stays a separate row, to preserve the published counts.
            if pending.text == text and all(other.span != aspect.span for other in aspects):
                pending = replace(pending, aspects=(*aspects, aspect))
                continue
            yield remove_chinese_spaces(pending)
        pending = Review(str(index), text, (aspect,), location=f"{path.name} line {line_number}")
    if pending:
        yield remove_chinese_spaces(pending)


def _read_examples(
    path: Path, notes: Notes, encoding: str | None
) -> Iterator[tuple[int, str, Aspect]]:
    """Yield the line number, text and aspect of each example."""
    lines = (line for line in read_lines(path, encoding) if line[1].strip())
    for example in zip_longest(lines, lines, lines, fillvalue=(0, "")):
        line_number = example[0][0]
        sentence, term, label = (line.strip() for _, line in example)
        if PLACEHOLDER not in sentence or not label or PLACEHOLDER in term + label:
            raise PlauditError(
                f"{path} line {line_number}: this example is incomplete. Each needs three lines: "
                f"a sentence with {PLACEHOLDER}, the aspect, and the label."
            )
        if sentence.count(PLACEHOLDER) > 1:
            notes[f"examples with several {PLACEHOLDER} read at the first"] += 1
        start = sentence.index(PLACEHOLDER)
        polarity = NUMERIC_LABELS.get(label, read_label(label))
        aspect = Aspect(term, start, start + len(term), polarity)
        yield line_number, sentence.replace(PLACEHOLDER, term), aspect
