"""Generate the stages of dvc.yaml from the stage graph and params.yaml, and run their commands.

DVC's templates have neither optional nor list-valued dependencies, so each stage's `foreach` lists
the resolved inputs of its entries. The first stage, `check`, notices when those are out of date.
"""

from collections.abc import Mapping
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, CommentedMap, YAMLError

from plaudit.config.params_file import ParamsFile, load_yaml
from plaudit.config.settings import Params
from plaudit.errors import PlauditError
from plaudit.io.files import stage_file
from plaudit.pipeline.dependencies import (
    JobId,
    get_entries,
    get_input_paths,
    list_all_jobs,
    list_sources,
    resolve_inputs,
)
from plaudit.pipeline.graph import Job, Stage
from plaudit.pipeline.model_settings import find_floor_errors, find_model_errors
from plaudit.pipeline.stages import STAGES

CHECK_OUTPUT = "outputs/checked"

_TEMPLATE = f"""\
# `plaudit check` generates each stage's `foreach`, `deps`, `params` and outputs from params.yaml.
# It keeps your own stages, and your changes to a `cmd`. The entries of a stage need equally many
# `deps`, so {CHECK_OUTPUT} pads the shorter lists.
vars:
  - corpora: {{}}  # params.yaml may omit this section
stages:
  check:
    desc: Validate params.yaml, and stop if it has changed the graph.
    cmd: plaudit step check
    deps: ["${{code}}", params.yaml]
    outs:
      - {CHECK_OUTPUT}: {{persist: true}}  # so that the run cache cannot skip this stage
"""
# These sections stay templates, so that a new `path` does not change the graph.
_SOURCE_SECTIONS = {"ingest": "datasets", "ingest-corpus": "corpora"}


def run_stage(stage: Stage, name: str, params_path: Path, paths: Mapping[str, Any]) -> None:
    """Run `stage` for the entry `name`. `paths` replace the project's inputs and outputs."""
    inputs = {key: paths[key] for key in stage.producers if key in paths}
    outputs = stage.get_output_paths(name, params_path.parent)
    outputs |= {key: paths[key] for key in outputs if key in paths}
    needs_entry = stage.reads_entry or len(inputs) < len(stage.producers)
    if not name and (needs_entry or "out" not in paths):
        raise PlauditError(f"Name an entry of params.yaml: plaudit step {stage.name} NAME.")
    entry, parameters = None, {}
    if needs_entry or stage.parameters:
        is_training = stage.resources.max_gpu_count > 0
        validators = [partial(find_model_errors, names=[name])] if is_training else []
        params_file = ParamsFile(params_path, *validators)
        params = params_file.params
        parameters = {key: getattr(params, key) for key in stage.parameters}
    if needs_entry:
        entry = params_file.get_entry(get_entries(params, stage), name, stage.sections[0])
        inputs = get_input_paths(params, JobId(stage.name, name), params_path.parent) | inputs
    stage.run_job(Job(name, entry, inputs, outputs, parameters))


def load_project_params(path: Path) -> ParamsFile:
    """Read a params.yaml with every check that applies under DVC."""
    return ParamsFile(path, find_model_errors, find_floor_errors, ParamsFile.find_dvc_errors)


def run_check_stage() -> None:
    """Validate params.yaml, and raise if DVC is running a graph that it no longer describes."""
    if update_dvc_yaml(load_project_params(Path("params.yaml"))):
        raise PlauditError(
            "params.yaml has changed the stage graph, and dvc.yaml is now up to date. "
            "Run `dvc repro` again."
        )
    with stage_file(Path(CHECK_OUTPUT)) as temporary_path:
        temporary_path.write_text("dvc.yaml matches params.yaml\n")


