"""Load a model from a directory or from the registry."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from os.path import expanduser
from pathlib import Path

from plaudit.bundle.manifest import Bundle
from plaudit.config.extras import require_extra
from plaudit.config.project import STARTER_MODEL, Project
from plaudit.errors import PlauditError
from plaudit.inference.analyzer import Analyzer
from plaudit.inference.starter import StarterAnalyzer

ModelName = str | PathLike[str] | None


def load(model: ModelName = None) -> Analyzer:
    """Load a bundle directory, or an MLflow URI such as `models:/reviews@champion`.

    Without `model`, load the starter: the model `reviews` of the project that contains the working
    directory, or else a cached model for each language, which is trained on first use.
    """
    if model is None:
        return StarterAnalyzer(open_project_starter())
    with open_bundle(model) as bundle:
        return Analyzer(bundle)


def open_project_starter() -> Bundle | None:
    """Open the current project's starter model, or return None if it has none."""
    directory = Project.find().model(STARTER_MODEL)
    return Bundle.open(directory) if directory.exists() else None


@contextmanager
def open_bundle(model: str | PathLike[str]) -> Iterator[Bundle]:
    """Yield the verified bundle at a path or a registry URI. A download is deleted on exit."""
    if not str(model).startswith(("models:/", "runs:/")):
        yield Bundle.open(Path(expanduser(model)))
        return
    if re.fullmatch(r"models:/(?!m-[0-9a-f]{32}$)[^/@]+", str(model)):  # m-... is a model id
        raise PlauditError(f"{model} names no version. Try {model}/latest or {model}@champion.")
    require_extra("mlflow")
    from plaudit.tracking.registry import download_bundle

    with tempfile.TemporaryDirectory(prefix="plaudit-") as temporary_directory:
        yield Bundle.open(download_bundle(str(model), Path(temporary_directory)))
