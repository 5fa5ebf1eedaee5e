"""Read labelled sources, with one label scheme, and record their hashes."""

import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from plaudit.config.settings import Source
from plaudit.data.readers import Notes, Selection, find_numeric_labels, read_file
from plaudit.data.readers.annotation_tools import UNLABELLED_TASKS
from plaudit.data.readers.directories import find_label, read_directory
from plaudit.data.readers.labels import ConflictDetector, LabelResolver
from plaudit.data.readers.terms import UNLABELLED_TERM_ROWS
from plaudit.data.splits import Splitter
from plaudit.data.tables import Layout
from plaudit.errors import PlauditError
from plaudit.io.files import hash_file
from plaudit.io.sources import open_source
from plaudit.records import Review

log = logging.getLogger(__name__)


class DatasetLoader:
    """Reads sources, and records their `hashes` and the readers' `notes`."""

    def __init__(self) -> None:
        self.notes = Notes()
        self.hashes: dict[str, str] = {}
        self._file_count = 0

    def read(
        self, source: Source, part: str = "train", label_scheme: Mapping[str, str] | None = None
    ) -> Iterator[Review]:
        """Read one labelled source, with a model's `label_scheme` if one is provided.

        `part` is the directory to read, where a source has `train` and `test` directories.
        """
        with open_source(source) as files:
            resolver = LabelResolver(partial(scan_labels, [(source, files)]), label_scheme)
            selection = Selection(
                part=part, label_resolver=resolver, conflict_detector=ConflictDetector()
            )
            yield from self.read_files(source, files, selection)

    def read_files(
        self,
        source: Source,
        files: Sequence[Path],
        selection: Selection,
        splitter: Splitter | None = None,
    ) -> Iterator[Review]:
        """Read the open `files` of `source`. Register their rows with any `splitter`."""
        selection, root = _apply_source(selection, source), Path(source.path).expanduser()
        if _is_label_directory(source, files):
            selection.reject_row_filter(root)
            yield from read_directory(root, files, self.notes, selection)
            checksums = "".join(map(hash_file, files)).encode()
            self.hashes[root.name] = hashlib.sha256(checksums).hexdigest()
            files = []
        for path in files:
            self._file_count += 1
            if splitter:
                callback = partial(splitter.register_review, file_index=self._file_count)
                selection = replace(selection, on_grouped_row=callback)
            try:
                yield from self._read_file(path, selection)
            except PlauditError as error:
                # A download is a temporary file, so the message names its URI.
                message = str(error).replace(str(path), _get_display_name(source, path))
                raise PlauditError(message) from None
            checksum = hash_file(path)
            if self.hashes.setdefault(path.name, checksum) != checksum:
                self.hashes[f"{path.name}.{checksum[:8]}"] = checksum
        if selection.conflict_detector:
            selection.conflict_detector.raise_for_conflicts()

    def _read_file(self, path: Path, selection: Selection) -> Iterator[Review]:
        """Stream the reviews of `path`, and raise an error if it has none."""
        earlier_notes, review = self.notes.copy(), None
        for review in read_file(path, self.notes, selection):
            if selection.on_grouped_row:
                selection.on_grouped_row(review)
            yield review
        if review:
            return
        if (self.notes - earlier_notes).keys() & {UNLABELLED_TASKS, UNLABELLED_TERM_ROWS}:
            raise PlauditError(f"{path} holds no labelled row. Label some, or remove the file.")
        if selection.where:
            raise PlauditError(
                f"No row of {path} has {dict(selection.where)}. Check `where` against the file."
            )
        raise PlauditError(
            f"{path} holds no reviews. Give a file with a `text` in each row, "
            "or with SemEval's <sentence> elements."
        )

    def report(self) -> None:
        """Log each note with its count."""
        for note, count in sorted(self.notes.items()):
            log.info("%s %s", f"{count:,}", note)


def _apply_source(selection: Selection, source: Source) -> Selection:
    return replace(
        selection,
        where=source.where,
        layout=Layout(source.encoding, source.sheet, source.text_column),
        label_column=source.label_column,
        aspect_column=source.aspect_column,
        conflict_detector=None if source.keep_label_conflicts else selection.conflict_detector,
    )


def _is_label_directory(source: Source, files: Sequence[Path]) -> bool:
    root = Path(source.path).expanduser()
    return root.is_dir() and any(find_label(path.relative_to(root)) for path in files)


def _get_display_name(source: Source, path: Path) -> str:
    if "://" not in source.path:
        return str(path)
    return f"{source.name.rstrip('/').removesuffix(f'/{path.name}')}/{path.name}"


def scan_labels(sources: Sequence[tuple[Source, Sequence[Path]]]) -> dict[str, set[str]]:
    """Return the numeric labels in each file of the open `sources`, keyed by file name."""
    labels_by_file: dict[str, set[str]] = {}
    for source, files in sources:
        for path in () if _is_label_directory(source, files) else files:
            with suppress(PlauditError):  # raised again, with its source's name, when it is read
                labels = find_numeric_labels(path, _apply_source(Selection(), source))
                labels_by_file.setdefault(_get_display_name(source, path), set()).update(labels)
    return labels_by_file
