"""The types that define a stage, and the job that runs a stage for one entry of params.yaml."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plaudit.config.settings import Source


@dataclass(frozen=True)
class Input:
    """A dependency on the main output of the stage named `producer`."""

    name: str
    producer: str
    select: Callable[[Any], Iterable[str]] | None = None
    """Maps an entry to the names of the producer's entries that it reads. Default: its own."""
    condition: Callable[[Any], bool] = lambda entry: True
    """Whether an entry has this dependency."""


@dataclass(frozen=True)
class Output:
    """A directory that a stage writes. `path` is relative to the project, with `{name}` in it."""

    name: str
    path: str
    files: tuple[str, ...] = ()
    """DVC tracks these in place of the directory, which it must where that holds `metrics`."""
    metrics: str | None = None
    plots: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    page: str | None = None
    """The HTML file that the Kubeflow UI shows."""
    persist: bool = False
    """Whether DVC keeps the directory while the stage reruns."""


@dataclass(frozen=True)
class Resources:
    """What a stage's pod requests on Kubeflow."""

    cpu_count: int = 1
    memory: str = "2Gi"
    max_gpu_count: int = 0
    uses_s3: bool = False
    uses_mlflow: bool = False
    cached: bool = True


@dataclass(frozen=True)
class Job:
    """The argument of a stage's function: one entry of params.yaml, with its directories."""

    name: str
    entry: Any
    inputs: Mapping[str, Sequence[Path]]
    outputs: Mapping[str, Path]
    parameters: Mapping[str, Any] = field(default_factory=dict)
    gpu_count: int | None = None
    """The pod's GPUs. With None, the model's `device` setting decides."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """MLflow tags that the runner adds to a registered model's run."""
    resolve_source: Callable[[Source], Source] = lambda source: source
    """Maps a source in params.yaml to one that this process can read."""

    def get_input(self, name: str) -> Path:
        """Return the directory of an input that has exactly one."""
        (directory,) = self.inputs[name]
        return directory


@dataclass(frozen=True)
class Stage:
    """A step that runs once for each entry in its `sections` of params.yaml."""

    name: str
    description: str
    function: str
    """`MODULE:FUNCTION` under `plaudit.pipeline.steps`. The function takes a `Job`."""
    sections: tuple[str, ...]
    inputs: tuple[Input, ...]
    outputs: tuple[Output, ...]
    """The first is the main output, which other stages read."""
    reads_entry: bool = False
    """Whether a change to the entry's settings reruns the stage."""
    parameters: tuple[str, ...] = ()
    """The top-level keys of params.yaml that the stage reads."""
    list_sources: Callable[[Any], Iterable[Source]] = lambda entry: ()
    """Maps an entry to the files that it reads from outside the pipeline."""
    is_volatile: Callable[[Any], bool] = lambda entry: False
    """Whether an entry reads something that DVC cannot hash, such as a registry alias."""
    on_demand: bool = False
    """Whether the stage runs only for the entries whose output another stage reads."""
    resources: Resources = Resources()

    @property
    def producers(self) -> dict[str, tuple[str, ...]]:
        """The names of the stages that may supply each input."""
        return {
            name: tuple(
                dependency.producer for dependency in self.inputs if dependency.name == name
            )
            for name in dict.fromkeys(dependency.name for dependency in self.inputs)
        }

    def get_output_path(self, name: str) -> str:
        """Return the path of the main output for the entry `name`, relative to the project."""
        return self.outputs[0].path.format(name=name)

    def get_output_paths(self, name: str, root: Path) -> dict[str, Path]:
        """Return the directory of each output for the entry `name`, in the project at `root`."""
        return {output.name: root / output.path.format(name=name) for output in self.outputs}

    def run_job(self, job: Job) -> None:
        """Import the stage's function and call it. Every runner enters a step here."""
        resolve_name(f"plaudit.pipeline.steps.{self.function}")(job)
