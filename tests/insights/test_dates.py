from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.errors import PlauditError
from plaudit.insights.dates import EPOCH, parse_dates


def parse_values(*values, order=None):
    days = parse_dates(values, order, repr)
    return [
        date.fromordinal(EPOCH.toordinal() + days[value]) if value in days else None
        for value in values
    ]


def to_timestamp(day):
    return int(datetime(day.year, day.month, day.day, 23, 59, tzinfo=UTC).timestamp())


FORMATTERS = [
    *(
        f"{{:{pattern}}}".format
        for pattern in ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d-%b-%Y"]
    ),
    "{:%Y-%m-%dT23:30:00.123-08:00}".format,
    "{:%Y-%m-%d 00:10:00 UTC}".format,
    "{:%d.%m.%Y, 14:05}".format,
    "{:%a, %d %b %Y 10:00:00 GMT}".format,
    "{:%a %b %d 20:19:24 +0000 %Y}".format,
    lambda day: f"{day:%b} {day.day}, {day.year}",
    lambda day: f"{day.day}th {day:%B %Y} at 3:04 pm",
    lambda day: f"Reviewed in the United States on {day:%B} {day.day}, {day.year}",
    lambda day: f"{day.year}年{day.month}月{day.day}日",
    lambda day: f"{day.year}年{day.month}月{day.day}日 下午3:04",
    lambda day: f"{day:%m} {day.day}, {day.year}",
    lambda day: f"{to_timestamp(day)}",
    lambda day: f"{to_timestamp(day)}.0",
    lambda day: f"{to_timestamp(day)}123",
    lambda day: f"{(day - date(1899, 12, 30)).days}.5",
]


@given(st.dates(date(1996, 1, 1), date(2025, 12, 31)))
def test_parses_every_date_format(day):
    for format_date in FORMATTERS:
        assert parse_values(format_date(day)) == [day], format_date(day)


@given(st.text(max_size=30) | st.text("0123456789e+-./: ,T", max_size=24))
def test_arbitrary_text_gives_plausible_date_or_none(text):
    (day,) = parse_values(text, order="dmy")
    assert day is None or 1970 <= day.year <= date.today().year + 1


@pytest.mark.parametrize(
    ("values", "order", "expected"),
    [
        (["05/01/2024", "25/01/2024"], None, date(2024, 1, 5)),
        (["05/01/2024", "1/25/2024 3:04 PM"], None, date(2024, 5, 1)),
        (["5/1/24", "1/25/24"], None, date(2024, 5, 1)),
        (["05.01.2024", "01.25.2024"], None, date(2024, 5, 1)),
        (["05/05/2024"], None, date(2024, 5, 5)),
        (["05/01/2024"], "dmy", date(2024, 1, 5)),
        (["05/01/2024"], "mdy", date(2024, 5, 1)),
        (["24/01/05"], "ymd", date(2024, 1, 5)),
    ],
)
def test_date_order_comes_from_column_or_option(values, order, expected):
    assert parse_values(*values, order=order)[0] == expected


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["05/01/2024", "06/01/2024"], "05 January 2024 with the day first, 01 May 2024"),
        (["24-01-05"], "--date-order dmy or --date-order ymd"),
        (["25/01/2024", "26/01/2024", "01/27/2024"], "'01/27/2024' has the month first"),
    ],
)
def test_ambiguous_date_order_raises_error(values, message):
    with pytest.raises(PlauditError, match=message):
        parse_values(*values)


@pytest.mark.parametrize(
    "value", ["3 days ago", "12:30", "N/A", "Jan 5", "0", "9999-12-31", "2024"]
)
def test_incomplete_or_placeholder_date_is_rejected(value):
    assert parse_values(value) == [None]
