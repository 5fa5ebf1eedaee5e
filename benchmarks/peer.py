"""From raw text to aspects with polarity, against PyABSA, in one run on the same cores.

    python3.11 -m venv peer   # PyABSA needs old libraries
    peer/bin/pip install 'torch<2.14' pyabsa==2.4.2 'transformers<4.45' update_checker==0.18.0
    python benchmarks/peer.py peer/bin/python --models DEFAULT FAST --reviews SEMEVAL YELP

Plaudit reads whole reviews. PyABSA gets an even sample of their sentences, so that it truncates
nothing. It contacts outside hosts on import, and so runs without a network, which needs Linux.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from huggingface_hub import snapshot_download

import plaudit
from plaudit.data.readers import Notes, read_file
from plaudit.inference.analyzer import Analyzer
from plaudit.inference.runtime import count_cores
from plaudit.io.formatting import format_table
from plaudit.records import Review
from plaudit.text.words import tokenize_review

ENCODERS = ("google-bert/bert-base-uncased", "intfloat/e5-small-v2")
ROW_COUNT = 800
SAMPLE_SIZE = 128


def list_sentences(reviews: list[Review], analyzer: Analyzer) -> list[dict]:
    """Return each sentence's words and aspect spans: the file's, or else the analyzer's."""
    if reviews[0].aspects is None:
        reviews = analyzer.choose_predictor("").predict(reviews)
    return [
        {"words": sentence.words, "spans": list(spans.values())}
        for review in reviews
        for sentence, spans in tokenize_review(review).locate_aspects()
    ]


def time_peer(python: Path, encoder: str, samples: dict[str, list[dict]]) -> dict[str, float]:
    """Run PyABSA without a network, and return its sentences per second on each sample."""
    directory = snapshot_download(encoder, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    script = Path(__file__).with_name("pyabsa_side.py").absolute()
    with tempfile.TemporaryDirectory(prefix="plaudit-peer-") as temporary_directory:
        Path(temporary_directory, "inputs.json").write_text(json.dumps(samples))
        command = ["unshare", "--map-root-user", "--net", python.absolute(), script, directory]
        subprocess.run(command, cwd=temporary_directory, stdout=sys.stderr, check=True)
        return json.loads(Path(temporary_directory, "rates.json").read_text())


def time_plaudit(analyzer: Analyzer, reviews: list[Review]) -> float:
    """Return the sentences per second of `analyzer` on `reviews`, after a warm-up."""
    analyzer.analyze("A first call, which is not timed.")
    start = time.perf_counter()
    results = analyzer.analyze([review.text for review in reviews])
    return sum(len(result.get("sentences", ())) for result in results) / (
        time.perf_counter() - start
    )


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Compare throughput with PyABSA's.")
    parser.add_argument("python", type=Path, help="the interpreter of PyABSA's environment")
    parser.add_argument("--models", nargs="+", required=True, help="onepass models")
    parser.add_argument("--reviews", nargs="+", required=True, type=Path)
    arguments = parser.parse_args()
    analyzers = {Path(name).name: plaudit.load(name) for name in arguments.models}
    inputs = {
        path.name: list(islice(read_file(path, Notes()), ROW_COUNT)) for path in arguments.reviews
    }
    samples = {}
    for name, reviews in inputs.items():
        sentences = list_sentences(reviews, next(iter(analyzers.values())))
        samples[name] = sentences[:: max(len(sentences) // SAMPLE_SIZE, 1)][:SAMPLE_SIZE]
    peer_rates = {encoder: time_peer(arguments.python, encoder, samples) for encoder in ENCODERS}
    rows = []
    for name, reviews in inputs.items():
        rates = {f"PyABSA, {Path(encoder).name}": peer_rates[encoder][name] for encoder in ENCODERS}
        rates |= {model: time_plaudit(analyzer, reviews) for model, analyzer in analyzers.items()}
        rows += [
            {"input": name, "model": model, "sentences a second": f"{rate:,.1f}"}
            | {
                f"against {Path(encoder).name}": f"{rate / peer_rates[encoder][name]:.1f}x"
                for encoder in ENCODERS
            }
            for model, rate in rates.items()
        ]
    print(f"{count_cores()} cores\n\n{format_table(rows)}")


if __name__ == "__main__":
    main()
