"""Find the column of a table that contains the reviews."""

import logging
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import fmean

from plaudit.data.tables.rows import Table
from plaudit.errors import PlauditError
from plaudit.records import HAN

TEXT_FIELDS = ("text", "reviewtext", "review", "answer")
PRIMARY_NAMES = ("text", "reviewtext", "reviewstext", "reviewbody", "reviewcontent", "review")
"""The normalized names of the text column, in order of priority."""
MIN_PROSE_WORDS = 3
LETTER = re.compile(r"[^\W\d_]")

# A secondary name selects a column only if the table has no other candidate.
_SECONDARY_NAMES = (
    *("body", "content", "comment", "comments", "commenttext", "feedback", "reviews"),
    *("sentence", "customerreview", "评论", "评论内容", "评价", "评价内容", "内容", "文本"),
)
_TEXT_NAMES = frozenset({*PRIMARY_NAMES, *_SECONDARY_NAMES, "answer"})
_WORD = re.compile(rf"[{HAN}]{{1,2}}|(?<!\S)[^\W\d_]+(?=[.,!?']|\s|$)")
# Columns with these names may contain long text without being the review.
_METADATA_NAME = re.compile(
    "title|summary|headline|subject|name|product|address|reply|response|answer|question|aspect"
    "|categor|tags|translat|标题|回复|商品"
)

Cells = Sequence[str]
_Columns = Mapping[str, list[str]]
"""The non-empty strings that each column has in a table's sample."""

log = logging.getLogger(__name__)


@lru_cache(maxsize=4096)
def normalize_name(name: str) -> str:
    """Remove case and punctuation, so that `Review Text` and `review_text` compare equal."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


def has_text_column(cells: Cells, text_column: str | None = None) -> bool:
    """Return whether a cell is `text_column` or, without it, a known name of the text column."""
    expected_names = {normalize_name(text_column)} if text_column else _TEXT_NAMES
    return not expected_names.isdisjoint(map(normalize_name, cells))


def count_words(text: str) -> int:
    """Count the alphabetic words of `text`. Two Chinese characters count as one word."""
    return len(_WORD.findall(text))


def is_short(cell: str) -> bool:
    """Return whether `cell` has at most three words."""
    return count_words(cell) <= MIN_PROSE_WORDS


def log_columns(table: Table, roles: Mapping[str, str]) -> None:
    """Log one line that names the file, its sheet, and the column that is read for each role.

    `roles` maps a role, such as "text" or "label", to the column's name in the file.
    """
    source = table.name if table.sheet is None else f"{table.name}, sheet {table.sheet!r}"
    columns = ", ".join(f"{role} from {column!r}" for role, column in roles.items())
    if table.file_format == "text":
        columns = "one review per line"
    log.info("Reading %s: %s.", source, "; ".join([columns or "no columns", *table.notices]))


def find_text_column(table: Table, text_column: str | None) -> str:
    """Return the normalized name of `text_column` or, without it, of the column of reviews.

    Raise PlauditError if there is no such column, or if there are several candidates.
    """
    columns: dict[str, list[str]] = {}
    for row in table.sample:
        for name, value in row.fields.items():
            columns.setdefault(name, []).extend([value] if isinstance(value, str) and value else [])
    column_list = ", ".join(map(repr, columns))[:1000]
    if text_column and columns and not has_text_column(list(columns), text_column):
        raise PlauditError(
            f"{table.name} has no column {text_column!r}, only: {column_list}. "
            "Pass one of those as --text-column."
        )
    if text_column or not columns:
        return normalize_name(text_column or "text")
    candidates = _list_candidates(columns, is_json=table.file_format == "json")
    if not candidates:
        raise PlauditError(
            f"{table.name} has no `text` column, only: {column_list}. "
            "Pass the column of reviews as --text-column."
        )
    if len(candidates) == 1:
        candidates += _find_competing_columns(candidates[0], columns)
    if len(candidates) > 1:
        raise PlauditError(
            f"{table.name} has several columns that may contain the reviews: "
            f"{', '.join(map(repr, candidates)):.1000}. Name one with --text-column, "
            "or rename it `text`."
        )
    return normalize_name(candidates[0])


def may_contain_reviews(name: str, texts: Sequence[str]) -> bool:
    """Return whether a column's `name` or its non-blank `texts` suggest reviews."""
    if _METADATA_NAME.search(normalize_name(name)):
        return False
    return _is_prose(texts) or (has_review_suffix(name) and all(map(LETTER.search, texts[:1])))


def has_review_suffix(name: str) -> bool:
    """Return whether `name` ends in a name of the text column, as `Customer comment` does."""
    return normalize_name(name).endswith(PRIMARY_NAMES + _SECONDARY_NAMES)


def _list_candidates(columns: _Columns, *, is_json: bool) -> list[str]:
    """Return the best candidates for the text column: by name if possible, else by content."""
    all_names = {normalize_name(name): name for name in columns}
    # A `review` column without letters is a rating or an ID.
    names = {
        key: name
        for key, name in all_names.items()
        if key == "text" or not columns[name] or any(map(LETTER.search, columns[name]))
    }
    # JSON comes from programs that use the documented field names, whatever else they add.
    documented_names = [names[key] for key in TEXT_FIELDS if key in names and columns[names[key]]]
    if is_json and documented_names:
        return documented_names[:1]
    if key := next((key for key in PRIMARY_NAMES if key in names), None):
        # A repeated header cell has a suffix such as `_2`, or differs in case.
        duplicates = [name for name in columns if re.fullmatch(rf"{key}\d*", normalize_name(name))]
        stems = {re.sub(r"_\d+$", "", name).lower() for name in duplicates}
        return duplicates if len(stems) == 1 else [names[key]]
    secondary_names = [name for key, name in names.items() if key in _SECONDARY_NAMES]
    if "answer" in names and ("question" in all_names or not secondary_names):
        return [names["answer"]]
    return (
        [name for name in secondary_names if columns[name]]
        or [name for name, texts in columns.items() if _is_prose(texts)]
        or secondary_names
    )


def _find_competing_columns(selected_name: str, columns: _Columns) -> list[str]:
    """Return the columns whose content contradicts the choice of `selected_name`."""
    key, selected_texts = normalize_name(selected_name), columns[selected_name]
    # `review` may be a title or a verdict, whereas the other primary names are unambiguous.
    is_explicit = key in PRIMARY_NAMES and key != "review"
    if is_explicit and selected_texts:
        return []
    selected_length = sum(map(len, selected_texts))
    return [
        name
        for name, texts in columns.items()
        if sum(map(len, texts)) > selected_length
        and not _METADATA_NAME.search(normalize_name(name))
        and _is_prose(texts)
        and (
            has_review_suffix(name)
            or not (is_explicit or key == "answer" or _is_comparable(selected_texts, texts))
        )
    ]


def _is_comparable(texts: Sequence[str], other_texts: Sequence[str]) -> bool:
    """Return whether `texts` are prose and at least a quarter as many as `other_texts`."""
    return _is_prose(texts) and 4 * len(texts) >= len(other_texts)


def _is_prose(texts: Sequence[str]) -> bool:
    """Return whether `texts` average three words or more and, unlike product names, vary."""
    return (
        bool(texts)
        and fmean(count_words(text[:200]) for text in texts) >= MIN_PROSE_WORDS
        and len(set(texts)) > len(texts) / 4
    )
