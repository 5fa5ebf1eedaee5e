"""The resume log: the results so far, as JSON Lines, from which an interrupted run continues."""

import json
import logging
from collections.abc import Iterable
from pathlib import Path

from plaudit.inference.analyzer import Analyzer

log = logging.getLogger(__name__)


def recover_resume_log(log_path: Path, job: object, analyzer: Analyzer) -> int:
    """Truncate the log to its complete results for this `job` and model. Return their count."""
    job_path, job_json = log_path.with_name("job.json"), json.dumps(job).encode()
    is_same_job = job_path.exists() and job_path.read_bytes() == job_json
    log_path.touch()
    with log_path.open("r+b") as lines:
        row_count, byte_count = _measure_valid_prefix(lines, analyzer) if is_same_job else (0, 0)
        if row_count:
            log.info("Resuming after row %s of an earlier run.", f"{row_count:,}")
        elif log_path.stat().st_size and not is_same_job:
            log.info("Restarting: an earlier run had a different input, model, options or code.")
        lines.truncate(byte_count)
    job_path.write_bytes(job_json)
    return row_count


def _measure_valid_prefix(lines: Iterable[bytes], analyzer: Analyzer) -> tuple[int, int]:
    """Count the rows and bytes before the first incomplete line, or none if the model differs."""
    row_count = byte_count = 0
    verified_models: set[str | None] = {None}
    for line in lines:
        try:
            result = json.loads(line)
        except ValueError:
            break
        if not (isinstance(result, dict) and line.endswith(b"\n")):
            break
        # The starter chooses a model by the text, so `job` cannot identify it.
        if (model := result.get("model")) not in verified_models:
            if model != analyzer.choose_predictor(result.get("question", "") + result["text"]).name:
                return 0, 0
            verified_models.add(model)
        row_count, byte_count = row_count + 1, byte_count + len(line)
    return row_count, byte_count
