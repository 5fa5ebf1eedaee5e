"""What `plaudit analyze` costs beside its encoder: time, start-up and memory.

    python benchmarks/overhead.py REVIEWS MODEL ... [--rows 3000]

The encoder's time is that of the same windows alone, in one process on the same cores.
"""

import argparse
import tempfile
import time
from itertools import islice
from pathlib import Path

from harness import PLAUDIT, Cost, measure_command, write_rows

from plaudit.bundle.manifest import Bundle
from plaudit.data.readers import Notes, read_file
from plaudit.inference.runtime import GraphModel
from plaudit.io.formatting import format_table
from plaudit.text.words import split_sentences

ROUNDS = 5


def measure_analyze(*arguments: object) -> Cost:
    """Return the cost of `plaudit analyze` with `arguments`."""
    return measure_command([*PLAUDIT, "analyze", *arguments])


def time_encoder(directory: Path, texts: list[str]) -> float:
    """Return the seconds that the encoder alone takes on the windows of `texts`."""
    model = GraphModel(Bundle.open(directory))
    sentences = (sentence for text in texts for sentence in split_sentences(text))
    windows = [
        window
        for sentence in sentences
        for window in model.tokenizer.split_windows(sentence.words, overlap=True)
    ]
    start = time.perf_counter()
    model.compute_logits(windows)
    return time.perf_counter() - start


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Measure what analyze costs beside its encoder.")
    parser.add_argument("reviews", type=Path)
    parser.add_argument("models", nargs="+", type=Path, help="directories of onepass models")
    parser.add_argument("--rows", type=int, default=3_000)
    arguments = parser.parse_args()
    texts = [
        review.text for review in islice(read_file(arguments.reviews, Notes()), arguments.rows)
    ]
    rows = []
    with tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory:
        path = write_rows(
            Path(temporary_directory, "reviews.jsonl"), ({"text": text} for text in texts)
        )
        for model in arguments.models:
            startup_seconds = [
                measure_analyze("--text=Cold soup.", "--model", model)[0] for _ in range(ROUNDS)
            ]
            seconds, peak = measure_analyze(
                path, "--model", model, "--out", Path(temporary_directory, "out.jsonl")
            )
            outside = 1 - time_encoder(model, texts) / seconds
            rows.append(
                {
                    "model": model.name,
                    "--text": f"{sorted(startup_seconds)[ROUNDS // 2]:.2f} s",
                    f"{len(texts):,} reviews": f"{seconds:.1f} s",
                    "outside the encoder": f"{outside:.0%}",
                    "peak memory": f"{peak:.0f} MB",
                }
            )
    print(format_table(rows))


if __name__ == "__main__":
    main()
