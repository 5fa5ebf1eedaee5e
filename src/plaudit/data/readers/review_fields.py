"""Convert one row with standard field names to a `Review`."""

from pathlib import Path
from unicodedata import normalize

from plaudit.data.readers import fields
from plaudit.data.readers.fields import Fields, get_first_value, read_label, read_offset, read_text
from plaudit.data.readers.stars import parse_stars
from plaudit.data.tables.columns import TEXT_FIELDS
from plaudit.errors import PlauditError
from plaudit.records import Aspect, Review

_STAR_POLARITIES: dict[float | None, str] = dict(
    enumerate(["negative", "negative", "neutral", "positive", "positive"], 1)
)


def find_label(row: Fields) -> str:
    """Return the normalised label of `row`, or "".

    `row["target"]` is the label only if the row has no other label field and no aspect term field.
    """
    label = get_first_value(row, *fields.LABEL_FIELDS)
    if row.keys().isdisjoint((*fields.LABEL_FIELDS, *fields.TERM_FIELDS)):
        label = row.get("target")
    if label is None:
        return ""
    label = fields.normalize_value(normalize("NFKC", str(label)).replace("\N{MINUS SIGN}", "-"))
    return "1" if label == "+1" else label


def read_review(row: Fields, label: str | None, path: Path, row_location: str) -> Review | None:
    """Return the review in `row`, or None if it has neither a text nor a label."""
    location = f"{path} {row_location}"
    text = read_text(get_first_value(row, *TEXT_FIELDS), location) or ""
    # Dumps contain ratings without text. Validation reports a labelled row without text.
    if not text.strip() and get_first_value(row, "aspects", "polarity") is None:
        if term := get_first_value(row, *fields.TERM_FIELDS, fields.PHRASE_FIELD):
            raise PlauditError(
                f"{location} has the aspect {term!r:.40} and no text. "
                "Repeat the text in each of its rows, with no merged cells."
            )
        return None
    row_id = get_first_value(row, "id", "reviewid")
    stars = get_first_value(row, *fields.STAR_FIELDS)
    # A rated row is a whole review, so it has no other sentences to be grouped with.
    group = None if stars is not None and "aspects" not in row else row.get("reviewid")
    if not label and stars is not None and row.keys().isdisjoint(("polarity", *fields.TERM_FIELDS)):
        label = _convert_stars(stars)
    return Review(
        id=fields.replace_surrogates(str(row_location.split()[-1] if row_id is None else row_id)),
        text=text,
        aspects=_read_aspects(fields.parse_list_cell(row.get("aspects")), location),
        polarity=label,
        question=_read_question(row, location),
        group=None if group in (None, "") else fields.replace_surrogates(str(group)),
        location=f"{path.name} {row_location}",
    )


def _read_question(row: Fields, location: str) -> str | None:
    """Return None unless `row` is a pair. An `answer` beside a review is the seller's reply."""
    is_pair = "answer" in row and get_first_value(row, "text", "reviewtext", "review") is None
    if row.get("question") is None and not is_pair:
        return None
    return read_text(row.get("question"), location) or ""


def _convert_stars(stars: object) -> str | None:
    """Return the polarity of a rating, or an invalid label for validation to report."""
    rating = parse_stars(stars, scale=5)
    description = stars if rating is None else f"{rating:g}"
    return _STAR_POLARITIES.get(rating) or read_label(f"{description} stars")


def _read_aspects(entries: object, location: str) -> tuple[Aspect, ...] | None:
    if entries is None:
        return None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise PlauditError(
            f"{location}: `aspects` must be a list of objects with term, start, end and polarity. "
            "In a table with one term per row, name the column `aspect`."
        )
    return tuple(
        Aspect(
            read_text(entry.get("term"), location) or "",
            read_offset(entry.get("start"), "start", location),
            read_offset(entry.get("end"), "end", location),
            read_label(entry.get("polarity")),
        )
        for entry in map(fields.normalize_keys, entries)
    )
