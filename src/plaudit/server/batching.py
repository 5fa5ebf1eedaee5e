"""Combine the rows of concurrent requests into batches, round-robin between the requests."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from plaudit.data.results import Result
from plaudit.inference.analyzer import Analyzer, predict_batch
from plaudit.server.admission import RequestBody

# A new request waits for a running batch, so a batch takes a fraction of a second.
BATCH_CHARACTERS = 8_000
LONG_ROW_CHARACTERS = 20_000
# The fixed cost of a row, and of searching it for one term, in characters of inference.
_ROW_OVERHEAD, _TERM_OVERHEAD = 20, 5
# The model processes one batch while the other is tokenised or decoded.
_SHORT_QUEUE_THREADS = 2
_MAX_RUNNING_JOBS_PER_WAITING_JOB = 2


@dataclass(eq=False)
class _Job:
    """One request, with the analyzer that was current when it arrived."""

    analyzer: Analyzer
    body: RequestBody
    future: asyncio.Future[list[Result]]
    results: dict[int, Result] = field(default_factory=dict)

    def record_outcome(self, index: int, outcome: Result | Exception) -> None:
        """Store the outcome of row `index`. The last row or an exception resolves the future."""
        if self.future.done():
            return
        if isinstance(outcome, Exception):
            self.future.set_exception(outcome)
            return
        self.results[index] = outcome
        if len(self.results) == len(self.body.rows):
            self.future.set_result([result for _, result in sorted(self.results.items())])


Batch = list[tuple[_Job, int]]
"""Rows, each as its request and its index in that request."""
Outcomes = Sequence[Result | Exception]
PendingRows = deque[tuple[int, int]]
"""The index and size of each waiting row of one request."""


class Batcher:
    """Batches the rows that arrived while the model was busy, without a delay timer.

    A row cannot be split, so long rows have a separate queue. Everything except inference runs on
    the event loop. `on_batch` receives the row count of each batch.
    """

    def __init__(self, on_batch: Callable[[int], None]) -> None:
        self._short_queue = _BatchQueue(_SHORT_QUEUE_THREADS, on_batch)
        self._long_queue = _BatchQueue(1, on_batch)

    def submit(self, analyzer: Analyzer, body: RequestBody) -> asyncio.Future[list[Result]]:
        """Enqueue the rows of `body`. Cancelling the returned future drops those that wait."""
        job = _Job(analyzer, body, asyncio.get_running_loop().create_future())
        if not body.rows:
            job.future.set_result([])
        overhead = _ROW_OVERHEAD + _TERM_OVERHEAD * len(body.terms)
        rows = [(index, len(str(row)) + overhead) for index, row in enumerate(body.rows)]
        self._short_queue.add_job(job, deque(row for row in rows if row[1] <= LONG_ROW_CHARACTERS))
        self._long_queue.add_job(job, deque(row for row in rows if row[1] > LONG_ROW_CHARACTERS))
        return job.future


class _BatchQueue:
    """Runs the rows of waiting jobs in at most `thread_count` concurrent batches."""

    def __init__(self, thread_count: int, on_batch: Callable[[int], None]) -> None:
        self._pool = ThreadPoolExecutor(thread_count, "plaudit-batch")
        self._thread_count, self._on_batch = thread_count, on_batch
        self._running: dict[asyncio.Future[Outcomes], Batch] = {}
        self._waiting: deque[tuple[_Job, PendingRows]] = deque()

    def add_job(self, job: _Job, rows: PendingRows) -> None:
        """Enqueue `rows` of `job`."""
        if rows:
            self._waiting.append((job, rows))
            # Deferred, so that requests from the same iteration of the event loop share a batch.
            asyncio.get_running_loop().call_soon(self._start_batches)

    def _start_batches(self) -> None:
        while self._should_start_batch() and (batch := self._take_batch()):
            self._on_batch(len(batch))
            future = asyncio.get_running_loop().run_in_executor(self._pool, _run_batch, batch)
            self._running[future] = batch
            future.add_done_callback(self._finish_batch)

    def _should_start_batch(self) -> bool:
        """Require a free thread and enough waiting jobs, as small batches cost more per row."""
        if len(self._running) == self._thread_count:
            return False
        running_jobs = {job for batch in self._running.values() for job, _ in batch}
        return len(running_jobs) <= _MAX_RUNNING_JOBS_PER_WAITING_JOB * len(self._waiting)

    def _take_batch(self) -> Batch:
        """Dequeue rows, round-robin between the jobs, until the batch is full."""
        batch: Batch = []
        batch_size = 0
        while self._waiting and batch_size < BATCH_CHARACTERS:
            job, rows = self._waiting.popleft()
            if not job.future.done():
                index, row_size = rows.popleft()
                batch.append((job, index))
                batch_size += row_size
                if rows:
                    self._waiting.append((job, rows))
        return batch

    def _finish_batch(self, future: asyncio.Future[Outcomes]) -> None:
        batch = self._running.pop(future)
        self._start_batches()
        for (job, index), outcome in zip(batch, future.result(), strict=True):
            job.record_outcome(index, outcome)


def _run_batch(batch: Batch) -> Outcomes:
    """Predict `batch`. After an exception, bisect it to isolate the rows that raise."""
    try:
        return predict_batch(
            [
                job.analyzer.validate_row(job.body.rows[index], index + 1, job.body.terms)
                for job, index in batch
            ]
        )
    except Exception as error:
        middle = len(batch) // 2
        return [*_run_batch(batch[:middle]), *_run_batch(batch[middle:])] if middle else [error]
