"""Log a bundle as an MLflow model that includes Plaudit's code and pins its requirements."""

import shutil
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

import mlflow
from mlflow.models import ModelSignature
from mlflow.types.schema import AnyType, Array, ColSpec, DataType, Object, Property, Schema
from packaging.requirements import Requirement

from plaudit.bundle.manifest import GRAPH_FILE, Bundle
from plaudit.config.installation import PACKAGE_DIRECTORY
from plaudit.data.result_schema import RESULT_FIELDS, FieldSpec
from plaudit.tracking.environment import extend_transfer_timeout, override_environment

BUNDLE_ARTIFACT = "bundle"

# The part of the `train` extra that inference with a PyTorch bundle imports.
_TORCH_REQUIREMENTS = {"py-rattler", "rjieba", "safetensors", "spacy", "torch"}
_SCALAR_TYPES = {
    str: DataType.string,
    int: DataType.long,
    float: DataType.double,
    bool: DataType.boolean,
    Any: AnyType(),
}


def log_bundle(bundle: Bundle, name: str) -> tuple[str, str]:
    """Log `bundle` to the active run, and return the logged model's URI and id."""
    size = sum((bundle.directory / file).stat().st_size for file in bundle.manifest.files)
    with (
        tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory,
        extend_transfer_timeout(size),
        # MLflow would log the working directory's uv.lock, and install that instead of our pins.
        override_environment(MLFLOW_UV_AUTO_DETECT="false"),
    ):
        bundle.copy(Path(temporary_directory, BUNDLE_ARTIFACT))
        code_directory = shutil.copytree(
            PACKAGE_DIRECTORY,
            Path(temporary_directory, "plaudit"),
            ignore=shutil.ignore_patterns("__pycache__"),
        )
        model_info = mlflow.pyfunc.log_model(
            name=name.replace(".", "-"),
            python_model=str(code_directory / "tracking" / "pyfunc.py"),
            artifacts={BUNDLE_ARTIFACT: str(Path(temporary_directory, BUNDLE_ARTIFACT))},
            code_paths=[str(code_directory)],
            signature=create_signature(),
            pip_requirements=_pin_requirements(bundle),
        )
    return model_info.model_uri, model_info.model_id


def create_signature() -> ModelSignature:
    """Return the MLflow signature: untyped inputs, and the result schema as the output."""
    input_names = "text", "id", "aspects", "question"
    inputs = [ColSpec(AnyType(), name, required=name == "text") for name in input_names]
    outputs = [
        ColSpec(_convert_field(field), field.name, field.is_required) for field in RESULT_FIELDS
    ]
    return ModelSignature(Schema([*inputs]), Schema([*outputs]))


def _convert_field(field: FieldSpec) -> Any:
    properties = [
        Property(child.name, _convert_field(child), child.is_required) for child in field.children
    ]
    item_type: Any = Object(properties) if properties else _SCALAR_TYPES[field.item_type]
    return Array(item_type) if field.is_list else item_type


def _pin_requirements(bundle: Bundle) -> list[str]:
    """Pin Plaudit's base dependencies, MLflow, and whatever else `bundle` needs for inference."""
    names = {"mlflow", "pandas"}
    for requirement in map(Requirement, metadata.requires("plaudit") or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            names.add(requirement.name)
    if GRAPH_FILE not in bundle.manifest.files:
        names |= _TORCH_REQUIREMENTS
        if any(part.manifest.settings.get("encoder") for part in bundle.parts().values()):
            names.add("transformers")
    return [f"{name}=={_get_public_version(name)}" for name in sorted(names)]


def _get_public_version(name: str) -> str:
    """Return the installed version without a local label, as in 2.13.0+cpu, which no index has."""
    try:
        return metadata.version(name).partition("+")[0]
    except metadata.PackageNotFoundError:  # the GPU build of ONNX Runtime has the same versions
        return metadata.version(f"{name}-gpu")
