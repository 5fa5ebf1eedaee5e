"""One entry of params.yaml on its way to a pod, with its data pinned."""

import hashlib
import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from plaudit.config.installation import list_packaged_files
from plaudit.config.settings import SECTIONS, Settings, Source, TrainedModel
from plaudit.errors import PlauditError
from plaudit.io import revisions
from plaudit.io.files import hash_file
from plaudit.io.sources import open_source
from plaudit.pipeline.graph import Stage


class PodJob(BaseModel):
    """The parameter of each step in one iteration of a loop.

    It is passed as JSON text, because KFP turns the integers in a dictionary into floats. KFP's
    cache compares parameters and never content, so `source_hashes` and `code_hash` add content.
    """

    section: str
    name: str = ""
    entry: dict[str, Any] | None = None
    parameters: dict[str, Any] = {}
    inputs: dict[str, dict[str, list[Path]]] = {}
    """The input directories of each stage that this entry needs, relative to the project."""
    repository: str = ""
    commit: str = ""
    source_hashes: dict[str, str] = {}
    code_hash: str = ""

    def pin_entry(self, entry: Settings | None, stages: Sequence[Stage]) -> None:
        """Store `entry`, with a hash of each source and the version behind any registry alias."""
        if isinstance(entry, TrainedModel) and entry.start and entry.start.startswith("models:/"):
            from plaudit.tracking.registry import resolve_model_uri

            entry = entry.model_copy(update={"start": resolve_model_uri(entry.start)})
        self.entry = entry.model_dump(by_alias=True, exclude_unset=True) if entry else None
        sources = (source for stage in stages for source in stage.list_sources(entry))
        self.source_hashes = {source.path: self._hash_source(source) for source in sources}

    def load_entry(self) -> Settings | None:
        """Return the entry as the settings class of its section."""
        return None if self.entry is None else SECTIONS[self.section].model_validate(self.entry)

    @contextmanager
    def fetch_source(self, source: Source) -> Iterator[Source]:
        """Yield `source` as this pod can read it. Afterwards, raise if its content has changed."""
        with tempfile.TemporaryDirectory(prefix="plaudit-") as directory:
            if self.repository and "://" not in source.path:
                revision = self.repository, self.commit
                path = revisions.download_revision(*revision, source.path, Path(directory))
                yield source.model_copy(update={"path": str(path)})
            else:
                yield find_local_source(source)
        if self._hash_source(source) != self.source_hashes[source.path]:
            raise PlauditError(f"{source.name} changed during the run. Start a new run.")

    def _hash_source(self, source: Source) -> str:
        if source.path.startswith("s3://"):
            from plaudit.io import s3

            content: object = s3.list_objects(source.path)
        elif "://" in source.path:
            content = source.sha256
        elif self.repository:
            content = self.commit
        else:
            with open_source(find_local_source(source)) as files:
                content = [hash_file(path) for path in files]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def find_local_source(source: Source) -> Source:
    """Return `source`, or the package's copy of it: a pod has no project directory."""
    if "://" in source.path or Path(source.path).exists():
        return source
    if packaged_path := list_packaged_files().get(source.path):
        return source.model_copy(update={"path": str(packaged_path)})
    raise PlauditError(
        f"{source.path} does not exist where this step runs. Put it in S3 and give its s3:// "
        "location, or give the run the `repository` that tracks it."
    )
