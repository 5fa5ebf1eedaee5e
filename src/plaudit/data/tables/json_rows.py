"""Stream JSON Lines, an array of objects or strings, or concatenated objects.

The standard decoder parses every row. Unlike ijson, it accepts NaN and literal control
characters, and keeps unpaired surrogates, all of which occur in exported reviews.
"""

import json
import re
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from plaudit.data.limits import MAX_DEPTH, check_depth
from plaudit.data.lines import MAX_LINE_LENGTH, TextStream, get_format_suffix, has_undecoded_bytes
from plaudit.data.tables.columns import has_text_column
from plaudit.data.tables.rows import ENCODING_ERROR, Row
from plaudit.errors import PlauditError

_WRAPPER_KEYS = ("reviews", "data", "items", "records", "results", "rows", "texts")
_WRAPPER_START = re.compile(
    rf'\s*\{{[^\[\]]{{0,2000}}?"({"|".join(_WRAPPER_KEYS)})"\s*:\s*(?=\[)', re.IGNORECASE
)
_ARRAY_START = re.compile(r'\s*\[\s*(\{\s*["}]|\]\s*\Z|"(?:[^"\\]|\\.)*"\s*(,|\]\s*\Z))')
_OBJECT_START = re.compile(r'\s*\{\s*"')
_SEPARATORS = re.compile(r"[\s,]*")


class _DuplicateKeyError(ValueError):
    """A JSON object has two different values for a text field."""


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, and reject a repeated key that would overwrite a review."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for key, value in pairs:
            if value and value != fields[key] and has_text_column([key]):
                raise _DuplicateKeyError(f"the key {key!r} is repeated")
    return fields


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_build_object)


def read_json_rows(text: TextStream) -> Iterator[Row] | None:
    """Return the rows of `text`, or None if neither its suffix nor its opening is JSON's."""
    has_json_suffix = get_format_suffix(text.name) in (".json", ".jsonl", ".ndjson")
    opening = text.opening.lstrip()
    first_line, _, other_lines = opening.partition("\n")
    # The second line identifies JSON Lines whose first line is invalid.
    is_json_lines = _OBJECT_START.match(other_lines)
    if _ARRAY_START.match(opening) or (
        has_json_suffix and opening[:1] == "[" and not is_json_lines
    ):
        return _read_values(text, text.opening.index("["))
    if not is_json_lines and (wrapper := _WRAPPER_START.match(text.opening)):
        # The array contains the rows if it belongs to a top-level object that is not a review.
        is_top_level = wrapper[0].count("{") == wrapper[0].count("}") + 1
        if is_top_level and not re.search(r'"text"\s*:', wrapper[0], re.IGNORECASE):
            return _read_values(text, wrapper.end(), is_wrapped=True)
        return _read_json_lines(text)
    if re.match(r'\{\s*\n\s*"', opening):
        return _read_values(text, None)
    if has_json_suffix or is_json_lines or _OBJECT_START.match(first_line):
        return _read_json_lines(text)
    return None


def _read_json_lines(text: TextStream) -> Iterator[Row]:
    """Yield a row for each non-blank line. An invalid line yields a row with an error."""
    for line_number, line in text.read_lines(lenient=True):
        if not line.strip():
            continue
        location = f"line {line_number}"
        try:
            value = _DECODER.decode(line)
            if line.count("[") + line.count("{") > MAX_DEPTH:
                check_depth(value)
        except (ValueError, RecursionError) as error:
            column = f", column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
            message = f"is not valid JSON ({_describe_error(error)}{column})."
        else:
            if has_undecoded_bytes(line):
                yield Row(location, {}, f"{text.name} {location} {ENCODING_ERROR}")
                continue
            if isinstance(value, dict):
                yield Row(location, value)
                continue
            message = "is not a JSON object."
        yield Row(location, {}, f"{text.name} {location} {message} Write one object on each line.")


def _read_values(
    text: TextStream, array_start: int | None, *, is_wrapped: bool = False
) -> Iterator[Row]:
    """Yield the items of the array at offset `array_start` or, without it, top-level objects."""
    blocks = text.read_blocks()
    buffer, offset, at_eof = next(blocks), 0 if array_start is None else array_start + 1, False
    for row_number in count(1):
        location = f"row {row_number}"
        while True:  # extend the buffer until it contains a complete value
            offset = _SEPARATORS.match(buffer, offset).end()  # type: ignore[union-attr]
            if array_start is not None and buffer.startswith("]", offset):
                _check_trailer(buffer[offset + 1 :] + next(blocks, ""), is_wrapped, text.name)
                return
            if array_start is None and at_eof and offset == len(buffer):
                return
            try:
                value, end = _DECODER.raw_decode(buffer, offset)
                check_depth(value)
                if end < len(buffer) or at_eof:  # a number may continue in the next block
                    break
            except (ValueError, RecursionError) as error:
                is_too_long = len(buffer) - offset > MAX_LINE_LENGTH
                if at_eof or is_too_long or isinstance(error, RecursionError):
                    raise PlauditError(
                        f"{text.name} {location} is not valid JSON ({_describe_error(error)}). "
                        "Correct it, or export the file again."
                    ) from None
            # Doubling the unparsed part keeps the time linear in the size of a value.
            new_text = "".join(islice(blocks, 1 + (len(buffer) - offset) // 2**16))
            buffer, offset, at_eof = buffer[offset:] + new_text, 0, not new_text
        if has_undecoded_bytes(buffer[offset:end]):
            raise text.create_encoding_error(location)
        offset = end
        yield Row(location, value if isinstance(value, dict) else {"text": value})


def _check_trailer(trailer: str, is_wrapped: bool, name: str) -> None:
    """Reject the text that follows the array of reviews if it may contain more reviews."""
    try:
        # The prefix completes the trailer to a JSON document.
        siblings = _DECODER.decode(('{"": 0' if is_wrapped else "{}") + trailer)
    except ValueError, RecursionError:
        raise PlauditError(
            f"{name} has more data after its array of reviews. Write one object on each line."
        ) from None
    for key, value in siblings.items():
        if isinstance(value, list) and any(_is_review(key, item) for item in value):
            raise PlauditError(
                f"{name} has a second array that may contain reviews, under {key!r:.100}. "
                "Keep one array, or write one object on each line."
            )


def _is_review(array_key: str, item: object) -> bool:
    if isinstance(item, dict):
        return has_text_column(list(item))
    return isinstance(item, str) and array_key.lower().endswith(_WRAPPER_KEYS)


def _describe_error(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return error.msg
    return str(error) if isinstance(error, _DuplicateKeyError) else "too large or deep"
