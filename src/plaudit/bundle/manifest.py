"""Read, verify and write bundle.json, which describes a bundle. This module needs no torch."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Self

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator

from plaudit import __version__
from plaudit.config.installation import get_code_lineage
from plaudit.config.settings import SpacyPipelineName
from plaudit.errors import PlauditError
from plaudit.io.files import CONTENTS_FILE, MODEL_CARD, hash_file, read_json, write_json
from plaudit.models.vocabulary import Vocabulary
from plaudit.tasks import TASKS
from plaudit.text.languages import LANGUAGES

BUNDLE_FORMAT = 2
MANIFEST_FILE = "bundle.json"
GRAPH_FILE = "model.onnx"
GRAPH_INPUT = "pieces"
"""The stored name of the graph's `input_ids`."""
VOCABULARY_FILE = "vocabulary.json"
ANALYZER_TASK: Final = "analyzer"
PART_ROLES = ("extractor", "polarity")
_FINGERPRINTS_FILE = "training_texts.txt"
_LINEAGE_FILE = "lineage.json"
# Users may edit the card, and a bundle's hash must not depend on the commit that trained it.
_UNHASHED_FILES = (MODEL_CARD, _LINEAGE_FILE)
_MAX_MANIFEST_BYTES = 16_000_000
# DVC and the Hugging Face hub link to files that are named for their content.
_CONTENT_HASH_NAME = re.compile("[0-9a-f]{30,}")
_REPAIR_HINT = "Copy or train the model again."


class ParserName(BaseModel):
    """The spaCy pipeline that parsed the training data."""

    name: SpacyPipelineName
    version: str = Field(pattern=r"^\d[\w.]*$")


class Manifest(BaseModel):
    """The content of bundle.json. `files` maps each relative path to its SHA-256."""

    format: int = BUNDLE_FORMAT
    plaudit: str = __version__
    model: str
    task: str
    language: str = "en"
    parser: ParserName | None = None
    settings: dict[str, Any] = {}
    data: dict[str, str] = {}
    """The SHA-256 of each source file, split and vector table."""
    label_scheme: dict[str, str] = {}
    """The polarity of each numeric label in the training data. Empty if its labels were words."""
    history: list[dict[str, float]] = []
    best_epoch: int = 0
    files: dict[str, str] = {}

    @property
    def has_opinions(self) -> bool:
        """Whether the model extracts opinions."""
        return bool(self.settings.get("opinions"))

    @property
    def has_categories(self) -> bool:
        """Whether the model gives each opinion a category."""
        return self.has_opinions and bool(self.settings.get("categories"))

    @model_validator(mode="after")
    def _validate_names(self) -> Self:
        if self.task not in TASKS or self.language not in LANGUAGES:
            raise ValueError(f"unknown task {self.task!r} or language {self.language!r}")
        if any(Path(name).anchor or ".." in Path(name).parts for name in self.files):
            raise ValueError("a path in `files` is outside the bundle")
        return self


