"""Split reviews into sentences of tokens, aligned to the original text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from spacy.lang.en import English
from spacy.pipeline import Sentencizer
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
from spacy.vocab import create_vocab

from plaudit.records import Review, Sentence, Span
from plaudit.text.chinese import insert_word_spaces
from plaudit.text.markup import strip_markup
from plaudit.text.sentences import Token, group_sentences

# spaCy takes quadratic time over text without spaces.
_LONG_RUN = re.compile(r"\S{80}(?=\S)")
# spaCy's vocabulary grows with every distinct word.
_MAX_VOCABULARY_SIZE = 100_000
# Reviewers often omit the spaces around punctuation.
_INFIXES = [
    r'[()\[\]"!?;]',
    r"[,:](?=[^\W\d])",
    r"--+",
    r"[\u3001\u3002\uff01-\uff0f\uff1a-\uff1f]",
]
_PREFIXES = [r"[-/]+(?=[^\W\d])"]
_SUFFIXES = [r"(?<=[^\W\d]{2})[-/]+"]


class Segmenter:
    """spaCy's rule-based tokeniser and sentencizer, adapted to reviews."""

    def __init__(self) -> None:
        self._sentencizer = Sentencizer()
        self._tokenizer = _create_tokenizer()

    def segment(self, review: Review) -> Review:
        """Add the review's tokens. Each of its aspects covers whole tokens of one sentence."""
        spans = [aspect.span for aspect in review.aspects or ()]
        question = self.split(review.question) if review.question else ()
        return replace(
            review,
            sentences=self.split(review.text, spans),
            question_words=tuple(word for sentence in question for word in sentence.words),
        )

    def split(self, text: str, spans: Sequence[Span] = ()) -> tuple[Sentence, ...]:
        """Return the sentences of `text`. No sentence boundary falls inside one of `spans`."""
        plain_text, origins = insert_word_spaces(*strip_markup(text))
        return group_sentences(self._tokenize(plain_text), plain_text, origins, spans)

    def _tokenize(self, text: str) -> Iterator[Token]:
        if len(self._tokenizer.vocab) > _MAX_VOCABULARY_SIZE:
            self._tokenizer = _create_tokenizer()
        boundaries = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
        parts = [self._tokenizer(text[start:end]) for start, end in pairwise(boundaries)]
        doc = parts[0] if len(parts) == 1 else Doc.from_docs(parts, ensure_whitespace=False)
        columns = self._sentencizer(doc).to_array(["IDX", "LENGTH", "IS_SPACE", "SENT_START"])
        starts_sentence, newline_count = False, 0
        for start, length, is_space, is_first in columns.tolist():
            starts_sentence |= is_first == 1
            if is_space:
                newline_count += text.count("\n", start, start + length)
                continue
            # A single newline before a lower-case letter is a line wrap.
            min_newline_count = 2 if text[start].islower() else 1
            yield start, start + length, starts_sentence or newline_count >= min_newline_count
            starts_sentence, newline_count = False, 0


def _create_tokenizer() -> Tokenizer:
    # Each of Tokenizer's setters reloads the special cases, so all rules go to the constructor.
    defaults = English.Defaults
    return Tokenizer(
        create_vocab("en", defaults),
        rules=defaults.tokenizer_exceptions,
        prefix_search=compile_prefix_regex([*(defaults.prefixes or ()), *_PREFIXES]).search,
        suffix_search=compile_suffix_regex([*(defaults.suffixes or ()), *_SUFFIXES]).search,
        infix_finditer=compile_infix_regex([*(defaults.infixes or ()), *_INFIXES]).finditer,
        url_match=defaults.url_match,
    )
