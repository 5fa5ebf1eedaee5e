"""Group aspect terms into topics."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from plaudit.insights.reviews import Reviews
from plaudit.insights.terms import (
    Key,
    iterate_subkeys,
    make_key,
    read_keys,
    read_vocabulary,
    stem_text,
)

MAX_TOPICS = 500
GENERAL, RARE = -1, -2
"""Sentinel topic indices: a term for the product as a whole, and one too rare to be listed."""

_MAX_SHOWN_TERMS = 12
_SAMPLE_SIZE = 3_000
# "This tablet" and "bought an iPad" refer to the product, and hardly ever to a part of it.
_PRODUCT_REFERENCE = re.compile(
    r"\b(?:(?:buy|buying|bought|purchased|own|owned|returned) (?:an?|the|this|my|another)(?: new)?"
    r"|this) ([\w-]+(?: [\w-]+)?)|这[款个家本台部件条]([^\W\d]{1,4})"
)
# A term names the product if such references reach these fractions of its uses and of the reviews.
_MIN_USE_FRACTION, _MIN_REVIEW_FRACTION = 0.05, 0.01
# A term merges into a modifier that is this many times as frequent. For its head, the ratio is 1.
_MIN_MODIFIER_RATIO = 3

UserTopics = Mapping[str, Sequence[str]]
"""The user's topics, each with its terms."""
_TopicId = Key | str
"""The name of a user's topic, or the root key of an inferred one. The general root is `()`."""


@dataclass(frozen=True)
class Topic:
    """A named group of mentions, with its most frequent terms."""

    name: str
    type: Literal["any", "unnamed", "phrase", "aspect"] = "aspect"
    terms: tuple[str, ...] = ()


def group_terms(
    reviews: Reviews, user_topics: UserTopics
) -> tuple[list[Topic], NDArray[np.int64], tuple[str, ...]]:
    """Return the topics, each term's topic index, and the most frequent general terms."""
    keys = list(map(make_key, reviews.terms))
    term_counts = np.bincount(reviews.aspects["term"], minlength=len(keys))
    key_counts: Counter[Key] = Counter()
    spellings: dict[Key, str] = {}
    for index in np.argsort(-term_counts, kind="stable").tolist():
        key_counts[keys[index]] += int(term_counts[index])
        spellings.setdefault(keys[index], " ".join(reviews.terms[index].lower().split()))
    general_keys = read_keys("general") | _find_product_keys(reviews.texts, key_counts)
    resolver = _TopicResolver(key_counts, user_topics, general_keys)
    topic_ids = {key: resolver.resolve_topic(key) for key in key_counts}
    members: dict[_TopicId, list[Key]] = {}
    topic_counts: Counter[_TopicId] = Counter()
    for key, count in key_counts.most_common():
        members.setdefault(topic_ids[key], []).append(key)
        topic_counts[topic_ids[key]] += count

    def list_terms(topic_id: _TopicId) -> tuple[str, ...]:
        return tuple(spellings[key] for key in members.get(topic_id, [])[:_MAX_SHOWN_TERMS] if key)

    roots = [root for root, _ in topic_counts.most_common() if root and isinstance(root, tuple)]
    del roots[MAX_TOPICS:]
    synonym_lines = read_vocabulary("synonyms") + read_vocabulary("dining")
    canonical_names = {make_key(line[0]): line[0] for line in synonym_lines}
    topics = [Topic(name, terms=list_terms(name)) for name in user_topics]
    for root in roots:
        terms = list_terms(root)
        # "Battery life" and "battery" form the topic "battery", whichever is more frequent.
        plain = [
            term for term in terms if make_key(term) == resolver.strip_attribute(make_key(term))
        ]
        is_canonical = root in canonical_names and root in key_counts
        name = canonical_names[root] if is_canonical else (plain or terms)[0]
        topics.append(Topic(name, terms=terms))
    indices = {topic_id: index for index, topic_id in enumerate([*user_topics, *roots])}
    indices[()] = GENERAL
    topic_of_term = np.array([indices.get(topic_ids[key], RARE) for key in keys], dtype=np.int64)
    return topics, topic_of_term, list_terms(())


class _TopicResolver:
    """Maps a term's key to a topic, by the user's topics, synonyms and the frequency of subkeys."""

    def __init__(
        self, counts: Counter[Key], user_topics: UserTopics, general: frozenset[Key]
    ) -> None:
        self._general_keys = general | {()}
        self._user_topics = {make_key(name): name for name in user_topics}
        for name, terms in user_topics.items():
            self._user_topics |= dict.fromkeys(map(make_key, terms), name)
        lines = read_vocabulary("synonyms")
        self._synonyms = {make_key(term): make_key(line[0]) for line in lines for term in line}
        if counts["food",] > 0.01 * counts.total():  # restaurant reviews
            for line in read_vocabulary("dining"):
                merged = {self._synonyms.get(key, key) for key in map(make_key, line)}
                self._synonyms |= {
                    key: make_key(line[0])
                    for key in [*merged, *self._synonyms]
                    if self._synonyms.get(key, key) in merged
                }
        self._counts: Counter[Key] = Counter()
        for key, count in counts.items():
            self._counts[self.strip_attribute(key)] += count

    def resolve_topic(self, key: Key) -> _TopicId:
        """Return the user's topic that matches the longest subkey of `key`, or else its root."""
        for subkey in iterate_subkeys(key) if self._user_topics else ():
            if subkey in self._user_topics:
                return self._user_topics[subkey]
        return self._find_root(key)

    def strip_attribute(self, key: Key) -> Key:
        """Reduce "battery life" to "battery", but the general "product quality" to "quality"."""
        for index in range(len(key)):
            prefix, suffix = key[:index], key[index:]
            if prefix and suffix in read_keys("attributes"):
                return suffix if prefix in self._general_keys else self.strip_attribute(prefix)
            if suffix in self._synonyms:
                break
        return key

    def _find_root(self, key: Key) -> Key:
        """Follow synonyms and more frequent subkeys to the key that represents the topic."""
        key = self.strip_attribute(key)
        if key in self._synonyms:
            return self._synonyms[key]
        if key in self._general_keys:
            return ()
        counts = self._counts
        known = filter(counts.__contains__, iterate_subkeys(key)) if len(key) > 1 else ()
        subkeys = [subkey for subkey in known if subkey != key and len("".join(subkey)) > 1]
        if not subkeys:
            return key
        heads = [
            head for head in subkeys if key[-len(head) :] == head and counts[head] >= counts[key]
        ]
        modifiers = [part for part in subkeys if counts[part] >= _MIN_MODIFIER_RATIO * counts[key]]
        modifiers.sort(key=lambda modifier: -counts[modifier])
        roots = list(map(self._find_root, heads + modifiers))
        return next(filter(None, roots), () if roots else key)


def _find_product_keys(texts: Sequence[str], counts: Counter[Key]) -> set[Key]:
    """Find the keys in `counts` that name the reviewed product, such as "tablet" or "hotel"."""
    sample = [text[:2000].lower() for text in texts[:: len(texts) // _SAMPLE_SIZE + 1]]
    references: Counter[Key] = Counter()
    for text in sample:
        for match in _PRODUCT_REFERENCE.finditer(text):
            key = make_key(match[1] or match[2])
            references.update(key[:end] for end in range(1, len(key) + 1) if key[:end] in counts)
    stems = stem_text(" ".join(sample))
    return {
        key
        for key, count in references.items()
        if count >= max(5, _MIN_REVIEW_FRACTION * len(sample))
        and count >= _MIN_USE_FRACTION * stems.count(f" {'  '.join(key)} ")
    }
