"""Build the table of mentions from which every statistic of a report is computed."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plaudit.insights.phrases import compile_phrase, find_phrases
from plaudit.insights.reviews import COMPLAINT, PRAISE, Reviews, Table
from plaudit.insights.topics import GENERAL, MAX_TOPICS, RARE, Topic, UserTopics, group_terms
from plaudit.text.languages import detect_language

ANY, UNNAMED = 0, 1
"""The indices of the first two topics: all mentions, and the mentions that name no aspect."""

_QUOTE_LENGTHS, _CHINESE_QUOTE_LENGTHS = (35, 140), (12, 45)  # ideal range, in characters
_BACKGROUND_SAMPLE_SIZE = 10_000
_LANGUAGE_SAMPLE_SIZE = 200


class Mention(NamedTuple):
    """A complaint or praise about a topic. `start` and `end` delimit the words to highlight.

    `clarity`, from 0 to 100, scores how well the sentence would serve as a quote.
    """

    topic: int
    polarity: int
    start: int
    end: int
    sentence_start: int
    sentence_end: int
    clarity: int


_MENTION = np.dtype([(name, np.int32) for name in ("review", *Mention._fields)])
# A mention before deduplication, whose clarity is not rounded yet.
_CANDIDATE = np.dtype([*_MENTION.descr[:-1], ("clarity", np.float64)])


@dataclass(frozen=True)
class Findings:
    """The topics of some reviews, and the mentions of those topics.

    `mentions` has the field `review` and those of Mention. It holds the clearest mention for each
    review, topic and polarity, and is sorted in that order.
    """

    reviews: Reviews
    language: str
    topics: list[Topic]
    mentions: Table
    notes: list[str]


def build_findings(reviews: Reviews, user_topics: UserTopics) -> Findings:
    """Group the aspects of `reviews` into topics, and tabulate the mentions of each topic."""
    aspect_topics, topic_of_term, general_terms = group_terms(reviews, user_topics)
    aspects, implicit = _create_candidates(reviews, topic_of_term)
    is_general = aspects["topic"] == GENERAL
    named, unnamed = aspects[~is_general], np.concatenate([implicit, aspects[is_general]])
    unnamed["topic"] = UNNAMED
    phrase_matches = _match_phrases(reviews, unnamed)
    topics = [
        Topic("anything", "any"),
        Topic("no aspect named", "unnamed", general_terms),
        *(Topic(phrase, "phrase") for phrase in phrase_matches),
    ]
    listed = named[named["topic"] != RARE]
    listed["topic"] += len(topics)
    notes = list(reviews.facets.notes)
    if len(listed) < len(named):
        notes.append(
            f"The {MAX_TOPICS} commonest topics that were found hold "
            f"{len(listed) / len(named):.0%} of the aspects. Rarer ones count only in the totals."
        )
    if unused := [topic.name for topic in aspect_topics if not topic.terms]:
        notes.append(f"No aspect in these reviews belongs to your topics: {', '.join(unused)}.")
    candidates = np.concatenate([named, unnamed, unnamed, *phrase_matches.values(), listed])
    candidates["topic"][: len(named) + len(unnamed)] = ANY
    language = detect_language(reviews.texts[:: len(reviews.texts) // _LANGUAGE_SAMPLE_SIZE + 1])
    quote_lengths = _CHINESE_QUOTE_LENGTHS if language == "zh" else _QUOTE_LENGTHS
    mentions = _select_clearest(candidates, *quote_lengths)
    return Findings(reviews, language, topics + aspect_topics, mentions, notes)


def combine_keys(major: NDArray[Any], minor: NDArray[Any]) -> NDArray[np.int64]:
    """Pack two arrays of 32-bit integers into keys that sort by `major`, then by `minor`."""
    return major.astype(np.int64) * 2**32 + minor.astype(np.int64)


def _create_candidates(reviews: Reviews, topic_of_term: NDArray[np.int64]) -> tuple[Table, Table]:
    """Return a candidate for each aspect, and one for each sentence with an implicit opinion."""
    aspects, sentences = reviews.aspects, reviews.sentences
    keys = [combine_keys(spans["review"], spans["start"]) for spans in (sentences, aspects)]
    indices = np.searchsorted(keys[0], keys[1], "right") - 1
    enclosing = sentences[indices]
    is_inside = (enclosing["review"] == aspects["review"]) & (enclosing["end"] > aspects["start"])
    # The clearest quote is a sentence with a single aspect, whose polarity it shares.
    agrees = enclosing["polarity"] == aspects["polarity"]
    agreement = np.where(agrees, enclosing["confidence"] / 100, 0.4)
    aspects_in_sentence = np.bincount(indices + 1)[indices + 1]
    explicit = _convert_spans(
        aspects,
        topic=topic_of_term[aspects["term"]],
        sentence_start=np.where(is_inside, enclosing["start"], aspects["start"]),
        sentence_end=np.maximum(np.where(is_inside, enclosing["end"], 0), aspects["end"]),
        clarity=aspects["confidence"] * agreement * 0.9 ** (aspects_in_sentence - 1),
    )
    # An opinion is implicit if no aspect of the sentence has its polarity or contradicts it.
    aspect_flags = np.zeros(len(sentences), np.int32)
    np.bitwise_or.at(aspect_flags, indices[is_inside], aspects["polarity"][is_inside])
    remaining_flags = sentences["polarity"] & ~aspect_flags
    is_implicit = (remaining_flags > 0) & (aspect_flags & ~sentences["polarity"] == 0)
    sentences = sentences[is_implicit]
    return explicit, _convert_spans(
        sentences,
        polarity=remaining_flags[is_implicit],
        end=sentences["start"],  # nothing to highlight
        sentence_start=sentences["start"],
        sentence_end=sentences["end"],
        clarity=sentences["confidence"],
    )


def _convert_spans(spans: Table, **fields: ArrayLike) -> Table:
    """Create a candidate from each span, with the values of `fields` added or overridden."""
    candidates = np.zeros(len(spans), _CANDIDATE)
    inherited = {name: spans[name] for name in ("review", "polarity", "start", "end")}
    for name, values in (inherited | fields).items():
        candidates[name] = values
    return candidates


def _match_phrases(reviews: Reviews, unnamed: Table) -> dict[str, Table]:
    """Find the recurring phrases of the complaints in `unnamed`, each with its occurrences."""

    def slice_texts(spans: Table) -> list[str]:
        return [reviews.texts[review][start:end] for review, start, end in spans.tolist()]

    complaints = unnamed[unnamed["polarity"] & COMPLAINT > 0]
    sentence_keys = combine_keys(complaints["review"], complaints["sentence_start"])
    complaints = complaints[np.sort(np.unique(sentence_keys, return_index=True)[1])]
    texts = slice_texts(complaints[["review", "sentence_start", "sentence_end"]])
    background = reviews.sentences[reviews.sentences["polarity"] & COMPLAINT == 0]
    background = background[:: len(background) // _BACKGROUND_SAMPLE_SIZE + 1]
    phrases = find_phrases(texts, slice_texts(background[["review", "start", "end"]]))
    occurrences = {}
    for topic, phrase in enumerate(phrases, UNNAMED + 1):
        matches = enumerate(map(compile_phrase(phrase).search, texts))
        spans = [(index, *match.span()) for index, match in matches if match]
        indices, starts, ends = np.array(spans, dtype=int).reshape(-1, 3).T
        rows = occurrences[phrase] = complaints[indices]
        rows["topic"], rows["polarity"] = topic, COMPLAINT
        rows["start"], rows["end"] = rows["sentence_start"] + starts, rows["sentence_start"] + ends
    return occurrences


def _select_clearest(candidates: Table, min_length: int, max_length: int) -> Table:
    """Keep the clearest candidate per review, topic and polarity. A conflict counts for both."""
    lengths = (candidates["sentence_end"] - candidates["sentence_start"]).clip(min=1)
    length_factor = np.minimum(lengths / min_length, max_length / lengths).clip(max=1)
    conflict_factor = np.where(candidates["polarity"] == COMPLAINT | PRAISE, 0.3, 1)
    candidates["clarity"] = (candidates["clarity"] * length_factor * conflict_factor).round()
    complaints, praise = (candidates["polarity"] & flag > 0 for flag in (COMPLAINT, PRAISE))
    mentions: Table = np.concatenate([candidates[complaints], candidates[praise]]).astype(_MENTION)
    mentions["polarity"] = np.repeat([COMPLAINT, PRAISE], [complaints.sum(), praise.sum()])
    mentions = mentions[np.argsort(-mentions["clarity"], kind="stable")]
    keys = combine_keys(mentions["review"], 2 * mentions["topic"] + mentions["polarity"])
    return mentions[np.unique(keys, return_index=True)[1]]
