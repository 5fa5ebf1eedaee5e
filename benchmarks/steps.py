"""Time and peak memory of each step, on 1,000, 10,000 and 100,000 rows.

    python benchmarks/steps.py MODEL REVIEWS... [--rows 100000]

The corpus steps read whole reviews. The others read their sentences, which MODEL, a onepass
directory, labels for training. Exits with status 1 if ten times the rows take more than 12 times
as long or, in a streaming step, more than twice the memory.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from harness import PLAUDIT, Cost, measure_command, read_rows, use_temporary_registry, write_rows

from plaudit.io.formatting import format_table

MAX_TIME_RATIO, MAX_MEMORY_RATIO = 12, 2
SMALL_MODEL = {"preset": "fast", "layers": 1, "epochs": 1}
# Kubeflow alone calls these three, so they have no command.
SCORING = """import sys
from pathlib import Path
from plaudit.config.settings import Source
from plaudit.pipeline.steps import merge, score, shard
rows, model = int(sys.argv[1]), sys.argv[2]
only = shard.Shard(name="000000.jsonl", first_row_number=1, row_count=rows)
"""
SHARD = "shard.write_shards(Source(path='sentences.jsonl'), rows, '', Path('shards'))"
SCORE = "score.score_shard(only, Path('shards'), model, Path('scored'))"
MERGE = "merge.merge_shards([(only, Path('scored'))], '', Path('merged'))"


class Step(NamedTuple):
    """A command to measure. A step that `streams` must run in nearly constant memory."""

    name: str
    command: str
    streams: bool = True
    slow: bool = False
    """Whether the step is skipped at the largest size."""


CORPUS = [
    Step("ingest-corpus", "step ingest-corpus reviews"),
    Step("validate, corpus", "step validate-corpus reviews"),
    Step("tokenize", "step tokenize reviews"),
    Step("embed", "step embed reviews"),
]
LABELLED = [
    Step("report", "report merged/results.jsonl --out report.html", streams=False),
    Step("ingest", "step ingest labelled"),
    Step("validate", "step validate labelled"),
    Step("parse", "step parse labelled"),
    Step("train, linear", "step train linear", streams=False),
    Step("evaluate", "step evaluate linear", streams=False),
    Step("register", "step register linear"),
    Step("train, onepass", "step train onepass", streams=False, slow=True),
    Step("distil", "step distil student", streams=False, slow=True),
]


def create_params(rows: int) -> dict[str, object]:
    """Return the params.yaml of a project with one data set, corpus and student."""
    student = {"teacher": "onepass", "dataset": "labelled", "corpora": ["reviews"]}
    return {
        "code": ".",
        "datasets": {"labelled": {"path": "labelled.jsonl"}},
        "corpora": {"reviews": {"path": "reviews.jsonl", "word2vec": {"epochs": 1}}},
        "experiments": {
            "linear": {"dataset": "labelled", "model": "linear", "settings": {"epochs": 1}},
            "onepass": {"dataset": "labelled", "model": "onepass", "settings": SMALL_MODEL},
        },
        "students": {"student": student | {"sentences": rows, "settings": SMALL_MODEL}},
    }


def read_labels(results: Path) -> Iterator[dict[str, object]]:
    """Yield each successful result as a labelled row."""
    with results.open() as lines:
        for result in map(json.loads, lines):
            if result["status"] == "ok":
                yield {key: result[key] for key in ("text", "polarity", "aspects")}


def run_steps(
    model: Path, files: Sequence[Path], rows: int, directory: Path, *, skip_slow: bool
) -> Iterator[tuple[Step, Cost]]:
    """Run each step on `rows` rows in `directory`, and yield it with its cost."""
    for name in "reviews", "sentences":
        available = (
            row for path in files for row in read_rows(path, sentences=name == "sentences")
        )
        if len(selected := list(islice(available, rows))) < rows:
            sys.exit(f"The files hold {len(selected):,} {name}. Give more, or lower --rows.")
        write_rows(directory / f"{name}.jsonl", ({"text": row["text"]} for row in selected))
    (directory / "params.yaml").write_text(json.dumps(create_params(rows)))
    use_temporary_registry(directory)
    for name, code in {"shard": SHARD, "score": SCORE, "merge": MERGE}.items():
        yield (
            Step(name, code),
            measure_command([sys.executable, "-c", SCORING + code, rows, model], directory),
        )
    write_rows(directory / "labelled.jsonl", read_labels(directory / "merged" / "results.jsonl"))
    for step in CORPUS + LABELLED:
        if not (skip_slow and step.slow):
            yield step, measure_command([*PLAUDIT, *step.command.split()], directory)


def exceeds_scaling_limits(step: Step, costs: Sequence[Cost]) -> bool:
    """Return whether time or memory grows too fast from one size to the next."""
    return any(
        large.seconds > MAX_TIME_RATIO * small.seconds
        or (step.streams and large.megabytes > MAX_MEMORY_RATIO * small.megabytes)
        for small, large in pairwise(costs)
    )


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Measure each step's time and peak memory.")
    parser.add_argument("model", type=Path)
    parser.add_argument("reviews", nargs="+", type=Path)
    parser.add_argument("--rows", type=int, default=100_000, help="the largest size")
    arguments, costs = parser.parse_args(), dict[Step, list[Cost]]()
    sizes = arguments.rows // 100, arguments.rows // 10, arguments.rows
    for rows in sizes:
        with tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory:
            inputs = arguments.model.resolve(), arguments.reviews, rows, Path(temporary_directory)
            for step, cost in run_steps(*inputs, skip_slow=rows == arguments.rows):
                print(f"{step.name}, {rows:,} rows: {cost}", file=sys.stderr)
                costs.setdefault(step, []).append(cost)
    table = [
        {"step": step.name}
        | {
            f"{rows:,} rows": str(cost)
            for rows, cost in zip(sizes, [*step_costs, ""], strict=False)
        }
        for step, step_costs in costs.items()
    ]
    print(format_table(table))
    if failures := [
        step.name for step, step_costs in costs.items() if exceeds_scaling_limits(step, step_costs)
    ]:
        sys.exit(f"These steps scale worse than their limits: {'; '.join(failures)}.")


if __name__ == "__main__":
    main()
