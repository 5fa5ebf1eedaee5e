"""Field names, options and value parsers that the readers share."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from plaudit.data.limits import parse_json
from plaudit.data.readers.labels import ConflictDetector, LabelResolver
from plaudit.data.tables import Layout
from plaudit.errors import PlauditError
from plaudit.records import CONFLICT, HAN, POLARITIES, Aspect, Review

Notes = Counter[str]
"""Counts of skipped, merged or corrected rows, keyed by a description."""
NUMERIC_LABELS = {"1": "positive", "+1": "positive", "0": "neutral", "-1": "negative"}
LABEL_FIELDS = ("polarity", "label", "sentiment", "labels", "情感", "标签")
STAR_FIELDS = ("stars", "overall", "rating", "starrating", "reviewsrating", "score", "评分", "星级")
TERM_FIELDS = ("aspect", "term", "aspectterm", "方面", "属性")
PHRASE_FIELD = "opinion phrase"
"""The standard name of a column of opinion phrases, which no normalised name can equal."""

Fields = dict[str, Any]

_LABEL_ALIASES = {
    **dict.fromkeys(["pos", "正面", "正向", "积极", "好评"], "positive"),
    **dict.fromkeys(["neu", "中性", "中评"], "neutral"),
    **dict.fromkeys(["neg", "负面", "负向", "消极", "差评"], "negative"),
}
# Truncating UTF-16 text inside an emoji leaves a lone surrogate, which UTF-8 cannot encode.
_SURROGATE = re.compile("[\ud800-\udfff]")
_CHINESE_CHARACTER = rf"[{HAN}\u3001-\u303f\uff01-\uff65]"
_CHINESE_SPACE = re.compile(rf"(?<={_CHINESE_CHARACTER}) +|(?<! ) +(?={_CHINESE_CHARACTER})")


@dataclass(frozen=True)
class Selection:
    """Reader options. `where` filters rows, and `part` is the split to read from an archive."""

    where: Mapping[str, str] = field(default_factory=dict)
    part: str = "train"
    layout: Layout = field(default_factory=Layout)
    label_column: str | None = None
    aspect_column: str | None = None
    labelled: bool = True
    """False for a corpus, whose labels are ignored and whose unlabelled rows are kept."""
    label_resolver: LabelResolver | None = None
    """Shared by the files of a data set. Without one, a file's own labels decide the scheme."""
    conflict_detector: ConflictDetector | None = None
    on_grouped_row: Callable[[Review], None] | None = None
    """Called for each table row that has a group, before rows are merged or skipped."""

    def reject_row_filter(self, path: Path) -> None:
        """Raise an error if `where` is set, for a file whose format has no columns."""
        if self.where:
            raise PlauditError(
                f"`where` filters rows of a table or of JSON, and {path} is neither. Remove it."
            )


def normalize_keys(row: Mapping[str, Any]) -> Fields:
    """Return `row` with stripped, lower-case keys."""
    return {str(key).strip().lower(): value for key, value in row.items()}


def normalize_value(value: object) -> str:
    """Return `value` as stripped, lower-case text. The 1.0 of a data frame becomes "1"."""
    return re.sub(r"(?<=\d)[.,]0+$", "", str(value).strip().lower())


def get_first_value(row: Fields, *names: str) -> Any:
    """Return the value of the first of `names` that is not None in `row`."""
    for name in names:
        if (value := row.get(name)) is not None:
            return value
    return None


def replace_surrogates(text: str) -> str:
    """Replace each lone surrogate with U+FFFD."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def read_text(value: object, location: str) -> str | None:
    """Return a string or None without lone surrogates, and reject any other type."""
    if value is not None and not isinstance(value, str):
        # By default, a data frame saves JSON with one object for each column.
        is_column = isinstance(value, dict | list)
        hint = "Write one object for each review." if is_column else "Put it in quotes."
        raise PlauditError(f"{location}: expected text but found {value!r:.40}. {hint}")
    return value and replace_surrogates(value)


def parse_list_cell(value: object) -> object:
    """Return the list in a cell that contains a JSON array, or else `value` unchanged."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return parse_json(value)
    return value


def remove_chinese_spaces(review: Review) -> Review:
    """Remove the spaces between the Chinese tokens of a corpus, and adjust the offsets."""
    gaps = [gap.span() for gap in _CHINESE_SPACE.finditer(review.text)]
    if not gaps:
        return review
    text, aspects = _CHINESE_SPACE.sub("", review.text), []
    for aspect in review.aspects or ():
        start, end = (
            edge - sum(min(right, edge) - left for left, right in gaps if left < edge)
            for edge in aspect.span
        )
        aspects.append(replace(aspect, term=text[start:end], start=start, end=end))
    return replace(review, text=text, aspects=tuple(aspects))


def read_label(value: object) -> str | None:
    """Normalise a label. An unknown one is returned, so that validation reports all its rows."""
    label = "" if value is None else str(value).strip().lower()
    return _LABEL_ALIASES.get(label) or label.encode(errors="replace").decode() or None


def read_offset(value: object, name: str, location: str) -> int:
    """Return the field `name` as a 32-bit integer, and reject any other `value`."""
    try:
        offset = float(str(value))
    except ValueError:
        offset = float("nan")
    if not offset.is_integer() or abs(offset) >= 2**31:
        raise PlauditError(
            f"{location}: a span's `{name}` is {'missing' if value is None else repr(value)}. "
            "The value must be an integer."
        )
    return int(offset)


def merge_aspects(earlier: Aspect | None, later: Aspect, notes: Notes) -> Aspect:
    """Merge two labels of one span, to `conflict` if they differ. `earlier` is None at first."""
    if earlier is None:
        return later
    notes["repeated spans merged"] += 1
    for aspect in earlier, later:
        if aspect.polarity not in POLARITIES:
            return aspect  # validation reports the label
    return earlier if earlier.polarity == later.polarity else replace(earlier, polarity=CONFLICT)
