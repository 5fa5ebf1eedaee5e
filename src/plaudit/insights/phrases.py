"""Find the phrases that recur in complaints which name no aspect, such as "stopped working"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from plaudit.insights.terms import Key, make_key, read_vocabulary
from plaudit.records import HAN, HAN_RUN
from plaudit.text.chinese import insert_word_spaces

Ngram = tuple[str, ...]

_TOKEN = re.compile(rf"[{HAN}]+|[^\W\d_]+(?:'[a-z]+)?|\S")
_SAMPLE_SIZE = 10_000
_MAX_TEXT_LENGTH = 400
_MAX_PHRASES = 10
_MAX_PHRASE_WORDS = 3
_MIN_COUNT = 5
# The ratio of a phrase's frequency in complaints to that in other sentences.
_MIN_LIFT = 8
# A longer n-gram replaces a phrase if it has this fraction of the phrase's count.
_MIN_EXTENSION_FRACTION = 0.6
_PARTICLES = {"on", "off", "up", "down", "out"}  # they may end a phrase, as in "won't turn on"
_NEGATIONS = {"not", "no", "never", "don't", "doesn't", "didn't", "won't", "can't"}
_NEGATIONS |= {"不", "没", "太"}


def find_phrases(complaints: Sequence[str], background: Sequence[str]) -> list[str]:
    """Return the frequent n-grams of `complaints` that are rare in the `background` sentences.

    No two of the phrases share a content word.
    """
    stop_words = {word for line in read_vocabulary("fillers") for word in line}
    counts, sample_size = _count_ngrams(complaints, stop_words)
    background_counts, background_size = _count_ngrams(background, stop_words)
    counts = Counter({ngram: count for ngram, count in counts.items() if count >= _MIN_COUNT})
    phrases: list[str] = []
    used_stems: set[Key] = set()

    def stem_content_words(ngram: Ngram) -> set[Key]:
        return {make_key(word) for word in set(ngram) - stop_words - _PARTICLES}

    for ngram, count in counts.most_common():
        if len(phrases) == _MAX_PHRASES:
            break
        lift = count * background_size / ((background_counts[ngram] + 0.5) * sample_size)
        if lift >= _MIN_LIFT and used_stems.isdisjoint(stem_content_words(ngram)):
            ngram = _extend_ngram(ngram, counts)
            phrases.append(("" if HAN_RUN.match(ngram[0]) else " ").join(ngram))
            used_stems |= stem_content_words(ngram)
    return phrases


def compile_phrase(phrase: str) -> re.Pattern[str]:
    """Compile a pattern that matches `phrase` in any case, spacing and style of apostrophe."""
    boundary = "" if HAN_RUN.match(phrase) else r"\b"
    words = [re.escape(word).replace("'", "['’]") for word in phrase.split()]
    return re.compile(boundary + r"\s+".join(words) + boundary, re.IGNORECASE)


def _extend_ngram(ngram: Ngram, counts: Counter[Ngram]) -> Ngram:
    """Return the longest n-gram that has the words of `ngram` and most of its count."""
    min_count = _MIN_EXTENSION_FRACTION * counts[ngram]
    longer = [other for other in counts if counts[other] >= min_count and set(ngram) <= set(other)]
    return max(longer, key=lambda other: (len(other), counts[other]))


def _count_ngrams(texts: Sequence[str], stop_words: set[str]) -> tuple[Counter[Ngram], int]:
    """Return each n-gram's document frequency in a sample of `texts`, and the sample's size."""
    sample = texts[:: len(texts) // _SAMPLE_SIZE + 1]
    counts: Counter[Ngram] = Counter()
    for text in sample:
        text = text[:_MAX_TEXT_LENGTH].lower().replace("’", "'")
        tokens = _TOKEN.findall(insert_word_spaces(text, range(len(text) + 1))[0])
        counts.update(dict.fromkeys(_iterate_ngrams(tokens, stop_words), 1))
    return counts, len(sample)


def _iterate_ngrams(tokens: list[str], stop_words: set[str]) -> Iterator[Ngram]:
    """Yield the runs of words that start with a content word or negation, and can end a phrase."""
    for start, first in enumerate(tokens):
        if first in _PARTICLES or (first in stop_words and first not in _NEGATIONS):
            continue
        for length, last in enumerate(tokens[start : start + _MAX_PHRASE_WORDS], 1):
            if not last[0].isalpha():
                break
            is_incomplete = last in stop_words or (last == "on" and first not in _NEGATIONS)
            if not is_incomplete and (length > 1 or len(first) > 1):
                yield tuple(tokens[start : start + length])
