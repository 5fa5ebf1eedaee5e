"""Load `plaudit serve` with one review a request, beside batch analysis of the same reviews.

    python benchmarks/serving.py MODEL REVIEWS [--rows 1000] [--clients 32] [--rounds 3]

MODEL is a directory, and REVIEWS any file that Plaudit can ingest. The server follows an alias in a
temporary registry, on loopback. Its clients share the machine, so they speak bare HTTP.
"""

import argparse
import asyncio
import json
import re
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import TOKEN, start_server, use_temporary_registry

import plaudit
from plaudit.bundle.manifest import MANIFEST_FILE, Bundle
from plaudit.data.readers import Notes, read_file
from plaudit.io.formatting import format_table
from plaudit.tracking.champions import Champions, Decision
from plaudit.tracking.packaging import log_bundle
from plaudit.tracking.runs import start_run
from plaudit.tracking.store import open_store

NAME = "benchmark"
MAX_SECONDS = 600
MAX_PROMOTION_PASSES = 20


class Reply(NamedTuple):
    """A response and its latency."""

    seconds: float
    status: int
    body: bytes


def register_twice(model: Path, temporary_directory: Path) -> None:
    """Register `model` as versions 1 and 2, with the same weights and different hashes."""
    Bundle.open(model).copy(temporary_directory / "copy")
    with (temporary_directory / "copy" / MANIFEST_FILE).open("a") as manifest:
        manifest.write("\n")
    with open_store(create=True) as store:
        store.client.create_registered_model(NAME)
        for directory in model, temporary_directory / "copy":
            with start_run(store.get_or_create_experiment(NAME), NAME, NAME, {}):
                store.client.create_model_version(NAME, log_bundle(Bundle.open(directory), NAME)[0])


def promote_version(version: str) -> None:
    """Move the champion alias to `version`, as `plaudit promote` does after the gate."""
    with open_store() as store:
        champions = Champions(store, NAME)
        champions.apply_decision(Decision("promoted", version, champions.get_current_version()), "")


async def send_requests(
    port: int, texts: Iterable[str], clients: int, replies: list[Reply]
) -> None:
    """Post `texts` from closed-loop clients, and append to `replies`. A lost connection raises."""
    pending = iter(texts)
    head = f"POST /analyze HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"

    async def run_client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for text in pending:
            body, start = json.dumps({"texts": [text]}), time.perf_counter()
            writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
            headers = await reader.readuntil(b"\r\n\r\n")
            response = await reader.readexactly(int(re.search(rb"length: (\d+)", headers)[1]))
            replies.append(Reply(time.perf_counter() - start, int(headers.split()[1]), response))
        writer.close()

    async with asyncio.timeout(MAX_SECONDS):
        await asyncio.gather(*(run_client() for _ in range(clients)))


async def send_across_promotion(
    port: int, texts: list[str], clients: int, replies: list[Reply]
) -> None:
    """Promote version 2 under load, and continue until it has served `len(texts)` requests."""

    def generate_texts() -> Iterator[str]:
        source = islice(cycle(texts), MAX_PROMOTION_PASSES * len(texts))
        for text in source:
            yield text
            if replies and b'"version": "2"' in replies[-1].body:
                yield from islice(source, len(texts))
                return

    await asyncio.gather(
        send_requests(port, generate_texts(), clients, replies),
        asyncio.to_thread(promote_version, "2"),
    )


def summarize_replies(replies: list[Reply], expected: dict[str, object]) -> dict[str, str]:
    """Return latency percentiles and the count of rejected or incorrect responses."""
    p50, p99, worst = np.percentile([1000 * reply.seconds for reply in replies], [50, 99, 100])
    results = [json.loads(reply.body)["results"][0] for reply in replies if reply.status == 200]
    correct_count = sum(result["aspects"] == expected[result["text"]] for result in results)
    times = {"p50": f"{p50:,.0f} ms", "p99": f"{p99:,.0f} ms", "slowest": f"{worst:,.0f} ms"}
    return times | {"errors": f"{len(replies) - correct_count:,} of {len(replies):,}"}


def measure_server(
    model: Path, texts: list[str], clients: int, rounds: int, port: int
) -> list[dict]:
    """Return table rows for one client, many clients, a promotion under load, and batch mode."""
    analyzer = plaudit.load(model)
    expected = {result["text"]: result["aspects"] for result in analyzer.analyze(texts)}
    asyncio.run(send_requests(port, texts, clients, []))  # warms the caches on both sides
    steady, swapped, single_client = [], [], []
    batch_seconds = server_seconds = 0.0
    for _ in range(rounds):
        start = time.perf_counter()
        analyzer.analyze(texts)
        middle = time.perf_counter()
        asyncio.run(send_requests(port, texts, clients, steady))
        batch_seconds, server_seconds = (
            batch_seconds + middle - start,
            server_seconds + time.perf_counter() - middle,
        )
    start = time.perf_counter()
    asyncio.run(send_requests(port, texts[:200], 1, single_client))
    middle = time.perf_counter()
    asyncio.run(send_across_promotion(port, texts, clients, swapped))
    end = time.perf_counter()
    if b'"version": "2"' not in swapped[-1].body:
        sys.exit("The server did not follow the promotion in time. Give more --rows.")
    batch_rate = rounds * len(texts) / batch_seconds
    runs = {
        "1 client": (single_client, middle - start),
        f"{clients} clients": (steady, server_seconds),
        f"{clients} clients, across a promotion": (swapped, end - middle),
    }
    return [
        {"run": name, "reviews a second": f"{len(replies) / seconds:,.1f}"}
        | {"of batch": f"{len(replies) / seconds / batch_rate:.0%}"}
        | summarize_replies(replies, expected)
        for name, (replies, seconds) in runs.items()
    ] + [{"run": "batch, in Python", "reviews a second": f"{batch_rate:,.1f}", "of batch": "100%"}]


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Measure the server against batch analysis.")
    parser.add_argument("model", type=Path)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--rows", type=int, default=1_000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    texts = [
        review.text for review in islice(read_file(arguments.reviews, Notes()), arguments.rows)
    ]
    with tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory:
        use_temporary_registry(Path(temporary_directory))
        register_twice(arguments.model, Path(temporary_directory))
        promote_version("1")
        with start_server(f"models:/{NAME}@champion") as (port, _):
            print(
                format_table(
                    measure_server(
                        arguments.model, texts, arguments.clients, arguments.rounds, port
                    )
                )
            )


if __name__ == "__main__":
    main()
