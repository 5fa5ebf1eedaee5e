"""Choose the text, label and aspect columns of a labelled table."""

from collections.abc import Iterable

from plaudit.data.readers import annotation_tools
from plaudit.data.readers.fields import (
    LABEL_FIELDS,
    PHRASE_FIELD,
    STAR_FIELDS,
    TERM_FIELDS,
    Fields,
    Selection,
)
from plaudit.data.tables import Table
from plaudit.data.tables.columns import TEXT_FIELDS, find_text_column, log_columns, normalize_name
from plaudit.errors import PlauditError
from plaudit.records import MAX_TERM_LENGTH
from plaudit.text.mentions import find_mentions

_ASPECT_FIELDS = (*TERM_FIELDS, "target", "aspects")
_PHRASE_FIELDS = ("phrase", "opinion", "opinionphrase", "opinionterm")
_AMBIGUOUS_TERM_FIELDS = ("span", "feature")
"""Aspect columns only if their values occur in the texts. Otherwise they are categories."""


class ColumnRoles:
    """The columns that `selection` names, or that are inferred from the sample of `table`.

    `text`, `label` and `aspect` are normalised names. The last two are None where the standard
    names apply.
    """

    def __init__(self, table: Table, selection: Selection) -> None:
        self._table = table
        self._names = {normalize_name(name): name for row in table.sample for name in row.fields}
        names, text_column = set(self._names), selection.layout.text_column
        is_old_doccano = not text_column and "data" in names and names.isdisjoint(TEXT_FIELDS)
        self.text = "data" if is_old_doccano else find_text_column(table, text_column)
        self.label = self._require_column(selection.label_column, "--label-column")
        self.aspect = self._require_column(selection.aspect_column, "--aspect-column")
        has_labels = self.label or not names.isdisjoint(LABEL_FIELDS)
        if has_labels and not self.aspect and names.isdisjoint(_ASPECT_FIELDS):
            is_setfit = {"span", "ordinal"} <= names
            self.aspect = "span" if is_setfit else self._find_term_column(_AMBIGUOUS_TERM_FIELDS)
        self.phrase = self._find_phrase_column() if has_labels else None
        """The column of opinion phrases, in a table with one opinion per row."""

    def rename_fields(self, fields: Fields) -> None:
        """Move the label and aspect columns to their standard names, and remove competing ones."""
        renamed, competing_names = {}, []
        if self.label:
            renamed["stars" if self.label in STAR_FIELDS else "label"] = fields.get(self.label)
            competing_names += [*LABEL_FIELDS, *STAR_FIELDS, *{self.label} & {"target"}]
        if self.aspect:
            renamed["aspect"] = fields.get(self.aspect)
            competing_names += _ASPECT_FIELDS
        if self.phrase:
            renamed[PHRASE_FIELD] = fields.get(self.phrase)
        for name in competing_names:
            fields.pop(name, None)
        fields |= renamed

    def suggest_aspect_column(self) -> str | None:
        """Return the name of an unused column whose values occur in the texts."""
        used = {
            self.text,
            self.label,
            self.aspect,
            self.phrase,
            *LABEL_FIELDS,
            *STAR_FIELDS,
            *TERM_FIELDS,
        }
        unused = [name for name in self._names if name not in used]
        return self._find_column(self._find_term_column(unused))

    def log_roles(self, *, labelled: bool) -> None:
        """Log the column of each role. The labels of a corpus (not `labelled`) are not read."""
        find_column = self._find_column
        columns = {"text": find_column(self.text), "question": find_column("question")}
        if labelled:
            label = find_column(self.label, *LABEL_FIELDS)
            term = find_column(self.aspect, *TERM_FIELDS, "target" if label else None)
            columns["label"] = label or find_column(None if term else "target", *STAR_FIELDS)
            columns["aspect"] = term or find_column("aspects")
            if annotation_column := annotation_tools.find_annotation_column(self._table.sample):
                columns |= {"label": annotation_column, "aspect": None}
            elif self.phrase:
                columns |= {"phrase": find_column(self.phrase), "category": find_column("category")}
            elif term:
                columns["start"] = find_column("start", "from")
                columns["end"] = find_column("end", "to")
                columns["ordinal"] = find_column("ordinal")
            columns["opinions"] = find_column("opinions")
            columns["group"] = find_column("reviewid")
        log_columns(self._table, {role: name for role, name in columns.items() if name})

    def _find_column(self, *candidates: str | None) -> str | None:
        """Return the file's spelling of the first of `candidates` that is a column."""
        return next((self._names[name] for name in candidates if name in self._names), None)

    def _require_column(self, requested: str | None, option: str) -> str | None:
        if requested and self._names and normalize_name(requested) not in self._names:
            raise PlauditError(
                f"{self._table.name} has no column {requested!r}, only: "
                f"{', '.join(map(repr, self._names.values())):.1000}. Pass one as {option}."
            )
        return normalize_name(requested) if requested else None

    def _find_phrase_column(self) -> str | None:
        """Return the column of opinion phrases. A table with offsets is a table of aspects."""
        names = self._names.keys() - {self.text, self.label, self.aspect}
        if not names.isdisjoint(("start", "from", "ordinal")):
            return None
        if {"phrase", "target"} <= names:
            return "phrase"
        return self._find_term_column(name for name in _PHRASE_FIELDS if name in names)

    def _find_term_column(self, candidates: Iterable[str]) -> str | None:
        """Return the first candidate of which at least half the values occur in their texts."""
        rows = [
            {normalize_name(name): value for name, value in row.fields.items()}
            for row in self._table.sample
        ]
        for name in candidates:
            matches = [
                len(term) < min(len(text), MAX_TERM_LENGTH) and bool(find_mentions(text, term))
                for row in rows
                if isinstance(text := row.get(self.text), str)
                and isinstance(term := row.get(name), str)
                and term.strip() not in ("", "NULL")
            ]
            if matches and sum(matches) >= len(matches) / 2:
                return name
        return None
