"""Download a project's data files, and find the files that its models still lack."""

import logging
import os
import shutil
from pathlib import Path

from plaudit.config.settings import Download, Params, Source
from plaudit.data.ownership import stage_output
from plaudit.errors import PlauditError
from plaudit.io.files import stage_directory
from plaudit.io.sources import open_source
from plaudit.pipeline.dependencies import JobId, list_required_jobs, list_sources

MIRROR = "PLAUDIT_DATA_MIRROR"

log = logging.getLogger(__name__)


def fetch_downloads(params: Params, root: Path) -> None:
    """Get each missing entry of `downloads` from its URL, or from the mirror if one is set."""
    mirror = os.environ.get(MIRROR)
    if mirror and not Path(mirror).is_dir():
        raise PlauditError(
            f"{MIRROR} names {mirror}, which is not a directory. Correct or unset it."
        )
    for name, download in params.downloads.items():
        target = root / "data" / name
        origin = str(Path(mirror, name)) if mirror else download.url
        if _has_content(target) or not origin or (mirror and not Path(origin).exists()):
            continue
        log.info("Fetching %s", name)
        with open_source(Source(path=origin, sha256=download.sha256)) as files:
            if Path(origin).is_dir():
                with stage_directory(target) as copy:
                    shutil.copytree(origin, copy, copy_function=shutil.copyfile, dirs_exist_ok=True)
                    copy.chmod(0o755)  # copytree gives it the mode of a read-only mirror
            else:
                with stage_output(target, force=False) as temporary_path:
                    shutil.copyfile(files[0], temporary_path)


def list_missing_files(params: Params, root: Path, model_name: str) -> list[str]:
    """Return the local source files that a model needs, directly or not, and that do not exist."""
    jobs = list_required_jobs(params, [JobId("evaluate", model_name)])
    paths = dict.fromkeys(source.path for job in jobs for source in list_sources(params, job))
    local_paths = (path for path in paths if "://" not in path and not path.startswith("outputs/"))
    return [path for path in local_paths if not _has_content(root / path)]


def get_download_hint(params: Params, path: str) -> str:
    """Return a sentence that says how to get the missing file `path`."""
    download = params.downloads.get(path.removeprefix("data/"), Download())
    if download.url:
        return f"Run `plaudit fetch`, which gets it from {download.url}"
    return download.where or "Put it there, or correct its path in params.yaml."


def _has_content(path: Path) -> bool:
    return path.is_file() or any(path.glob("[!.]*"))
