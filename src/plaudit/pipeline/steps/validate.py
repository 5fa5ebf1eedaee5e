"""Validate ingested data, and pass it on only if it meets every expectation."""

import logging
import shutil
from pathlib import Path

from plaudit.config.params_file import load_promotion_rules
from plaudit.data import store
from plaudit.data.validation import suites
from plaudit.data.validation.data_docs import write_data_docs
from plaudit.io.files import stage_directory, write_json
from plaudit.pipeline.graph import Job

log = logging.getLogger(__name__)


def run_validate(job: Job) -> None:
    """Validate the data set or corpus of `job`."""
    validate_data(job.get_input("data"), job.outputs["out"], job.outputs.get("docs"), job.name)


def validate_data(
    data_directory: Path, output_directory: Path, docs_directory: Path | None, name: str
) -> None:
    """Copy the data to `output_directory` if it is valid. Write the Data Docs either way."""
    summary = store.read_summary(data_directory, "ingest")
    if summary["kind"] == "corpus":
        validator = suites.validate_corpus(data_directory)
    else:
        validator = suites.validate_dataset(data_directory, summary["rows"])
    hint = ""
    if docs_directory:
        with stage_directory(docs_directory) as directory:
            write_data_docs(validator, name, directory, summary)
        hint = f"See {docs_directory / 'index.html'}"
    suites.require_success(validator, name, hint)
    with stage_directory(output_directory) as directory:
        for split in summary["rows"]:
            path = store.get_split_path(data_directory, split)
            shutil.copyfile(path, directory / path.name)
        write_json(directory / store.SUMMARY_FILE, summary | {"step": "validate"})
    log.info("All %d expectations are met.", len(validator.findings))
    gate_row_count = summary["rows"].get("gate")
    if gate_row_count and gate_row_count < (minimum := load_promotion_rules().min_reviews):
        log.warning(
            "The gate split of %s has %d rows, and the gate needs %d to decide. Raise `split.gate` "
            "before training, or promote with --data.",
            *(name, gate_row_count, minimum),
        )
