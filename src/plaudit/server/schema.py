"""The schemas in the OpenAPI document. They document the routes, and validate nothing."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from plaudit.data.result_schema import ResultRecord
from plaudit.records import MAX_TEXT_LENGTH
from plaudit.server.admission import MAX_BYTES, MAX_TEXTS


class ModelInfo(BaseModel):
    """The served model, with its registry name and version if it has them."""

    name: str = Field(examples=["onepass-3fa1b2c4"])
    task: str = Field(examples=["analyzer"])
    registered_as: str | None = Field(None, examples=["reviews"])
    version: str | None = Field(None, examples=["3"])


class AnalyzeResponse(BaseModel):
    """The response of /analyze."""

    model: ModelInfo
    results: list[ResultRecord] = Field(description="One for each text, in order.")


class HealthResponse(BaseModel):
    """The response of /health."""

    status: Literal["ok", "stale"] = Field(description="Stale: the alias cannot be followed.")
    model: ModelInfo | None = None
    fault: str | None = Field(None, description="The error that made the model stale.")


class ErrorResponse(BaseModel):
    """The response to a rejected request."""

    detail: str = Field(description="The cause, and how to fix it.")


_TEXT = {"type": ["string", "null"], "description": f"Up to {MAX_TEXT_LENGTH:,} characters."}
_TERMS = {"type": "array", "items": {"type": "string"}, "description": "Analyse only these terms."}
_ROW = {
    "type": "object",
    "required": ["text"],
    "properties": {"id": {}, "text": _TEXT, "aspects": _TERMS, "question": {"type": "string"}},
}
_BODY = {
    "type": "object",
    "required": ["texts"],
    "additionalProperties": False,
    "properties": {
        "texts": {"type": "array", "maxItems": MAX_TEXTS, "items": {"anyOf": [_TEXT, _ROW]}},
        "aspects": _TERMS,
    },
}
_EXAMPLE = {"texts": ["The screen is sharp, but the battery dies by noon."]}
_ERROR_DESCRIPTIONS = {
    400: "The body is not JSON.",
    401: "The token is missing or wrong.",
    413: f"The body exceeds a limit, such as {MAX_BYTES:,} bytes or {MAX_TEXTS:,} texts.",
    422: "The body has the wrong structure, or the model does not support the request.",
    503: "The queue is full.",
}

ANALYZE_REQUEST = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": _BODY, "example": _EXAMPLE}},
    }
}
ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    code: {"model": ErrorResponse, "description": description}
    for code, description in _ERROR_DESCRIPTIONS.items()
}
