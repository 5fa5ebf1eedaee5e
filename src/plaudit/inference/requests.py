"""Validate one input row, and locate the aspect terms that it requests."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from plaudit.data.readers.fields import normalize_keys, parse_list_cell, read_text
from plaudit.errors import PlauditError
from plaudit.inference.fields import find_role_columns, select_inputs
from plaudit.records import MAX_PAIR_SIZE, MAX_TERM_LENGTH, MAX_TEXT_LENGTH, Aspect, Review
from plaudit.text.mentions import find_mentions

MAX_TERMS = 1_000
# A longer key names no input, and a server would retain it in the cache of `normalize_name`.
_MAX_KEY_LENGTH = 100


@dataclass(frozen=True)
class Request:
    """A validated input row. `review` is None if no model is to process it."""

    id: object
    text: str | None = None
    review: Review | None = None
    terms: tuple[str, ...] = ()
    not_mentioned: tuple[str, ...] = ()
    error: str | None = None
    is_unsupported_language: bool = False
    question: str | None = None

    def reject(self, error: str | None = None) -> Request:
        """Return a copy that no model processes: failed with `error`, or else unsupported."""
        rejected = replace(self, review=None, terms=(), not_mentioned=())
        return replace(rejected, error=error, is_unsupported_language=error is None)


def read_request(
    row: object, row_number: int, default_terms: Sequence[str], *, requires_terms: bool = False
) -> Request:
    """Validate `row`: a text, a mapping with a text field, or the error raised while reading it.

    The row's `aspects` replaces `default_terms` if it is a list of strings. With `requires_terms`,
    so do comma-separated terms and labelled aspects.
    """
    if isinstance(row, PlauditError):
        return Request(row_number, error=str(row))
    fields = normalize_keys(row) if isinstance(row, Mapping) else {"text": row}
    fields = {key: _replace_missing(value) for key, value in fields.items()}
    names = [key for key in fields if len(key) <= _MAX_KEY_LENGTH]
    inputs = select_inputs(fields, find_role_columns(names))
    row_id = row_number if inputs.get("id") is None else inputs["id"]
    raw_text, aspects, location = inputs.get("text"), inputs.get("aspects"), f"row {row_number}"
    try:
        # Amazon's dumps omit the text field from a rating without text.
        if "text" not in inputs and "overall" not in fields:
            raise PlauditError(format_missing_text(location, "text", fields))
        text = read_text(raw_text, location) or ""
        if len(text) > MAX_TEXT_LENGTH:
            raise PlauditError(
                f"{location} has more than {MAX_TEXT_LENGTH:,} characters. Split the text."
            )
        terms = tuple(default_terms)
        if requires_terms or is_term_list(aspects):
            terms = read_terms(parse_list_cell(aspects), location) or terms
        question = read_text(inputs.get("question"), location)
        if len(question or "") * len(text) > MAX_PAIR_SIZE:
            raise PlauditError(
                f"{location}: the product of the question's length and the answer's length "
                f"exceeds {MAX_PAIR_SIZE:,}. Shorten one."
            )
        if not text.strip():
            return Request(row_id, text, terms=terms, not_mentioned=terms, question=question)
        mentions_by_term = {term: find_mentions(text, term) for term in terms}
        mentions = sorted(set(chain(*mentions_by_term.values())), key=lambda aspect: aspect.span)
        _check_overlap(mentions, location)
    except PlauditError as error:
        return Request(row_id, raw_text if isinstance(raw_text, str) else None, error=str(error))
    review = Review(str(row_id), text, tuple(mentions) if terms else None, question=question)
    not_mentioned = tuple(term for term in terms if not mentions_by_term[term])
    return Request(row_id, raw_text, review, terms, not_mentioned, question=question)


def format_missing_text(location: str, text_column: str, names: Iterable[str]) -> str:
    """Return the error message for a row that has the fields `names`, but no `text_column`."""
    return (
        f"{location} has no `{text_column}` field, only: {', '.join(names):.300}. "
        "Name the review's field `text`, or pass its name as --text-column."
    )


def is_term_list(value: object) -> bool:
    """Return whether a row's `aspects` is a request: a non-empty list of strings.

    Results and labelled data hold objects there, and a table's column may hold categories.
    """
    return (
        isinstance(value, Collection)
        and not isinstance(value, str | Mapping)
        and len(value) > 0
        and all(isinstance(term, str) for term in value)
    )


def read_terms(value: Any, location: str) -> tuple[str, ...]:
    """Return the distinct terms of "a, b", ["a", "b"] or [{"term": "a"}, ...]."""
    if value is None:
        return ()
    items = re.split("[,，、]", value) if isinstance(value, str) else value
    if isinstance(items, Iterable) and not isinstance(items, Mapping):
        terms = [
            normalize_keys(item).get("term") if isinstance(item, Mapping) else item
            for item in items
        ]
        if len(terms) <= MAX_TERMS and all(
            isinstance(term, str) and len(term) <= MAX_TERM_LENGTH for term in terms
        ):
            return tuple(dict.fromkeys(filter(None, (str(term).strip() for term in terms))))
    raise PlauditError(
        f"{location}: `aspects` must be a list of up to {MAX_TERMS:,} terms, "
        f"each of at most {MAX_TERM_LENGTH} characters."
    )


def _check_overlap(mentions: Sequence[Aspect], location: str) -> None:
    """Reject a long chain of overlapping mentions, which are sorted by span.

    A sentence cannot be split inside such a chain, and memory grows with the cube of its length.
    """
    start = end = 0
    for mention in mentions:
        if mention.start >= end:
            start = mention.start
        elif mention.end - start > MAX_TERM_LENGTH:
            raise PlauditError(
                f"{location}: overlapping matches of `aspects` span more than "
                f"{MAX_TERM_LENGTH} characters. Pass fewer terms."
            )
        end = max(end, mention.end)


def _replace_missing(value: Any) -> Any:
    """Return None for NaN, infinity and pandas' NA, and any other value unchanged."""
    is_nan = isinstance(value, float) and not math.isfinite(value)
    return None if is_nan or type(value).__name__ == "NAType" else value
