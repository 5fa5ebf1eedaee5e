"""Commands that decide which registered version is the champion."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from plaudit.cli.options import (
    AspectColumn,
    Checksum,
    Encoding,
    KeepLabelConflicts,
    LabelColumn,
    Sheet,
    TextColumn,
    create_source,
)
from plaudit.errors import PlauditError
from plaudit.io.formatting import format_table

app = typer.Typer()

Name = Annotated[str, Argument(help="The registered model's name.")]


@app.command()
def promote(
    name: Name,
    version: Annotated[
        int | None,
        Option(min=1, help="The challenger. Default: the newest, unless it was rolled back."),
    ] = None,
    data: Annotated[
        str | None,
        Option(help="Labelled reviews to score on. Default: the challenger's gate split."),
    ] = None,
    sha256: Checksum = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    aspect_column: AspectColumn = None,
    keep_label_conflicts: KeepLabelConflicts = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Make a version the champion if it passes the gate.

    Exits with status 1 when the gate refuses it, and with 2 when the gate cannot decide.
    """
    from plaudit.config.params_file import load_promotion_rules
    from plaudit.pipeline.promotion import run_gate

    options: dict[str, Any] = {
        "sha256": sha256,
        "text_column": text_column,
        "label_column": label_column,
        "aspect_column": aspect_column,
        "keep_label_conflicts": keep_label_conflicts,
        "sheet": sheet,
        "encoding": encoding,
    }
    if not data and (option := next(filter(options.get, options), None)):
        raise PlauditError(f"--{option.replace('_', '-')} requires --data.")
    source = create_source(data, **options) if data else None
    rules = load_promotion_rules()
    result = run_gate(name, rules, version, source, allow_rolled_back=version is not None)
    print(result.report)
    raise typer.Exit(0 if result.accepted else 1)


@app.command()
def rollback(name: Name) -> None:
    """Restore the champion that preceded the current one."""
    from plaudit.tracking.champions import Champions
    from plaudit.tracking.store import open_store

    with open_store() as store:
        decision = Champions(store, name).roll_back()
    print(f"Version {decision.version} of {name} is the champion again. {decision.reason}".strip())


@app.command()
def history(name: Name) -> None:
    """List every promotion, refusal and rollback."""
    from plaudit.tracking.champions import Champions
    from plaudit.tracking.store import open_store

    with open_store() as store:
        decisions = Champions(store, name).read_history()
    columns = "time", "action", "version", "previous", "user", "reason"
    rows = [
        {column: getattr(decision, column) or "" for column in columns} for decision in decisions
    ]
    print(format_table(rows) if rows else f"{name} has never had a champion.")
