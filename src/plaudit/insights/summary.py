"""The prose that the page and the workbook share: the source, the columns and the method."""

import numpy as np

from plaudit.insights.findings import Findings
from plaudit.insights.reviews import format_counts
from plaudit.insights.statistics import PARAMETERS


def describe_source(findings: Findings) -> str:
    """State how many reviews of which file are counted, by which models, and what was skipped."""
    reviews = findings.reviews
    count = "1 review" if len(reviews.texts) == 1 else f"{len(reviews.texts):,} reviews"
    models = (
        f"the {'models' if len(reviews.models) > 1 else 'model'} {' and '.join(reviews.models)}"
    )
    if not reviews.models:
        models = "a model that these results do not name"
    text = f"{count} in {reviews.file_name}, read by {models}."
    if reviews.skipped_counts:
        text += f" Left out: {format_counts(reviews.skipped_counts)}."
    return text


def describe_columns(findings: Findings) -> str:
    """Name the columns that were read as the date, the stars and the product."""
    columns = findings.reviews.facets.column_names
    descriptions = (f"{role} {name!r}" if name else f"no {role}" for role, name in columns.items())
    return f"Columns read: {', '.join(descriptions)}."


def describe_methods(findings: Findings) -> list[str]:
    """Return the paragraphs that explain how to read the report, followed by its notes."""
    paragraphs = [
        "A count is a number of reviews. A review counts once for a topic's complaints and once "
        "for its praise, however often it repeats itself. Mixed feelings count as both.",
        "Ranges are 95% intervals. They allow for chance in who wrote a review, and not for the "
        "model's mistakes: read some of the reviews behind a number before you act on it.",
        f"A small sample is a count under {PARAMETERS.min_count}, or a share or average of fewer "
        f"than {PARAMETERS.min_total} reviews.",
        "Quotes are the sentences that the model is surest of, so they are plainer than most.",
    ]
    if findings.reviews.facets.has_dates:
        paragraphs.append(
            "To find what has become worse, the last week, month, quarter and year are each set "
            "against the four before. A topic is listed if its share of complaints rose by a "
            "fifth or more, and Fisher's exact test, corrected for the number of comparisons, "
            f"rules out chance at {PARAMETERS.significance_level:.0%}."
        )
        if undated_count := np.isnan(findings.reviews.facets.days).sum():
            paragraphs.append(f"Reviews without a date ({undated_count:,}) are not in the trends.")
    return paragraphs + findings.notes
