"""Check that an output of `analyze` is self-consistent, and serialised as Plaudit writes it."""

import csv
import hashlib
import json
from collections.abc import Iterator
from io import StringIO
from itertools import product, starmap
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from plaudit.data.label_studio import create_config, serialize_tasks
from plaudit.data.results import RESULT_KEYS, SUMMARY_COLUMNS, Result, parse_cells, unescape_formula
from plaudit.data.writers import format_csv_row, order_csv_columns, serialize_json

_HEADER_BYTES = 1_024
_LABELLING_CONFIGS = set(starmap(create_config, product((False, True), repeat=3)))


def fingerprint_results(path: Path) -> str | None:
    """Hash the texts and model names in a file of results or of Label Studio tasks, in any order.

    A labelling config has neither. Return None for any other file, or a detectably edited one.
    """
    digest_sum = 0
    try:
        for record in _read_verified_records(path):
            digest = hashlib.sha256(serialize_json([record["text"], record.get("model")])).digest()
            digest_sum += int.from_bytes(digest)
    except MemoryError, PermissionError:
        raise
    except Exception:  # arbitrary bytes reach four decompressors and three parsers
        return None
    return f"{digest_sum:x}"


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("The content differs from what Plaudit writes.")


def _read_verified_records(path: Path) -> Iterator[Result]:
    with xopen(path, "rb", threads=0) as stream:
        header = stream.read(_HEADER_BYTES)
    with xopen(path, "rb", threads=0) as stream:
        if header.startswith((b'[\n{"data": {"text": ', b"[\n\n]")):
            yield from _read_tasks(stream.read())
        elif header.startswith(b'{"id": '):
            yield from map(_verify_result, _read_json_lines(stream))
        elif header.startswith("\ufeffid".encode()):
            yield from map(_verify_result, _read_csv(path, delimiter=chr(header[5])))
        elif header.startswith(b"PAR1"):
            yield from map(_verify_result, _read_parquet(stream.read()))
        elif header:  # compressed JSON Lines without results have no content
            _require(header.decode() in _LABELLING_CONFIGS)


def _verify_result(result: Result) -> Result:
    _require(result["status"] != "ok" or result["model"])
    for aspect in result["aspects"]:
        _require(aspect["term"] == result["text"][aspect["start"] : aspect["end"]])
    return result


def _read_tasks(content: bytes) -> Iterator[Result]:
    tasks = json.loads(content)
    _require(serialize_tasks(tasks) == content)
    for task in tasks:
        _require(list(task) == ["data", "predictions"])
        _require(task["data"].keys() - {"question", "model"} == {"text", "row"})
        yield task["data"]


def _read_json_lines(stream: BinaryIO) -> Iterator[Result]:
    for line in stream:
        result = json.loads(line)
        _require(serialize_json(result) + b"\n" == line and list(result)[:2] == ["id", "status"])
        yield result


def _read_csv(path: Path, delimiter: str) -> Iterator[Result]:
    """Parse the file, and compare each row's serialisation with a second handle on it."""
    with (
        xopen(path, "rt", threads=0, encoding="utf-8-sig", newline="") as lines,
        xopen(path, "rt", threads=0, encoding="utf-8-sig", newline="") as actual,
    ):

        def require_next_row(cells: list[str]) -> None:
            csv.writer(expected := StringIO(), delimiter=delimiter).writerow(cells)
            _require(actual.read(expected.tell()) == expected.getvalue())

        rows = csv.reader(lines, delimiter=delimiter)
        header = next(rows)
        # The file may predate fields of the schema, but every release writes the summary columns.
        columns = {*header, *SUMMARY_COLUMNS}
        require_next_row([name for name in order_csv_columns(header) if name in columns])
        names = list(map(unescape_formula, header))
        for cells in rows:
            result = parse_cells(dict(zip(header, cells, strict=True)))
            # The summary columns are recomputed, which reveals an edit to them or to `aspects`.
            require_next_row(format_csv_row(result, names))
            yield result


def _read_parquet(content: bytes) -> Iterator[Result]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(content))
    schema, metadata = file.schema_arrow, file.metadata
    keys = [key for key in RESULT_KEYS if key in schema.names]  # the file may predate some
    _require("aspects" in keys and schema.names[: len(keys)] == keys and not schema.metadata)
    _require(metadata.created_by.startswith("parquet-cpp-arrow"))
    _require(not metadata.num_rows or metadata.row_group(0).column(0).compression == "ZSTD")
    for batch in file.iter_batches(1_000, columns=["status", "text", "aspects", "model"]):
        yield from batch.to_pylist()
