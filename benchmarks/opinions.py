"""The cost of opinions, and the accuracy of aspect polarities in text without punctuation.

    python benchmarks/opinions.py speed reviews.jsonl.gz ASPECT_MODEL OPINION_MODEL
    python benchmarks/opinions.py run-on Restaurants_Test_Gold.xml MODEL

`speed` needs two models with the same encoder. It alternates between them, and reports the fastest
of three rounds. It also times one review of growing length, in which every sentence has opinions.
"""

import argparse
import re
import time
import tracemalloc
from collections.abc import Sequence
from dataclasses import replace
from itertools import batched, islice
from pathlib import Path

from harness import read_rows

import plaudit
from plaudit.bundle.manifest import Bundle
from plaudit.data.readers import Notes, read_file
from plaudit.inference.predictor import Predictor
from plaudit.io.formatting import format_table
from plaudit.records import Review
from plaudit.tasks import get_task

ROW_COUNT = 200
DENSE_SENTENCE = "Great screen, awful battery, fast shipping and rude support. "


def compare_speed(path: Path, models: Sequence[Path]) -> None:
    """Print each model's throughput relative to the first, and the last model's scaling."""
    rows = list(islice(read_rows(path), ROW_COUNT))
    analyzers = [plaudit.load(model) for model in models]
    seconds: list[list[float]] = [[] for _ in models]
    for _ in range(3):
        for analyzer, timings in zip(analyzers, seconds, strict=True):
            start = time.perf_counter()
            analyzer.analyze(rows)
            timings.append(time.perf_counter() - start)
    table = [
        {"model": model.name, "relative throughput": f"{min(seconds[0]) / min(timings):.2f}"}
        for model, timings in zip(models, seconds, strict=True)
    ]
    print(format_table(table), end="\n\n")
    tracemalloc.start()
    for sentence_count in 250, 1_000, 4_000:
        tracemalloc.reset_peak()
        start = time.perf_counter()
        (result,) = analyzers[-1].analyze(DENSE_SENTENCE * sentence_count)
        milliseconds = 1_000 * (time.perf_counter() - start) / sentence_count
        kilobytes = tracemalloc.get_traced_memory()[1] / 1_000 / sentence_count
        print(
            f"{sentence_count:,} sentences, {len(result.get('opinions', ())):,} opinions: "
            f"{milliseconds:.1f} ms and {kilobytes:.0f} kB for each sentence"
        )


def join_without_punctuation(reviews: Sequence[Review]) -> Review:
    """Concatenate `reviews` in lower case. Spaces replace the punctuation outside aspects."""
    text, aspects = "", []
    for review in reviews:
        characters = list(re.sub(r"[^\w\s']", " ", review.text))
        for aspect in review.aspects or ():
            characters[aspect.start : aspect.end] = aspect.term
            start, end = (len(text) + offset for offset in aspect.span)
            aspects.append(replace(aspect, start=start, end=end))
        text += "".join(character.lower()[0] for character in characters) + " "
    return Review(reviews[0].id, text, tuple(aspects))


def score_run_on_text(path: Path, models: Sequence[Path]) -> None:
    """Print the accuracy on the gold aspects, in single sentences and in joined ones."""
    task, sentences = get_task("polarity"), list(read_file(path, Notes()))
    inputs = {"as written": sentences} | {
        f"{count} joined": list(
            map(join_without_punctuation, batched(sentences, count, strict=False))
        )
        for count in (5, 20)
    }
    table = []
    for model in models:
        predictor, row = Predictor(Bundle.open(model)), {}
        for name, reviews in inputs.items():
            gold = task.select(reviews)
            row[name] = task.score_reviews(gold, predictor.predict(gold))["accuracy"]
        table.append({"model": model.name, **row})
    print(format_table(table))


def main() -> None:
    """Run the benchmark that the first argument names."""
    benchmarks = {"speed": compare_speed, "run-on": score_run_on_text}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("file", type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    arguments = parser.parse_args()
    benchmarks[arguments.benchmark](arguments.file, arguments.models)


if __name__ == "__main__":
    main()
