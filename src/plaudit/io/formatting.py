"""Format scores as text and as Markdown tables that are aligned for a terminal."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev


def format_mean_and_stdev(scores: Sequence[float]) -> str:
    """Format the mean of `scores` and, if there are several, their standard deviation."""
    deviation = f" ± {format_cell(stdev(scores))}" if len(scores) > 1 else ""
    return format_cell(fmean(scores)) + deviation


def format_table(rows: Sequence[Mapping[str, object]]) -> str:
    """Format `rows` as a Markdown table with a column for each key. Missing cells are blank."""
    header = list(dict.fromkeys(key for row in rows for key in row))
    cells = [header, *([format_cell(row.get(key, "")) for key in header] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(
        f"| {' | '.join(map(str.ljust, line, widths, strict=True))} |" for line in cells
    )


def format_cell(value: object) -> str:
    """Format a float as a percentage with one decimal, and any other value with `str`."""
    return f"{100 * value:.1f}" if isinstance(value, float) else str(value)


def format_scores(scores: Mapping[str, float]) -> str:
    """Format `scores` as in "accuracy 91.2, macro_f1 88.0"."""
    return ", ".join(f"{name} {format_cell(score)}" for name, score in scores.items())
