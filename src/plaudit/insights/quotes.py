"""Select the quotes and review texts that a report shows, and strip their markup."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plaudit.insights.findings import ANY, Findings, Mention, combine_keys
from plaudit.insights.reviews import Table
from plaudit.text.markup import strip_markup

_DAYS_PER_MONTH = 30
_MAX_CONTEXT_LENGTH = 160


class Quote(NamedTuple):
    """A sentence, split around the words to highlight."""

    before: str
    highlight: str
    after: str


def select_quotes(findings: Findings, topic: int, polarity: int, count: int) -> list[Quote]:
    """Return the `count` clearest distinct quotes that mention `topic` with `polarity`."""
    rows = findings.mentions
    rows = rows[(rows["topic"] == topic) & (rows["polarity"] == polarity)]
    quotes = []
    for index in np.argsort(-rows["clarity"], kind="stable")[: 5 * count]:
        text = findings.reviews.texts[rows["review"][index]]
        text, (mention,) = _strip_review(text, rows[index : index + 1])
        quotes.append(extract_quote(text, mention))
    return list(dict.fromkeys(quotes))[:count]


def extract_quote(text: str, mention: Mention) -> Quote:
    """Slice the sentence of `mention` from `text`, truncating long context with an ellipsis."""
    before = text[mention.sentence_start : mention.start]
    after = text[mention.end : mention.sentence_end]
    return Quote(
        before if len(before) <= _MAX_CONTEXT_LENGTH else f"…{before[-_MAX_CONTEXT_LENGTH:]}",
        text[mention.start : mention.end],
        after if len(after) <= _MAX_CONTEXT_LENGTH else f"{after[:_MAX_CONTEXT_LENGTH]}…",
    )


def iterate_reviews(findings: Findings) -> Iterator[tuple[int, str, list[Mention]]]:
    """Yield each review's index, plain text and mentions, so that any prefix is a good sample."""
    texts, rows = findings.reviews.texts, findings.mentions[findings.mentions["topic"] != ANY]
    offsets = np.searchsorted(rows["review"], range(len(texts) + 1)).tolist()
    for review in _prioritize_reviews(findings):
        yield review, *_strip_review(texts[review], rows[offsets[review] : offsets[review + 1]])


def _strip_review(text: str, rows: Table) -> tuple[str, list[Mention]]:
    """Strip the markup of `text`, and convert `rows` to mentions with offsets in the result."""
    plain_text, origins = strip_markup(text)
    mentions = []
    for _, topic, polarity, *offsets, clarity in rows.tolist():
        if not isinstance(origins, range):
            offsets = [bisect_left(origins, offset) for offset in offsets]
        mentions.append(Mention._make([topic, polarity, *offsets, clarity]))
    return plain_text, mentions


def _prioritize_reviews(findings: Findings) -> list[int]:
    """Order the review indices for stratified sampling.

    First come the clearest few reviews of each topic, then one of each topic in each product,
    month and rating, then a second of each, and so on. Larger topics take precedence.
    """
    facets, mentions = findings.reviews.facets, findings.mentions
    mentions = mentions[np.random.RandomState(0).permutation(len(mentions))]  # breaks ties
    mentions = mentions[np.argsort(-mentions["clarity"], kind="stable")]
    groups = 2 * mentions["topic"].astype(np.int64) + mentions["polarity"]
    ranks = _rank_within_groups(groups) / 5
    for facet in facets.products, facets.days // _DAYS_PER_MONTH, facets.stars:
        if not np.isnan(facet).all():
            strata = combine_keys(groups, np.nan_to_num(facet, nan=-1)[mentions["review"]])
            ranks = np.minimum(ranks, 1 + _rank_within_groups(strata))
    # A topic's quota grows with the square root of its size.
    priorities = np.full(len(facets.days), np.inf)
    np.minimum.at(priorities, mentions["review"], ranks / np.sqrt(np.bincount(groups)[groups]))
    return list(np.argsort(priorities, kind="stable").tolist())


def _rank_within_groups(groups: NDArray[np.int64]) -> NDArray[np.intp]:
    """For each element of `groups`, count the equal elements that precede it."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
