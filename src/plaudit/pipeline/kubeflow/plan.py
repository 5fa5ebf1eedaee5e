"""Turn the run form of the training pipeline into the jobs of each of its loops."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from plaudit.config.installation import hash_code
from plaudit.config.params_file import ParamsFile
from plaudit.config.settings import SECTIONS, Dataset, Params, Source
from plaudit.errors import PlauditError, suggest_choice
from plaudit.io import revisions
from plaudit.io.sources import open_source
from plaudit.pipeline.dependencies import JobId, get_input_paths, list_required_jobs
from plaudit.pipeline.kubeflow.jobs import PodJob
from plaudit.pipeline.stages import STAGES


@dataclass(frozen=True)
class RunForm:
    """The run's parameters. The docstring in pipelines/training.py describes each one."""

    experiments: str = ""
    data: str = ""
    params: str = ""
    repository: str = ""
    revision: str = ""
    promote: str = ""


def plan_run(form: RunForm, compiled_params: str) -> dict[str, list[str] | str]:
    """Return the serialised `PodJob`s of each section, and the `promotion` settings.

    `compiled_params` is the params.yaml that the pipeline was compiled with, as JSON.
    """
    from plaudit.pipeline.model_settings import find_floor_errors, find_model_errors

    if form.revision and not form.repository:
        raise PlauditError("`revision` needs a `repository`. Give one, or leave both empty.")
    commit = revisions.find_commit(form.repository, form.revision) if form.repository else ""
    with _fetch_params(form, commit, compiled_params) as path:
        params_file = ParamsFile(path, find_model_errors, find_floor_errors)
    params, job_ids = select_jobs(params_file.params, form)
    code_hash = hash_code()
    plan: dict[str, list[str] | str] = {"promotion": params.promotion.model_dump_json()}
    for section in SECTIONS:
        jobs = []
        for name, entry in params.get_section(section).items():
            stages = [STAGES[job.stage] for job in job_ids if job.name == name]
            if not (stages := [stage for stage in stages if section in stage.sections]):
                continue
            job = PodJob(
                name=name,
                section=section,
                parameters={key: getattr(params, key) for s in stages for key in s.parameters},
                inputs={
                    s.name: get_input_paths(params, JobId(s.name, name), Path()) for s in stages
                },
                repository=form.repository,
                commit=commit,
                code_hash=code_hash,
            )
            job.pin_entry(entry, stages)
            jobs.append(job.model_dump_json())
        # KFP cannot collect the outputs of an empty loop, so such a loop gets a job without stages.
        is_collected = section in ("corpora", "vectors")
        plan[section] = jobs or [PodJob(section=section).model_dump_json()] * is_collected
    return plan


def select_jobs(params: Params, form: RunForm) -> tuple[Params, list[JobId]]:
    """Return the settings with the form's `data`, and the jobs behind the form's `experiments`."""
    requested = [name.strip() for name in form.experiments.split(",") if name.strip()]
    for name in requested:
        if name not in params.models:
            hint = suggest_choice(name, params.models)
            raise PlauditError(f"`experiments`: there is no {name!r}. {hint}")
    jobs = list_required_jobs(params, (JobId("register", n) for n in requested or params.models))
    # The parts of an analyzer and the teacher of a student are registered too.
    names = [job.name for job in jobs if job.stage in ("train", "compose", "distil")]
    if form.promote and form.promote not in names:
        hint = suggest_choice(form.promote, names)
        raise PlauditError(f"`promote`: this run trains no {form.promote!r}. {hint}")
    if form.data:
        dataset_name, *other_names = sorted({params.models[name].dataset for name in names})
        if other_names:
            raise PlauditError(
                f"`data` replaces one data set, but this run uses {dataset_name}, "
                f"{', '.join(other_names)}. Choose experiments that share one."
            )
        dataset = Dataset(path=form.data, split=params.datasets[dataset_name].split)
        params = params.model_copy(update={"datasets": params.datasets | {dataset_name: dataset}})
    return params, list_required_jobs(params, (JobId("register", name) for name in names))


@contextmanager
def _fetch_params(form: RunForm, commit: str, compiled_params: str) -> Iterator[Path]:
    """Yield a local copy of the params.yaml that `form` selects."""
    with tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory:
        path = Path(temporary_directory, "params.yaml")
        if form.repository and "://" not in form.params:
            name = form.params or path.name
            yield revisions.download_revision(form.repository, commit, name, path.parent)
        elif form.params:
            with open_source(Source(path=form.params)) as files:
                if len(files) > 1:
                    raise PlauditError(f"`params`: {form.params} holds several files. Name one.")
                yield files[0]
        else:
            path.write_text(compiled_params, encoding="utf-8")
            yield path
