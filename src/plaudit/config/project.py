"""A project's directory, and the paths of the outputs that commands read."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

STARTER_MODEL = "reviews"


@dataclass(frozen=True)
class Project:
    """A directory with a params.yaml and a dvc.yaml."""

    root: Path

    @classmethod
    def find(cls) -> Self:
        """Return the project around the working directory, or else that directory."""
        working_directory = Path.cwd()
        roots = (
            directory
            for directory in (working_directory, *working_directory.parents)
            if cls(directory).exists()
        )
        return cls(next(roots, working_directory))

    def exists(self) -> bool:
        """Return whether `root` holds a project."""
        return self.params.is_file() and (self.root / "dvc.yaml").is_file()

    def resolve_workspace_path(self, path: Path) -> Path:
        """Map an absolute `path` in a DVC experiment's temporary copy to the user's workspace.

        `dvc exp run --temp` and queued experiments run under .dvc/tmp/exps, in a copy that DVC
        then deletes. Outside such a copy, return `path` unchanged.
        """
        workspace = Path(os.environ.get("DVC_ROOT", self.root)).resolve()
        if not self.root.is_relative_to(workspace / ".dvc" / "tmp" / "exps"):
            return path
        directories = self.root, *self.root.parents
        copy = next(directory for directory in directories if (directory / ".dvc").is_dir())
        return workspace / path.relative_to(copy) if path.is_relative_to(copy) else path

    @property
    def params(self) -> Path:
        """The path of params.yaml."""
        return self.root / "params.yaml"

    def dataset(self, name: str) -> Path:
        """Return the directory of a data set's validated splits."""
        return self.root / "outputs" / "datasets" / name / "validated"

    def model(self, name: str) -> Path:
        """Return the directory of a model's bundle."""
        return self.root / "outputs" / "models" / name

    def evaluation(self, name: str) -> Path:
        """Return the directory of a model's scores and plots."""
        return self.root / "outputs" / "evaluations" / name
