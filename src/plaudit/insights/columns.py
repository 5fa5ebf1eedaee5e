"""Find and parse the date, product and stars among the metadata columns of results."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plaudit.data.readers.fields import STAR_FIELDS, replace_surrogates
from plaudit.data.readers.stars import parse_stars
from plaudit.data.results import RESULT_KEYS
from plaudit.data.tables.columns import normalize_name
from plaudit.errors import PlauditError, suggest_choice
from plaudit.insights.dates import DateOrder, parse_dates

NO_COLUMN = "none"
MAX_STARS = 10

# In order of preference. Amazon's written date precedes its Unix time, which has no time zone.
_DEFAULT_NAMES = {
    "date": "date reviewdate reviewtime unixreviewtime timestamp datetime createdat created "
    "createddate datecreated createdon createtime reviewedat reviewedon publishedat publisheddate "
    "published postedat postedon posted dateposted submittedat submissiondate submissiontime "
    "reviewsubmitdateandtime reviewsdate dateofreview time day at 日期 评论日期 评价日期 评论时间 "
    "评价时间 发布时间 时间",
    "product": "product productname producttitle itemname item businessname business restaurant "
    "restaurantname hotel hotelname appname app productid itemid sku parentasin asin businessid "
    "inputmodel variation store location brand category cat 产品 商品 产品名称 商品名称 商品名 "
    "型号 店铺 品牌 类别 品类",
    "stars": f"{' '.join(STAR_FIELDS)} star overallrating reviewrating reviewstars userrating "
    "ratings reviewscore 打分",
}


@dataclass(frozen=True)
class ColumnOptions:
    """The column names that the user passed, keyed by role: "date", "product" or "stars"."""

    names: Mapping[str, str | None] = field(default_factory=dict)
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class Facets:
    """One value per review, NaN if missing. `products` holds indices into `product_names`."""

    days: NDArray[np.float64]
    stars: NDArray[np.float64]
    products: NDArray[np.float64]
    product_names: list[str]
    notes: list[str]
    column_names: dict[str, str | None]
    """The column that was read for each role."""

    @property
    def has_dates(self) -> bool:
        """Whether any review has a date."""
        return not np.isnan(self.days).all()


class FacetCollector:
    """Buffers every column whose name fits a role, then parses the best one for each role."""

    def __init__(self, path: Path, options: ColumnOptions) -> None:
        self._path, self._options = path, options
        self._candidates = {
            role: [normalize_name(name)] if (name := options.names.get(role)) else names.split()
            for role, names in _DEFAULT_NAMES.items()
        }
        self._cells: dict[str, dict[int, str]] = {}
        self._seen_columns: set[str] = set()
        self._notes: list[str] = []
        self._column_names: dict[str, str | None] = dict.fromkeys(_DEFAULT_NAMES)
        self._product_names: list[str] = []

    def add_result(self, row_number: int, result: Mapping[str, Any]) -> None:
        """Buffer the non-empty cells that `result` has in the candidate columns."""
        for column in result.keys() - RESULT_KEYS - self._seen_columns:
            self._seen_columns.add(column)
            if any(normalize_name(column) in names for names in self._candidates.values()):
                self._cells[column] = {}
        for column, cells in self._cells.items():
            if (value := result.get(column)) is not None and (cell := str(value).strip()):
                cells[row_number] = cell

    def build_facets(self, row_numbers: Sequence[int]) -> Facets:
        """Parse the buffered cells into arrays aligned with `row_numbers`."""
        return Facets(
            self._read_role("date", row_numbers),
            self._read_role("stars", row_numbers),
            self._read_role("product", row_numbers),
            list(map(replace_surrogates, self._product_names)),
            list(map(replace_surrogates, self._notes)),
            self._column_names,
        )

    def _read_role(self, role: str, row_numbers: Sequence[int]) -> NDArray[np.float64]:
        """Parse the first candidate column of which at least half the cells are valid."""
        requested, option = self._options.names.get(role), f"--{role}-column"
        columns = [
            column
            for name in self._candidates[role]
            for column in sorted(self._cells)
            if normalize_name(column) == name
        ]
        if requested and not columns and requested.lower() != NO_COLUMN:
            hint = suggest_choice(requested, self._seen_columns)
            raise PlauditError(f"{self._path} has no column {requested!r} for {option}. {hint}")
        expected = "a date" if role == "date" else f"a rating from 0 to {MAX_STARS}"
        for column in filter(self._cells.get, columns):
            cells, locate_cell = self._cells[column], partial(self._locate_cell, column)
            parsed = self._parse_values(role, dict.fromkeys(cells.values()), locate_cell)
            if invalid := [cell for cell in cells.values() if cell not in parsed]:
                problem = f"{locate_cell(invalid[0])} is not {expected}"
                if len(invalid) * 2 > len(cells):
                    problem += ", nor is most of that column."
                    if requested:
                        raise PlauditError(f"{problem} Name another column with {option}.")
                    self._notes.append(f"{problem} It is not used. To name another, pass {option}.")
                    continue
                self._notes.append(
                    f"{problem}. Reviews with such a value ({len(invalid):,}) are counted, "
                    f"but not by {role}."
                )
            self._column_names[role] = column
            return np.array([parsed.get(cells.get(row, ""), np.nan) for row in row_numbers], float)
        return np.full(len(row_numbers), np.nan)

    def _parse_values(
        self, role: str, values: Collection[str], locate_cell: Callable[[str], str]
    ) -> Mapping[str, float]:
        """Map each valid value to its day number, star rating or product index."""
        if role == "date":
            return parse_dates(values, self._options.date_order, locate_cell)
        if role == "stars":
            ratings = {value: parse_stars(value) for value in values}
            return {
                value: stars
                for value, stars in ratings.items()
                if stars is not None and 0 <= stars <= MAX_STARS
            }
        spellings = defaultdict(list)
        for value in values:
            spellings[*unicodedata.normalize("NFKC", value).casefold().split()].append(value)
        self._product_names = [names[0] for names in spellings.values()]
        return {name: index for index, names in enumerate(spellings.values()) for name in names}

    def _locate_cell(self, column: str, value: str) -> str:
        row_number = next(row for row, cell in self._cells[column].items() if cell == value)
        return f"{self._path.name} row {row_number}: {value[:60]!r} in column {column!r}"
