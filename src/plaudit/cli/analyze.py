"""The command that analyses reviews."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from plaudit.cli.options import Aspects, Encoding, Force, Model, Question, Sheet, TextColumn
from plaudit.errors import PlauditError

app = typer.Typer()

_DEFAULT_TASK_COUNT = 200


@app.command()
def analyze(
    file: Annotated[
        str | None,
        Argument(
            help="CSV, Excel, JSON, Parquet or text: a path, an s3:// URI, or - for standard input."
        ),
    ] = None,
    text: Annotated[str | None, Option(help="One review, instead of a file.")] = None,
    model: Model = None,
    output_path: Annotated[
        Path | None,
        Option("--out", help="Write to this .jsonl, .csv or .parquet file. A rerun resumes."),
    ] = None,
    text_column: TextColumn = None,
    aspect_column: Annotated[
        str | None, Option(help="The column with each row's terms to analyse.")
    ] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    aspects: Aspects = None,
    question: Question = None,
    label_studio: Annotated[
        Path | None,
        Option(help="Also write the least certain results to this .json file, as tasks."),
    ] = None,
    least_certain: Annotated[
        int | None, Option(min=1, help=f"The number of tasks. Default: {_DEFAULT_TASK_COUNT}.")
    ] = None,
    force: Force = False,
) -> None:
    """Find the aspects in reviews, and the polarity of each."""
    if (file is not None and text is not None) or (
        file is None and text is None and sys.stdin.isatty()
    ):
        raise PlauditError('Pass one input: a file, - for standard input, or --text "a review".')
    if question is not None and text is None:
        raise PlauditError("--question requires --text. In a file, add a `question` column.")
    if label_studio and text is not None:
        raise PlauditError("--label-studio samples the rows of a file. Pass a file, not --text.")
    if least_certain and not label_studio:
        raise PlauditError("--least-certain requires --label-studio FILE.")
    from plaudit.batch.analyze import AnalyzeOptions, analyze_file, analyze_text
    from plaudit.data.tables import Layout

    layout = Layout(encoding, sheet, text_column, aspect_column)
    task_count = least_certain or _DEFAULT_TASK_COUNT
    options = AnalyzeOptions(model, aspects, output_path, layout, label_studio, task_count, force)
    if text is not None:
        analyze_text(text, question, options)
    else:
        analyze_file(None if file == "-" else file, options)
