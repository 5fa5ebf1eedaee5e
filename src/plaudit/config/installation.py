"""This copy of Plaudit: its code, where it came from, and the project files in its package."""

import hashlib
import json
import os
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

from plaudit import __version__

PACKAGE_DIRECTORY = Path(__file__).parents[1]
_DATA_PREFIX = "share/plaudit/"


def hash_code() -> str:
    """Return the SHA-256 of the installed Python source."""
    sources = b"".join(path.read_bytes() for path in sorted(PACKAGE_DIRECTORY.rglob("*.py")))
    return hashlib.sha256(sources).hexdigest()


def format_version_pin() -> str:
    """Return a pip constraint that identifies this code wherever it was installed from."""
    return f"plaudit=={__version__}  # code {hash_code()[:16]}"


def get_code_lineage() -> dict[str, str]:
    """Return the hash of the running code, and the git commit of the project that it runs in."""
    lineage = {"code_hash": hash_code()}
    if commit := _run_git("rev-parse", "--verify", "HEAD"):
        changed_files = _run_git("diff", "--name-only", "HEAD", "--", ":!dvc.lock")
        lineage |= {"git_commit": commit, "git_dirty": "true" if changed_files else "false"}
    elif image_commit := os.environ.get("PLAUDIT_GIT_COMMIT"):  # an image has no repository
        lineage["git_commit"] = image_commit
    return lineage


def list_packaged_files() -> dict[str, Path]:
    """Map each packaged file's path in a project to where it is installed."""
    return {
        file.as_posix().partition(_DATA_PREFIX)[2]: Path(str(file.locate())).resolve()
        for file in metadata.files("plaudit") or ()
        if _DATA_PREFIX in file.as_posix() and file.suffix != ".pyc"
    }


def read_install_origin() -> dict[str, Any]:
    """Return what pip recorded about the source of the installation, if anything."""
    origin: dict[str, Any] = json.loads(
        metadata.distribution("plaudit").read_text("direct_url.json") or "{}"
    )
    return origin


def _run_git(*arguments: str) -> str:
    try:
        return subprocess.run(
            ["git", *arguments], capture_output=True, text=True, check=False
        ).stdout.strip()
    except FileNotFoundError:
        return ""
