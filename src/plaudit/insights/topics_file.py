"""Read the user's topics from plain text, YAML, JSON or a table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import zip_longest
from pathlib import Path

from ruamel.yaml import YAMLError

from plaudit.config.params_file import load_yaml
from plaudit.data.lines import read_lines
from plaudit.data.readers.fields import replace_surrogates
from plaudit.data.tables.columns import Cells
from plaudit.data.tables.delimited import split_cells
from plaudit.errors import PlauditError
from plaudit.insights.terms import Key, make_key

MAX_BYTES = 1_000_000

Entry = tuple[str, list[str]]
"""A topic's name, and terms that may still be joined by commas."""

_HINT = "Write a line for each topic, such as `Battery: battery, charger`."
_TERM_SEPARATOR = re.compile(r"[,;|\t\n，；、]")
_TOPIC_LINE = re.compile(r"(.+?)\s*(?:[:=：]|->)\s*(.*)")
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
_TOPIC_HEADINGS = set(map(make_key, ["topic", "topic name", "name", "theme", "category", "group"]))
_TOPIC_HEADINGS |= set(map(make_key, ["主题", "话题", "类别"]))
_TERM_HEADINGS = set(map(make_key, ["term", "keyword", "word", "aspect", "synonym", "phrase"]))
_TERM_HEADINGS |= set(map(make_key, ["alias", "aliases", "关键词", "词", "词语"]))


def read_topics(path: Path, encoding: str | None = None) -> dict[str, list[str]]:
    """Return each topic's terms. A term under two topics raises PlauditError."""
    if path.stat().st_size > MAX_BYTES:
        raise PlauditError(f"{path} exceeds the limit of {MAX_BYTES:,} bytes for topics. {_HINT}")
    topics: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    topic_of_key: dict[Key, str] = {}
    for name, cells in _read_entries(path, encoding):
        name = names.setdefault(_clean_text(name).casefold(), _clean_text(name))
        terms = [_clean_text(term) for cell in cells for term in _TERM_SEPARATOR.split(cell)]
        terms = list(filter(make_key, terms))
        if make_key(name) == make_key("topic"):  # a heading
            continue
        if not name:
            raise PlauditError(f"{path} has a topic without a name. {_HINT}")
        topics.setdefault(name, []).extend(terms)
        for term in terms:
            if (existing := topic_of_key.setdefault(make_key(term), name)) != name:
                raise PlauditError(
                    f"{path} has {term!r} under both {existing!r} and {name!r}, counting plurals "
                    "and other suffixes as one word. Keep it under one."
                )
    if not topics:
        raise PlauditError(f"{path} holds no topic. {_HINT}")
    return topics


def _clean_text(text: str) -> str:
    return replace_surrogates(text.strip().strip("\"'“”[]* "))


def _read_entries(path: Path, encoding: str | None) -> Iterable[Entry]:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods", ".docx"):
        from plaudit.data.tables.excel import read_first_sheet

        with path.open("rb") as file:
            return _parse_table(read_first_sheet(file, str(path)), path)
    lines = [line for _, line in read_lines(path, encoding)]
    if suffix in (".csv", ".tsv"):
        return _parse_table(split_cells(lines), path)
    if suffix not in (".yaml", ".yml", ".json"):
        return _parse_lines(lines)
    try:
        return list(_parse_tree(load_yaml(StringIO("\n".join(lines)), "base") or [], path))
    except YAMLError as error:
        raise PlauditError(f"{path} is not valid YAML or JSON. Fix it here:\n{error}") from None


def _parse_tree(node: object, path: Path) -> Iterator[Entry]:
    """Yield the topics of a YAML or JSON node: a mapping, a list, or records with a name."""

    def list_terms(value: object) -> list[str]:
        if isinstance(value, dict) and (
            keys := [key for key in value if is_heading(key, _TERM_HEADINGS)]
        ):
            value = value[keys[0]]
        terms = value if isinstance(value, list) else [value]
        if not all(isinstance(term, str) for term in terms):
            raise PlauditError(f"{path} has {value!r:.80} where terms belong. {_HINT}")
        return list(map(str, terms))

    def is_heading(key: object, headings: set[Key]) -> bool:
        return make_key(str(key)) in headings

    if isinstance(node, list):
        for child in node:
            yield from _parse_tree(child, path)
    elif not isinstance(node, dict):
        yield from _parse_lines([str(node)])
    elif len(node) == 1 and is_heading(next(iter(node)), _TOPIC_HEADINGS):
        yield from _parse_tree(next(iter(node.values())), path)
    elif (
        name := next((node[key] for key in node if is_heading(key, _TOPIC_HEADINGS)), None)
    ) and any(is_heading(key, _TERM_HEADINGS) for key in node):
        yield str(name), list_terms(node)
    else:
        yield from ((str(key), list_terms(value)) for key, value in node.items())


def _parse_lines(lines: list[str]) -> Iterator[Entry]:
    """Yield the topics of lines that hold a name and terms, or a heading and terms below it."""
    heading = ""
    for line in lines:
        bullet = _BULLET.match(line)
        text = line[bullet.end() if bullet else 0 :].strip()
        is_nested = bool(bullet) or line[:1].isspace()
        if not any(map(str.isalnum, text)):
            continue
        if text.startswith("#"):  # a comment, unless terms follow
            heading = text.lstrip("#")
        elif match := _TOPIC_LINE.fullmatch(text):
            heading = match[1]
            yield heading, [match[2]]
        elif heading and is_nested:
            yield heading, [text]
        else:
            first, *rest = _TERM_SEPARATOR.split(text)
            heading = "" if is_nested else first
            yield first, rest


def _parse_table(cells: Sequence[Cells], path: Path) -> Iterator[Entry]:
    """Yield the topics of a table that has headings, or else a topic in each row or column."""
    rows = [[cell.strip() for cell in row] for row in cells if make_key("".join(row))]
    for row_number, headings in enumerate(rows, 1):
        keys = [make_key(re.sub(r"\d", "", heading)) for heading in headings]
        name_index = next((index for index, key in enumerate(keys) if key in _TOPIC_HEADINGS), None)
        if name_index is not None and _TERM_HEADINGS.intersection(keys):
            ignored = {index for index, key in enumerate(keys) if key and key not in _TERM_HEADINGS}
            name = ""
            for row in rows[row_number:]:
                name = "".join(row[name_index : name_index + 1]) or name  # merged cells are blank
                yield name, [cell for index, cell in enumerate(row) if index not in ignored]
            return
    columns = [list(column) for column in zip_longest(*rows, fillvalue="") if any(column)]
    row_score, column_score = map(_count_name_matches, (rows, columns))
    if row_score == column_score and len(rows) > 1 and len(columns) > 1:
        raise PlauditError(
            f"{path} may hold a topic in each row or in each column. Give it a row for each "
            "topic, under the headings `topic` and `terms`."
        )
    for name, *terms in columns if column_score > row_score else rows:
        yield from [(name, terms)] if terms else _parse_lines([name])


def _count_name_matches(groups: list[list[str]]) -> int:
    """Count the groups whose name shares a stem with a term, to infer a table's orientation."""
    return sum(
        any(set(make_key(name)) & set(make_key(term)) - {""} for term in terms if term != name)
        for name, *terms in groups
    )
