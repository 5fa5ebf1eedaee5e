"""Analyse one shard."""

from pathlib import Path

from plaudit.api import load
from plaudit.data.writers import write_results
from plaudit.errors import PlauditError
from plaudit.inference.rows import analyze_entries
from plaudit.io import locations
from plaudit.io.files import stage_directory
from plaudit.pipeline.steps.shard import Shard, read_shard

RESULTS_FILE = "results.jsonl"


def score_shard(shard: Shard, shards_directory: Path, model: str, directory: Path) -> None:
    """Analyse the rows of `shard` with `model`, and write their results to `directory`."""
    location = shard.get_location(shards_directory)
    with locations.open_local_copy(location) as path, stage_directory(directory) as staged:
        if path is None:
            raise PlauditError(
                f"The shard {location} no longer exists. Another run with the same `output` "
                "may have finished first and deleted it. Start a new run."
            )
        results = analyze_entries(load(model), read_shard(path), None, shard.first_row_number)
        with (staged / RESULTS_FILE).open("wb") as stream:
            write_results(results, stream)
