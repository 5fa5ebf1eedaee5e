"""Compile a project's pipelines with its params.yaml."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from kfp.compiler import Compiler
from kfp.components import load_component_from_file

from plaudit.config.credentials import reject_credentials
from plaudit.config.params_file import Errors, ParamsFile
from plaudit.config.project import Project
from plaudit.config.settings import SECTIONS, Source
from plaudit.data.ownership import append_checksum, require_replaceable, stage_output
from plaudit.errors import PlauditError, suggest_choice
from plaudit.pipeline.kubeflow.target import Target
from plaudit.pipeline.model_settings import find_floor_errors, find_model_errors


def read_target(
    project: Project, image: str | None, gpu_image: str | None, gpus: int, *, local: bool = False
) -> Target:
    """Validate the project's params.yaml, and return it with the options for compiling."""
    validators = find_model_errors, find_floor_errors, *(() if local else (_find_credentials,))
    # Only DVC reads `code`, which may be a path on this machine.
    params = ParamsFile(project.params, *validators).params.model_copy(update={"code": ""})
    content = params.model_dump_json(by_alias=True, exclude_unset=True, exclude={"downloads"})
    gpu_image = gpu_image or image or Target.gpu_image
    return Target(content, image or Target.image, gpu_image, gpus, local)


def _find_credentials(params_file: ParamsFile) -> Errors:
    for section in SECTIONS:
        for name, entry in params_file.params.get_section(section).items():
            if isinstance(entry, Source) and entry.name != entry.path:
                keys = params_file.params.get_entry_key(section, name).split(".")
                message = (
                    "the address has credentials or a query, which all who see the pipeline could "
                    "read. Put the file in S3 and give its s3:// location."
                )
                yield [*keys, "path"], message


def compile_all(
    project: Project, target: Target, directory: Path, force: bool = False
) -> list[Path]:
    """Compile each pipeline into `directory`. `force` allows overwriting a user's file."""
    variants = {
        directory / "training-cpu.yaml": ("training", 0),
        directory / "training-gpu.yaml": ("training", target.gpus),
        directory / "scoring.yaml": ("scoring", 0),
    }
    for path in variants:
        require_replaceable(path, force=force)
    for path, (name, gpus) in variants.items():
        compile_pipeline(project, name, replace(target, gpus=gpus), path, force)
    return list(variants)


def compile_pipeline(
    project: Project, name: str, target: Target, output_path: Path, force: bool = False
) -> None:
    """Compile the project's `pipelines/NAME.py` to YAML at `output_path`."""
    script = project.root / "pipelines" / f"{name}.py"
    if not script.is_file():
        raise PlauditError(
            f"{script} does not exist. Name training or scoring, in a project from `plaudit init`."
        )
    pipeline = _build_pipeline(project, script, target)
    with stage_output(output_path, force=force) as temporary_path:
        compiled_path = temporary_path.with_suffix(".yaml")
        Compiler().compile(pipeline, str(compiled_path))
        temporary_path.write_bytes(append_checksum(compiled_path.read_text("utf-8"), "# {}"))


def _build_pipeline(project: Project, script: Path, target: Target) -> Any:
    """Import `script` and call its `build`. KFP is very slow for code that is in no module."""
    spec = spec_from_file_location("_pipeline", script)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = module = module_from_spec(spec)
    sys.path.insert(0, str(project.root))
    try:
        spec.loader.exec_module(module)
        return module.build(target)
    except ModuleNotFoundError as error:
        if not str(error.name).startswith("plaudit."):
            raise
        raise PlauditError(f"{script} is from an earlier release. Run `plaudit upgrade`.") from None
    finally:
        sys.path.remove(str(project.root))
        # Another project has other modules under these names.
        for name in list(sys.modules):
            if name.partition(".")[0] in (spec.name, "components"):
                del sys.modules[name]


def parse_run_arguments(path: Path, assignments: Sequence[str], *, local: bool) -> dict[str, Any]:
    """Convert `NAME=VALUE` pairs to the parameters of the compiled pipeline at `path`."""
    inputs = load_component_from_file(str(path)).component_spec.inputs or {}
    arguments: dict[str, Any] = {}
    for assignment in assignments:
        if not local:
            reject_credentials(assignment)
        name, separator, value = assignment.partition("=")
        if not separator:
            raise PlauditError(f"--set {name}: expected NAME=VALUE, such as experiments=asgcn.")
        if name not in inputs:
            raise PlauditError(
                f"--set {name}: the pipeline has no such parameter. {suggest_choice(name, inputs)}"
            )
        if inputs[name].type == "Integer" and not value.isdecimal():
            raise PlauditError(f"--set {name}: expected a whole number, not {value!r}.")
        arguments[name] = int(value) if inputs[name].type == "Integer" else value
    return arguments
