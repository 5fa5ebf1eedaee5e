"""Split a file of reviews into shards that different machines can score."""

import json
import logging
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel

from plaudit.config.settings import Source
from plaudit.data.tables import Layout, open_table
from plaudit.data.writers import check_output_suffix
from plaudit.errors import PlauditError
from plaudit.inference.rows import Entry, read_entries
from plaudit.io import locations
from plaudit.io.sources import open_source
from plaudit.pipeline.steps.scoring_output import (
    check_overwrite,
    create_shard_prefix,
    delete_run_shards,
)

log = logging.getLogger(__name__)


class Shard(BaseModel):
    """Describes one file of consecutive input rows."""

    name: str
    first_row_number: int
    """In the whole input, from 1."""
    row_count: int = 0
    prefix: str = ""
    output_version: str = ""
    """On the first shard only: the version of the output file when the run started."""

    def get_location(self, default_directory: Path) -> str:
        """Return the path or URI of the shard's file."""
        return self.prefix + self.name if self.prefix else str(default_directory / self.name)


def write_shards(
    source: Source, rows_per_shard: int, output: str, directory: Path, run_id: str = ""
) -> list[Shard]:
    """Write the rows of `source` as shards, which `delete_run_shards` finds by `run_id`.

    They are stored beside `output`, so that each scorer downloads one, or else in `directory`.
    """
    if rows_per_shard < 1:
        raise PlauditError("`rows_per_shard` must be at least 1.")
    run_id = run_id or uuid.uuid4().hex
    prefix = output_version = ""
    if output:
        _check_output(source, output)
        output_version, prefix = check_overwrite(output), create_shard_prefix(output, run_id)
    directory.mkdir(parents=True, exist_ok=True)
    try:
        shards = _write_entries(_read_source(source), rows_per_shard, prefix, directory)
    except BaseException:
        with suppress(PlauditError):  # S3 may be the cause, and the first error is the useful one
            delete_run_shards(output, run_id)
        raise
    if not shards:
        raise PlauditError(f"{source.name} holds no reviews. Pass a file with at least one row.")
    shards[0].output_version = output_version
    log.info("%s rows in %d shards.", f"{sum(shard.row_count for shard in shards):,}", len(shards))
    return shards


def read_shard(path: Path) -> Iterator[Entry]:
    """Yield the entries of a shard's file."""
    with path.open(encoding="ascii") as lines:
        yield from (Entry(*json.loads(line)) for line in lines)


def _read_source(source: Source) -> Iterator[Entry]:
    layout = Layout(source.encoding, source.sheet, source.text_column)
    with open_source(source) as files:
        for path in files:
            with open_table(path, path.name, layout) as table:
                yield from read_entries(table, source.text_column, verbose=True)


def _write_entries(
    entries: Iterable[Entry], rows_per_shard: int, prefix: str, directory: Path
) -> list[Shard]:
    shards = []
    for index, rows in groupby(enumerate(entries), lambda row: row[0] // rows_per_shard):
        name, first_row_number = f"{index:06}.jsonl", index * rows_per_shard + 1
        shard = Shard(name=name, first_row_number=first_row_number, prefix=prefix)
        with (
            locations.publish_file(shard.get_location(directory)) as path,
            path.open("w", encoding="ascii") as stream,
        ):
            for _, entry in rows:
                print(json.dumps(entry), file=stream)
                shard.row_count += 1
        shards.append(shard)
    return shards


def _check_output(source: Source, output: str) -> None:
    """Reject an `output` with an unsupported suffix, a directory, or a part of `source`."""
    check_output_suffix(output)
    input_location, output_location = (
        path if "://" in path else str(Path(path).resolve()) for path in (source.path, output)
    )
    is_directory = output.endswith("/") or ("://" not in output and Path(output).is_dir())
    if is_directory or f"{output_location}/".startswith(f"{input_location.rstrip('/')}/"):
        raise PlauditError(f"{output} is a directory or part of the input. Set another `output`.")
