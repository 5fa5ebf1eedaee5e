"""Render the report as an Excel workbook."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xlsxwriter import Workbook

from plaudit.insights.dates import EPOCH
from plaudit.insights.findings import ANY, UNNAMED, Findings
from plaudit.insights.quotes import extract_quote, iterate_reviews, select_quotes
from plaudit.insights.reviews import COMPLAINT, PRAISE
from plaudit.insights.sheets import Column, Row, add_sheet, create_bar_chart
from plaudit.insights.statistics import (
    PARAMETERS,
    Proportion,
    TopicStatistics,
    average_stars,
    compute_intervals,
)
from plaudit.insights.summary import describe_methods, describe_source

MAX_QUOTES = 20_000
_MAX_QUOTED_TOPICS = 50
_MAX_COMPARED_TOPICS = 10
_MAX_PRODUCTS = 1_000

_TOPIC, _COUNT = Column("Topic", 26), Column("Reviews", 10, "#,##0")
_SMALL_SAMPLE = Column("Small sample", 9)
_FRACTIONS = [Column(name, 9, "0.0%") for name in ("Share", "95% from", "95% to")]
_PROPORTION = [_COUNT, Column("Out of", 10, "#,##0"), *_FRACTIONS, _SMALL_SAMPLE]
_QUOTES = [Column(name, 60, wraps=True) for name in ("Quote", "Another quote")]
_RANKING = [_TOPIC, *_PROPORTION, *_QUOTES, Column("Terms", 50, wraps=True)]


def render_workbook(findings: Findings) -> bytes:
    """Return the report as an .xlsx file. data/ownership.py recognises it by its sheet names."""
    tables, facets, stream = _TableBuilder(findings), findings.reviews.facets, BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        charts = {}
        for name, polarity, color, anchor in (
            ("Complaints", COMPLAINT, "#b5402f", "C2"),
            ("Praise", PRAISE, "#1d7268", "C20"),
        ):
            if row_count := add_sheet(book, name, _RANKING, tables.rank_topics(polarity, "aspect")):
                charts[anchor] = create_bar_chart(book, name, row_count, color)
        unnamed_rows = tables.rank_topics(COMPLAINT, "unnamed", "phrase")
        add_sheet(book, "No aspect named", _RANKING, unnamed_rows)
        if facets.has_dates:
            columns = [_TOPIC, Column("Last days", 9)] + [
                Column(f"{period}: {column.name.lower()}", 12, column.number_format)
                for period in ("Lately", "Before")
                for column in _PROPORTION
            ]
            placeholder = "Nothing rose by more than chance."
            add_sheet(book, "Worse", columns, tables.list_increases(), placeholder)
            columns = [_TOPIC, Column("Month", 10), *_PROPORTION]
            add_sheet(book, "Trends", columns, tables.count_by_month())
        if facets.product_names:
            columns = [_TOPIC, Column("Product", 30), *_PROPORTION]
            add_sheet(book, "Products", columns, tables.count_by_product())
        if not np.isnan(facets.stars).all():
            means = [Column(name, 10, "0.00") for name in ("Mean stars", "95% from", "95% to")]
            add_sheet(book, "Stars", [_TOPIC, _COUNT, *means, _SMALL_SAMPLE], tables.list_ratings())
        columns = [_TOPIC, Column("Tone", 11), Column("Quote", 100), Column("Id", 14)]
        columns += [Column("Row", 9), Column("Date", 12, "yyyy-mm-dd")]
        columns += [Column("Product", 24), Column("Stars", 7)]
        add_sheet(book, "Reviews", columns, islice(tables.list_mentions(), MAX_QUOTES))
        add_sheet(
            book, "About", [Column("About this report", 120, wraps=True)], tables.list_notes()
        )
        for anchor, chart in charts.items():
            book.get_worksheet_by_name("About").insert_chart(anchor, chart)
    return stream.getvalue()


def _format_proportions(proportions: Sequence[Proportion]) -> list[Row]:
    """Return the cells of each proportion, for the columns `_PROPORTION`."""
    return [
        [*proportion, proportion.fraction, *interval, "yes" if proportion.is_small else None]
        for proportion, interval in zip(proportions, compute_intervals(proportions), strict=True)
    ]


class _TableBuilder:
    """Produces the rows of each sheet."""

    def __init__(self, findings: Findings) -> None:
        self._findings, self._statistics = findings, TopicStatistics(findings)
        self._facets = findings.reviews.facets
        self._labels = [
            f"“{topic.name}”" if topic.type == "phrase" else topic.name for topic in findings.topics
        ]
        self._labels[ANY] = "any complaint"

    def rank_topics(self, polarity: int, *topic_types: str) -> Iterator[Row]:
        """Yield each topic's proportion, two quotes and terms, the most mentioned topic first."""
        topics = self._statistics.rank_topics(polarity, *topic_types)
        proportions = [self._statistics.get_proportion(topic, polarity) for topic in topics]
        for rank, cells in enumerate(_format_proportions(proportions)):
            topic, quotes = topics[rank], []
            if rank < _MAX_QUOTED_TOPICS:
                quotes = select_quotes(self._findings, topic, polarity, len(_QUOTES))
            terms = ", ".join(self._findings.topics[topic].terms)
            yield [self._labels[topic], *cells, *[*quotes, None, None][:2], terms]

    def list_increases(self) -> Iterator[Row]:
        """Yield the recent and baseline proportions of each significant increase."""
        for increase in self._statistics.find_increases():
            recent, baseline = _format_proportions([increase.recent, increase.baseline])
            yield [self._labels[increase.topic], increase.window_days, *recent, *baseline]

    def count_by_month(self) -> Iterator[Row]:
        """Yield the proportion of complaints for each main topic and month."""
        months = self._facets.days.astype("datetime64[D]").astype("datetime64[M]")
        distinct_months = np.unique(months[~np.isnat(months)])
        return self._count_by_group(months, distinct_months, list(map(str, distinct_months)))

    def count_by_product(self) -> Iterator[Row]:
        """Yield the proportion of complaints for each main topic and much-reviewed product."""
        products = self._facets.products
        totals = np.bincount(products[~np.isnan(products)].astype(int))
        largest = np.argsort(-totals, kind="stable")[:_MAX_PRODUCTS]
        names = [self._facets.product_names[product] for product in largest]
        return self._count_by_group(products, largest, names)

    def _count_by_group(
        self, facet: NDArray[Any], groups: NDArray[Any], names: list[str]
    ) -> Iterator[Row]:
        """`facet` has a value per review. `groups` are the values to count, labelled `names`."""

        def count_groups(values: NDArray[Any]) -> list[int]:
            values = np.sort(values)
            return list(
                (values.searchsorted(groups, "right") - values.searchsorted(groups)).tolist()
            )

        totals = count_groups(facet)
        top_topics = self._statistics.rank_topics(COMPLAINT, "aspect")[:_MAX_COMPARED_TOPICS]
        for topic in ANY, *top_topics, UNNAMED:
            counts = count_groups(facet[self._statistics.get_reviews(topic)])
            rows = _format_proportions(list(map(Proportion, counts, totals, strict=True)))
            for name, cells in zip(names, rows, strict=True):
                yield [self._labels[topic], name, *cells]

    def list_ratings(self) -> Iterator[Row]:
        """Yield the mean stars of all reviews, then of each complaint: lowest first, small last."""
        stars = self._facets.stars
        averages = [
            (self._labels[topic], *average_stars(stars[self._statistics.get_reviews(topic)]))
            for topic in self._statistics.rank_topics(COMPLAINT, "aspect", "phrase", "unnamed")
        ]
        averages = [average for average in averages if average[1]]
        averages.sort(key=lambda average: (average[1] < PARAMETERS.min_total, average[2]))
        for label, count, mean, margin in ("all reviews", *average_stars(stars)), *averages:
            small_sample = "yes" if count < PARAMETERS.min_total else None
            yield [label, count, mean, mean - margin, mean + margin, small_sample]

    def list_mentions(self) -> Iterator[Row]:
        """Yield each mention with its quote and its review's metadata, in sampling order."""
        reviews, facets = self._findings.reviews, self._facets
        for review, text, mentions in iterate_reviews(self._findings):
            day, product = facets.days[review], facets.products[review]
            metadata: Row = [
                reviews.ids[review],
                reviews.row_numbers[review],
                None if np.isnan(day) else EPOCH + timedelta(day),
                None if np.isnan(product) else facets.product_names[int(product)],
                facets.stars[review],
            ]
            for mention in mentions:
                polarity = "complaint" if mention.polarity == COMPLAINT else "praise"
                quote = "".join(extract_quote(text, mention))
                yield [self._labels[mention.topic], polarity, quote, *metadata]

    def list_notes(self) -> Iterator[Row]:
        """Yield the paragraphs on the source, the method and any truncated sheet."""
        lines = [describe_source(self._findings), *describe_methods(self._findings)]
        lines.append("To see the reviews behind a number, filter the sheet Reviews.")
        if (count := int((self._findings.mentions["topic"] != ANY).sum())) > MAX_QUOTES:
            lines.append(
                f"That sheet holds a sample: {MAX_QUOTES:,} of the {count:,} complaints and "
                "compliments. The other sheets count them all."
            )
        if (count := len(self._facets.product_names)) > _MAX_PRODUCTS:
            lines.append(
                f"Of {count:,} products, the {_MAX_PRODUCTS:,} most reviewed are compared."
            )
        return ([line] for line in lines)
