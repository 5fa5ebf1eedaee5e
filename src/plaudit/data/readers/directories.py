"""One review per file, in directories named after the labels, as in IMDB and ChnSentiCorp."""

import posixpath
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import Self

from plaudit.data.lines import open_bytes
from plaudit.data.readers.fields import Notes, Selection, replace_surrogates
from plaudit.errors import PlauditError
from plaudit.records import MAX_TEXT_LENGTH, POLARITIES, Review

_LABELS = {"pos": "positive", "neg": "negative"} | {label: label for label in POLARITIES}
_SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}
_MAX_BYTES = 4 * MAX_TEXT_LENGTH + 4

Entry = tuple[PurePath, bytes]


def find_label(name: PurePath) -> str | None:
    """Return the polarity of a review file's directory, or None for any other file."""
    is_review = name.suffix.lower() == ".txt" and not name.name.startswith(".")
    return _LABELS.get(name.parent.name.lower()) if is_review else None


class _StrictTarInfo(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        """Read a header. tarfile would treat an invalid one as the end, and drop rows."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(error) from None


def read_archive(path: Path, notes: Notes, selection: Selection) -> Iterator[Review]:
    """Stream the reviews of a tar archive, without extracting it."""

    def list_entries() -> Iterator[Entry]:
        with (
            open_bytes(path) as stream,
            tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictTarInfo) as archive,
        ):
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                _check_member(member, path)
                if member.isfile() and (content := archive.extractfile(member)):
                    yield PurePosixPath(member.name), content.read(_MAX_BYTES)
                elif not member.isdir():
                    notes["links and devices in the archive left out"] += 1

    try:
        yield from _read_entries(list_entries(), path, notes, selection)
    except (tarfile.TarError, RecursionError, ValueError, IndexError) as error:
        raise PlauditError(f"{path} is a damaged archive ({error}). Download it again.") from None


def _check_member(member: tarfile.TarInfo, path: Path) -> None:
    base = posixpath.dirname(member.name) if member.issym() else ""
    targets = map(posixpath.normpath, (member.name, posixpath.join(base, member.linkname)))
    if any(f"{target}/".startswith(("/", "../")) for target in targets):
        raise PlauditError(
            f"{path} holds {member.name!r:.200}, which leads outside the archive. "
            "Create the archive again without that member."
        )
    if member.issparse():  # its holes expand to any size
        raise tarfile.ReadError(f"{member.name!r:.200} is a sparse file")


def read_directory(
    root: Path, files: Iterable[Path], notes: Notes, selection: Selection
) -> Iterator[Review]:
    """Stream the reviews in `files`, which are under the directory `root`."""

    def list_entries() -> Iterator[Entry]:
        for path in files:
            with path.open("rb") as content:
                yield path.relative_to(root), content.read(_MAX_BYTES)

    return _read_entries(list_entries(), root, notes, selection)


def _read_entries(
    entries: Iterable[Entry], source: Path, notes: Notes, selection: Selection
) -> Iterator[Review]:
    has_reviews = False
    for name, content in entries:
        part = _SPLITS.get(name.parent.parent.name.lower(), selection.part)
        if not (label := find_label(name)):
            notes["files left out, as they are not a .txt in a label's directory"] += 1
        elif part != selection.part:
            notes[f"files of the {part} directory left out of the {selection.part} data"] += 1
        elif (text := _decode_review(content, source / name, notes)).strip():
            has_reviews, location = True, replace_surrogates(name.as_posix())
            review = Review(location, text, polarity=label, location=location)
            if selection.conflict_detector:
                selection.conflict_detector.check_polarity(review)
            yield review
        else:
            notes["rows without text left out"] += 1
    if not has_reviews:
        raise PlauditError(
            f"{source} holds no {selection.part} reviews. Put each in a .txt file, in a directory "
            "named pos, neg or after another polarity, or extract it and pass the file inside."
        )


def _decode_review(content: bytes, path: Path, notes: Notes) -> str:
    try:
        return content.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        if "ChnSentiCorp" not in path.parent.parent.name:
            raise PlauditError(f"{path} is not UTF-8 text. Save the files as UTF-8.") from None
    # That corpus was published in GB18030, with some damaged files.
    text = content.decode("gb18030", errors="replace")
    if "\ufffd" in text:
        notes["files kept with their damaged bytes replaced"] += 1
    return text.strip()
