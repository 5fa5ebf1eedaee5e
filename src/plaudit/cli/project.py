"""The commands that create a project, check it and show its results."""

import logging
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from plaudit.config.project import Project
from plaudit.errors import PlauditError

if TYPE_CHECKING:
    from plaudit.config.params_file import ParamsFile

app = typer.Typer()
log = logging.getLogger(__name__)


@app.command("init")
def create_project(
    directory: Annotated[Path, Argument(metavar="DIR", help="The project's directory.")],
    preset: Annotated[str, Option(help="starter, or papers for the public corpora.")] = "starter",
) -> None:
    """Create a DVC project in a new directory."""
    from plaudit.pipeline.project_files import init_project

    init_project(directory, preset)
    commands = "dvc repro"
    if preset != "starter":
        commands = "plaudit fetch && dvc repro $(plaudit check --targets)"
    log.info("Made the project. Next: cd %s && %s", shlex.quote(str(directory)), commands)


@app.command("upgrade")
def upgrade_project_files() -> None:
    """Give the project this release's dvc.yaml, components, pipelines and version pin."""
    from plaudit.pipeline.project_files import upgrade_project

    if backup_directory := upgrade_project(Project.find().root):
        log.info("The replaced files are in %s. Reapply any edits of yours.", backup_directory)
    log.info("The project is up to date. For Kubeflow, run `plaudit kubeflow compile`.")


@app.command("fetch")
def fetch_data(
    directory: Annotated[
        Path | None, Argument(metavar="[DIR]", help="The project. Default: this one.")
    ] = None,
) -> None:
    """Download the files that params.yaml lists under `downloads`."""
    from plaudit.pipeline.downloads import fetch_downloads

    project = Project(directory) if directory else Project.find()
    fetch_downloads(_open_params(project).params, project.root)


@app.command("check")
def check_project(
    rows: Annotated[
        list[str] | None,
        Argument(help="Models, or rows of `tables` with their linear baselines. Default: all."),
    ] = None,
    targets: Annotated[
        bool, Option("--targets", help="Print the DVC targets of the models that lack no file.")
    ] = False,
) -> None:
    """Validate params.yaml, update dvc.yaml from it, and list the data files that are missing."""
    from plaudit.pipeline.downloads import get_download_hint, list_missing_files
    from plaudit.pipeline.runners.dvc import is_generated, load_project_params, update_dvc_yaml

    project = Project.find()
    params_file = load_project_params(Path(os.path.relpath(project.params)))
    params = params_file.params
    if update_dvc_yaml(params_file):
        log.info("Updated dvc.yaml.")
    elif not is_generated(project.root / "dvc.yaml"):
        message = "dvc.yaml is from an earlier release. Run `plaudit upgrade` to replace it."
        if targets:
            raise PlauditError(message)
        log.warning("%s", message)
    names = [] if rows else list(params.models)
    for row in rows or ():
        if not params.list_runs(row):
            params_file.get_entry(params.models, row, "experiments")
        names += params.list_runs(row) + params.list_baselines(row)
    missing_files = {name: list_missing_files(params, project.root, name) for name in names}
    message = "\n".join(
        f"{path} is missing. {get_download_hint(params, path)}\n"
        f"  Waiting for it: {', '.join(n for n, paths in missing_files.items() if path in paths)}"
        for path in dict.fromkeys(path for paths in missing_files.values() for path in paths)
    )
    ready_names = [name for name, paths in missing_files.items() if not paths]
    if message and not (targets and ready_names):
        raise PlauditError(message)
    log.info("%s", message or "params.yaml is in order.")
    if targets:
        # DVC reloads its files for each target, so all models together are one target.
        is_all = len(ready_names) == len(params.models)
        print(*(["evaluate"] if is_all else (f"evaluate@{name}" for name in ready_names)))


@app.command("results")
def print_results() -> None:
    """Print the scores of the project's models."""
    from plaudit.pipeline.results import describe_results

    project = Project.find()
    print(describe_results(project, _open_params(project).params))


@app.command("register")
def register_models() -> None:
    """Register the project's models in a new or emptied MLflow store, which DVC would skip."""
    from plaudit.pipeline.results import list_evaluated_models
    from plaudit.pipeline.steps.register import register_model

    project = Project.find()
    params = _open_params(project).params
    for name in list_evaluated_models(project, params):
        dataset = project.dataset(params.models[name].dataset)
        register_model(project.model(name), project.evaluation(name), dataset, name)


@app.command("ui")
def serve_mlflow_ui(port: Annotated[int, Option(help="The port on 127.0.0.1.")] = 5000) -> None:
    """Serve the MLflow UI for the project's store."""
    from plaudit.tracking.store import get_tracking_uri

    if (uri := get_tracking_uri()).startswith("http"):
        raise PlauditError("MLFLOW_TRACKING_URI names a server. Open that address in a browser.")
    log.info("Open http://127.0.0.1:%d and choose Model training. Ctrl-C stops the server.", port)
    variables = {"MLFLOW_BACKEND_STORE_URI": uri, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    arguments = ["-m", "mlflow", "server", "--host=127.0.0.1", f"--port={port}", "--workers=1"]
    os.execve(sys.executable, [sys.executable, *arguments], os.environ | variables)


def _open_params(project: Project) -> ParamsFile:
    from plaudit.config.params_file import ParamsFile

    return ParamsFile(Path(os.path.relpath(project.params)))
