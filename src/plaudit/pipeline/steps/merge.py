"""Concatenate the results of the shards in input order."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from plaudit.data.results import StatusCounter
from plaudit.errors import PlauditError
from plaudit.io.files import stage_directory
from plaudit.pipeline.steps.score import RESULTS_FILE
from plaudit.pipeline.steps.scoring_output import publish_results
from plaudit.pipeline.steps.shard import Shard


def merge_shards(parts: Sequence[tuple[Shard, Path]], output: str, directory: Path) -> Counter[str]:
    """Write all results to `directory`, and to `output` if it is set. Count each status.

    `parts` pairs each shard with the directory that `score_shard` wrote for it.
    """
    statuses = StatusCounter()
    parts = sorted(parts, key=lambda part: part[0].first_row_number)
    with stage_directory(directory) as staged, (staged / RESULTS_FILE).open("wb") as merged:
        for shard, results_directory in parts:
            with (results_directory / RESULTS_FILE).open("rb") as lines:
                for line in lines:
                    statuses.add_result(json.loads(line))
                    merged.write(line)
            if statuses.counts.total() != shard.first_row_number + shard.row_count - 1:
                raise PlauditError(
                    f"Results are missing up to the shard {shard.name}. Start a new run."
                )
        statuses.require_success("the input")
    if output:
        publish_results(directory / RESULTS_FILE, output, parts[0][0].output_version)
    return statuses.counts
