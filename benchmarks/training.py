"""Training speed against plain implementations, side by side on the same examples.

    cd papers && python ../benchmarks/training.py

Needs the data and the vectors of `make papers`. Exits with status 1 if ASGCN or the sliced
GRU is less than 1.5 times as fast as its plain form.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from plaudit.config.params_file import ParamsFile
from plaudit.config.settings import Experiment
from plaudit.data import store
from plaudit.io.formatting import format_table
from plaudit.models import get_model_class
from plaudit.models.base import Model
from plaudit.models.batches import Features
from plaudit.records import Review
from plaudit.tasks import get_task
from plaudit.text.segmenter import Segmenter
from plaudit.training.loop import TrainingData, sample_batches
from plaudit.training.preparation import prepare_training
from plaudit.training.trainer import Trainer
from plaudit.training.workers import Worker, choose_device
from plaudit.vectors.table import VectorTable

MIN_SPEEDUP = 1.5
ROUNDS = 3
WINDOW = 512

Batches = Sequence[Sequence[Features]]
Run = tuple[Model, Batches]


def read_rows(experiment: Experiment, count: int) -> dict[str, list[Review]]:
    """Read an experiment's splits, with about `count` evenly spaced training rows."""
    stage = "parsed" if get_model_class(experiment.model).reads_trees else "validated"
    directory = Path("outputs/datasets", experiment.dataset, stage)
    rows = {path.stem: list(store.read_reviews(path)) for path in directory.glob("*.parquet")}
    return rows | {"train": rows["train"][:: max(len(rows["train"]) // count, 1)]}


def prepare_experiment(
    file: ParamsFile, name: str, rows: dict[str, list[Review]], **changes: object
) -> tuple[Model, TrainingData]:
    """Build an experiment's model and training data, with `changes` to its settings."""
    experiment = file.params.experiments[name]
    model_class = get_model_class(experiment.model)
    settings = model_class.Settings(**experiment.model_settings | changes)
    tables = [VectorTable.load(Path("outputs/vectors", table)) for table in experiment.vector_names]
    return prepare_training(model_class, settings, get_task(model_class.tasks[0]), rows, tables)


def batch_by_length(model: Model, data: TrainingData) -> Run:
    """Batch the examples as training does."""
    return model, sample_batches(data, model.settings, 1)


def batch_randomly(model: Model, data: TrainingData) -> Run:
    """Batch the examples in random order, regardless of their length."""
    examples = [example for batch in batch_by_length(model, data)[1] for example in batch]
    shuffled = [examples[index] for index in np.random.default_rng(0).permutation(len(examples))]
    size = model.settings.batch_size
    return model, [shuffled[start : start + size] for start in range(0, len(shuffled), size)]


def compare_batching(file: ParamsFile, name: str, count: int) -> tuple[Run, Run]:
    """Return the normal run, and a baseline with one aspect per row, unsorted, in fp32."""
    rows = read_rows(file.params.experiments[name], count)
    model, data = prepare_experiment(file, name, rows)
    if model.tasks == ("polarity",):
        rows["train"] = [
            replace(review, aspects=(aspect,))
            for review in rows["train"]
            for aspect in review.aspects or ()
        ]
    return batch_by_length(model, data), batch_randomly(
        *prepare_experiment(file, name, rows, precision="fp32")
    )


def compare_slicing(file: ParamsFile, name: str, count: int) -> tuple[Run, Run]:
    """Return a sliced and an unsliced run, on the first 512 tokens of reviews that long."""
    rows = read_rows(file.params.experiments[name], sys.maxsize)
    long = [
        review
        for review in map(Segmenter().segment, rows["train"])
        if sum(len(sentence.words) for sentence in review.sentences) >= WINDOW
    ]
    rows["train"] = long[:: max(len(long) // count, 1)]
    truncation = {"window": WINDOW, "truncate": True}
    return (
        batch_by_length(*prepare_experiment(file, name, rows, **truncation)),
        batch_by_length(*prepare_experiment(file, name, rows, **truncation, levels=0)),
    )


def measure_throughput(runs: Sequence[Run], device: torch.device) -> list[float]:
    """Return each run's targets a second in its best round. Rounds alternate between the runs."""
    trainers = [Trainer(model, Worker(device)) for model, _ in runs]
    best = [0.0] * len(runs)
    for _ in range(ROUNDS):
        for index, (trainer, (_, batches)) in enumerate(zip(trainers, runs, strict=True)):
            start = time.perf_counter()
            trainer.run_epoch(batches)
            targets = sum(len(example["targets"]) for batch in batches for example in batch)
            best[index] = max(best[index], targets / (time.perf_counter() - start))
    return best


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Compare training speed with plain forms.")
    parser.add_argument("--device", default="auto", choices=["auto", "cpu", "cuda"])
    device = choose_device(parser.parse_args().device)
    file = ParamsFile(Path("params.yaml"))
    cases = [
        ("rest14-asgcn-s1", "aspects", compare_batching, 3_000, MIN_SPEEDUP),
        ("imdb-sliced-gru-s1", "reviews of 512 tokens", compare_slicing, 500, MIN_SPEEDUP),
        ("rest14-dtda-s1", "aspects", compare_batching, 1_000, 0),
        ("rest14-cia-crf-s1", "sentences", compare_batching, 1_000, 0),
        ("beauty-qa-joint-s1", "pairs", compare_batching, 2_000, 0),
        ("semeval14-onepass-s1", "sentences", compare_batching, 500, 0),
    ]
    rows, slow = [], []
    for name, unit, compare, count, min_speedup in cases:
        ours, plain = measure_throughput(compare(file, name, count), device)
        cells = {"ours": f"{ours:,.0f}", "plain": f"{plain:,.0f}", "ratio": f"{ours / plain:.1f}"}
        rows.append({"experiment": name, "a second": unit} | cells)
        if ours < min_speedup * plain:
            slow.append(name)
    print(f"{device.type}, {torch.get_num_threads()} threads\n\n{format_table(rows)}")
    if slow:
        sys.exit(f"Less than {MIN_SPEEDUP} times as fast as the plain form: {', '.join(slow)}.")


if __name__ == "__main__":
    main()