def update_dvc_yaml(params_file: ParamsFile) -> bool:
    """Bring the dvc.yaml beside `params_file` up to date, and return whether it changed.

    A dvc.yaml without the `check` stage is the user's own or an earlier release's, and is kept.
    """
    path = params_file.path.with_name("dvc.yaml")
    if not is_generated(path):
        return False
    document = _load_dvc_yaml(path)
    stages = document["stages"]
    previous_content = _dump_yaml(document)
    jobs = set(list_all_jobs(params_file.params))
    for stage in STAGES.values():
        definition = stages.setdefault(stage.name, {"foreach": {}, "do": {}})
        command = definition["do"].get("cmd", f"plaudit step {stage.name} ${{key}}")
        foreach, fields = _describe_stage(stage, params_file.params, jobs)
        fields = {"desc": stage.description, "cmd": command} | fields
        if definition["foreach"] != foreach or definition["do"] != fields:
            stages[stage.name] = {"foreach": foreach, "do": fields}
    if (content := _dump_yaml(document)) == previous_content:
        return False
    with stage_file(path) as temporary_path:
        temporary_path.write_text(content, encoding="utf-8")
    # DVC must check again even if params.yaml is now reverted to its content at the last check.
    (path.parent / CHECK_OUTPUT).unlink(missing_ok=True)
    return True


def is_generated(path: Path) -> bool:
    """Return whether the dvc.yaml at `path` is missing or has the generated `check` stage."""
    return "check" in (_load_dvc_yaml(path).get("stages") or {})


def _load_dvc_yaml(path: Path) -> Any:
    try:
        return load_yaml(StringIO(path.read_text("utf-8") if path.exists() else _TEMPLATE)) or {}
    except YAMLError as error:
        raise PlauditError(f"{path} is not valid YAML:\n{error}") from None


def _describe_stage(stage: Stage, params: Params, jobs: set[JobId]) -> tuple[Any, dict[str, Any]]:
    """Return the `foreach` of a stage, and the generated fields of its `do`."""
    entries = get_entries(params, stage)
    entries = {name: entry for name, entry in entries.items() if (stage.name, name) in jobs}
    fields: dict[str, Any] = {
        "deps": ["${code}", CHECK_OUTPUT],
        "params": [key for key in stage.parameters if key in params.model_fields_set],
        **{key: [] for key in ("outs", "metrics", "plots")},
        "always_changed": any(map(stage.is_volatile, entries.values())),
    }
    foreach: Any
    if section := _SOURCE_SECTIONS.get(stage.name):
        foreach = f"${{{section}}}"
        fields["deps"].append("${item.path}")
        fields["params"].append(f"{section}.${{key}}")
    else:
        foreach = {name: _describe_job(stage, params, name) for name in entries}
        count = max((len(item["deps"]) for item in foreach.values()), default=0)
        for item in foreach.values():  # all entries share one `do`, so their lists are padded
            item.fa.set_flow_style()
            item["deps"] += [CHECK_OUTPUT] * (count - len(item["deps"]))
        fields["deps"] += [f"${{item.deps[{index}]}}" for index in range(count)]
        fields["params"] += ["${item.params}"] if stage.reads_entry else []
    for output in stage.outputs:
        directory = output.path.format(name="${key}")
        outputs: list[Any] = [f"{directory}/{name}" for name in output.files]
        whole_directory = {directory: {"persist": True}} if output.persist else directory
        fields["outs"] += outputs or [whole_directory]
        fields["metrics"] += [f"{directory}/{output.metrics}"] if output.metrics else []
        fields["plots"] += [{f"{directory}/{name}": plot} for name, plot in output.plots.items()]
    return foreach, {key: value for key, value in fields.items() if value}


def _describe_job(stage: Stage, params: Params, name: str) -> CommentedMap:
    """Return an entry's item in `foreach`: the paths that it reads, and its key in params.yaml."""
    inputs = resolve_inputs(params, JobId(stage.name, name))
    paths = [_get_tracked_path(job) for jobs in inputs.values() for job in jobs]
    paths += [source.path for source in list_sources(params, JobId(stage.name, name))]
    if not stage.reads_entry:
        return CommentedMap(deps=paths)
    section = next(section for section in stage.sections if name in params.get_section(section))
    return CommentedMap(params=params.get_entry_key(section, name), deps=paths)


def _get_tracked_path(job_id: JobId) -> str:
    """Return a job's output directory or, if DVC tracks single files in that, the first of them."""
    return "/".join([job_id.output_path, *STAGES[job_id.stage].outputs[0].files[:1]])


def _dump_yaml(document: object) -> str:
    yaml, stream = YAML(), StringIO()
    yaml.width, yaml.preserve_quotes = 1_000, True
    yaml.indent(sequence=4, offset=2)
    yaml.dump(document, stream)
    return stream.getvalue()
