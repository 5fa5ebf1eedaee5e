"""Parse a column of dates in the formats that exports use."""

import re
import unicodedata
from collections.abc import Callable, Collection
from datetime import date, datetime, timedelta
from typing import Literal

from dateutil import parser

from plaudit.errors import PlauditError

DateOrder = Literal["dmy", "mdy", "ymd"]

EPOCH = date(1970, 1, 1)

_ORDERS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_EXCEL_EPOCH = date(1899, 12, 30)
_EXCEL_SERIAL_RANGE = range(20_000, 80_000)
_SECONDS_PER_DAY = 86_400
_TIME_OF_DAY = re.compile(
    r"(?:(?<=\d)T|[\s,]+(?:at\s+)?|(?<=日))(?:[上下]午\s*)?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
    r"(?:\s*[ap]\.?m\.?)?(?:\s*(?:Z|UTC|GMT|[A-Z]{1,2}[SD]?T)\b)?(?:\s*[+-]\d\d:?(?:\d\d)?)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e\+?\d\d)?", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年 ]\s*(\d\d?)(?:\s*[-/.月 ]\s*(\d\d?)\s*[日号.]?|\s*月)?")
_AMAZON_DATE = re.compile(r"(\d\d?) (\d\d?), (\d{4})")
_ORDER_DEPENDENT = re.compile(r"(\d\d?)\s*([-/. ])\s*(\d\d?)\s*\2\s*(\d{4}|\d\d?)\.?")
_MAX_LENGTH = 120


def parse_dates(
    values: Collection[str], order: DateOrder | None, locate_cell: Callable[[str], str]
) -> dict[str, float]:
    """Map each valid date in `values` to its days since 1970.

    `order` is inferred if None. `locate_cell` describes a value's location for error messages.
    """
    # Timestamps are all distinct but fall on few dates, so each date is parsed once.
    texts = {value: _strip_time(value) for value in values if len(value) <= _MAX_LENGTH}
    first_values = {text: value for value, text in reversed(texts.items())}
    ambiguous = list(filter(_ORDER_DEPENDENT.fullmatch, dict.fromkeys(texts.values())))
    order = order or _infer_order(ambiguous, lambda text: locate_cell(first_values[text]))
    dates = {text: _parse_plausible_date(text, order) for text in first_values}
    return {value: (day - EPOCH).days for value, text in texts.items() if (day := dates[text])}


def _strip_time(value: str) -> str:
    """Remove the time of day from `value`. Unix time becomes an ISO date."""
    value = unicodedata.normalize("NFKC", value).strip()
    if _NUMBER.fullmatch(value) and (timestamp := float(value)) >= 1e8:
        while timestamp >= 1e11:  # milliseconds, or finer
            timestamp /= 1000
        return str(EPOCH + timedelta(timestamp // _SECONDS_PER_DAY))
    return _TIME_OF_DAY.sub("", value).strip()


def _infer_order(texts: list[str], locate_cell: Callable[[str], str]) -> DateOrder:
    """Return the order that parses most of `texts`: one 25/01/2024 disambiguates 05/01/2024."""
    dates = {order: [_parse_plausible_date(text, order) for text in texts] for order in _ORDERS}
    best, *alternatives = sorted(_ORDERS, key=lambda order: dates[order].count(None))
    # Locales that separate with dots never put the month first.
    if best == "dmy" and all("." in text for text in texts) and None not in dates[best]:
        return best
    for other in alternatives:
        is_tied = dates[other].count(None) == dates[best].count(None)
        for text, day, other_day in zip(texts, dates[best], dates[other], strict=True):
            if is_tied and day and other_day and day != other_day:
                raise PlauditError(
                    f"{locate_cell(text)} is ambiguous: {day:%d %B %Y} with the {_ORDERS[best]}, "
                    f"{other_day:%d %B %Y} with the {_ORDERS[other]}. "
                    f"Pass --date-order {best} or --date-order {other}."
                )
            if other_day and not day and other != "ymd":
                raise PlauditError(
                    f"{locate_cell(text)} has the {_ORDERS[other]}, and other dates have the "
                    f"{_ORDERS[best]}. Use one format, or pass --date-order {best} or "
                    f"--date-order {other} to ignore the dates that do not match it."
                )
    return best


def _parse_plausible_date(text: str, order: DateOrder) -> date | None:
    try:
        day = _parse_date(text, order)
    except ValueError, OverflowError:
        return None
    # Databases write 1970-01-01 or 9999-12-31 for a missing date.
    return day if day and day > EPOCH and day.year <= date.today().year + 1 else None


def _parse_date(text: str, order: DateOrder) -> date | None:
    if match := _YEAR_FIRST.fullmatch(text):
        return date(int(match[1]), int(match[2]), int(match[3] or 1))
    if match := _AMAZON_DATE.fullmatch(text):
        return date(int(match[3]), int(match[1]), int(match[2]))
    if match := _ORDER_DEPENDENT.fullmatch(text):
        fields = dict(zip(order, match.group(1, 3, 4), strict=True))
        year_format = "%Y" if len(fields["y"]) == 4 else "%y"
        return date.strptime("{y} {m} {d}".format(**fields), f"{year_format} %m %d")
    if _NUMBER.fullmatch(text):
        serial = int(float(text))
        if serial in _EXCEL_SERIAL_RANGE:
            return _EXCEL_EPOCH + timedelta(serial)
        return date(serial // 10_000, serial // 100 % 100, serial % 100)  # YYYYMMDD
    # dateutil takes missing fields from `default`, so two defaults expose "3 days ago".
    first, second = (
        parser.parse(text, default=default, fuzzy=True, ignoretz=True).date()
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 1))
    )
    return first if first == second and any(map(str.isalpha, text)) else None
