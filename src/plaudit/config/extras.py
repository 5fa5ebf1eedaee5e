"""The optional dependency groups of pyproject.toml, and the error that names a missing one."""

from importlib.util import find_spec

from plaudit import __version__
from plaudit.errors import PlauditError

# The top-level modules that each extra adds to the base installation.
MODULES_BY_EXTRA = {
    "train": (
        *("torch", "transformers", "safetensors", "onnx", "onnxscript", "spacy"),
        *("great_expectations", "matplotlib", "pandas", "rattler", "smart_open"),
    ),
    "server": ("fastapi", "fastapi_offline", "prometheus_client", "starlette", "uvicorn"),
    "mlflow": ("mlflow",),
    "s3": ("boto3", "botocore"),
    "pipeline": ("dvc", "kfp", "kfp_server_api"),
}


def require_extra(name: str) -> None:
    """Raise a PlauditError unless the extra `name` is installed. No module is imported."""
    for module in MODULES_BY_EXTRA[name]:
        if find_spec(module) is None:
            raise PlauditError(format_missing_extra(name, module))


def find_extra(module: str | None) -> str | None:
    """Return the extra that installs the top-level `module`, or None if no extra does."""
    return next((name for name, modules in MODULES_BY_EXTRA.items() if module in modules), None)


def format_missing_extra(name: str, module: str | None) -> str:
    """Return the error message for the extra `name`, whose `module` is not installed."""
    # Both commands name a local path: on a package index, `plaudit` is not this project.
    return (
        f"This requires the `{name}` extra ({module} is not installed). Run "
        f"`pip install '.[{name}]'` in Plaudit's source directory, or "
        f"`pip install './plaudit-{__version__}-py3-none-any.whl[{name}]'` beside its wheel."
    )
