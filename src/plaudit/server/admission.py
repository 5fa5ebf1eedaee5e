"""Receive and parse request bodies, within the limits on one request and on the whole queue."""

import asyncio
import json
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from fastapi import HTTPException, Request

from plaudit.data.limits import MAX_DEPTH, check_depth
from plaudit.inference.requests import read_terms

MAX_BYTES = 8_000_000
MAX_TEXTS = 10_000
MAX_VALUES = 500_000
MAX_QUEUED_REQUESTS = 1_000
MAX_QUEUED_BYTES = 32_000_000
SMALL_REQUEST_BYTES = 64_000
"""A request up to this size is admitted even when large ones have exhausted MAX_QUEUED_BYTES."""
UPLOAD_TIMEOUT_SECONDS = 60.0

_FORMAT_HINT = 'Send {"texts": ["a review", ...]}, and optionally "aspects": ["a term", ...].'
_SPLIT_HINT = "Split it into several requests."


@dataclass(frozen=True)
class RequestBody:
    """The parsed `texts` and `aspects` of a request."""

    rows: list[object]
    terms: tuple[str, ...]


class AdmissionController:
    """Counts each request from its first byte to its response. Only the event loop may use it."""

    def __init__(self) -> None:
        self.request_count = self.byte_count = 0

    @asynccontextmanager
    async def admit_request(self, request: Request) -> AsyncIterator[RequestBody]:
        """Receive and yield the parsed body, which counts towards the queue limits until exit."""
        content_length = int(request.headers.get("content-length", 0))
        self._check_capacity(content_length, content_length, self.request_count + 1)
        body = bytearray()
        self.request_count += 1
        try:
            await self._receive_body(request, body)
            is_small = len(body) <= SMALL_REQUEST_BYTES
            yield parse_body(body) if is_small else await asyncio.to_thread(parse_body, body)
        finally:
            self.request_count -= 1
            self.byte_count -= len(body)

    async def _receive_body(self, request: Request, body: bytearray) -> None:
        try:
            async with asyncio.timeout(UPLOAD_TIMEOUT_SECONDS):
                async for chunk in request.stream():
                    if chunk:
                        self._check_capacity(len(body) + len(chunk), len(chunk), self.request_count)
                        body += chunk
                        self.byte_count += len(chunk)
        except TimeoutError:
            detail = f"The upload timed out after {UPLOAD_TIMEOUT_SECONDS:.0f} s. {_SPLIT_HINT}"
            raise HTTPException(408, detail, {"Connection": "close"}) from None

    def _check_capacity(self, body_bytes: int, added_bytes: int, request_count: int) -> None:
        if body_bytes > MAX_BYTES:
            raise _create_size_error(MAX_BYTES, "bytes")
        if request_count > MAX_QUEUED_REQUESTS or (
            body_bytes > SMALL_REQUEST_BYTES and self.byte_count + added_bytes > MAX_QUEUED_BYTES
        ):
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": "1"})


def parse_body(body: bytes | bytearray) -> RequestBody:
    """Parse and validate a request body. An error inside one row is left to that row's result."""
    content = _parse_json(body)
    if not isinstance(content, dict) or not isinstance(rows := content.get("texts"), list):
        raise HTTPException(422, f"The body has no list `texts`. {_FORMAT_HINT}")
    if unknown_keys := content.keys() - {"texts", "aspects"}:
        detail = f"The body has an unknown field {min(unknown_keys)!a:.40}. {_FORMAT_HINT}"
        raise HTTPException(422, detail)
    if len(rows) > MAX_TEXTS:
        raise _create_size_error(MAX_TEXTS, "texts")
    terms = read_terms(content.get("aspects"), "The request")
    # Each result may repeat every term under `not_mentioned`.
    if len(rows) * len(", ".join(terms)) > MAX_BYTES:
        raise _create_size_error(MAX_BYTES, "characters of `aspects`, counted once for each text")
    return RequestBody(rows, terms)


def _create_size_error(limit: int, unit: str) -> HTTPException:
    return HTTPException(413, f"The body has more than {limit:,} {unit}. {_SPLIT_HINT}")


def _parse_json(body: bytes | bytearray) -> Any:
    try:
        content = json.loads(
            body, strict=False, parse_float=_parse_float, parse_constant=_parse_float
        )
        _check_value_count(content)
        check_depth(content)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        raise HTTPException(400, f"The body is not valid JSON ({cause}). {_FORMAT_HINT}") from None
    except UnicodeDecodeError:
        raise HTTPException(400, "The body is not UTF-8. Send UTF-8, uncompressed.") from None
    except ValueError:
        raise HTTPException(400, "A number in the body is too long. Put it in quotes.") from None
    except RecursionError:
        detail = f"The body is nested more than {MAX_DEPTH} levels deep. {_FORMAT_HINT}"
        raise HTTPException(413, detail) from None
    return content


def _check_value_count(content: object) -> None:
    values = [content]
    for value in values:  # breadth-first: the list grows during the iteration
        if isinstance(value, dict | list):
            if len(values) - 1 + len(value) > MAX_VALUES:
                raise _create_size_error(MAX_VALUES, "values")
            values += value.values() if isinstance(value, dict) else value


def _parse_float(text: str) -> float | None:
    """Map NaN, which data frames write for a missing value, and infinity to None."""
    return value if math.isfinite(value := float(text)) else None
