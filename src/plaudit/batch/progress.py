"""Report the progress of `plaudit analyze` on standard error."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator

from tqdm import tqdm

from plaudit.data.results import Result

_LOG_INTERVAL_SECONDS = 30

log = logging.getLogger(__name__)


def report_progress(
    results: Iterable[Result], completed_count: int, total_count: int | None
) -> Iterator[Result]:
    """Yield `results`, with a progress bar on a terminal and periodic log lines elsewhere."""
    # tqdm's default lock starts a resource tracker process, which reports a leak after SIGKILL.
    tqdm.set_lock(threading.RLock())
    total_text = f" of {total_count:,}" if total_count else ""
    last_log_time = time.monotonic()
    # The bar appears after one second, so that it does not precede the log lines of model loading.
    with tqdm(
        total=total_count, initial=completed_count, unit=" rows", leave=False, disable=None, delay=1
    ) as bar:
        for row_count, result in enumerate(results, completed_count + 1):
            bar.update()
            if bar.disable and time.monotonic() > last_log_time + _LOG_INTERVAL_SECONDS:
                last_log_time = time.monotonic()
                log.info("%s%s rows done.", f"{row_count:,}", total_text)
            yield result
