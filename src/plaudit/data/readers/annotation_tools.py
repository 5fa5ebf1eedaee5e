"""Exports of Label Studio (JSON, JSON-MIN and CSV) and of doccano (JSON Lines, JSON and CSV)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from plaudit.data.readers import fields, relations
from plaudit.data.readers.fields import Fields, Notes, get_first_value, parse_list_cell, read_label
from plaudit.data.readers.offsets import Mark
from plaudit.data.tables import Row
from plaudit.data.tables.columns import TEXT_FIELDS, normalize_name
from plaudit.errors import PlauditError
from plaudit.records import CONFLICT, POLARITIES, Span

ANNOTATION_ID = "annotationid"
"""A field of each submitted Label Studio task, where having no span is an annotation too."""
UNLABELLED_TASKS = "tasks left out, as nobody has labelled them"

_LIST_FIELDS = ("label", "labels", "entities", "cats", "annotations")
_ASPECT_FIELDS = ("aspects", "opinions", *fields.TERM_FIELDS)
_IMPORTED_LABEL_FIELDS = {*_LIST_FIELDS, *_ASPECT_FIELDS, *fields.STAR_FIELDS}
_IMPORTED_LABEL_FIELDS |= {"polarity", "sentiment", "target"}
_PREDICTION_FIELDS = ("aspects", "model", "confidence")
_SPAN_ONLY_LABELS = ("aspect", "term", "target", "opinion target")
_NO_ASPECT_LABELS = ("noaspect", "noaspects", "null")
_POLARITY_LABELS = (*POLARITIES, *fields.NUMERIC_LABELS)


class Annotation(NamedTuple):
    """The spans of a row, and whether it has a span, a polarity or the label `No aspect`."""

    marks: list[Mark]
    is_annotated: bool


def flatten_tasks(rows: Iterable[Row], notes: Notes) -> Iterator[Row]:
    """Convert Label Studio's full tasks to its JSON-MIN layout, and skip unsubmitted ones."""
    for row in rows:
        task = row.fields
        if isinstance(task.get("data"), dict) and "text" not in task:
            flattened = _flatten_task(task, notes)
        elif "annotation_id" not in task:
            yield row
            continue
        elif task["annotation_id"] and str(task.get("was_cancelled")).lower() != "true":
            flattened = task | {"annotations": "[]"}
        else:
            flattened = None
        if flattened:
            yield row._replace(fields=flattened)
        else:
            notes[UNLABELLED_TASKS] += 1


def _flatten_task(task: Fields, notes: Notes) -> Fields | None:
    """Return the task's data with its ground truth or latest annotation, never a prediction."""
    annotations = _list_objects(task.get("annotations") or task.get("completions"))
    if not (submitted := [entry for entry in annotations if not entry.get("was_cancelled")]):
        return None
    if len(submitted) > 1:
        notes["tasks with several annotations read at the ground truth or the latest"] += 1
    chosen = max(
        reversed(submitted),
        key=lambda entry: (bool(entry.get("ground_truth")), str(entry.get("updated_at"))),
    )
    results, opinions = relations.split_opinions(_list_objects(chosen.get("result")))
    values = _list_objects([result.get("value") for result in results])
    data = {
        name: value
        for name, value in task["data"].items()
        if normalize_name(name) not in _IMPORTED_LABEL_FIELDS
    }
    annotation = {"annotations": values, "annotation_id": chosen.get("id")}
    return {"id": task.get("id"), **data, **annotation, relations.MARKS_FIELD: opinions}


def compute_task_key(row: Fields) -> int | None:
    """Identify a Label Studio task, of which JSON-MIN and CSV have one row per annotation."""
    if ANNOTATION_ID not in row or row.get("id") is None:
        return None
    text = str(get_first_value(row, *TEXT_FIELDS)).strip()
    return hash((str(row["id"]), text, str(row.get("question"))))


def extract_annotation(row: Fields, location: str) -> Annotation | None:
    """Remove a tool's lists from `row`, set its `polarity` from them, and return its spans.

    An annotation replaces any prediction that was imported into the tool with the text.
    Return None if `row` has no such list.
    """
    lists = {
        name: entries
        for name, value in row.items()
        if (name in _LIST_FIELDS or ("annotations" in row and _has_regions(value)))
        and isinstance(entries := parse_list_cell(value), list)
    }
    if not lists:
        return None
    row |= dict.fromkeys(lists)
    marks: list[Mark] = []
    choices: list[str] = []
    for entry in (_normalize_entry(entry) for entries in lists.values() for entry in entries):
        labels = tuple(read_label(name) for name in entry["labels"] if not _is_no_aspect(name))
        if entry["start"] is not None and any(map(relations.is_phrase_label, labels)):
            raise PlauditError(
                f"{location} has an opinion phrase, and this format omits its relations. "
                "Export from Label Studio as JSON, not as JSON-MIN or CSV."
            )
        if entry["start"] is None:
            choices += filter(None, labels)
        elif len(labels) == len(entry["labels"]):
            start, end = (fields.read_offset(entry[key], key, location) for key in ("start", "end"))
            marks.append(Mark(start, end, entry["text"], labels))
    is_annotated = any(map(_has_annotation, lists.values()))
    if is_annotated or ANNOTATION_ID in row:
        _discard_prediction(row, location, has_marks=bool(marks))
    polarity = _merge_labels(choices)
    # Beside a row's own polarity, a list such as ["verified"] is not a label.
    is_only_label = choices and get_first_value(row, *fields.LABEL_FIELDS, "aspects") is None
    if polarity in _POLARITY_LABELS or is_only_label:
        row |= dict.fromkeys(row.keys() & fields.LABEL_FIELDS) | {"polarity": polarity}
        is_annotated = True
    return Annotation(marks, is_annotated)


