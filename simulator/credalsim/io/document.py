"""YAML as plain data that remembers where each item stood.

Every scalar stays text until the schema says what it is, so ids such as `no`, `007` and `1.10` survive.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from credalsim.errors import InputError, Problem
from credalsim.io.import_report import ImportReport
from credalsim.io.limits import ALIASED, NESTING, YAML_SIZE
from credalsim.io.text import read_text

KeyPath = tuple[str | int, ...]

NULLS = ("", "~", "null", "Null", "NULL")
# A long text counts as one item for every so many letters.
LETTERS_PER_ITEM = 100
# JSON writes an emoji as two escapes, which YAML parsers refuse.
SURROGATE_PAIR = re.compile(r"(?<!\\)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
LONE_SURROGATE = re.compile(r'(?<!\\)\\u[dD][89a-fA-F][0-9a-fA-F]{2}(?=[^"\n]*")')


@dataclass
class Document:
    """The data of a scenario or a sweep, with the line and column of each item that came from a file."""

    data: Any
    source: str = ""
    positions: dict[KeyPath, tuple[int, int]] = field(default_factory=dict)
    overridden: list[KeyPath] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    report: ImportReport = field(default_factory=ImportReport)
    """Of the files that it names, once it has been built into a scenario."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """Of the code that a saved run was made with."""

    def place(self, path: KeyPath) -> str:
        """Where an item is, such as `clinic.yaml:12:9, rule.epsilon`."""
        prefixes = [path[:length] for length in range(len(path), 0, -1)]
        origin = self.source
        if any(prefix in self.overridden for prefix in prefixes):
            origin += " (overridden)"
        elif position := next((self.positions[p] for p in prefixes if p in self.positions), None):
            origin += f":{position[0] + 1}:{position[1] + 1}"
        return ", ".join(filter(None, [origin.strip(), ".".join(map(str, path))]))


def read_yaml(path: Path, source: str) -> Document:
    """A scenario or a sweep. It is named after its file unless it says otherwise."""
    document = parse_yaml(read_text(path, YAML_SIZE), source)
    if isinstance(document.data, dict):
        document.data = {"name": path.stem, **document.data}
    return document


def parse_yaml(text: str, source: str) -> Document:
    """Parse the text, or raise InputError. `source` is what messages call it."""
    text = SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    if half := LONE_SURROGATE.search(text):
        line = text.count("\n", 0, half.start()) + 1
        raise InputError(Problem(f"{source}:{line}", f"{half[0]} is only half of a character"))
    # The C parser is 15 times faster, but refuses some YAML 1.2, such as {code: rules.py:mine}.
    with suppress(YAMLError):
        return _build(YAML(typ="safe").parse(text), source)
    try:
        return _build(YAML(typ="safe", pure=True).parse(text), source)
    except MarkedYAMLError as error:
        raise InputError(_syntax_problem(error, text, source)) from None
    except YAMLError as error:
        raise InputError(Problem(source, f"this is not YAML text: {str(error).splitlines()[0]}")) from None


def _build(stream: Iterator[Any], source: str) -> Document:
    document = Document(None, source)
    builder = _Builder(stream, document)
    for event in stream:
        if isinstance(event, events.NodeEvent):
            if document.data is not None:
                raise builder.error(event, "a second YAML document starts here; a file holds one scenario")
            try:
                document.data = builder.build(event, ())
            except RecursionError:
                raise builder.error(event, "the file is nested more deeply than Python can follow") from None
    return document


def _syntax_problem(error: MarkedYAMLError, text: str, source: str) -> Problem:
    mark = error.problem_mark
    cause = f"this is not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line != mark.line:
        cause += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    if "".join(text.splitlines()[mark.line : mark.line + 1]).lstrip(" ").startswith("\t"):
        cause += "; indent with spaces, not tabs"
    elif "\N{NO-BREAK SPACE}" in text:
        line = text.count("\n", 0, text.index("\N{NO-BREAK SPACE}")) + 1
        cause += f"; line {line} has a no-break space, which may have to be a plain one"
    elif "mapping values are not allowed" in cause:
        cause += "; check the indentation, and put quotes around text that has a colon"
    return Problem(f"{source}:{mark.line + 1}:{mark.column + 1}", cause)


class _Builder:
    def __init__(self, stream: Iterator[Any], document: Document) -> None:
        self._stream, self._document = stream, document
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        """Each with its value, its count of items and its depth."""
        self._items = self._aliased = self._deepest = 0
        self._most_nesting = NESTING.value

    def build(self, event: Any, path: KeyPath) -> Any:
        self._document.positions.setdefault(path, (event.start_mark.line, event.start_mark.column))
        if isinstance(event, events.AliasEvent):
            return self._aliased_value(event, len(path))
        items, outer = self._items, self._deepest
        self._items, self._deepest = items + 1, len(path)
        if len(path) > self._most_nesting:
            raise self.error(event, str(NESTING.fault(len(path), "the file is nested")))
        if isinstance(event, events.ScalarEvent):
            # No list in a scenario takes a null, so there it is an id.
            is_null = not event.style and event.value in NULLS and not (path and isinstance(path[-1], int))
            value: Any = None if is_null else event.value
            self._items += len(event.value) // LETTERS_PER_ITEM
        elif isinstance(event, events.SequenceStartEvent):
            value = [self.build(item, (*path, index)) for index, item in enumerate(self._until_end())]
        else:
            value = self._mapping(path)
        if event.anchor:
            self._anchors[event.anchor] = value, self._items - items, self._deepest - len(path)
        self._deepest = max(outer, self._deepest)
        return value

    def _aliased_value(self, event: Any, depth: int) -> Any:
        """It is shared and not copied, but whatever reads it later goes through all of it each time."""
        if event.anchor not in self._anchors:
            raise self.error(event, f"the alias *{event.anchor} has no anchor before it")
        value, items, inner_depth = self._anchors[event.anchor]
        self._items, self._aliased = self._items + items, self._aliased + items
        self._deepest = max(self._deepest, depth + inner_depth)
        too_many = ALIASED.fault(self._aliased, "the aliases expand to")
        if cause := too_many or NESTING.fault(self._deepest, "the file is nested"):
            raise self.error(event, cause)
        return value

    def error(self, event: Any, cause: str) -> InputError:
        mark = event.start_mark
        return InputError(Problem(f"{self._document.source}:{mark.line + 1}:{mark.column + 1}", cause))

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._until_end():
            if not isinstance(event, events.ScalarEvent):
                raise self.error(event, "a key must be a plain name")
            if event.value in mapping:
                self._document.problems += self.error(event, f"the key {event.value!r} is repeated").problems
            self._document.positions[(*path, event.value)] = event.start_mark.line, event.start_mark.column
            mapping[event.value] = self.build(next(self._stream), (*path, event.value))
        merged = mapping.get("<<")
        parents: list[Any] = merged if isinstance(merged, list) else [merged]
        if all(isinstance(parent, dict) for parent in parents):
            del mapping["<<"]
            for parent in parents:
                mapping = {**parent, **mapping}
        return mapping

    def _until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self._stream), events.CollectionEndEvent):
            yield event
