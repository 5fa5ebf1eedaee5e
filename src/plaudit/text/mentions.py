"""Find where a text mentions a term."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from plaudit.records import HAN, Aspect, Span
from plaudit.text.markup import strip_markup

# A term must not touch a letter, digit or accent. Han characters, written without spaces, may.
# The class is not part of the term's pattern, where it would take milliseconds to compile.
_LETTER = re.compile(rf"[^\W{HAN}]|[\u0300-\u036f]")
_REST_OF_WORD = re.compile(f"(?:{_LETTER.pattern})++|.", re.DOTALL)


def find_mentions(text: str, term: str) -> list[Aspect]:
    """Find a term as whole words, in any case and spacing, in `text` without its HTML."""
    plain_text, origins = strip_markup(text)
    if not (term := strip_markup(term)[0].strip()):
        return []
    spans = ((origins[start], origins[end]) for start, end in _search_whole_words(plain_text, term))
    return [Aspect(text[start:end], start, end) for start, end in spans]


def find_nearest_occurrences(text: str, term: str, offset: int) -> list[Span]:
    """Return the spans of the exact substring `term`, sorted by distance from `offset`."""
    spans = (match.span() for match in re.finditer(re.escape(term), text))
    return sorted(spans, key=lambda span: abs(span[0] - offset))


def _search_whole_words(text: str, term: str) -> Iterator[Span]:
    # An accent may be precomposed or a combining character.
    spellings = dict.fromkeys(normalize(form, term) for form in ("NFD", "NFC"))
    words = "|".join(r"\s+".join(map(re.escape, spelling.split())) for spelling in spellings)
    pattern, position = re.compile(words, re.IGNORECASE), 0
    starts_with_letter, ends_with_letter = _LETTER.match(term[0]), _LETTER.match(term[-1])
    while match := pattern.search(text, position):
        start, position = match.span()
        touches_before = starts_with_letter and start and _LETTER.match(text, start - 1)
        if not (touches_before or (ends_with_letter and _LETTER.match(text, position))):
            yield start, position
        elif rest := _REST_OF_WORD.match(text, start):
            position = rest.end()
