"""Read a params.yaml, and report all of its errors with their line numbers."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from typing import IO, Any

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError, events

from plaudit.config.installation import format_version_pin
from plaudit.config.project import Project
from plaudit.config.settings import (
    NO_VECTORS,
    PROJECT_FORMAT,
    SECTIONS,
    KeyPath,
    Params,
    PromotionSettings,
    describe_errors,
)
from plaudit.errors import PlauditError, suggest_choice

MAX_YAML_BYTES = 1_000_000
MAX_YAML_DEPTH = 50
MAX_YAML_SIZE = 10_000_000
"""In characters, with each alias expanded. Each value counts as ten more than its length."""

type Errors = Iterable[tuple[KeyPath, str]]

# The sections in which the value of each key must name an entry.
_REFERENCES = {
    "dataset": ("datasets",),
    "corpora": ("corpora",),
    **dict.fromkeys(("general", "domain"), ("vectors", "corpora")),
    **dict.fromkeys(("extractor", "polarity", "teacher"), ("experiments",)),
}


def load_yaml(source: IO[Any], loader_type: str = "rt") -> Any:
    """Parse YAML with one of ruamel's loaders. Raise YAMLError if it is invalid or too large."""
    try:
        _check_expanded_size(source)
        source.seek(0)
        return YAML(typ=loader_type).load(source)
    # Such as the date 2020-13-45, `!!bool maybe`, or a list as a key.
    except (ValueError, LookupError, TypeError, AssertionError, AttributeError) as error:
        raise YAMLError(str(error)) from None


def _check_expanded_size(source: IO[Any]) -> None:
    """Raise if the document exceeds the limits on depth or size once its aliases are expanded."""
    size, anchor_sizes = 0, dict[str, int]()
    open_collections: list[tuple[str, int]] = []
    for event in YAML(typ="base").parse(source):
        if isinstance(event, events.AliasEvent):
            size += anchor_sizes.get(event.anchor, 0)
        elif isinstance(event, events.ScalarEvent):
            anchor_sizes[event.anchor] = 10 + len(event.value)
            size += anchor_sizes[event.anchor]
        elif isinstance(event, events.CollectionStartEvent):
            open_collections.append((event.anchor, size))
            anchor_sizes[event.anchor] = MAX_YAML_SIZE  # an alias inside its anchor is infinite
            size += 10
        elif isinstance(event, events.CollectionEndEvent):
            anchor, start_size = open_collections.pop()
            anchor_sizes[anchor] = size - start_size
        location = f"line {event.start_mark.line + 1}"
        if len(open_collections) > MAX_YAML_DEPTH:
            raise YAMLError(f"{location} is nested more than {MAX_YAML_DEPTH} deep.")
        if size > MAX_YAML_SIZE:
            raise YAMLError(f"{location}: its aliases expand to over {MAX_YAML_SIZE:,} characters.")


