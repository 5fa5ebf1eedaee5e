"""Read the labelled rows of a table or of JSON: Plaudit's records, dumps and tools' exports."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from plaudit.data.readers import annotation_tools, offsets, opinions, relations, terms
from plaudit.data.readers.annotation_tools import ANNOTATION_ID, Annotation
from plaudit.data.readers.fields import (
    LABEL_FIELDS,
    PHRASE_FIELD,
    STAR_FIELDS,
    TERM_FIELDS,
    Fields,
    Notes,
    Selection,
    get_first_value,
    normalize_value,
    parse_list_cell,
    read_label,
    read_text,
)
from plaudit.data.readers.labels import LabelResolver, is_numeric_label
from plaudit.data.readers.review_fields import find_label, read_review
from plaudit.data.readers.roles import ColumnRoles
from plaudit.data.tables import Row, open_table
from plaudit.data.tables.columns import TEXT_FIELDS, normalize_name
from plaudit.errors import PlauditError
from plaudit.records import POLARITIES, Review, Span

FORMATS = (
    "a table or JSON with a `text` column, a Label Studio or doccano export, SemEval XML, "
    "the three-line $T$ format, or that of a published corpus that Plaudit reads"
)


class _Record(NamedTuple):
    """A row with standard field names. `is_selected` is whether it matches `where`."""

    location: str
    fields: Fields
    annotation: Annotation | None
    is_selected: bool


@dataclass
class FileProfile:
    """The properties of a whole file that decide how one row is read."""

    numeric_labels: set[str] = field(default_factory=set)
    has_labels: bool = False
    has_spans: bool = False
    has_annotations: bool = False
    has_opinions: bool = False
    conventions: frozenset[offsets.Convention] = offsets.CONVENTIONS
    latest_annotations: dict[int, tuple[str, int]] = field(default_factory=dict)
    """The update time and row index of the latest annotation of each Label Studio task."""


class RecordReader:
    """Reads the reviews of one table or JSON file."""

    def __init__(self, path: Path, selection: Selection) -> None:
        self._path, self._selection = path, selection
        self._resolver = selection.label_resolver or LabelResolver(
            lambda: {str(path): self.profile.numeric_labels}
        )
        self._suggested_aspect_column: str | None = None

    @cached_property
    def profile(self) -> FileProfile:
        """Scan all rows, ignoring `where`, in an extra pass that only some files need."""
        profile = FileProfile()
        for index, (_, row, annotation, _) in enumerate(self._read_records(Notes(), is_scan=True)):
            if is_numeric_label(label := find_label(row)):
                profile.numeric_labels.add(label)
            profile.has_labels |= bool(label)
            profile.has_opinions |= bool(_get_opinion_marks(row))
            profile.has_annotations |= bool(annotation and annotation.is_annotated)
            if annotation and annotation.marks:
                profile.has_spans = True
                if isinstance(text := get_first_value(row, *TEXT_FIELDS), str):
                    conventions = set(offsets.find_conventions(text, annotation.marks))
                    profile.conventions &= conventions or offsets.CONVENTIONS
            if (key := annotation_tools.compute_task_key(row)) is not None:
                version, latest = (str(row.get("updatedat")), index), profile.latest_annotations
                latest[key] = max(version, latest.get(key, version))
        return profile

    def read_reviews(self, notes: Notes) -> Iterator[Review]:
        """Stream the selected reviews, and count the skipped rows in `notes`."""
        rows = opinions.merge_opinion_rows(self._read_labelled_rows(notes), notes)
        for review in terms.merge_term_rows(rows, notes):
            if self._selection.conflict_detector:
                self._selection.conflict_detector.check_aspects(review)
            yield review

    def _read_labelled_rows(
        self, notes: Notes
    ) -> Iterator[Review | terms.TermRow | opinions.OpinionTableRow]:
        selection, labelled = self._selection, self._selection.labelled
        for index, record in enumerate(self._read_records(notes)):
            row, location = record.fields, f"{self._path} {record.location}"
            if not record.is_selected:
                notes["rows left out by `where`"] += 1
                continue
            key = annotation_tools.compute_task_key(row)
            if key is not None and self.profile.latest_annotations[key][1] != index:
                notes["earlier annotations of a task left out"] += 1
                continue
            label = self._resolve_label(row, location) if labelled else None
            is_skipped = labelled and not self._apply_annotation(record, label, location, notes)
            if not (review := read_review(row, label, self._path, record.location)):
                notes["rows without text left out"] += 1
                continue
            if review.group and selection.on_grouped_row:
                selection.on_grouped_row(review)
            if is_skipped:
                notes[annotation_tools.UNLABELLED_TASKS] += 1
                continue
            has_lists = review.aspects is not None or row.get("opinions") is not None
            if labelled and PHRASE_FIELD in row and not has_lists:
                cells = row[PHRASE_FIELD], get_first_value(row, *TERM_FIELDS, "target")
                if label or any(cells):
                    opinion = opinions.OpinionRow.from_cells(
                        *cells, label, row.get("category"), location
                    )
                    yield opinions.OpinionTableRow(review, opinion)
                else:
                    notes[terms.UNLABELLED_TERM_ROWS] += 1
                continue
            if labelled:
                entries = parse_list_cell(row.get("opinions"))
                review = opinions.read_opinion_list(review, entries, location, notes)
            term_row = terms.read_term_row(row, review, location)
            if term_row and labelled and terms.is_unlabelled(row, review):
                notes[terms.UNLABELLED_TERM_ROWS] += 1
                continue
            # Star ratings are not checked: two customers can rate the same words differently.
            if label and not (term_row and term_row.aspect) and selection.conflict_detector:
                selection.conflict_detector.check_polarity(review, self._suggested_aspect_column)
            yield term_row or review

    def _resolve_label(self, row: Fields, location: str) -> str | None:
        labels = {name: read_label(row[name]) for name in LABEL_FIELDS if name in row}
        polarities = {name: label for name, label in labels.items() if label in POLARITIES}
        if len(set(polarities.values())) > 1:
            values = " and ".join(f"`{name}` is {label}" for name, label in polarities.items())
            raise PlauditError(f"{location}: {values}. Choose one column with --label-column.")
        label = find_label(row)
        # In a partly labelled file, a rating is no substitute for a missing label.
        if not label and labels and self.profile.has_labels:
            row["polarity"] = None
        return read_label(self._resolver.resolve_label(label))

    def _apply_annotation(
        self, record: _Record, label: str | None, location: str, notes: Notes
    ) -> bool:
        """Set the `aspects` field from a tool's spans. Return False for an unannotated task."""
        if record.annotation is None:
            return True
        row, (marks, is_annotated) = record.fields, record.annotation
        has_opinions = relations.MARKS_FIELD in row and self.profile.has_opinions
        if marks or has_opinions:
            text = read_text(get_first_value(row, *TEXT_FIELDS), location) or ""

            def resolve_spans(*marks: offsets.Mark) -> tuple[Span, ...]:
                return offsets.resolve_spans(
                    text, marks, lambda: self.profile.conventions, location, notes
                )

            row["aspects"] = annotation_tools.build_aspects(text, marks, resolve_spans(*marks))
            if has_opinions:
                row["opinions"] = list(
                    relations.build_opinions(
                        _get_opinion_marks(row), text, lambda mark: resolve_spans(mark)[0], location
                    )
                )
            return True
        if is_annotated or ANNOTATION_ID in row:
            if self.profile.has_spans or (is_annotated and not label):
                row["aspects"] = []
                notes["texts without a marked span read as having no aspect"] += 1
                return True
            return bool(label)
        # In an export, the other fields of a row without annotations are imported data.
        # doccano adds the list `Comments` to each row.
        if self.profile.has_annotations or isinstance(parse_list_cell(row.get("comments")), list):
            return False
        other_label = get_first_value(row, "aspects", "opinions", *TERM_FIELDS, *STAR_FIELDS)
        return bool(label) or other_label is not None

    def _read_records(self, notes: Notes, *, is_scan: bool = False) -> Iterator[_Record]:
        path, selection, layout = self._path, self._selection, self._selection.layout
        where = [
            (normalize_name(name), normalize_value(value))
            for name, value in selection.where.items()
        ]
        with open_table(path, str(path), layout) as table:
            if table.file_format == "text":
                lines = (row for row in table.rows if row.fields.get("text", "").strip())
                first = next(lines, None)
                location = f"{first.location}, {first.fields['text'][:40]!r}," if first else ""
                raise PlauditError(
                    f"{path} {location} begins no format that Plaudit reads. Use {FORMATS}."
                )
            sample = list(annotation_tools.flatten_tasks(_reject_errors(table.sample), Notes()))
            roles = ColumnRoles(replace(table, sample=sample), selection)
            if not is_scan:
                roles.log_roles(labelled=selection.labelled)
                if selection.conflict_detector:
                    self._suggested_aspect_column = roles.suggest_aspect_column()
            for row in annotation_tools.flatten_tasks(_reject_errors(table.rows), notes):
                fields = _normalize_fields(row, table.file_format)
                if roles.text in fields and (layout.text_column or roles.text != "answer"):
                    fields["text"] = fields[roles.text]
                if fields.keys().isdisjoint((*TEXT_FIELDS, *STAR_FIELDS)):
                    raise PlauditError(
                        f"{path} {row.location} has no `text` field. Rename the review's field."
                    )
                is_selected = all(normalize_value(fields.get(key)) == value for key, value in where)
                roles.rename_fields(fields)
                annotation = annotation_tools.extract_annotation(fields, f"{path} {row.location}")
                has_marks = annotation and annotation.marks
                has_offsets = fields.get("aspects") or fields.get("opinions") or has_marks
                if table.file_format == "cells" and not has_offsets:
                    _clean_cells(fields)
                yield _Record(row.location, fields, annotation, is_selected)


def _get_opinion_marks(row: Fields) -> list[relations.OpinionMarks]:
    """Return the opinions of a Label Studio task. A user's field of that name has none."""
    entries = marks if isinstance(marks := row.get(relations.MARKS_FIELD), list) else []
    return [entry for entry in entries if isinstance(entry, relations.OpinionMarks)]


def _normalize_fields(row: Row, file_format: str) -> Fields:
    """Normalise the field names, and replace blank cells and Parquet's NaN with None."""
    fields = {normalize_name(name): value for name, value in row.fields.items()}
    if file_format == "cells":
        return {name: cell if cell.strip() else None for name, cell in fields.items()}
    if file_format == "parquet":
        return {name: value if value == value else None for name, value in fields.items()}
    return fields


def _clean_cells(fields: Fields) -> None:
    """Strip the cells unless offsets count their spaces, and clear the label of an empty text."""
    if get_first_value(fields, "start", "from") is None:
        fields |= {name: cell.strip() for name, cell in fields.items() if isinstance(cell, str)}
    if get_first_value(fields, *TEXT_FIELDS) is None:
        fields |= dict.fromkeys(fields.keys() & LABEL_FIELDS)


def _reject_errors(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        if row.error:
            raise PlauditError(row.error)
        yield row
