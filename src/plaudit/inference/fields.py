"""Map the fields of an input row to the analyzer's inputs: text, id, question and aspects.

Files, Python mappings and HTTP requests all use this mapping.
"""

from collections.abc import Collection, Mapping
from typing import Any

from plaudit.data.tables.columns import TEXT_FIELDS, normalize_name

RoleColumns = dict[str, list[str]]
"""For each input that a row has, the columns that may supply it, in order of priority."""


def find_role_columns(
    names: Collection[str],
    text_column: str | None = None,
    is_explicit: bool = False,
    aspect_column: str | None = None,
) -> RoleColumns:
    """Find the candidate columns for each input among `names`, ignoring case and punctuation.

    `text_column` is the column of a whole table. The standard text fields are its fallbacks,
    unless the user named it, which `is_explicit` states.
    """
    names_by_key = {normalize_name(name): name for name in reversed(list(names))}
    text_keys = [] if is_explicit else [key for key in TEXT_FIELDS if key in names_by_key]
    # An `answer` without a `question` may be the seller's reply to a rating without text.
    if "question" not in names_by_key and (text_column or len(text_keys) > 1):
        text_keys = [key for key in text_keys if key != "answer"]
    keys_by_role = {
        "text": [text_column, *text_keys] if text_column else text_keys,
        "id": ["id", "reviewid"],
        "question": ["question"],
        "aspects": [aspect_column or "aspects"],
    }
    role_columns: RoleColumns = {}
    for role, keys in keys_by_role.items():
        matches = (key if key in names else names_by_key.get(normalize_name(key)) for key in keys)
        assigned = [columns[0] for columns in role_columns.values()]
        if columns := [name for name in matches if name and name not in assigned]:
            role_columns[role] = columns
    return role_columns


def select_inputs(fields: Mapping[str, Any], role_columns: RoleColumns) -> dict[str, Any]:
    """Return the first non-null value of each role's columns, or None if all are null.

    Fallbacks serve dumps that a data frame has joined, which have each other's fields as nulls.
    """
    has_question = any(fields[name] is not None for name in role_columns.get("question", ()))
    inputs = {}
    for role, (first, *fallbacks) in role_columns.items():
        names = [name for name in fallbacks if has_question or normalize_name(name) != "answer"]
        values = (fields[name] for name in (first, *names))
        inputs[role] = next((value for value in values if value is not None), None)
    return inputs
