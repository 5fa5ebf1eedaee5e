"""`plaudit kubeflow`: compile the project's pipelines, and run them here or on a cluster."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from plaudit.cli.options import Force
from plaudit.config.project import Project

if TYPE_CHECKING:
    from plaudit.pipeline.kubeflow.target import Target

app = typer.Typer(help="Compile, try and submit the Kubeflow pipelines.", no_args_is_help=True)
log = logging.getLogger(__name__)

Pipeline = Annotated[str, Argument(help="training or scoring.")]
Image = Annotated[str | None, Option(help="The image of every step. Use a digest or a fixed tag.")]
GpuImage = Annotated[
    str | None, Option(help="The image of steps that have a GPU. Default: --image.")
]
Gpus = Annotated[int, Option(min=0, help="GPUs for each training step.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Fill in the run form. Repeatable."),
]


@app.command("compile")
def compile_pipelines(
    image: Image = None,
    gpu_image: GpuImage = None,
    gpus: Annotated[int, Option(min=1, help="GPUs for each training step of the GPU form.")] = 1,
    directory: Annotated[
        Path | None, Option("--out", help="The directory for the YAML. Default: pipelines.")
    ] = None,
    force: Force = False,
) -> None:
    """Compile the pipelines, with params.yaml inside, to YAML for the Kubeflow UI."""
    from plaudit.pipeline.kubeflow.compilation import compile_all, read_target

    project = Project.find()
    target = read_target(project, image, gpu_image, gpus)
    print(*compile_all(project, target, directory or project.root / "pipelines", force), sep="\n")


@app.command()
def run_local(
    pipeline: Pipeline = "training", assignments: Assignments = None, gpus: Gpus = 0
) -> None:
    """Run a pipeline's steps as processes on this machine, with no cluster."""
    from plaudit.pipeline.kubeflow.compilation import read_target
    from plaudit.pipeline.kubeflow.local import run_locally

    project = Project.find()
    outputs = project.root / "outputs" / "kubeflow"
    target = read_target(project, None, None, gpus, local=True)
    with _compile_for_run(project, pipeline, target, assignments) as (path, arguments):
        run_locally(path, arguments, project.root, outputs)
    log.info("The steps' artifacts are in %s", outputs)


@app.command("submit")
def submit_pipeline(
    host: Annotated[str, Option(help="The URL of Kubeflow Pipelines.")],
    image: Annotated[str, Option(help="The image of every step. Use a digest or a fixed tag.")],
    pipeline: Pipeline = "training",
    assignments: Assignments = None,
    gpu_image: GpuImage = None,
    gpus: Gpus = 0,
    namespace: Annotated[
        str | None, Option(help="Your profile, on a cluster with several users.")
    ] = None,
) -> None:
    """Upload a pipeline and start a run."""
    from plaudit.config.params_file import ParamsFile
    from plaudit.pipeline.kubeflow import cluster
    from plaudit.pipeline.kubeflow.compilation import read_target
    from plaudit.pipeline.kubeflow.plan import RunForm

    project = Project.find()
    target = read_target(project, image, gpu_image, gpus)
    with _compile_for_run(project, pipeline, target, assignments) as (path, arguments):
        if pipeline == "training":
            form = RunForm(**{key: arguments[key] for key in arguments if hasattr(RunForm, key)})
            cluster.check_training_sources(ParamsFile(project.params).params, form, project.root)
        elif pipeline == "scoring":
            cluster.check_scoring_locations(
                arguments.get("reviews"), arguments.get("output"), project.root
            )
        print(cluster.submit_run(path, arguments, host, namespace))


@contextmanager
def _compile_for_run(
    project: Project, name: str, target: Target, assignments: list[str] | None
) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield a temporary compilation of a pipeline, and the run's arguments."""
    from plaudit.pipeline.kubeflow.compilation import compile_pipeline, parse_run_arguments

    with tempfile.TemporaryDirectory(prefix="plaudit-") as directory:
        path = Path(directory, f"{Path(name).name}.yaml")
        compile_pipeline(project, name, target, path)
        yield path, parse_run_arguments(path, assignments or (), local=target.local)
