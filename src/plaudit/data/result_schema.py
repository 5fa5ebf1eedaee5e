"""The one definition of a result's fields.

The CSV columns, the Parquet schema, the OpenAPI document and the MLflow signature derive from it.
At run time a result is a plain dictionary, which nothing validates against these types.
"""

from types import NoneType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    NotRequired,
    TypedDict,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from pydantic import Field

from plaudit.records import POLARITIES

Start = Annotated[int, Field(description="The offset in `text`, in Unicode code points.")]
End = Annotated[int, Field(description="The exclusive end offset in `text`.")]
Polarity = Annotated[
    str, Field(description="The predicted label.", json_schema_extra={"enum": [*POLARITIES]})
]
Confidence = Annotated[float, Field(description="The model's probability for `polarity`.")]


class AspectRecord(TypedDict):
    """One mention of an aspect term."""

    term: Annotated[str, Field(description="Equal to `text[start:end]`.")]
    start: Start
    end: End
    polarity: NotRequired[Polarity]
    confidence: NotRequired[Confidence]


class OpinionRecord(TypedDict):
    """An evaluative phrase with one of its targets. A null target is implicit."""

    phrase: Annotated[str, Field(description="Equal to `text[start:end]`.")]
    start: Start
    end: End
    target: Annotated[str | None, Field(description="Equal to `text[target_start:target_end]`.")]
    target_start: int | None
    target_end: int | None
    polarity: Polarity
    category: NotRequired[Annotated[str, Field(description="One of the model's categories.")]]
    confidence: Annotated[
        float, Field(description="The probability that phrase, target and polarity are all exact.")
    ]


class SentenceRecord(TypedDict):
    """One sentence and its polarity."""

    start: Start
    end: End
    polarity: NotRequired[Polarity]
    confidence: NotRequired[Confidence]


class ResultRecord(TypedDict):
    """The analysis of one input row. A field that does not apply is omitted."""

    id: Annotated[Any, Field(description="The row's `id`, or else its row number, from 1.")]
    status: Literal["ok", "empty", "unsupported_language", "failed"]
    text: Annotated[str | None, Field(description="The input text, unmodified.")]
    polarity: NotRequired[Annotated[Polarity, Field(description="The label of the whole text.")]]
    confidence: NotRequired[Confidence]
    aspects: list[AspectRecord]
    opinions: NotRequired[list[OpinionRecord]]
    sentences: NotRequired[list[SentenceRecord]]
    not_mentioned: NotRequired[
        Annotated[list[str], Field(description="The requested terms that `text` lacks.")]
    ]
    question: NotRequired[Annotated[str, Field(description="The question that `text` answers.")]]
    error: NotRequired[Annotated[str, Field(description="Why the row failed.")]]
    model: NotRequired[Annotated[str, Field(description="The model that analysed the row.")]]


class FieldSpec(NamedTuple):
    """A field of a record type, in the form that each format converts to its own types."""

    name: str
    is_required: bool
    is_list: bool
    item_type: Any
    """The type of the value or of each list item: str, int, float, bool, Any or a TypedDict."""
    children: tuple[FieldSpec, ...]
    """The fields of `item_type`, if it is a TypedDict."""


def list_fields(record_type: Any) -> tuple[FieldSpec, ...]:
    """Return the fields of the TypedDict `record_type`, in declaration order."""
    fields = []
    for name, annotation in get_type_hints(record_type).items():
        item_type = _simplify_type(annotation)
        if is_list := get_origin(item_type) is list:
            item_type = _simplify_type(*get_args(item_type))
        children = list_fields(item_type) if is_typeddict(item_type) else ()
        is_required = name in record_type.__required_keys__
        fields.append(FieldSpec(name, is_required, is_list, item_type, children))
    return tuple(fields)


def _simplify_type(annotation: Any) -> Any:
    """Reduce `X | None` to `X`, and a Literal to the type of its values."""
    arguments = get_args(annotation)
    if NoneType in arguments:
        (annotation,) = set(arguments) - {NoneType}
    return type(get_args(annotation)[0]) if get_origin(annotation) is Literal else annotation


RESULT_FIELDS = list_fields(ResultRecord)
