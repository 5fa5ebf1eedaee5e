"""Time and peak memory of models through each interface, on 1, 1,000 and up to 100,000 rows.

    python benchmarks/speed.py REVIEWS MODEL... [--sentences] [--seconds 30]

REVIEWS is any file that Plaudit can ingest, and each MODEL a directory. Aspects that the file names
are classified, not extracted. Only the command's time includes loading the model.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import batched, islice
from pathlib import Path
from urllib.request import Request, urlopen

from harness import (
    PLAUDIT,
    TOKEN,
    Cost,
    measure_command,
    read_rows,
    start_server,
    use_temporary_registry,
    write_rows,
)

import plaudit
from plaudit.bundle.manifest import Bundle
from plaudit.config.telemetry import disable_telemetry
from plaudit.io.formatting import format_table

SMALL_SIZES, LARGE_SIZES = (1, 1_000), (100_000, 10_000)
ROWS_PER_REQUEST = 2_000

Rows = Sequence[dict[str, object]]
Interface = tuple[Callable[[Rows], Rows], int]
"""A function that analyses rows, and the ID of the process that does the work."""


@contextmanager
def open_python(model: Path) -> Iterator[Interface]:
    """Load `model` with the Python API."""
    yield plaudit.load(model).analyze, os.getpid()


@contextmanager
def open_rest(model: Path) -> Iterator[Interface]:
    """Serve `model`, and yield a client for it."""
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with start_server(model) as (port, pid):

        def post_rows(rows: Rows) -> Rows:
            body = json.dumps({"texts": rows}).encode()
            with urlopen(Request(f"http://127.0.0.1:{port}/analyze", body, headers)) as reply:
                return json.load(reply)["results"]

        def analyze(rows: Rows) -> Rows:
            return [
                result
                for batch in batched(rows, ROWS_PER_REQUEST, strict=False)
                for result in post_rows(batch)
            ]

        yield analyze, pid


@contextmanager
def open_mlflow(uri: str) -> Iterator[Interface]:
    """Load the MLflow pyfunc model at `uri`."""
    import mlflow
    import pandas

    model = mlflow.pyfunc.load_model(uri)
    yield lambda rows: model.predict(pandas.DataFrame(rows)), os.getpid()


def log_model(model: Path) -> str:
    """Log `model` to MLflow, and return its URI."""
    from plaudit.tracking.packaging import log_bundle
    from plaudit.tracking.runs import start_run
    from plaudit.tracking.store import open_store

    with (
        open_store(create=True) as store,
        start_run(store.get_or_create_experiment("speed"), "", "", {}),
    ):
        return log_bundle(Bundle.open(model), "speed")[0]


def read_peak_megabytes(pid: int) -> float:
    """Return the peak resident memory of a running process."""
    status = Path("/proc", str(pid), "status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def read_labels(result: dict) -> tuple[object, ...]:
    """Return the parts of `result` on which all interfaces must agree."""
    aspects = ((span["start"], span["end"], span.get("polarity")) for span in result["aspects"])
    return result["status"], result.get("polarity"), *aspects


def time_interface(
    opener: Callable, model: object, path: Path, sizes: Sequence[int], budget: float = 0
) -> dict[int, tuple[Cost, list[object]]]:
    """Return each size's cost and labels. With a `budget`, add the largest size that fits it."""
    outcomes, pending = {}, list(sizes)
    with opener(model) as (analyze, pid), path.open() as lines:
        rows = [json.loads(next(lines))]
        analyze(rows)
        while pending:
            size = pending.pop(0)
            rows += map(json.loads, islice(lines, size + 1 - len(rows)))
            start = time.perf_counter()
            results = analyze(rows[1:])
            seconds = time.perf_counter() - start
            cost = Cost(seconds, read_peak_megabytes(pid))
            outcomes[len(results)] = cost, list(map(read_labels, results))
            if size == SMALL_SIZES[-1]:
                pending += [large for large in LARGE_SIZES if seconds * large / size <= budget][:1]
    return outcomes


def run_in_subprocess[Outcome](function: Callable[..., Outcome], *arguments: object) -> Outcome:
    """Call `function` in a new process, so that each interface's memory is measured alone."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def time_model(
    model: Path, rows: Rows, budget: float, temporary_directory: Path
) -> Iterator[dict[str, str]]:
    """Yield a table row for each size, with the cost through each interface."""
    path = write_rows(temporary_directory / "all.jsonl", rows)
    python = run_in_subprocess(time_interface, open_python, model, path, SMALL_SIZES, budget)
    sizes = list(python)
    interfaces = {
        "Python": python,
        "REST": run_in_subprocess(time_interface, open_rest, model, path, sizes),
        "MLflow": run_in_subprocess(
            time_interface, open_mlflow, run_in_subprocess(log_model, model), path, sizes
        ),
    }
    for size in sizes:
        input_path = write_rows(temporary_directory / "input.jsonl", rows[1 : size + 1])
        output_path = temporary_directory / "output.jsonl"
        command = measure_command(
            [*PLAUDIT, "analyze", input_path, "--model", model, "--out", output_path]
        )
        with output_path.open() as lines:
            labels = [read_labels(json.loads(line)) for line in lines]
        if any(outcomes[size][1] != labels for outcomes in interfaces.values()):
            sys.exit(f"The interfaces give different results for {model}.")
        if size > 1 and sum(status == "ok" for status, *_ in labels) < size / 2:
            sys.exit(f"{model} cannot read most of these rows. Give it others.")
        cells = {name: str(outcomes[size][0]) for name, outcomes in interfaces.items()}
        yield {"model": model.name, "rows": f"{size:,}", "command": str(command)} | cells


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Time models through each interface.")
    parser.add_argument("reviews", type=Path)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--sentences", action="store_true", help="make each sentence a row")
    parser.add_argument(
        "--seconds", type=float, default=30, help="the time limit for one large run"
    )
    arguments = parser.parse_args()
    disable_telemetry()
    # The first row only warms the model up.
    rows = list(
        islice(read_rows(arguments.reviews, sentences=arguments.sentences), max(LARGE_SIZES) + 1)
    )
    with tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory:
        use_temporary_registry(Path(temporary_directory))
        tables = (
            time_model(model, rows, arguments.seconds, Path(temporary_directory))
            for model in arguments.models
        )
        print(format_table([row for table in tables for row in table]))


if __name__ == "__main__":
    main()
