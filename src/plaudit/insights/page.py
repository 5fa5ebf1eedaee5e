"""Render the report as one HTML page, which embeds its data and recomputes it under filters."""

import base64
import gzip
import hashlib
import json
import math
import zlib
from dataclasses import asdict
from functools import partial
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plaudit.insights.findings import Findings
from plaudit.insights.quotes import iterate_reviews, select_quotes
from plaudit.insights.reviews import COMPLAINT, PRAISE
from plaudit.insights.statistics import PARAMETERS, TopicStatistics, compute_intervals
from plaudit.insights.summary import describe_methods, describe_source
from plaudit.io.templating import create_template_environment

MAX_BYTES = 14_000_000
# With millions of results the counts alone exceed MAX_BYTES. Texts still get this much.
MIN_TEXT_BYTES = 2_000_000
_MARKUP_BYTES = 300_000
_SCRIPTS = ["elements", "statistics", "reader", "charts", "rankings", "comparisons", "main"]
_GZIP_WBITS = 31

_encode_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def render_page(findings: Findings) -> tuple[str, int]:
    """Return the page's HTML, and the number of review texts that fit in it."""
    statistics = TopicStatistics(findings)
    counts = _compress_text(_encode_json(_serialize_counts(findings, statistics)))
    plotly = ""
    if findings.reviews.facets.has_dates:
        from plotly.offline import get_plotlyjs

        plotly = _compress_text(get_plotlyjs())
    available_bytes = MAX_BYTES - _MARKUP_BYTES - len(counts) - len(plotly)
    texts, text_count = _compress_reviews(findings, max(available_bytes, MIN_TEXT_BYTES))
    script = "\n".join(_read_asset(f"{name}.js") for name in _SCRIPTS)
    template = create_template_environment("plaudit.insights").get_template("page.j2")
    page = template.render(
        findings=findings,
        statistics=statistics,
        source=describe_source(findings),
        methods=describe_methods(findings),
        select_quotes=partial(select_quotes, findings),
        compute_intervals=compute_intervals,
        text_count=text_count,
        style=_read_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        payloads={"counts": counts, "texts": texts, "plotly": plotly},
    )
    return page, text_count


def _serialize_counts(findings: Findings, statistics: TopicStatistics) -> dict[str, Any]:
    """Build the JSON that statistics.js reads. Sorted indices are delta-encoded to compress."""

    def encode_deltas(indices: ArrayLike) -> list[int]:
        return list(np.diff(indices, prepend=0).tolist())

    def encode_facet(facet: NDArray[np.float64]) -> list[float | None] | None:
        if np.isnan(facet).all():
            return None
        return [None if math.isnan(x) else int(x) if x.is_integer() else x for x in facet.tolist()]

    topics = list(map(asdict, findings.topics))
    for index, topic in enumerate(topics):
        topic["reviewDeltas"] = {
            polarity: encode_deltas(statistics.get_reviews(index, polarity))
            for polarity in (COMPLAINT, PRAISE)
        }
    facets = findings.reviews.facets
    return {
        "parameters": asdict(PARAMETERS),
        "rowDeltas": encode_deltas(findings.reviews.row_numbers),
        "days": encode_facet(facets.days),
        "stars": encode_facet(facets.stars),
        "products": encode_facet(facets.products),
        "productNames": facets.product_names,
        "topics": topics,
    }


def _compress_reviews(findings: Findings, max_bytes: int) -> tuple[str, int]:
    """Encode reviews as gzipped JSON Lines in Base64 up to `max_bytes`, and count them."""
    compressor, compressed, count = zlib.compressobj(wbits=_GZIP_WBITS), bytearray(), 0
    for review, text, mentions in iterate_reviews(findings):
        line = _encode_json([review, findings.reviews.ids[review], text, mentions])
        compressed += compressor.compress(f"{line}\n".encode())
        count += 1
        if len(compressed) * 4 / 3 > max_bytes:
            break
    return base64.b64encode(compressed + compressor.flush()).decode(), count


def _compress_text(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _read_asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")
