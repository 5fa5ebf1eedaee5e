"""Convert the offsets of annotation tools to code points.

Tools count a character outside the Basic Multilingual Plane as one code point or as two UTF-16
units, and a CRLF as two characters or as one. An export does not state its convention.
"""

import re
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from plaudit.data.readers.fields import Notes
from plaudit.errors import PlauditError
from plaudit.records import Span
from plaudit.text.mentions import find_nearest_occurrences
from plaudit.text.words import is_inside_word


class Mark(NamedTuple):
    """A span as a tool exported it. `term` is None if the tool omits the marked text."""

    start: int
    end: int
    term: str | None
    labels: tuple[str | None, ...]


class Convention(NamedTuple):
    """How many offset units a supplementary character and a CRLF take."""

    supplementary_width: int
    crlf_width: int


CONVENTIONS = frozenset(Convention(*widths) for widths in product((1, 2), repeat=2))

_CODE_POINTS = Convention(1, 2)
_VARIABLE_WIDTH = re.compile("\r\n|[\U00010000-\U0010ffff]")
# A tool that counts grapheme clusters also gives combining marks and emoji modifiers no width.
_TOOL_DEPENDENT_WIDTH = re.compile(f"{_VARIABLE_WIDTH.pattern}|[\u0300-\u036f\u200d\ufe0f]")


def find_conventions(text: str, marks: Sequence[Mark]) -> dict[Convention, tuple[Span, ...]]:
    """Return the conventions that fit `marks` best, each with its spans in code points."""
    candidates = [
        (_compute_penalty(text, marks, spans), convention, spans)
        for convention in CONVENTIONS
        if (spans := _convert_marks(text, marks, convention))
    ]
    return {
        convention: tuple(_trim_span(text, span) for span in spans)
        for penalty, convention, spans in candidates
        if penalty == min(candidates)[0]
    }


def resolve_spans(
    text: str,
    marks: Sequence[Mark],
    get_file_conventions: Callable[[], frozenset[Convention]],
    location: str,
    notes: Notes,
) -> tuple[Span, ...]:
    """Return the span of each mark. The file's other rows decide between equally good fits."""
    candidates = find_conventions(text, marks)
    if not candidates:
        return tuple(_search_term(text, mark, location, notes) for mark in marks)
    alternatives = set(candidates.values())
    if len(alternatives) > 1:
        shared = get_file_conventions() & candidates.keys()
        alternatives = {candidates[convention] for convention in shared} or alternatives
    spans = min(alternatives)
    is_misaligned = any(
        (is_inside_word(text, start) or is_inside_word(text, end))
        and _TOOL_DEPENDENT_WIDTH.search(text, 0, end)
        for mark, (start, end) in zip(marks, spans, strict=True)
        if mark.term is None
    )
    if len(alternatives) > 1 or is_misaligned:
        terms = (str([text[start:end] for start, end in spans]) for spans in sorted(alternatives))
        raise PlauditError(
            f"{location}: the offsets are ambiguous after an emoji or a CRLF, and may mean "
            f"{' or '.join(terms):.200}. Write each span of this row as an object with `start`, "
            "`end`, `label` and its `text`, or remove the row."
        )
    if candidates.get(_CODE_POINTS) != spans:
        notes["rows whose offsets were converted to code points"] += 1
    return spans


def _convert_marks(text: str, marks: Sequence[Mark], convention: Convention) -> list[Span] | None:
    """Return the spans in code points, or None if any is invalid or misses its term."""
    indices: list[int | None] = []  # the code point index at each offset of `convention`
    position = 0
    for match in _VARIABLE_WIDTH.finditer(text):
        indices += range(position, match.start() + 1)
        if match[0] == "\r\n":
            indices += [match.start() + 1] * (convention.crlf_width - 1)
        else:
            indices += [None] * (convention.supplementary_width - 1)
        position = match.end()
    indices += range(position, len(text) + 1)
    spans = []
    for mark in marks:
        if not 0 <= mark.start < mark.end < len(indices):
            return None
        start, end = indices[mark.start], indices[mark.end]
        if start is None or end is None:
            return None
        if mark.term and _normalize_newlines(text[start:end]) != _normalize_newlines(mark.term):
            return None
        spans.append((start, end))
    return spans


def _normalize_newlines(term: str) -> str:
    """Convert line breaks to LF, including the ones that Label Studio escapes in a term."""
    return term.replace("\\r", "\r").replace("\\n", "\n").replace("\r\n", "\n")


def _compute_penalty(text: str, marks: Sequence[Mark], spans: Sequence[Span]) -> tuple[int, int]:
    """Count the edges inside a word, then those on punctuation or whitespace."""
    unverified = [span for mark, span in zip(marks, spans, strict=True) if mark.term is None]
    return (
        sum(is_inside_word(text, edge) for span in unverified for edge in span),
        sum(not text[index].isalnum() for start, end in unverified for index in (start, end - 1)),
    )


def _search_term(text: str, mark: Mark, location: str, notes: Notes) -> Span:
    """Return the span of one mark, in a row whose marks fit no common convention."""
    alternatives = set(find_conventions(text, [mark]).values())
    if len(alternatives) == 1 and (mark.term or not _VARIABLE_WIDTH.search(text)):
        return alternatives.pop()[0]
    error_prefix = f"{location}: {mark.start}:{mark.end}"
    if mark.term is None:
        raise PlauditError(f"{error_prefix} lies outside its text. Mark that aspect again.")
    if not (mentions := find_nearest_occurrences(text, mark.term, mark.start)):
        raise PlauditError(f"{location}: its text lacks {mark.term!r:.40}. Mark that aspect again.")
    overlapping = [(start, end) for start, end in mentions if start < mark.end and mark.start < end]
    if len(mentions) > 1 and len(overlapping) != 1:
        raise PlauditError(
            f"{error_prefix} matches none of the {len(mentions)} mentions of {mark.term!r:.40}. "
            "Mark that aspect again."
        )
    notes["offsets moved to the nearest mention of their term"] += 1
    return _trim_span(text, (overlapping or mentions)[0])


def _trim_span(text: str, span: Span) -> Span:
    """Remove the whitespace that a mouse selection often includes."""
    term = text[span[0] : span[1]]
    return span[0] + len(term) - len(term.lstrip()), span[0] + len(term.rstrip())
