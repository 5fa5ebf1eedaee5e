"""`plaudit report`: turn a file of results into an HTML page or an Excel workbook."""

import logging
from pathlib import Path

from tqdm import tqdm

from plaudit.data.ownership import append_checksum, require_replaceable, stage_output
from plaudit.data.results import read_results
from plaudit.errors import PlauditError
from plaudit.insights.columns import ColumnOptions
from plaudit.insights.findings import build_findings
from plaudit.insights.page import render_page
from plaudit.insights.reviews import collect_reviews
from plaudit.insights.summary import describe_columns, describe_source
from plaudit.insights.topics_file import read_topics
from plaudit.insights.workbook import render_workbook

log = logging.getLogger(__name__)


def write_report(
    results_path: Path,
    output_path: Path,
    options: ColumnOptions,
    topics_path: Path | None,
    encoding: str | None,
    force: bool = False,
) -> None:
    """Write the report on `results_path`, in the format that the suffix of `output_path` names.

    `encoding` is that of the topics file. `force` allows overwriting a user's file.
    """
    suffix = output_path.suffix.lower()
    if suffix not in (".html", ".htm", ".xlsx"):
        raise PlauditError(f"--out is {output_path}. Give a name that ends in .html or .xlsx.")
    for input_path in filter(None, (results_path, topics_path)):
        if not input_path.exists():
            raise PlauditError(f"{input_path} does not exist. Check the path.")
        if output_path.exists() and output_path.samefile(input_path):
            raise PlauditError(f"{output_path} is an input. Name another file for the report.")
    require_replaceable(output_path, force=force)
    user_topics = read_topics(topics_path, encoding) if topics_path else {}
    with stage_output(output_path, force=force) as temporary_path:
        with tqdm(read_results(results_path), unit=" results", leave=False, disable=None) as rows:
            findings = build_findings(collect_reviews(rows, results_path, options), user_topics)
        lines = [describe_source(findings), describe_columns(findings), *findings.notes]
        if suffix == ".xlsx":
            temporary_path.write_bytes(render_workbook(findings))
        else:
            page, text_count = render_page(findings)
            temporary_path.write_bytes(append_checksum(page))
            if text_count < len(findings.reviews.texts):
                lines.append(
                    f"The page counts every review, and holds the texts of {text_count:,}."
                )
    log.info("%s\nWrote %s.", "\n".join(lines), output_path)
