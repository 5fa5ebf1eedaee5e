"""Time and peak memory of `plaudit analyze` on 50,000 and on 500,000 short rows.

    python benchmarks/scaling.py MODEL [--format xlsx] [--out parquet] [--rows 500000]

Exits with status 1 if ten times the rows take more than 1.5 times the memory or 11 times as long.
"""

import argparse
import json
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import pandas as pd
from harness import PLAUDIT, Cost, measure_command

STARTER = Path(__file__).parents[1] / "data" / "starter" / "english.jsonl"
MAX_MEMORY_RATIO = 1.5
MAX_TIME_RATIO = 11
FORMATS = ("csv", "xlsx", "json", "jsonl", "parquet")


def write_reviews(path: Path, count: int) -> None:
    """Write `count` distinct reviews, each a starter sentence with its index appended."""
    texts = [json.loads(line)["text"] for line in STARTER.read_text(encoding="utf-8").splitlines()]
    table = pd.DataFrame(
        {"id": f"{index:07}", "text": f"{text} #{index:07}", "stars": index % 5 + 1}
        for index, text in enumerate(islice(cycle(texts), count))
    )
    if path.suffix.startswith(".json"):
        table.to_json(path, orient="records", lines=path.suffix == ".jsonl")
    else:
        writers = {".csv": table.to_csv, ".xlsx": table.to_excel, ".parquet": table.to_parquet}
        writers[path.suffix](path, index=False)


def measure_analyze(model: str, count: int, input_format: str, output_format: str) -> Cost:
    """Return the cost of `plaudit analyze` on `count` generated reviews."""
    with tempfile.TemporaryDirectory(prefix="plaudit-scaling-") as temporary_directory:
        reviews = Path(temporary_directory, f"reviews.{input_format}")
        results = Path(temporary_directory, f"results.{output_format}")
        write_reviews(reviews, count)
        return measure_command([*PLAUDIT, "analyze", reviews, "--model", model, "--out", results])


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Measure how `plaudit analyze` scales.")
    parser.add_argument("model", help="an English model's directory")
    parser.add_argument("--format", choices=FORMATS, default="csv", help="of the reviews")
    parser.add_argument("--out", choices=("jsonl", "csv", "parquet"), default="jsonl")
    parser.add_argument("--rows", type=int, default=500_000, help="of the larger file")
    arguments = parser.parse_args()
    counts = arguments.rows // 10, arguments.rows
    small, large = (
        measure_analyze(arguments.model, count, arguments.format, arguments.out) for count in counts
    )
    time_ratio, memory_ratio = large.seconds / small.seconds, large.megabytes / small.megabytes
    print(f"| | {counts[0]:,} rows | {counts[1]:,} rows | Ratio |\n|---|--:|--:|--:|")
    print(f"| Time | {small.seconds:.1f} s | {large.seconds:.1f} s | {time_ratio:.2f} |")
    memory_cells = f"{small.megabytes:.0f} MB | {large.megabytes:.0f} MB"
    print(f"| Peak memory | {memory_cells} | {memory_ratio:.2f} |")
    if time_ratio > MAX_TIME_RATIO or memory_ratio > MAX_MEMORY_RATIO:
        sys.exit(
            f"More than {MAX_TIME_RATIO} times as long or {MAX_MEMORY_RATIO} times the memory."
        )


if __name__ == "__main__":
    main()
