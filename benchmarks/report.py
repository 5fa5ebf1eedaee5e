"""Time, memory and size of `plaudit report` at 10,000 and 100,000 results.

    python benchmarks/report.py results.jsonl

Give the results of whole reviews. They are repeated as needed, and each gets a random date and
product. Each repeat swaps the letters of the texts, and of the terms that occur once, in a new way:
it compresses against no other, and brings new terms. Exits with status 1 if a report takes 30
seconds or 15 MB, or if ten times the results take eleven times as long.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from functools import cache
from itertools import islice
from pathlib import Path
from string import ascii_letters, ascii_lowercase

from harness import PLAUDIT, measure_command

from plaudit.data.results import Result, read_results

SIZES = 10_000, 100_000
MAX_SECONDS, MAX_MB, MAX_RATIO = 30, 15, 11


def encipher_result(result: Result, copy: int, term_counts: Counter[str]) -> Result:
    """Apply the cipher of `copy` to a result's text, and to its terms that occur only once."""
    letters = make_cipher(copy)
    text = (result["text"] or "").translate(letters)
    aspects = [
        aspect | {"term": aspect["term"].translate(letters)}
        if term_counts[aspect["term"]] == 1
        else aspect
        for aspect in result["aspects"]
    ]
    return result | {"text": text, "aspects": aspects}


@cache
def make_cipher(copy: int) -> dict[int, int]:
    """Return a seeded permutation of the ASCII letters. Copy 0 gets the identity."""
    shuffled = "".join(random.Random(copy).sample(ascii_lowercase, 26) if copy else ascii_lowercase)
    return str.maketrans(ascii_letters, shuffled + shuffled.upper())


def write_results(source: Path, count: int, path: Path) -> float:
    """Write `count` variations of the results in `source`, and return their mean text length."""
    generator, characters = random.Random(0), 0
    term_counts = Counter(
        aspect["term"] for result in read_results(source) for aspect in result["aspects"]
    )
    with path.open("w", encoding="utf-8") as stream:
        copies = (
            encipher_result(result, copy, term_counts)
            for copy in range(count)
            for result in read_results(source)
        )
        for index, result in enumerate(islice(copies, count)):
            result |= {
                "id": index,
                "date": 1_600_000_000 + generator.randrange(100_000_000),
                "product": f"Product {int(generator.paretovariate(0.5)) % 1000}",
            }
            characters += len(result["text"] or "")
            print(json.dumps(result), file=stream)
    return characters / count


def measure_report(results: Path, output_path: Path) -> tuple[float, float, float]:
    """Return the seconds, the peak memory in MB and the report's size in MB."""
    return *measure_command(
        [*PLAUDIT, "report", results, "--out", output_path]
    ), output_path.stat().st_size / 1e6


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Measure the report's time, memory and size.")
    parser.add_argument("results", type=Path, help="a file that `plaudit analyze` wrote")
    source = parser.parse_args().results
    if not source.is_file() or not any(read_results(source)):
        parser.error(f"{source} holds no results")
    measured = {}
    with tempfile.TemporaryDirectory(prefix="plaudit-report-") as temporary_directory:
        results = Path(temporary_directory, "results.jsonl")
        for count in SIZES:
            length = write_results(source, count, results)
            for suffix in ".html", ".xlsx":
                measured[suffix, count] = measure_report(results, results.with_suffix(suffix))
    print(f"Texts have {length:.0f} characters on average.\n")
    print("| Report | Results | Seconds | Peak memory | Size |\n|---|--:|--:|--:|--:|")
    failures = []
    for (suffix, count), (seconds, memory, size) in sorted(measured.items()):
        print(f"| {suffix} | {count:,} | {seconds:.1f} | {memory:.0f} MB | {size:.1f} MB |")
        if seconds >= min(MAX_SECONDS, MAX_RATIO * measured[suffix, SIZES[0]][0]) or size >= MAX_MB:
            failures.append(f"{suffix} at {count:,}")
    if failures:
        sys.exit(f"Too slow or too large: {', '.join(failures)}.")


if __name__ == "__main__":
    main()
