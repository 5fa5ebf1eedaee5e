"""Shared benchmark code that measures commands, starts a server and reads reviews. For Linux."""

import json
import os
import re
import secrets
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from plaudit.data.readers import Notes, read_file
from plaudit.text.words import split_sentences

PLAUDIT = sys.executable, "-m", "plaudit"
TOKEN = secrets.token_hex(24)


class Cost(NamedTuple):
    """The wall-clock time and peak memory of a run."""

    seconds: float
    megabytes: float

    def __str__(self) -> str:
        digits = 3 if self.seconds < 0.1 else 1
        return f"{self.seconds:.{digits}f} s, {self.megabytes:,.0f} MB"


def measure_command(command: Sequence[object], directory: Path | None = None) -> Cost:
    """Return the time and peak memory of a whole process, or exit with its error."""
    arguments = list(map(str, command))
    wrapper = sys.executable, Path(__file__).resolve().with_name("peak.py")
    process = subprocess.run([*wrapper, *arguments], cwd=directory, capture_output=True, text=True)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed:\n{process.stderr[-2_000:]}")
    return Cost(*map(float, process.stdout.split()))


@contextmanager
def start_server(model: object) -> Iterator[tuple[int, int]]:
    """Run `plaudit serve` on loopback, and yield its port and process ID."""
    command = [*PLAUDIT, "serve", f"--model={model}", "--port=0"]
    environment = os.environ | {"PLAUDIT_TOKEN": TOKEN}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr or ():
                if port := re.search(r"127\.0\.0\.1:(\d+)", line):
                    yield int(port[1]), server.pid
                    return
                print(line, end="", file=sys.stderr)
            sys.exit("The server did not start.")
        finally:
            server.terminate()


def use_temporary_registry(directory: Path) -> None:
    """Point this process and its children at a registry in `directory`, not the user's."""
    os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{directory}/mlflow.db"
    os.environ.pop("MLFLOW_REGISTRY_URI", None)


def read_rows(path: Path, *, sentences: bool = False) -> Iterator[dict[str, object]]:
    """Yield the reviews of any file that Plaudit can ingest, or each of their sentences."""
    for review in read_file(path, Notes()):
        if sentences:
            for sentence in split_sentences(review.text):
                yield {"text": review.text[sentence.starts[0] : sentence.ends[-1]]}
        else:
            terms = [aspect.term for aspect in review.aspects or ()]
            row = {"text": review.text, "aspects": terms, "question": review.question}
            yield {key: value for key, value in row.items() if value}


def write_rows(path: Path, rows: Iterable[object]) -> Path:
    """Write `rows` to `path` as JSON Lines, and return `path`."""
    with path.open("w") as stream:
        stream.writelines(json.dumps(row) + "\n" for row in rows)
    return path
