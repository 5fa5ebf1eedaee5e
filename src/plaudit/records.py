"""Reviews, aspects, opinions and sentences. Offsets count code points in the original text."""

import hashlib
import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from typing import Self

POLARITIES = ("positive", "neutral", "negative", "conflict")
CONFLICT = "conflict"
MAX_TEXT_LENGTH = 1_000_000
MAX_TERM_LENGTH = 500
SHORT_TEXT_TOKENS = 60
MAX_PAIR_SIZE = 2_000_000
"""The limit on question length times answer length, since attention compares all word pairs."""
HAN = r"\u3400-\u4dbf\u4e00-\u9fff"
"""Chinese characters, for a regular expression's character class."""
HAN_RUN = re.compile(f"[{HAN}]+")

Language = str
"""An ISO 639-1 code. `plaudit.text.languages.LANGUAGES` has the supported ones."""

Span = tuple[int, int]
"""A start and an exclusive end, in characters or in tokens."""

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Aspect:
    """A term at `text[start:end]`, with its polarity if that is known."""

    term: str
    start: int
    end: int
    polarity: str | None = None
    confidence: float | None = None

    @property
    def span(self) -> Span:
        """The start and end offsets."""
        return self.start, self.end


@dataclass(frozen=True, slots=True)
class Opinion:
    """An evaluative phrase at `text[start:end]`, and its target. A target of None is implicit."""

    phrase: str
    start: int
    end: int
    target: str | None = None
    target_start: int | None = None
    target_end: int | None = None
    polarity: str | None = None
    category: str | None = None
    confidence: float | None = None

    @classmethod
    def from_spans(
        cls,
        text: str,
        span: Span,
        target_span: Span | None,
        polarity: str | None,
        category: str | None = None,
        confidence: float | None = None,
    ) -> Self:
        """Build the opinion whose phrase and target are at those character spans of `text`."""
        target = text[slice(*target_span)] if target_span else None
        start, end = target_span or (None, None)
        return cls(text[slice(*span)], *span, target, start, end, polarity, category, confidence)

    @property
    def span(self) -> Span:
        """The start and end offsets of the phrase."""
        return self.start, self.end

    @property
    def target_span(self) -> Span | None:
        """The start and end offsets of the target, if there is one."""
        if self.target_start is None or self.target_end is None:
            return None
        return self.target_start, self.target_end

    @property
    def triplet(self) -> tuple[Span, Span | None, str | None]:
        """The phrase's span, the target's span and the polarity."""
        return self.span, self.target_span, self.polarity


@dataclass(frozen=True, slots=True)
class Sentence:
    """Tokens with their offsets in the review. `heads` is empty until parsed; a root has -1."""

    words: tuple[str, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    heads: tuple[int, ...] = ()
    polarity: str | None = None
    confidence: float | None = None

    def locate_tokens(self, span: Span) -> Span:
        """Return the tokens that a character span touches; the range is empty if none."""
        return bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1])

    def join(self, other: Sentence) -> Sentence:
        """Concatenate two sentences. The resulting tree has the roots of both."""
        heads = tuple(head + len(self.words) if head >= 0 else head for head in other.heads)
        return Sentence(
            self.words + other.words,
            self.starts + other.starts,
            self.ends + other.ends,
            self.heads + heads,
        )


@dataclass(frozen=True, slots=True)
class Review:
    """One row of data. In a question-answer pair, `text` is the answer.

    `aspects` is None if the row is not annotated for aspects, and empty if it has none. The same
    holds for `opinions`, each of whose targets is also an aspect.
    `group` is shared by the sentences of one review, and `location` names the file and line.
    """

    id: str
    text: str
    aspects: tuple[Aspect, ...] | None = None
    polarity: str | None = None
    confidence: float | None = None
    question: str | None = None
    group: str | None = None
    location: str = ""
    sentences: tuple[Sentence, ...] = ()
    question_words: tuple[str, ...] = ()
    opinions: tuple[Opinion, ...] | None = None

    def remove_spans(self) -> Review:
        """Return the review without its aspects and opinions, for a model to extract them."""
        return replace(self, aspects=None, opinions=None)

    def compute_fingerprint(self) -> str:
        """Hash the text, so that copies differing in case, spacing or punctuation match."""
        text = unicodedata.normalize("NFKC", (self.question or "") + self.text).casefold()
        normalized = _NOT_ALPHANUMERIC.sub("", text) or text.strip()
        return hashlib.blake2b(normalized.encode(), digest_size=8).hexdigest()

    @property
    def is_short(self) -> bool:
        """Whether the review has at most `SHORT_TEXT_TOKENS` tokens."""
        return sum(len(sentence.words) for sentence in self.sentences) <= SHORT_TEXT_TOKENS

    def locate_aspects(self) -> list[tuple[Sentence, dict[int, Span]]]:
        """Pair each sentence with the token spans of its aspects, keyed by index in `aspects`."""
        token_spans: list[dict[int, Span]] = [{} for _ in self.sentences]
        ends = [sentence.ends[-1] for sentence in self.sentences]
        for aspect_index, aspect in enumerate(self.aspects or ()):
            if (index := bisect_right(ends, aspect.start)) < len(ends):
                first, last = self.sentences[index].locate_tokens(aspect.span)
                if first < last:
                    token_spans[index][aspect_index] = first, last
        return list(zip(self.sentences, token_spans, strict=True))
