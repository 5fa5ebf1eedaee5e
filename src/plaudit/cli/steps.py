"""`plaudit step`: one command for each stage, which dvc.yaml calls."""

from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from plaudit.pipeline.graph import Stage
from plaudit.pipeline.stages import STAGES

app = typer.Typer(help="Run one stage of the pipeline for one entry.", no_args_is_help=True)

Name = Annotated[str, Argument(help="The entry's name in params.yaml.")]
ParamsPath = Annotated[Path, Option(help="The settings file.")]
InputPaths = Annotated[
    list[Path] | None, Option(help="An input directory. Default: the project's.")
]
OutputPath = Annotated[Path | None, Option(help="An output directory. Default: the project's.")]


@app.command("check")
def check_graph() -> None:
    """Validate params.yaml, and fail if it has changed the graph in dvc.yaml."""
    from plaudit.pipeline.runners.dvc import run_check_stage

    run_check_stage()


def _add_command(stage: Stage) -> None:
    """Add a command that has an option for each input and output of `stage`."""

    def run_command(name: str, params: Path, **paths: Any) -> None:
        from plaudit.pipeline.runners.dvc import run_stage

        run_stage(stage, name, params, {key: value for key, value in paths.items() if value})

    options: list[tuple[str, Any, object]] = [
        ("name", Name, ""),
        *((name, InputPaths, None) for name in stage.producers),
        *((output.name, OutputPath, None) for output in stage.outputs),
        ("params", ParamsPath, Path("params.yaml")),
    ]
    run_command.__annotations__ = {name: annotation for name, annotation, _ in options}
    run_command.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            for name, annotation, default in options
        ]
    )
    app.command(stage.name, help=stage.description)(run_command)


for _stage in STAGES.values():
    _add_command(_stage)
