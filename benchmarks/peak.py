"""Run a command, and print its seconds and its peak memory in MB, its workers' included.

A child's peak starts from its parent's size, so the benchmarks start it from this small wrapper.
"""

import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

POLL_SECONDS = 0.25


def sample_memory(samples: list[int]) -> None:
    """Append the total resident memory of all descendants to `samples`, at each poll."""
    while True:
        time.sleep(POLL_SECONDS)
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process().children(recursive=True)
            samples.append(sum(child.memory_info().rss for child in children))


def main() -> None:
    """Run the command in `sys.argv`, print its cost and exit with its status."""
    samples, start = [0], time.perf_counter()
    threading.Thread(target=sample_memory, args=(samples,), daemon=True).start()
    status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
    largest = 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(time.perf_counter() - start, max(largest, *samples) / 2**20)
    sys.exit(status)


if __name__ == "__main__":
    main()
