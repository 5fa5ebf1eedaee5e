"""Rule-based words and sentences for pretrained encoders. Importing spaCy would take seconds.

A model's token is a run of letters and digits, a clitic, a Han character or any other symbol.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plaudit.records import HAN, Review, Sentence, Span
from plaudit.text.markup import strip_markup
from plaudit.text.sentences import Token, group_sentences

# An encoder reads a long run in overlapping windows, so only training memory limits it.
MAX_RUN_WORDS = 400

_LETTER = rf"[^\W_{HAN}]"
_ACCENT = r"[\u0300-\u036f\u00ad]"  # or a soft hyphen
WORD = re.compile(rf"[{HAN}]|{_LETTER}+")
"""A run of letters and digits, or one Han character. Punctuation is not a word."""
_COUNTED_WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\s{HAN}]+")
_INSIDE_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}")
_TOKEN = re.compile(
    rf"(?:{_LETTER}{_ACCENT}{{0,4}}){{1,40}}"
    rf"|(?<={_LETTER})'(?i:s|t|d|m|re|ve|ll)(?!{_LETTER})|\S"
)
_ABBREVIATIONS = "mr mrs ms dr st ave vs approx oz lb lbs ft e.g i.e a.m p.m u.s"
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS.split())
_UNFINISHED = "a an the my our of to with and but that is are was were not very so too"
_NOT_UNFINISHED = "".join(rf"(?<!\b{word})" for word in _UNFINISHED.split())
# Each match ends where a sentence begins.
_SENTENCE_BREAK = re.compile(
    rf"""
    [.!?] (?i:{_NOT_ABBREVIATED}) (?<!\.\.) (?<!\b[A-Z]\.) ["')\]]{{0,3}} \s++
    | \.\.\. \s++ (?=[A-Z][a-z])
    | (?<=[a-z]{{2}}) [.!?]++ (?i:{_NOT_ABBREVIATED}) (?=[A-Z][a-z]|[AI][ '])  # no space
    | (?<=[\d)]) [.!?]++ (?=[A-Z][a-z]|I[ '])
    | [^\S\n] (?=[•●▪◦])       # a list on one line
    | [。！？] [。！？!?"'）)]*+ \s*+
    | (?<=[{HAN}]) [!?]++ \s*+
    | \n \s*+ (?![a-z]) | \n [^\S\n]*+ \n \s*+
    # Before a lower-case letter, a long or unfinished line is a line wrap.
    | (?=[^\S\n]{{0,3}}\n) (?<=\S) (?<![^\n]{{40}}) {_NOT_UNFINISHED} \s++
    """,
    re.VERBOSE,
)


def count_words(text: str) -> int:
    """Return the number of whitespace-separated words. Two Han characters count as one."""
    return len(_COUNTED_WORD.findall(text))


def is_inside_word(text: str, offset: int) -> bool:
    """Return whether `offset` lies between two characters of one `WORD`."""
    return bool(_INSIDE_WORD.match(text, offset))


def tokenize_review(review: Review) -> Review:
    """Add the review's words. Each aspect or opinion phrase covers whole words of a sentence."""
    spans = [item.span for items in (review.aspects, review.opinions) for item in items or ()]
    question = split_sentences(review.question) if review.question else ()
    return replace(
        review,
        sentences=split_sentences(review.text, spans),
        question_words=tuple(word for sentence in question for word in sentence.words),
    )


def split_sentences(text: str, spans: Sequence[Span] = ()) -> tuple[Sentence, ...]:
    """Return the sentences of `text`. No sentence boundary falls inside one of `spans`."""
    plain_text, origins = strip_markup(text)
    return group_sentences(_find_tokens(plain_text), plain_text, origins, spans, MAX_RUN_WORDS)


def _find_tokens(text: str) -> Iterator[Token]:
    sentence_starts = {match.end() for match in _SENTENCE_BREAK.finditer(text)}
    for word in _TOKEN.finditer(text):
        start, end = word.span()
        yield start, end, start in sentence_starts