class ParamsFile:
    """A validated params.yaml. Each of the `validators` yields further errors to report with it."""

    def __init__(self, path: Path, *validators: Callable[[ParamsFile], Errors]) -> None:
        self.path = path
        self._document = _read_document(path)
        self._invalid_entries: set[tuple[str, str]] = set()
        errors: list[tuple[KeyPath, str]] = []
        try:
            self.params = Params.model_validate(self._document)
        except ValidationError as error:
            errors += describe_errors(error)
            try:
                self.params = self._parse_valid_entries(errors)
            except ValidationError, TypeError:
                raise self._create_error(errors) from None
        errors += self._find_reference_errors()
        errors += [error for validator in validators for error in validator(self)]
        if errors:
            raise self._create_error(errors)

    def get_entry[T](self, entries: Mapping[str, T], name: str, section: str) -> T:
        """Return the entry `name`, or raise with a hint that cites the line of `section`."""
        if errors := list(_check_name(name, entries, [section])):
            raise self._create_error(errors)
        return entries[name]

    def find_dvc_errors(self) -> Errors:
        """Yield the errors in settings that Plaudit could read, but DVC would reject or ignore."""
        for section in SECTIONS:
            keys = ["vectors", "files"] if section == "vectors" else [section]
            for name in self.params.get_section(section):
                if "." in name or name.isdecimal():
                    message = "DVC cannot track a name that is a number or has a dot. Rename it."
                    yield [*keys, int(name) if name.isdecimal() else name], message
        for section in "datasets", "corpora":
            if self._document.get(section, {}) is None:
                yield [section], "DVC rejects an empty section. Remove this line."
        path = self.path.parent / self.params.code
        if not path.exists():
            yield ["code"], f"{self.params.code} is missing. Name constraints.txt."
        content = path.read_text("utf-8", errors="replace") if path.is_file() else ""
        pin = re.search(r"plaudit==\S+  # code \w+", content)
        if pin and pin[0] != format_version_pin():
            hint = "Install that one, or run `plaudit upgrade`, after which every stage reruns."
            yield ["code"], f"{path} pins `{pin[0]}`, which is not the installed Plaudit. {hint}"

    def _parse_valid_entries(self, errors: Errors) -> Params:
        """Parse the document without the entries that have `errors`, to find errors in the rest."""
        document = deepcopy(self._document)
        for (section, *keys), _ in filter(lambda error: error[0], errors):
            if section in SECTIONS and section != "vectors" and keys:
                entries = {str(name): entry for name, entry in document.get(section, {}).items()}
                document[section] = {name: entries[name] for name in entries if name != keys[0]}
                self._invalid_entries.add((str(section), str(keys[0])))
            elif section in ("promotion", "tables", "downloads", "parser"):
                document.pop(section, None)
        return Params.model_validate(document)

    def _find_reference_errors(self) -> Errors:
        params, vectors = self.params, self.params.vectors
        names = {section: list(params.get_section(section)) for section in SECTIONS}
        names["vectors"] = [NO_VECTORS, *vectors.pipelines, *vectors.files]
        for section, name in self._invalid_entries:
            names[section].append(name)
        for sections in ("vectors", "corpora"), ("experiments", "analyzers", "students"):
            counts = Counter[str]()
            for section in sections:
                counts.update(names[section])
                for name in dict.fromkeys(name for name in names[section] if counts[name] > 1):
                    yield [section], f"the name {name!r} is taken. Choose another."
        for section in "experiments", "analyzers", "students":
            for name, entry in params.get_section(section).items():
                for key, value in filter(lambda item: item[0] in _REFERENCES, entry):
                    choices = [choice for target in _REFERENCES[key] for choice in names[target]]
                    for reference in [value] if isinstance(value, str) else value:
                        yield from _check_name(reference, choices, [section, name, key])
        for name, corpus in params.corpora.items():
            if corpus.dataset:
                yield from _check_name(corpus.dataset, names["datasets"], ["corpora", name, "path"])
        for title, rows in params.tables.items():
            for row in rows:
                if not params.list_runs(row):
                    yield from _check_name(row, names["experiments"], ["tables", title, row])

    def _create_error(self, errors: Errors) -> PlauditError:
        """Return one exception with a line for each of the `errors`, in the order of the file."""
        lines = []
        for keys, message in errors:
            node, line_index = self._document, 0
            for key in keys:
                if not isinstance(node, Mapping) or key not in node:
                    break
                line_index = (node.lc.data or {}).get(key, [line_index])[0]  # type: ignore[attr-defined]
                node = node[key]
            location = f"{self.path} line {line_index + 1}, {'.'.join(map(str, keys))}"
            lines.append((line_index, f"{location.removesuffix(', ')}: {message}"))
        return PlauditError("\n".join(line for _, line in sorted(lines, key=lambda item: item[0])))


def _read_document(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_YAML_BYTES:
            raise PlauditError(f"{path} has more than {MAX_YAML_BYTES:,} bytes. Shorten it.")
        with path.open("rb") as source:
            document = load_yaml(source)
    except FileNotFoundError:
        raise PlauditError(
            f"{path} does not exist. Run this in a project, or make one with `plaudit init`."
        ) from None
    except YAMLError as error:
        raise PlauditError(f"{path} is not valid YAML:\n{error}") from None
    # Checked first, because the settings of a newer format would be reported as unknown keys.
    version = document.get("format") if isinstance(document, Mapping) else None
    if isinstance(version, int) and version > PROJECT_FORMAT:
        raise PlauditError(
            f"{path} has project format {version}, and this Plaudit reads up to "
            f"{PROJECT_FORMAT}. Upgrade Plaudit."
        )
    return document


def _check_name(
    name: str, choices: Collection[str], keys: KeyPath
) -> Iterator[tuple[KeyPath, str]]:
    if name not in choices:
        yield keys, f"there is no {name!r}. {suggest_choice(name, choices)}"


def load_promotion_rules() -> PromotionSettings:
    """Return the `promotion` settings of the current project, or the defaults outside one."""
    project = Project.find()
    return ParamsFile(project.params).params.promotion if project.exists() else PromotionSettings()
