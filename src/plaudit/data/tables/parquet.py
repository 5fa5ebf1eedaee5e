"""Stream a Parquet file as rows of JSON-compatible values."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from itertools import accumulate, product
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from plaudit.data.limits import MIN_EXPANDED_LIMIT, check_unpacked_size, compute_unpacked_limit
from plaudit.data.tables.rows import Row
from plaudit.errors import PlauditError

_BATCH_SIZE = 1_000
_STREAMING = {"buffer_size": 2**16, "pre_buffer": False}  # the default loads a whole row group
_VALUE_BYTES = 16  # the memory for one value, even if run-length encoding stores it in no space
_NON_JSON_TYPE = re.compile("date|time|duration|interval|decimal|binary|map|extension")


def read_parquet(file: IO[bytes], name: str) -> Iterator[Row]:
    """Yield the rows of `file`, with dates, decimals and bytes converted to strings."""
    row_number = 0
    with _translate_errors(name):
        for batch in _read_batches(file, name):
            keys = [field.name for field in batch.schema if _NON_JSON_TYPE.search(str(field.type))]
            for fields in batch.to_pylist():
                row_number += 1
                fields |= {key: _convert_value(fields[key]) for key in keys}
                yield Row(f"row {row_number}", fields)


def check_parquet(path: Path) -> None:
    """Read the whole file, and reject it if it is corrupt or exceeds the size limits."""
    with path.open("rb") as file, _translate_errors(str(path)):
        deque(_read_batches(file, str(path)), maxlen=0)


@contextmanager
def _translate_errors(name: str) -> Iterator[None]:
    """Convert the exceptions that a corrupt file causes into PlauditError."""
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise PlauditError(f"{name} is damaged ({error}). Create it again.") from None


def _read_batches(file: IO[bytes], name: str) -> Iterator[pa.RecordBatch]:
    """Yield record batches, checking the decompressed size before and during the read."""
    packed_size = file.seek(0, os.SEEK_END)
    table = pq.ParquetFile(file, **_STREAMING)
    columns = [key for key in table.schema_arrow.names if not key.startswith("__index_level")]
    groups = list(map(table.metadata.row_group, range(table.num_row_groups)))
    # pyarrow aborts the process on corrupt column metadata, so use that of the row groups.
    group_sizes = [group.total_byte_size for group in groups]
    value_count = sum(group.num_rows * group.num_columns for group in groups)
    check_unpacked_size(name, max(sum(group_sizes), _VALUE_BYTES * value_count), packed_size)
    for list_size in accumulate(_measure_lists(file, table.metadata)):
        check_unpacked_size(name, list_size, packed_size)
    # In the worst case, each row repeats all the data of its row group.
    batch_size = min(_BATCH_SIZE, compute_unpacked_limit(packed_size) // max([1, *group_sizes]))
    size = 0
    for index in range(len(groups)):  # a list of categories cannot be read across two groups
        for batch in table.iter_batches(batch_size, [index], columns, use_threads=False):
            size += batch.get_total_buffer_size()
            check_unpacked_size(name, size, packed_size, MIN_EXPANDED_LIMIT)
            yield batch


def _measure_lists(file: IO[bytes], metadata: pq.FileMetaData) -> Iterator[int]:
    """Yield byte counts that sum to the decoded size of all list columns.

    A batch contains at least one whole list, so lists are measured before they are decoded.
    """
    leaves = [index for index, column in enumerate(metadata.schema) if column.max_repetition_level]
    reader = pq.ParquetFile(file, metadata=metadata, read_dictionary=leaves, **_STREAMING).reader
    for group, leaf in product(range(metadata.num_row_groups), leaves):
        # On corrupt column metadata, reading zero rows raises, whereas accessing it would abort.
        next(reader.iter_batches(0, [group], [leaf], use_threads=False), None)
        chunk = metadata.row_group(group).column(leaf)
        yield chunk.num_values * max(_VALUE_BYTES, metadata.schema.column(leaf).length)
        # pyarrow cannot read delta-encoded strings as a dictionary.
        if chunk.has_dictionary_page and "DELTA" not in str(chunk.encodings):
            yield from _measure_strings(reader.iter_batches(_BATCH_SIZE, [group], [leaf], False))


def _measure_strings(batches: Iterator[pa.RecordBatch]) -> Iterator[int]:
    """Yield the decoded size of the dictionary-encoded strings in each batch of one column."""
    dictionary_size = 0
    for batch in batches:
        values = batch.column(0)
        while values.type.num_fields:
            values = values.field(0) if pa.types.is_struct(values.type) else values.values
        if not pa.types.is_dictionary(values.type):
            return
        yield pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
        if 0 < dictionary_size < len(values.dictionary):
            return  # the writer fell back to plain encoding, which stores every value
        dictionary_size = len(values.dictionary)


def _convert_value(value: Any) -> Any:
    """Convert `value` recursively to types that JSON can represent."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {key: _convert_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_convert_value, value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value.isoformat() if isinstance(value, date | time) else str(value)
