"""The `plaudit` command. Each command imports its implementation when it is called."""

import atexit
import os
import sys
from typing import Annotated

import typer

from plaudit import __version__
from plaudit.cli import analyze, kubeflow, models, project, registry, report, serve, steps, train
from plaudit.io.console import report_errors

# Python exits with 1 after a traceback, but here 1 means that the gate rejected a model.
_CRASH_STATUS = 3

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(analyze.app)
app.add_typer(report.app)
app.add_typer(train.app)
app.add_typer(models.app)
app.add_typer(project.app)
app.add_typer(registry.app)
app.add_typer(serve.app)
app.add_typer(kubeflow.app, name="kubeflow")
app.add_typer(steps.app, name="step")


def _print_version(requested: bool) -> None:
    if requested:
        print(f"plaudit {__version__}")
        raise typer.Exit


@app.callback()
def _parse_global_options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Find what reviews praise and what they complain about."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command in `arguments`, or in sys.argv by default, and raise SystemExit."""
    statuses: list[int] = []
    if arguments is None:  # called as the console script
        # Registered before the libraries' handlers, so it runs after them.
        atexit.register(_exit_without_teardown, statuses)
    try:
        with report_errors():
            app(arguments, prog_name="plaudit")
    except SystemExit as system_exit:
        if isinstance(system_exit.code, int):
            statuses.append(system_exit.code)
        raise
    except Exception:
        statuses.append(_CRASH_STATUS)
        raise


def _exit_without_teardown(statuses: list[int]) -> None:
    """Flush the streams and exit. Interpreter teardown would add up to a second to each stage."""
    for status in statuses:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(status)
