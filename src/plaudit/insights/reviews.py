"""Collect results into arrays: texts, aspect and sentence spans, and metadata columns."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plaudit.data.readers.fields import replace_surrogates
from plaudit.errors import PlauditError
from plaudit.insights.columns import ColumnOptions, FacetCollector, Facets

MAX_RESULTS = 2_000_000
COMPLAINT, PRAISE = 1, 2
"""The bit flags of a polarity. A conflict has both, and a neutral span has neither."""

_POLARITY_FLAGS = {"negative": COMPLAINT, "positive": PRAISE, "conflict": COMPLAINT | PRAISE}
_POLARITY_FLAGS |= {"neutral": 0, "": 0}
_SPAN_FIELDS = ["review", "start", "end", "polarity", "confidence", "term"]
_STATUS_LABELS = {"unsupported_language": "in another language", "empty": "blank"}

Table = NDArray[np.void]
"""A NumPy structured array."""


@dataclass(frozen=True)
class Reviews:
    """The results whose status is "ok". `row_numbers` are their 1-based rows in the file.

    `aspects` and `sentences` have the fields review, start, end, polarity, confidence (in
    percent) and term (an index into `terms`), and are sorted by review and start.
    """

    file_name: str
    row_numbers: list[int]
    ids: list[str]
    texts: list[str]
    terms: list[str]
    aspects: Table
    sentences: Table
    facets: Facets
    models: list[str]
    skipped_counts: Counter[str]


def collect_reviews(
    results: Iterable[Mapping[str, Any]], path: Path, options: ColumnOptions
) -> Reviews:
    """Validate `results`, which were read from `path`, and collect them in one pass."""
    row_numbers, ids, texts = list[int](), list[str](), list[str]()
    models, skipped_counts = Counter[str](), Counter[str]()
    aspects, sentences = _SpanBuffer(), _SpanBuffer()
    facets = FacetCollector(path, options)
    for row_number, result in enumerate(results, 1):
        if row_number > MAX_RESULTS:
            raise PlauditError(
                f"{path} exceeds the limit of {MAX_RESULTS:,} results. Report on a part of it."
            )
        try:
            if (status := result["status"]) != "ok":
                skipped_counts[_STATUS_LABELS.get(status, str(status))] += 1
                continue
            text = replace_surrogates(result["text"])
            # If the model classifies no sentences, the whole text counts as one.
            document: dict[str, Any] = {"start": 0, "end": len(text)}
            if not result.get("aspects"):
                document |= {key: result.get(key) for key in ("polarity", "confidence")}
            for sentence in result.get("sentences") or [document]:
                sentences.append(len(texts), len(text), sentence)
            for aspect in result.get("aspects") or ():
                aspects.append(len(texts), len(text), aspect, aspect["term"].strip())
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise PlauditError(
                f"{path} row {row_number} is not a result of `plaudit analyze` ({cause}). "
                "Analyse the reviews, and report on the file that it writes."
            ) from None
        row_numbers.append(row_number)
        ids.append(replace_surrogates(str(result.get("id", row_number))))
        texts.append(text)
        models[str(result.get("model") or "")] += 1
        facets.add_result(row_number, result)
    if not texts:
        raise PlauditError(
            f"{path} holds no analysed review ({format_counts(skipped_counts) or 'no rows'}). "
            "Run `plaudit analyze` on reviews in the model's language."
        )
    return Reviews(
        replace_surrogates(path.name),
        row_numbers,
        ids,
        texts,
        list(map(replace_surrogates, aspects.term_indices)),
        aspects.to_table(),
        sentences.to_table(),
        facets.build_facets(row_numbers),
        [replace_surrogates(model) for model, _ in models.most_common() if model],
        skipped_counts,
    )


def format_counts(counts: Counter[str]) -> str:
    """Format counts in descending order, as in "3 blank, 1 in another language"."""
    return ", ".join(f"{count:,} {label}" for label, count in counts.most_common())


class _SpanBuffer:
    """Accumulates spans as packed 32-bit integers, which need far less memory than tuples."""

    def __init__(self) -> None:
        self._values = array("i")
        self.term_indices: dict[str, int] = {}

    def append(self, review: int, length: int, span: Mapping[str, Any], term: str = "") -> None:
        """Validate and add a span of the review at index `review`, of `length` characters."""
        start, end = span["start"], span["end"]
        if not 0 <= start <= end <= length:
            raise ValueError(f"characters {start} to {end} are not in its text")
        if (polarity := _POLARITY_FLAGS.get(span.get("polarity") or "")) is None:
            raise ValueError(f"{span['polarity']!r:.40} is not a polarity")
        confidence = int(100 * (span.get("confidence") or 1))
        term_index = self.term_indices.setdefault(term, len(self.term_indices))
        self._values.fromlist([review, start, end, polarity, confidence, term_index])

    def to_table(self) -> Table:
        """Return the spans, sorted by review and start."""
        table = np.frombuffer(self._values, np.dtype([(name, np.int32) for name in _SPAN_FIELDS]))
        return table[np.lexsort((table["start"], table["review"]))]
