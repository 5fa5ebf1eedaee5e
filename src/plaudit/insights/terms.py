"""Normalise the spellings of a term to one key."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import Stemmer
from ruamel.yaml import YAML

from plaudit.text.words import WORD

Key = tuple[str, ...]
"""The stems of a term's words. Each Chinese character counts as a word."""

_POSSESSIVE = re.compile(r"['’]s\b")
_DETERMINERS = {"a", "an", "the", "this", "these", "my", "our", "their", "its", "your", "的"}
_STEMMER = Stemmer.Stemmer("english", 0)  # no cache: it costs more than it saves
# Longer terms are extraction errors, and the number of subkeys is quadratic in the length.
_MAX_WORDS = 12


def make_key(term: str) -> Key:
    """Case-fold and stem the words of `term`, without its leading determiners."""
    words = _split_words(term)
    while words and words[0] in _DETERMINERS:
        del words[0]
    return tuple(_STEMMER.stemWords(words[-_MAX_WORDS:]))


def stem_text(text: str) -> str:
    """Return the stems of all words, each padded with a space on both sides, for `str.count`."""
    return f" {'  '.join(_STEMMER.stemWords(_split_words(text)))} "


def iterate_subkeys(key: Key) -> Iterator[Key]:
    """Yield the contiguous slices of `key`: longest first, and rightmost first among equals."""
    for length in range(len(key), 0, -1):
        for start in range(len(key) - length, -1, -1):
            yield key[start : start + length]


@cache
def read_vocabulary(section: str) -> list[list[str]]:
    """Return the lines of one section of vocabulary.yaml, each as a list of terms."""
    document = YAML(typ="safe").load((files(__package__) / "vocabulary.yaml").read_bytes())
    return [[term.strip() for term in line.split(",")] for line in document[section]]


@cache
def read_keys(section: str) -> frozenset[Key]:
    """Return the keys of all terms in one section of vocabulary.yaml."""
    return frozenset(make_key(term) for line in read_vocabulary(section) for term in line)


def _split_words(text: str) -> list[str]:
    return WORD.findall(_POSSESSIVE.sub("", unicodedata.normalize("NFKC", text).casefold()))
