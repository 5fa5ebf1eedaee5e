"""`plaudit init` and `plaudit upgrade`: write a project's files from the package's copies."""

import re
import shutil
import subprocess
from datetime import datetime
from pathlib import Path
from string import punctuation
from urllib.parse import quote

from plaudit.config.installation import format_version_pin, list_packaged_files, read_install_origin
from plaudit.config.params_file import ParamsFile
from plaudit.errors import PlauditError, suggest_choice
from plaudit.pipeline.model_settings import find_model_errors
from plaudit.pipeline.runners.dvc import is_generated, update_dvc_yaml

_PRESETS = {"starter": "params.yaml", "papers": "presets/papers.yaml"}
_PINS = ("requirements.txt", "constraints.txt")


def init_project(directory: Path, preset: str) -> None:
    """Create a project with a git repository in `directory`, which must hold none of its files."""
    if preset not in _PRESETS:
        raise PlauditError(f"There is no preset {preset!r}. {suggest_choice(preset, _PRESETS)}")
    if not shutil.which("git"):
        raise PlauditError("A project needs git. Install it.")
    files = _read_project_files(preset)
    if (directory / "README.md").exists():  # a repository that already has one keeps it
        del files["README.md"]
    if existing := [name for name in sorted(files) if (directory / name).exists()]:
        raise PlauditError(
            f"{directory} already holds {existing[-1]}. Name a new directory for the project."
        )
    _write_files(directory, files)
    if preset != "starter":  # the packaged dvc.yaml is generated from the starter's settings
        update_dvc_yaml(ParamsFile(directory / "params.yaml"))
    subprocess.run(["git", "init", "--quiet"], cwd=directory, check=True)


def upgrade_project(root: Path) -> Path | None:
    """Give a project this release's pipeline files and version pin.

    Each file that changes is first copied to a new directory, which is returned.
    """
    params_path = root / "params.yaml"
    params = ParamsFile(params_path, find_model_errors).params
    names = ("components/", "pipelines/", *(_PINS if params.code in _PINS else ()))
    files = _read_project_files("starter")
    dvc_yaml = files["dvc.yaml"]
    files = {name: content for name, content in files.items() if name.startswith(names)}
    if not is_generated(root / "dvc.yaml"):
        files["dvc.yaml"] = dvc_yaml
    if params.code in _PINS:
        files["params.yaml"] = _set_code_dependency(params_path.read_bytes())
    backup_directory = root / f"upgrade-backup-{datetime.now():%Y%m%d-%H%M%S}"
    for name, content in files.items():
        if (root / name).exists() and (root / name).read_bytes() != content:
            (backup_directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(root / name, backup_directory / name)
    _write_files(root, files)
    update_dvc_yaml(ParamsFile(params_path))
    return backup_directory if backup_directory.exists() else None


def _read_project_files(preset: str) -> dict[str, bytes]:
    """Return the content of each file of a new project, by its relative path."""
    files = {name: path.read_bytes() for name, path in list_packaged_files().items()}
    files["params.yaml"] = _set_code_dependency(files[_PRESETS[preset]])
    files["README.md"] = files["presets/README.md"]
    # The stages depend on the versions alone, because Plaudit's location differs between machines.
    files["constraints.txt"] = f"{format_version_pin()}\n".encode() + files["constraints.txt"]
    files["requirements.txt"] = f"{_format_requirement()}\n--constraint constraints.txt\n".encode()
    return {name: content for name, content in files.items() if not name.startswith("presets/")}


def _set_code_dependency(params_yaml: bytes) -> bytes:
    return re.sub(rb"(?m)^code: \S+", b"code: constraints.txt", params_yaml)


def _write_files(directory: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)


def _format_requirement() -> str:
    """Return a pip requirement for Plaudit's install location. It is on no package index."""
    origin = read_install_origin()
    if not origin:
        return "# plaudit[all] @ URL"
    # pip records a URL as it was typed, but a space would end it in a requirements file.
    url = quote(origin["url"], safe=punctuation)
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"plaudit[all] @ {url}"
