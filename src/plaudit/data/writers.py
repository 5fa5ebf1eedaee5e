"""Write results as JSON Lines, and convert such a file to CSV or Parquet."""

import csv
import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from itertools import batched
from pathlib import Path
from typing import IO, Any, BinaryIO

from xopen import xopen

from plaudit.data.readers.fields import replace_surrogates
from plaudit.data.result_schema import RESULT_FIELDS, FieldSpec
from plaudit.data.results import (
    RESERVED_COLUMNS,
    RESULT_KEYS,
    SUMMARY_COLUMNS,
    Result,
    escape_formula,
)
from plaudit.errors import PlauditError

_COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_UNSUPPORTED_SUFFIXES = {".xlsx", ".xls", ".html", ".xml", ".zip"}
_ROW_GROUP_SIZE = 5_000
_ARROW_SCALAR_TYPES = {str: "string", int: "int32", float: "float64", bool: "bool"}
_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def check_output_suffix(name: str) -> None:
    """Reject a file name whose suffix denotes a format in which results are not written."""
    if (suffix := _parse_suffixes(name)[0]) in _UNSUPPORTED_SUFFIXES:
        raise PlauditError(
            f"{name}: results cannot be written as {suffix}. Use the suffix .jsonl, .csv or "
            ".parquet. `plaudit report` converts results to HTML or a workbook."
        )


def serialize_json(value: object) -> bytes:
    """Encode `value` as valid UTF-8 JSON, with null for NaN and infinity."""
    try:
        text = _encode_json(value)
    except ValueError:
        text = _encode_json(json.loads(json.dumps(value), parse_constant=lambda _: None))
    # A lone surrogate has no UTF-8 encoding, but its backslash escape is valid JSON.
    return text.encode(errors="backslashreplace")


def write_results(results: Iterable[Result], stream: IO[bytes]) -> None:
    """Write `results` to `stream` as JSON Lines, and flush it."""
    for result in results:
        stream.write(serialize_json(result) + b"\n")
    stream.flush()


def load_results(path: Path) -> Iterator[Result]:
    """Stream a file that `write_results` wrote, without validating it."""
    with path.open("rb") as lines:
        yield from map(json.loads, lines)


def convert_results(source: Path, target: Path, name: str) -> None:
    """Copy the JSON Lines of `source` to `target`, in the format of the suffixes of `name`."""
    suffix, compression = _parse_suffixes(name)
    with (
        target.open("wb") as file,
        xopen(file, "wb", threads=0, format=compression) if compression else file as stream,
    ):
        if suffix == ".parquet":
            _write_parquet(source, stream)
        elif suffix in _DELIMITERS:
            _write_csv(source, stream, _DELIMITERS[suffix])
        else:
            with source.open("rb") as lines:
                shutil.copyfileobj(lines, stream)


def order_csv_columns(names: Iterable[str]) -> list[str]:
    """Return the CSV header: readable result columns, input columns of `names`, then JSON."""
    index = RESULT_KEYS.index("aspects")
    input_columns = (name for name in names if name not in RESERVED_COLUMNS)
    return [*RESULT_KEYS[:index], *SUMMARY_COLUMNS, *input_columns, *RESULT_KEYS[index:]]


def format_csv_row(result: Result, names: Iterable[str]) -> list[str]:
    """Return the cells of `result` for the columns `names`."""
    row = dict(result)
    for name, polarity in SUMMARY_COLUMNS.items():
        aspects = (aspect for aspect in result["aspects"] if aspect.get("polarity") == polarity)
        row[name] = ", ".join(dict.fromkeys(aspect["term"] for aspect in aspects))
    values = map(row.get, names)
    return ["" if value is None else escape_formula(_format_value(value)) for value in values]


def _parse_suffixes(name: str) -> tuple[str, str | None]:
    """Return the format suffix and the compression of a file name such as `a.csv.gz`."""
    path = Path(name.lower())
    compression = _COMPRESSIONS.get(path.suffix)
    return Path(path.stem).suffix if compression else path.suffix, compression


def _collect_value_types(source: Path) -> dict[str, set[type]]:
    """Map each column to the types of its values. Rows differ in keys, so all are scanned."""
    value_types: dict[str, set[type]] = defaultdict(set, {key: set() for key in RESULT_KEYS})
    for result in load_results(source):
        for key, value in result.items():
            if value is not None:
                overflows_int64 = type(value) is int and abs(value) >= 2**63
                value_types[key].add(str if overflows_int64 else type(value))
    return value_types


def _format_value(value: object) -> str:
    return replace_surrogates(value if isinstance(value, str) else _encode_json(value))


def _write_csv(source: Path, stream: BinaryIO, delimiter: str) -> None:
    names = order_csv_columns(_collect_value_types(source))
    # Without the byte-order mark, Excel decodes UTF-8 with the local code page.
    stream.write("\ufeff".encode())
    with TextIOWrapper(stream, "utf-8", newline="") as text:
        writer = csv.writer(text, delimiter=delimiter)
        writer.writerow(escape_formula(replace_surrogates(name)) for name in names)
        writer.writerows(format_csv_row(result, names) for result in load_results(source))


def _write_parquet(source: Path, stream: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def convert_field(field: FieldSpec) -> Any:
        if field.children:
            item_type = pa.struct({child.name: convert_field(child) for child in field.children})
        else:
            item_type = pa.type_for_alias(_ARROW_SCALAR_TYPES[field.item_type])
        return pa.list_(item_type) if field.is_list else item_type

    def infer_type(value_types: set[type]) -> Any:
        if value_types in ({float}, {int, float}):
            return pa.float64()
        if value_types == {int}:
            return pa.int64()
        return pa.bool_() if value_types == {bool} else pa.string()

    def create_column(values: list[Any], dtype: Any) -> Any:
        if convert := {pa.string(): _format_value, pa.float64(): float}.get(dtype):
            values = [None if value is None else convert(value) for value in values]
        try:
            return pa.array(values, dtype)
        except UnicodeError:  # a lone surrogate in a nested string
            return pa.array(json.loads(_format_value(values)), dtype)

    # The data decides the type of `id` and of the input columns, and the schema that of the rest.
    dtypes = {name: infer_type(types) for name, types in _collect_value_types(source).items()}
    dtypes |= {
        field.name: convert_field(field) for field in RESULT_FIELDS if field.item_type is not Any
    }
    schema = pa.schema({replace_surrogates(name): dtype for name, dtype in dtypes.items()})
    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        for rows in batched(load_results(source), _ROW_GROUP_SIZE, strict=False):
            columns = [create_column([row.get(key) for row in rows], dtypes[key]) for key in dtypes]
            writer.write_batch(pa.record_batch(columns, schema))