def find_annotation_column(rows: Iterable[Row]) -> str | None:
    """Return the name of the first field in `rows` that contains an annotation."""
    for row in rows:
        for name, value in row.fields.items():
            is_list_field = normalize_name(name) in _LIST_FIELDS
            if _has_regions(value) or (is_list_field and _has_annotation(value)):
                return name
    return None


def build_aspects(text: str, marks: Sequence[Mark], spans: Sequence[Span]) -> list[Fields]:
    """Return the `aspects` entries for `marks`, whose offsets in code points are `spans`."""
    labels: dict[Span, set[str | None]] = {}
    for mark, span in zip(marks, spans, strict=True):
        # One control may mark a span as an aspect, and another give its polarity.
        labels.setdefault(span, set()).update(set(mark.labels).difference(_SPAN_ONLY_LABELS))
    return [
        {"term": text[start:end], "start": start, "end": end, "polarity": _merge_labels(names)}
        for (start, end), names in sorted(labels.items())
    ]


def _discard_prediction(row: Fields, location: str, *, has_marks: bool) -> None:
    """Remove imported aspects, and `polarity` unless it may be a Label Studio control."""
    other_label = get_first_value(row, *(key for key in fields.LABEL_FIELDS if key != "polarity"))
    has_other_labels = other_label is not None or has_marks or row.get("aspects")
    is_control = ANNOTATION_ID in row and not has_other_labels
    has_prediction = get_first_value(row, *_PREDICTION_FIELDS) is not None
    if has_prediction and is_control:
        _reject_competing_polarity(row, location)
    elif has_prediction:
        row["polarity"] = None
    for name in _ASPECT_FIELDS:
        row.pop(name, None)


def _normalize_entry(entry: object) -> Fields:
    """Return `start`, `end`, `text` and `labels` for a list entry in either tool's layout."""
    if isinstance(entry, list):
        entry = dict(zip(("start", "end", "label"), entry, strict=False))
    values = entry if isinstance(entry, dict) else {"label": entry}
    labels, term = get_first_value(values, "labels", "choices", "label"), values.get("text")
    return {
        "start": get_first_value(values, "start", "start_offset"),
        "end": get_first_value(values, "end", "end_offset"),
        "text": term if isinstance(term, str) and term else None,
        "labels": labels if isinstance(labels, list) else [labels],
    }


def _has_annotation(value: object) -> bool:
    """Return whether `value` is a list with a span, a polarity or the label `No aspect`."""
    entries = parse_list_cell(value)
    return isinstance(entries, list) and any(
        entry["start"] is not None
        or any(read_label(tag) in _POLARITY_LABELS or _is_no_aspect(tag) for tag in entry["labels"])
        for entry in map(_normalize_entry, entries)
    )


def _has_regions(value: object) -> bool:
    """Return whether `value` is a list of Label Studio's labelled regions."""
    return any("labels" in entry for entry in _list_objects(parse_list_cell(value)))


def _is_no_aspect(label: object) -> bool:
    return isinstance(label, str) and normalize_name(label) in _NO_ASPECT_LABELS


def _merge_labels(labels: Iterable[str | None]) -> str | None:
    """Return the one polarity of `labels`, or an invalid label for validation to report."""
    names = set(filter(None, labels))
    return CONFLICT if names == {"positive", "negative"} else " and ".join(sorted(names)) or None


def _list_objects(value: object) -> list[Fields]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _reject_competing_polarity(row: Fields, location: str) -> None:
    """Raise if another field, which may be a Label Studio control, contradicts `polarity`."""
    polarity = read_label(row.get("polarity"))
    for name, value in row.items():
        if name in TEXT_FIELDS or name.startswith("input") or not isinstance(value, str):
            continue
        if polarity and (label := value.strip().casefold()) in POLARITIES and label != polarity:
            raise PlauditError(
                f"{location}: {name!r} is {label}, and 'polarity' is {polarity}, which may be an "
                "imported prediction. Pass the annotator's column as --label-column."
            )
