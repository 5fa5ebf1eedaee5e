"""The command that turns results into a report."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from plaudit.cli.options import Force

app = typer.Typer()

_COLUMN_HELP = "Default: found by its name. `none` uses no such column."


@app.command("report")
def report_results(
    results: Annotated[Path, Argument(help="A file that `plaudit analyze` wrote.")],
    output_path: Annotated[
        Path, Option("--out", help="The web page (.html) or Excel workbook (.xlsx) to write.")
    ],
    topics: Annotated[
        Path | None,
        Option(help="Your own topics: a table, or lines such as `Battery: battery, charger`."),
    ] = None,
    encoding: Annotated[
        str | None,
        Option(help="The encoding of the topics file, such as cp1252. Default: UTF-8 or UTF-16."),
    ] = None,
    date_column: Annotated[
        str | None, Option(help=f"When a review was written. {_COLUMN_HELP}")
    ] = None,
    product_column: Annotated[str | None, Option(help=f"What to compare. {_COLUMN_HELP}")] = None,
    stars_column: Annotated[
        str | None, Option(help=f"The reviewer's rating. {_COLUMN_HELP}")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        Option(help="How to read 05/01/2024, where no date in the column settles it."),
    ] = None,
    force: Force = False,
) -> None:
    """Show what customers praise and complain about, as a web page or a workbook."""
    from plaudit.insights.columns import ColumnOptions
    from plaudit.insights.report import write_report

    names = {"date": date_column, "product": product_column, "stars": stars_column}
    write_report(results, output_path, ColumnOptions(names, date_order), topics, encoding, force)
