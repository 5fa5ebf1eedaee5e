"""Sample the least confident results, and write them as Label Studio tasks to correct."""

import heapq
from collections.abc import Iterator
from pathlib import Path

from plaudit.data.results import Result
from plaudit.data.writers import serialize_json
from plaudit.records import CONFLICT, POLARITIES

_COLORS = dict(zip(POLARITIES, ("#2e7d32", "#757575", "#c62828", "#ef6c00"), strict=True))
# Label Studio pre-labels only from predictions with the project's `model_version`, which the first
# import sets. A constant keeps later rounds, and the rows of both starter models, pre-labelled.
_MODEL_VERSION = "plaudit"


class UncertaintySampler:
    """Keeps the `size` results with the lowest confidence, without duplicate texts."""

    def __init__(self, size: int) -> None:
        self._size, self._added_count = size, 0
        self._heap: list[tuple[float, int, Result]] = []
        self._text_keys: set[tuple[str, str | None]] = set()

    def add_result(self, result: Result) -> None:
        """Add `result`. If that exceeds `size`, evict the most confident result."""
        confidence = _get_min_confidence(result)
        if confidence is None or _get_text_key(result) in self._text_keys:
            return
        self._added_count += 1
        self._text_keys.add(_get_text_key(result))
        heapq.heappush_max(self._heap, (confidence, self._added_count, result))
        if len(self._heap) > self._size:
            self._text_keys.remove(_get_text_key(heapq.heappop_max(self._heap)[2]))

    def write_tasks(self, tasks_path: Path, config_path: Path) -> int:
        """Write the tasks, least confident first, and the labelling config. Return their count."""
        results = [result for *_, result in sorted(self._heap)]
        # Only document models give a text-level confidence. The others' spans are corrected.
        has_spans = not any("confidence" in result for result in results)
        has_questions = any("question" in result for result in results)
        has_opinions = any("opinions" in result for result in results)
        tasks = [_create_task(result, has_spans, has_questions) for result in results]
        tasks_path.write_bytes(serialize_tasks(tasks))
        config_path.write_bytes(create_config(has_spans, has_questions, has_opinions).encode())
        return len(tasks)


def serialize_tasks(tasks: list[Result]) -> bytes:
    """Encode `tasks` as a JSON array with one task on each line."""
    return b"[\n" + b",\n".join(map(serialize_json, tasks)) + b"\n]\n"


def get_config_path(tasks_path: Path) -> Path:
    """Return the path of the labelling config that belongs to `tasks_path`."""
    return tasks_path.with_name(f"{tasks_path.stem}.config.xml")


def create_config(has_spans: bool, has_questions: bool, has_opinions: bool) -> str:
    """Return the labelling config: span labels or one choice, and optionally a question header."""
    if has_spans:
        lines = [
            '<Labels name="label" toName="text">',
            *(f'  <Label value="{name}" background="{color}"/>' for name, color in _COLORS.items()),
            "</Labels>",
        ]
    else:
        lines = [
            '<Choices name="sentiment" toName="text" required="true">',
            *(f'  <Choice value="{name}"/>' for name in POLARITIES),
            "</Choices>",
        ]
    if has_opinions:
        lines += [
            '<Labels name="opinion" toName="text">',
            *(
                f'  <Label value="{name} opinion" background="{color}"/>'
                for name, color in _COLORS.items()
                if name != CONFLICT
            ),
            "</Labels>",
            '<TextArea name="category" toName="text" perRegion="true" whenTagName="opinion" '
            'maxSubmissions="1" editable="true" placeholder="Category (optional)"/>',
        ]
    if has_questions:
        lines.append('<Header value="$question"/>')
    lines.append('<Text name="text" value="$text"/>')
    return "<View>\n" + "".join(f"  {line}\n" for line in lines) + "</View>\n"


def _get_text_key(result: Result) -> tuple[str, str | None]:
    return result["text"], result.get("question")


def _get_min_confidence(result: Result) -> float | None:
    """Return the lowest confidence of the spans, or else of the sentences or the whole text."""
    records = (
        [*result["aspects"], *result.get("opinions", ())] or result.get("sentences") or [result]
    )
    return min((record["confidence"] for record in records if "confidence" in record), default=None)


def _create_task(result: Result, has_spans: bool, has_questions: bool) -> Result:
    if has_spans:
        annotations = [
            {"id": f"aspect{index}", "from_name": "label", "to_name": "text", "type": "labels"}
            | {"value": _create_span_value(aspect)}
            for index, aspect in enumerate(result["aspects"], 1)
            if "polarity" in aspect
        ]
        annotations += _create_opinion_annotations(result)
    else:
        annotations = [
            {"from_name": "sentiment", "to_name": "text", "type": "choices"}
            | {"value": {"choices": [result["polarity"]]}}
        ]
    prediction = {"model_version": _MODEL_VERSION, "score": _get_min_confidence(result)}
    data = {"text": result["text"], "row": result["id"], "model": result["model"]}
    if has_questions:
        data["question"] = result.get("question", "")
    return {"data": data, "predictions": [prediction | {"result": annotations}]}


def _create_opinion_annotations(result: Result) -> Iterator[Result]:
    """Yield a region for each phrase, with its category, and a relation to each of its targets."""
    aspect_ids = {
        (aspect["start"], aspect["end"]): f"aspect{index}"
        for index, aspect in enumerate(result["aspects"], 1)
    }
    phrase_ids: dict[tuple[object, ...], str] = {}
    for opinion in result.get("opinions", ()):
        # A region has one polarity and category, and is implicit only without a relation.
        span = opinion["start"], opinion["end"]
        key = *span, opinion["polarity"], opinion.get("category"), opinion["target"] is None
        if key not in phrase_ids:
            phrase_ids[key] = f"opinion{len(phrase_ids) + 1}"
            region, value = (
                {"id": phrase_ids[key], "to_name": "text"},
                {"start": span[0], "end": span[1]},
            )
            labels = {"text": opinion["phrase"], "labels": [f"{opinion['polarity']} opinion"]}
            yield region | {"from_name": "opinion", "type": "labels", "value": value | labels}
            if "category" in opinion:
                category = value | {"text": [opinion["category"]]}
                yield region | {"from_name": "category", "type": "textarea", "value": category}
        if target_id := aspect_ids.get((opinion["target_start"], opinion["target_end"])):
            ends = {"from_id": phrase_ids[key], "to_id": target_id}
            yield {"type": "relation", **ends, "direction": "right"}


def _create_span_value(aspect: Result) -> Result:
    span = {"start": aspect["start"], "end": aspect["end"]}
    return span | {"text": aspect["term"], "labels": [aspect["polarity"]]}
