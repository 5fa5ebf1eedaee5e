"""Resolve the stage graph against params.yaml: which jobs exist, and what each one reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from plaudit.config.settings import Params, Source
from plaudit.pipeline.graph import Stage
from plaudit.pipeline.stages import STAGES


class JobId(NamedTuple):
    """A stage's name, and the name of the entry that it runs for."""

    stage: str
    name: str

    @property
    def output_path(self) -> str:
        """The job's main output, relative to the project."""
        return STAGES[self.stage].get_output_path(self.name)


def get_entries(params: Params, stage: Stage) -> dict[str, Any]:
    """Return the entries of all of a stage's sections, by name."""
    sections = map(params.get_section, stage.sections)
    return {name: entry for section in sections for name, entry in section.items()}


def resolve_inputs(params: Params, job_id: JobId) -> dict[str, list[JobId]]:
    """Map each input of a job to the jobs that supply it, in the order of its entry."""
    stage = STAGES[job_id.stage]
    entry = get_entries(params, stage)[job_id.name]
    indexed_jobs: dict[str, list[tuple[int, JobId]]] = {name: [] for name in stage.producers}
    for dependency in filter(lambda dependency: dependency.condition(entry), stage.inputs):
        names = dependency.select(entry) if dependency.select else [job_id.name]
        producer_entries = get_entries(params, STAGES[dependency.producer])
        indexed_jobs[dependency.name] += [
            (index, JobId(dependency.producer, name))
            for index, name in enumerate(names)
            if name in producer_entries
        ]
    return {name: [job for _, job in sorted(jobs)] for name, jobs in indexed_jobs.items()}


def get_input_paths(params: Params, job_id: JobId, root: Path) -> dict[str, list[Path]]:
    """Return the directories of each input of a job, in the project at `root`."""
    return {
        name: [root / job.output_path for job in jobs]
        for name, jobs in resolve_inputs(params, job_id).items()
    }


def list_required_jobs(params: Params, targets: Iterable[JobId]) -> list[JobId]:
    """Return `targets` and every job that they depend on, each after its dependencies."""
    required_jobs: dict[JobId, None] = {}

    def add_job(job_id: JobId) -> None:
        if job_id not in required_jobs:
            for jobs in resolve_inputs(params, job_id).values():
                for job in jobs:
                    add_job(job)
            required_jobs[job_id] = None

    for target in targets:
        add_job(target)
    return list(required_jobs)


def list_all_jobs(params: Params) -> list[JobId]:
    """Return every job of the project."""
    stages = (stage for stage in STAGES.values() if not stage.on_demand)
    targets = (JobId(stage.name, name) for stage in stages for name in get_entries(params, stage))
    return list_required_jobs(params, targets)


def list_sources(params: Params, job_id: JobId) -> Iterable[Source]:
    """Return the files that a job reads from outside the pipeline."""
    stage = STAGES[job_id.stage]
    return stage.list_sources(get_entries(params, stage)[job_id.name])
