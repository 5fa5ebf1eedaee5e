"""Opinions in a Label Studio annotation: phrase regions, and relations to their targets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from plaudit.data.readers.fields import Fields, read_label, read_offset
from plaudit.data.readers.offsets import Mark
from plaudit.records import POLARITIES, Span

MARKS_FIELD = "opinionmarks"
"""The field of a flattened task that holds its `OpinionMarks`."""


class OpinionMarks(NamedTuple):
    """The regions of one opinion, as Label Studio's `value` objects."""

    phrase: Fields
    target: Fields | None
    polarity: str | None
    category: str | None


def is_phrase_label(label: object) -> bool:
    """Return whether `label` marks an opinion phrase, as "Opinion" or "negative opinion" do."""
    name = str(label).casefold()
    return "opinion" in name and "target" not in name and "aspect" not in name


def split_opinions(results: Sequence[Fields]) -> tuple[list[Fields], list[OpinionMarks]]:
    """Return the results that belong to no opinion phrase, and the opinions of the others."""
    regions = {
        str(result.get("id")): value
        for result in results
        if isinstance(value := result.get("value"), dict) and _list_labels(value)
    }
    phrases = {
        key: value for key, value in regions.items() if any(map(is_phrase_label, value["labels"]))
    }
    categories: dict[str, str] = {}
    relations: dict[str, list[tuple[Fields, Fields | None]]] = {key: [] for key in phrases}
    for result in results:
        ends = str(result.get("from_id")), str(result.get("to_id"))
        for phrase, target in ends, ends[::-1]:
            if phrase in phrases and target in regions and target not in phrases:
                relations[phrase].append((result, regions[target]))
        if result.get("from_name") == "category" and isinstance(result.get("value"), dict):
            names = result["value"].get("choices") or result["value"].get("text")
            if isinstance(names, list) and names:
                categories[str(result.get("id"))] = str(names[0]).strip()
    opinions = [
        OpinionMarks(
            phrase, target, _find_polarity([relation, phrase, target]), categories.get(key)
        )
        for key, phrase in phrases.items()
        for relation, target in relations[key] or [({}, None)]
    ]
    return [result for result in results if str(result.get("id")) not in phrases], opinions


def build_opinions(
    opinions: Iterable[OpinionMarks], text: str, resolve_span: Callable[[Mark], Span], location: str
) -> Iterator[Fields]:
    """Yield the entries of a row's `opinions`. `resolve_span` converts a tool's offsets."""
    for phrase, target, polarity, category in opinions:
        entry: Fields = {"polarity": polarity, "category": category}
        for name, prefix, value in ("phrase", "", phrase), ("target", "target_", target):
            if value:
                start, end = (
                    read_offset(value.get(key), key, location) for key in ("start", "end")
                )
                term = value.get("text") if isinstance(value.get("text"), str) else None
                start, end = resolve_span(Mark(start, end, term, ()))
                entry |= {name: text[start:end], f"{prefix}start": start, f"{prefix}end": end}
        yield entry


def _find_polarity(labelled_items: Iterable[Fields | None]) -> str | None:
    """Return the first polarity among the words of the items' labels."""
    labels = (label for item in labelled_items for label in _list_labels(item or {}))
    words = (word for label in labels for word in str(label).replace("_", " ").split())
    return next((label for label in map(read_label, words) if label in POLARITIES), None)


def _list_labels(item: Fields) -> list[object]:
    return labels if isinstance(labels := item.get("labels"), list) else []
