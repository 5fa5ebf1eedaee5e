"""Tables with one aspect per row: merge the rows of a text, and locate terms without offsets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from plaudit.data.messages import format_row_errors
from plaudit.data.readers import fields
from plaudit.data.readers.fields import TERM_FIELDS, Fields, Notes, get_first_value, read_offset
from plaudit.data.readers.labels import normalize_text
from plaudit.errors import PlauditError
from plaudit.records import MAX_TERM_LENGTH, Aspect, Review, Span
from plaudit.text.markup import strip_markup
from plaudit.text.mentions import find_mentions

UNLABELLED_TERM_ROWS = (
    "rows with no aspect and no label left out (NULL marks a text as having none)"
)
_NO_OFFSET = -1


class TermRow(NamedTuple):
    """A row of an aspect table. `aspect` is None if the term is blank or `NULL`."""

    review: Review
    aspect: Aspect | None


def read_term_row(row: Fields, review: Review, location: str) -> TermRow | None:
    """Return `review` with the aspect in `row`, or None if `row` has no term field."""
    # Beside a label, `target` is the aspect. Alone, it is the label.
    has_label = not row.keys().isdisjoint(("polarity", "label", "sentiment"))
    names = (*TERM_FIELDS, "target") if has_label else TERM_FIELDS
    if row.keys().isdisjoint(names) or review.aspects is not None:
        return None
    term = fields.read_text(get_first_value(row, *names), location) or ""
    if term.strip() in ("", "NULL"):
        return TermRow(review, None)
    start, end = get_first_value(row, "start", "from"), get_first_value(row, "end", "to")
    if start is not None and end is not None:
        start, end = read_offset(start, "start", location), read_offset(end, "end", location)
    elif row.get("ordinal") is not None:
        ordinal = read_offset(row["ordinal"], "ordinal", location)
        start, end = _find_nth_mention(review.text, term.strip(), ordinal, location)
        term = review.text[start:end]
    else:
        term, start, end = term.strip(), _NO_OFFSET, _NO_OFFSET
    return TermRow(review, Aspect(term, start, end, review.polarity))


def is_unlabelled(row: Fields, review: Review) -> bool:
    """Return whether a row of an aspect table has no term, no `NULL` and no label."""
    term = get_first_value(row, *TERM_FIELDS, "target")
    return not review.polarity and not str(term or "").strip()


def _find_nth_mention(text: str, term: str, ordinal: int, location: str) -> Span:
    """Return the span at SetFit's `ordinal`, which counts exact substrings.

    If that substring is not a whole word, count whole words instead.
    """
    mentions = [mention.span for mention in _find_mentions(text, term)]
    starts = [match.start() for match in re.finditer(f"(?={re.escape(term)})", text)]
    start = starts[ordinal] if 0 <= ordinal < len(starts) else None
    for mention in mentions:
        if mention[0] == start:
            return mention
    if 0 <= ordinal < len(mentions):
        return mentions[ordinal]
    if start is not None:
        return start, start + len(term)
    raise PlauditError(
        f"{location}: `ordinal` is {ordinal}, but the text has {len(mentions)} mentions of "
        f"{term!r:.40}. Count the mentions from 0."
    )


def _find_mentions(text: str, term: str) -> list[Aspect]:
    return find_mentions(text, term) if len(term) <= MAX_TERM_LENGTH else []


def merge_term_rows(rows: Iterable[Review | TermRow], notes: Notes) -> Iterator[Review]:
    """Yield each `Review` at once, and then one review for the `TermRow`s of each text."""
    reviews: dict[str, Review] = {}
    first_spellings: dict[str, str] = {}
    aspects: dict[str, list[tuple[Aspect, str]]] = defaultdict(list)
    for row in rows:
        if isinstance(row, Review):
            yield row
            continue
        review, aspect = row
        # Unmerged, each copy of a text would label the other copies' aspects as non-aspects.
        text = first_spellings.setdefault(normalize_text(strip_markup(review.text)[0]), review.text)
        if aspect and aspect.start != _NO_OFFSET:
            text = review.text
        first = reviews.setdefault(text, replace(review, polarity=None))
        if aspect:
            aspects[text].append((aspect, review.location))
        elif review.polarity:
            reviews[text] = replace(first, polarity=review.polarity)
    errors: list[str] = []
    merged = [
        replace(review, aspects=_locate_aspects(text, aspects[text], notes, errors))
        for text, review in reviews.items()
    ]
    if errors:
        summary = (
            "Some aspects cannot be located. Spell each as in its text, with one row per term "
            "or one per mention, or add the columns `start` and `end`."
        )
        raise PlauditError(format_row_errors(summary, errors))
    yield from merged


def _locate_aspects(
    text: str, rows: Sequence[tuple[Aspect, str]], notes: Notes, errors: list[str]
) -> tuple[Aspect, ...]:
    """Return the aspects of `text` with offsets. `rows` pairs each with its row's location."""
    aspects: dict[Span, Aspect] = {}
    rows_by_term: dict[str, list[tuple[Aspect, str]]] = defaultdict(list)

    def add_aspect(aspect: Aspect) -> None:
        aspects[aspect.span] = fields.merge_aspects(aspects.get(aspect.span), aspect, notes)

    for aspect, location in rows:
        if aspect.start == _NO_OFFSET:
            rows_by_term[aspect.term.casefold()].append((aspect, location))
        else:
            add_aspect(aspect)
    # Longest first, so that "battery life" takes its mentions before "battery" does.
    for key in sorted(rows_by_term, key=len, reverse=True):
        first, location = rows_by_term[key][0]
        labels = [aspect.polarity for aspect, _ in rows_by_term[key]]
        all_mentions = _find_mentions(text, first.term)
        mentions = [
            mention
            for mention in all_mentions
            if not any(mention.start < end and start < mention.end for start, end in aspects)
        ] or all_mentions
        if len(mentions) == 1:
            mentions *= len(labels)
        elif mentions and len(labels) != len(mentions) and len(set(labels)) == 1:
            notes["terms whose one label went to each of their mentions"] += 1
            labels = labels[:1] * len(mentions)
        if not mentions:
            errors.append(f"{location}: its text lacks {first.term!r:.40}")
        elif len(labels) != len(mentions):
            counts = f"{len(labels)} rows and {len(mentions)} mentions"
            errors.append(f"{location}: {first.term!r:.40} has {counts}")
        else:
            for mention, label in zip(mentions, labels, strict=True):
                add_aspect(replace(mention, polarity=label))
    return tuple(aspects[span] for span in sorted(aspects))
