"""Format an error message that lists failing rows."""

from collections.abc import Sequence

MAX_LISTED_ROWS = 10


def format_row_errors(summary: str, errors: Sequence[str], error_count: int | None = None) -> str:
    """Return `summary`, the first of `errors` and the number omitted, on separate lines.

    Pass the total `error_count` if `errors` is already truncated.
    """
    lines = [summary, *errors[:MAX_LISTED_ROWS]]
    if (omitted_count := (error_count or len(errors)) - MAX_LISTED_ROWS) > 0:
        lines.append(f"and {omitted_count:,} more")
    return "\n  ".join(lines)
