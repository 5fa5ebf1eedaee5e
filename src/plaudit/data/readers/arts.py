"""ARTS: one JSON object whose entries are test aspects and adversarial copies of them."""

import re
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from plaudit.data.limits import parse_json
from plaudit.data.lines import MAX_LINE_LENGTH, read_lines
from plaudit.data.readers import fields
from plaudit.data.readers.fields import Notes, read_label, read_offset, read_text
from plaudit.errors import PlauditError
from plaudit.records import Aspect, Review
from plaudit.text.mentions import find_nearest_occurrences


def read_arts(path: Path, notes: Notes, encoding: str | None) -> Iterator[Review]:
    """Yield one review per entry. Adversarial copies (`_adv1` to `_adv3`) share a group."""
    buffer = StringIO()
    for _, line in read_lines(path, encoding):
        if buffer.tell() + buffer.write(f"{line}\n") > MAX_LINE_LENGTH:
            raise PlauditError(
                f"{path} is one JSON object of more than {MAX_LINE_LENGTH:,} characters. "
                "Write one object on each line instead."
            )
    try:
        entries = parse_json(buffer.getvalue())
    except (ValueError, RecursionError) as error:
        raise PlauditError(f"{path} is not valid JSON ({error}). Download it again.") from None
    for key, entry in entries.items():
        entry_id = fields.replace_surrogates(key)
        row = fields.normalize_keys(entry) if isinstance(entry, dict) else {}
        location = f"{path.name} entry {entry_id}"
        text, term = (read_text(row.get(name), location) or "" for name in ("sentence", "term"))
        start, end = (read_offset(row.get(name), name, location) for name in ("from", "to"))
        if text[start:end] != term:
            if not (mentions := find_nearest_occurrences(text, term, start)):
                notes["ARTS entries left out, as their sentence lacks their term"] += 1
                continue
            notes["ARTS offsets moved to the nearest mention of their term"] += 1
            start, end = mentions[0]
        aspect = Aspect(term, start, end, read_label(row.get("polarity")))
        group = re.sub(r"_adv\d$", "", entry_id)
        yield Review(entry_id, text, (aspect,), group=group, location=location)
