"""Score onepass models on Rest14, Lap14 and ARTS, as shipped and before quantising.

    cd papers && python ../benchmarks/accuracy.py outputs/models/semeval14-onepass-s? ...

Models whose names differ only in a seed suffix, such as -s1, share a row. With --dev, it prints
the development scores that each model's epoch was chosen on, and opens no test file.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

from plaudit.bundle.manifest import Bundle
from plaudit.bundle.weights import load_model
from plaudit.data.readers import Notes, read_file
from plaudit.evaluation.scoring import evaluate_bundle
from plaudit.inference.predictor import Predictor
from plaudit.io.formatting import format_mean_and_stdev, format_table
from plaudit.records import Review
from plaudit.training.workers import choose_device

TESTS = {
    "Rest14": ("semeval2014/Restaurants_Test_Gold.xml", "arts/rest_test_enriched.json"),
    "Lap14": ("semeval2014/Laptops_Test_Gold.xml", "arts/laptop_test_enriched.json"),
}
MAIN_METRICS = ("accuracy", "span_f1", "pair_f1")


@cache
def read_reviews(name: str) -> list[Review]:
    """Read the file `name` under data/."""
    return list(read_file(Path("data", name), Notes()))


def score_tests(directory: Path) -> dict[str, dict[str, float]]:
    """Return a model's metrics on each test set, with what int8 quantisation costs."""
    bundle = Bundle.open(directory)
    quantized, full_precision = Predictor(bundle), Predictor(bundle)
    full_precision.graph = load_model(bundle).float().to(choose_device("auto"))
    metrics = {}
    for name, (test, arts_file) in TESTS.items():
        evaluation = evaluate_bundle(bundle, read_reviews(test), quantized)
        if evaluation.training_overlap_count:
            raise SystemExit(f"{directory} was trained on texts of {test}.")
        fp32_scores = evaluate_bundle(bundle, read_reviews(test), full_precision).scores
        arts = evaluate_bundle(bundle, read_reviews(arts_file), quantized).main.score_slices()[-1]
        metrics[name] = evaluation.reported_metrics | {"ARTS": arts["accuracy"]}
        metrics[name] |= {
            f"{key} lost": fp32_scores[key] - evaluation.scores[key] for key in MAIN_METRICS
        }
    return metrics


def read_dev_scores(directory: Path) -> dict[str, dict[str, float]]:
    """Return the development metrics of a model's best epoch."""
    manifest = Bundle.open(directory).manifest
    best = manifest.history[manifest.best_epoch - 1]
    return {"development": {key: best[f"dev_{key}"] for key in MAIN_METRICS}}


def summarize_runs(runs: Sequence[dict[str, float]]) -> dict[str, str]:
    """Format each metric's mean and spread over `runs`, and the mean loss to quantisation."""
    cells = {
        key: format_mean_and_stdev([run[key] for run in runs])
        for key in runs[0]
        if "lost" not in key
    }
    if f"{MAIN_METRICS[0]} lost" not in runs[0]:
        return cells
    losses = (fmean(run[f"{key} lost"] for run in runs) for key in MAIN_METRICS)
    return cells | {"lost to int8": " / ".join(f"{100 * loss:.1f}" for loss in losses)}


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Score onepass models on the 2014 test sets.")
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--dev", action="store_true")
    arguments, runs = parser.parse_args(), defaultdict(list)
    for directory in arguments.models:
        for test, metrics in (read_dev_scores if arguments.dev else score_tests)(directory).items():
            runs[re.sub(r"-s\d+$", "", directory.name), test].append(metrics)
    rows = [
        {"model": model, "data": test, "seeds": len(seed_runs)} | summarize_runs(seed_runs)
        for (model, test), seed_runs in runs.items()
    ]
    print(format_table(rows))


if __name__ == "__main__":
    main()
