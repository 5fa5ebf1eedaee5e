"""What `plaudit train --from` gains on 300 laptop sentences, scored on the whole Lap14 test set.

    cd papers && python ../benchmarks/transfer.py outputs/models/starter-onepass

Each seed draws different sentences. Both models of a seed learn from the same ones.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from pathlib import Path

from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import Source, SplitFractions
from plaudit.data import store
from plaudit.data.readers import Notes, read_file
from plaudit.evaluation.scoring import evaluate_bundle
from plaudit.io.formatting import format_mean_and_stdev, format_table
from plaudit.models.onepass import OnePassSettings
from plaudit.pipeline.steps.ingest import ingest_dataset
from plaudit.pipeline.steps.train import train_model
from plaudit.pipeline.steps.validate import validate_data
from plaudit.training.continuation import inherit_settings

TRAIN = Path("data/semeval2014/Laptop_Train_v2.xml")
TEST = Path("data/semeval2014/Laptops_Test_Gold.xml")
SENTENCE_COUNT = 300
SEEDS = (1, 2, 3)


def prepare_dataset(seed: int) -> Path:
    """Sample the training sentences of `seed`, and return their validated data set."""
    directory = Path("outputs/transfer", str(seed))
    if not (directory / "validated").exists():
        directory.mkdir(parents=True, exist_ok=True)
        sample = random.Random(seed).sample(list(read_file(TRAIN, Notes())), SENTENCE_COUNT)
        store.write_reviews(directory / "sample.parquet", sample)
        sources = {"train": Source(path=str(directory / "sample.parquet"))}
        ingest_dataset(sources, SplitFractions(gate=0, test=0), directory / "ingested")
        validate_data(directory / "ingested", directory / "validated", None, TRAIN.name)
    return directory / "validated"


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Measure what continuing from a model gains.")
    parser.add_argument("start", type=Path, help="the directory of a onepass model")
    start = Bundle.open(parser.parse_args().start)
    test = list(read_file(TEST, Notes()))
    runs = defaultdict(list, {"that model, untouched": [evaluate_bundle(start, test).scores]})
    for seed in SEEDS:
        for name, source, values in (
            ("from the bare encoder", None, {"seed": seed}),
            ("from that model", start, inherit_settings(start, {"seed": seed})),
        ):
            with tempfile.TemporaryDirectory(prefix="plaudit-") as model_directory:
                train_model(
                    prepare_dataset(seed),
                    "onepass",
                    OnePassSettings(**values),
                    (),
                    Path(model_directory),
                    source,
                )
                runs[name].append(evaluate_bundle(Bundle.open(Path(model_directory)), test).scores)
    rows = [
        {"model": name}
        | {key: format_mean_and_stdev([run[key] for run in seed_runs]) for key in seed_runs[0]}
        for name, seed_runs in runs.items()
    ]
    print(format_table(rows))


if __name__ == "__main__":
    main()
