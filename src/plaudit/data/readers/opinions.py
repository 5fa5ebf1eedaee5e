"""Attach labelled opinions to a review, and locate those that have no offsets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from plaudit.data.readers.fields import (
    Notes,
    merge_aspects,
    normalize_keys,
    read_label,
    read_offset,
    read_text,
)
from plaudit.data.readers.labels import normalize_text
from plaudit.errors import PlauditError
from plaudit.records import CONFLICT, HAN, MAX_TERM_LENGTH, Aspect, Opinion, Review, Span
from plaudit.text.mentions import find_mentions

_MAX_MENTIONS = 100
_MAX_SHORT_TERM_LENGTH = 4
_LETTER = rf"[^\W{HAN}]"


class MissingTermError(PlauditError):
    """A labelled phrase or target does not occur in its text."""


class OpinionRow(NamedTuple):
    """An opinion without offsets. A `phrase` or `target` of None is implicit."""

    phrase: str | None
    target: str | None
    polarity: str | None
    category: str | None
    location: str

    @classmethod
    def from_cells(
        cls, phrase: object, target: object, polarity: str | None, category: object, location: str
    ) -> Self:
        """Build a row from cells, of which a blank one or `NULL` means none."""
        texts = ((read_text(cell, location) or "").strip() for cell in (phrase, target, category))
        phrase_text, target_text, name = (None if text in ("", "NULL") else text for text in texts)
        if phrase_text and not polarity:
            raise PlauditError(f"{location}: the opinion {phrase_text!r:.40} has no `polarity`.")
        return cls(phrase_text, target_text, polarity, name, location)


class OpinionTableRow(NamedTuple):
    """A row of a table with one opinion per row."""

    review: Review
    opinion: OpinionRow


def merge_opinion_rows[T](
    rows: Iterable[T | OpinionTableRow], notes: Notes
) -> Iterator[T | Review]:
    """Yield each other row at once, and then one review for the opinion rows of each text."""
    groups: dict[str, tuple[Review, list[OpinionRow]]] = {}
    for row in rows:
        if isinstance(row, OpinionTableRow):
            key, review = normalize_text(row.review.text), replace(row.review, polarity=None)
            groups.setdefault(key, (review, []))[1].append(row.opinion)
        else:
            yield row
    for review, opinions in groups.values():
        yield locate_opinions(review, opinions, notes)


def read_opinion_list(review: Review, entries: object, location: str, notes: Notes) -> Review:
    """Add the objects of a row's `opinions` to `review`. Any other value is not a label."""
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        if re.search(r"""['"]phrase['"]\s*:""", str(entries)):
            raise PlauditError(f"{location}: `opinions` must be a JSON list of objects.")
        return review
    opinions, unlocated_rows = [], []
    for entry in map(normalize_keys, entries):
        phrase, target, category = map(entry.get, ("phrase", "target", "category"))
        polarity = read_label(entry.get("polarity"))
        row = OpinionRow.from_cells(phrase, target, polarity, category, location)
        if not row.phrase:
            raise PlauditError(f"{location}: each of `opinions` needs a `phrase` and a `polarity`.")
        names = ["start", "end", *(["target_start", "target_end"] if row.target else [])]
        if all(entry.get(name) is None for name in names):
            unlocated_rows.append(row)
            continue
        offsets: dict[str, Any] = {
            name: read_offset(entry.get(name), name, location) for name in names
        }
        terms: dict[str, Any] = {
            "phrase": read_text(phrase, location),
            "target": row.target and read_text(target, location),
        }
        opinions.append(Opinion(**offsets | terms, polarity=polarity, category=row.category))
    if unlocated_rows:
        opinions += locate_opinions(review, unlocated_rows, notes).opinions or ()
    return add_opinions(review, opinions)


def add_opinions(review: Review, opinions: Iterable[Opinion]) -> Review:
    """Return `review` with `opinions`. A target that is not yet one of its aspects becomes one."""
    distinct_opinions = tuple(dict.fromkeys(opinions))
    aspects = {aspect.span: aspect for aspect in review.aspects or ()}
    targets: dict[Span, Aspect] = {}
    for opinion in distinct_opinions:
        if (span := opinion.target_span) and not (span in aspects and aspects[span].polarity):
            target = Aspect(opinion.target or "", *span, opinion.polarity)
            targets[span] = merge_aspects(targets.get(span), target, Notes())
    merged = sorted((aspects | targets).values(), key=lambda aspect: aspect.span)
    return replace(review, aspects=tuple(merged), opinions=distinct_opinions)


def locate_opinions(review: Review, rows: Sequence[OpinionRow], notes: Notes) -> Review:
    """Return `review` with the opinions of `rows`, each at its closest phrase and target.

    A repeated row takes the next mention of its phrase. A row without a phrase labels only its
    target or the whole text, and a text that has only such rows is not annotated for opinions.
    """
    text, opinions, aspects = review.text, list[Opinion](), dict[Span, Aspect]()
    used_spans: set[tuple[Span, str | None, str | None]] = set()
    for row in rows:
        targets = _find_spans(text, row.target, row.location) if row.target else []
        if row.phrase is None:
            for span in targets[:1]:
                notes["opinions without a phrase read as their target alone"] += 1
                aspects[span] = Aspect(text[slice(*span)], *span, row.polarity)
            continue
        phrases = _find_spans(text, row.phrase, row.location)
        unused = [span for span in phrases if (span, row.target, row.category) not in used_spans]
        candidates: list[Span | None] = [*targets] or [None]
        phrase, target = min(
            ((phrase, target) for phrase in unused or phrases for target in candidates),
            key=lambda spans: _compute_gap(*spans),
        )
        used_spans.add((phrase, row.target, row.category))
        opinions.append(Opinion.from_spans(text, phrase, target, row.polarity, row.category))
    if not opinions and any(row.polarity for row in rows):  # nobody marked the phrases
        polarities = [row.polarity for row in rows if row.polarity and not row.target]
        polarity = CONFLICT if len(set(polarities)) > 1 else next(iter(polarities), review.polarity)
        return replace(review, aspects=tuple(aspects.values()) or None, polarity=polarity)
    for opinion in opinions:
        aspects.pop(opinion.target_span or (0, 0), None)
    return add_opinions(replace(review, aspects=tuple(aspects.values())), opinions)


def _find_spans(text: str, term: str, location: str) -> list[Span]:
    """Return the mentions of `term` as whole words, or else in any spacing and punctuation."""
    if len(term) > MAX_TERM_LENGTH:
        raise PlauditError(f"{location}: {term!r:.40} has over {MAX_TERM_LENGTH} characters.")
    spans = [mention.span for mention in find_mentions(text, term)]
    if not spans and (characters := re.findall(r"\w", term)):
        pattern = r"\W{0,8}".join(characters)
        # A short term may not start inside a word, as "top" does in "laptop".
        prefix = rf"{_LETTER}{{0,40}}?" if len(characters) > _MAX_SHORT_TERM_LENGTH else ""
        matches = re.finditer(rf"(?<!{_LETTER}){prefix}{pattern}{_LETTER}*", text, re.IGNORECASE)
        spans = [match.span() for match in matches]
    if not spans:
        raise MissingTermError(f"{location}: its text lacks {term!r:.40}. Copy it from the text.")
    return spans[:_MAX_MENTIONS]


def _compute_gap(phrase: Span, target: Span | None) -> int:
    return 0 if target is None else max(phrase[0] - target[1], target[0] - phrase[1], 0)