@dataclass(frozen=True)
class Bundle:
    """A model directory and its manifest."""

    directory: Path
    manifest: Manifest

    @classmethod
    def open(cls, directory: Path) -> Self:
        """Read the manifest in `directory`, and verify the checksum of every file that it lists."""
        if not (directory / MANIFEST_FILE).is_file():
            raise PlauditError(
                f"{directory} is not a model: it has no {MANIFEST_FILE}. Pass a directory that "
                "`plaudit train` wrote, or a registry URI such as models:/reviews/latest."
            )
        manifest = read_manifest(directory)
        for name in sorted({_FINGERPRINTS_FILE, *manifest.files}):
            path = directory / name
            if not path.is_file() or hash_file(path) != manifest.files.get(name):
                raise PlauditError(f"{path} is missing or damaged. {_REPAIR_HINT}")
        return cls(directory, manifest)

    def get_path(self, name: str) -> Path:
        """Return the path of the file `name`, which must have a checksum in the manifest."""
        if name not in self.manifest.files:
            raise PlauditError(
                f"{self.directory / MANIFEST_FILE} does not list {name}. {_REPAIR_HINT}"
            )
        return self.directory / name

    @contextmanager
    def handle_load_errors(self) -> Iterator[None]:
        """Convert an error from loading the verified files into one `PlauditError`."""
        try:
            yield
        except MemoryError, ImportError, PermissionError:
            raise
        except Exception as error:  # ONNX Runtime, tokenizers and safetensors share no base class
            raise PlauditError(
                f"{self.directory / MANIFEST_FILE} describes a model that Plaudit {__version__} "
                f"cannot build ({error!s:.200}); Plaudit {self.manifest.plaudit} wrote it. "
                "Upgrade Plaudit, or copy or train the model again."
            ) from error

    @property
    def hash(self) -> str:
        """The SHA-256 of the manifest, which covers all verified files."""
        return hash_file(self.directory / MANIFEST_FILE)

    @property
    def name(self) -> str:
        """The model name and a hash prefix, which identify the bundle wherever it is stored."""
        return f"{self.manifest.model}-{self.hash[:8]}"

    def parts(self) -> dict[str, Bundle]:
        """Return the bundles of a composed analyzer by role, or else `{"": self}`."""
        if f"{PART_ROLES[0]}/{MANIFEST_FILE}" not in self.manifest.files:
            return {"": self}
        return {role: Bundle.open(self.directory / role) for role in PART_ROLES}

    def read_vocabulary(self) -> Vocabulary:
        """Read vocabulary.json."""
        return Vocabulary(**read_json(self.get_path(VOCABULARY_FILE)))

    def read_training_fingerprints(self) -> set[str]:
        """Return the fingerprints of the training and development texts."""
        return set((self.directory / _FINGERPRINTS_FILE).read_text("ascii", "replace").split())

    def read_lineage(self) -> dict[str, str]:
        """Return the commit and code hash, or {} if lineage.json is missing or damaged."""
        if not is_bundle_file(self.directory, _LINEAGE_FILE):
            return {}
        content = (self.directory / _LINEAGE_FILE).read_bytes()
        try:
            return TypeAdapter(dict[str, str]).validate_json(content)
        except ValidationError:
            return {}

    def list_files(self) -> list[str]:
        """Return the relative paths of the bundle's files, without any that a user added."""
        names = [*_UNHASHED_FILES]
        names += [f"{role}/{name}" for role in PART_ROLES for name in _UNHASHED_FILES]
        unhashed = (name for name in names if is_bundle_file(self.directory, name))
        return [MANIFEST_FILE, *unhashed, *self.manifest.files]

    def copy(self, target: Path) -> None:
        """Copy the files of `list_files` to the directory `target`."""
        for name in self.list_files():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.directory / name, target / name)


def is_bundle_file(directory: Path, name: str) -> bool:
    """Return whether the unhashed file `name` exists, and is not a symlink to a private file."""
    path = (directory / name).resolve()
    is_inside = path.is_relative_to(directory.resolve())
    return path.is_file() and (is_inside or bool(_CONTENT_HASH_NAME.fullmatch(path.name)))


def read_manifest(directory: Path) -> Manifest:
    """Parse a bundle's manifest, without verifying its files."""
    path = directory / MANIFEST_FILE
    damaged_error = PlauditError(f"{path} is damaged. {_REPAIR_HINT}")
    if path.stat().st_size > _MAX_MANIFEST_BYTES:
        raise damaged_error
    try:
        content = read_json(path)
        if content["format"] <= BUNDLE_FORMAT:
            return Manifest.model_validate(content)
    except PlauditError, ValueError, KeyError, TypeError:
        raise damaged_error from None
    raise PlauditError(
        f"{directory} has bundle format {content['format']}, and this Plaudit reads "
        f"up to {BUNDLE_FORMAT}. Upgrade Plaudit."
    )


def finalize_bundle(
    directory: Path, manifest: Manifest, training_texts: Iterable[str], card: str, **lineage: str
) -> None:
    """Write fingerprints, manifest, lineage and card beside the model files in `directory`."""
    fingerprints = "\n".join(sorted(set(training_texts))) + "\n"
    (directory / _FINGERPRINTS_FILE).write_text(fingerprints, encoding="ascii")
    paths = sorted(
        path
        for path in directory.rglob("*")
        if path.is_file() and path.name not in (*_UNHASHED_FILES, CONTENTS_FILE)
    )
    files = {path.relative_to(directory).as_posix(): hash_file(path) for path in paths}
    write_json(directory / MANIFEST_FILE, manifest.model_dump() | {"files": files})
    write_json(directory / _LINEAGE_FILE, get_code_lineage() | lineage)
    (directory / MODEL_CARD).write_text(card, encoding="utf-8")
