"""Collects a scenario's mistakes, so that all are reported at once."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from credalsim.errors import InputError, Problem, first_few, unknown
from credalsim.io import values
from credalsim.io.blocks import AnyBlock
from credalsim.io.document import Document, KeyPath
from credalsim.io.files import Files
from credalsim.io.import_report import ImportReport

Value = TypeVar("Value")


class Checker:
    def __init__(self, document: Document, files: Files) -> None:
        self.place = document.place
        self.problems = list(document.problems)
        self.files = files
        self.account = ImportReport()
        self.account.extend(document.account)
        # What can be settled only when the whole scenario has been read.
        self.names_used: list[tuple[KeyPath, list[str]]] = []
        self.truth_needed: list[KeyPath] = []
        self.excused: set[str] = set()
        """Places whose problem is none after all: a table's extra column that turns out to be a parameter."""

    def add(self, problems: Iterable[Problem]) -> None:
        self.problems += first_few(problems)

    def fault(self, path: KeyPath, cause: str) -> None:
        self.problems.append(Problem(self.place(path), cause))

    def faults(self, found: Iterable[tuple[KeyPath, str]]) -> None:
        self.add(Problem(self.place(path), cause) for path, cause in found)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Note the problems that the body raises, and go on after it."""
        try:
            yield
        except InputError as error:
            self.problems += error.problems

    def read(self, reader: Callable[[Any], Value], value: Any, path: KeyPath) -> Value | None:
        try:
            return reader(value)
        except ValidationError as error:
            self.faults(
                ((*path, *detail["loc"]), detail["msg"].removeprefix("Value error, ")) for detail in error.errors()
            )
        except ValueError as error:
            self.fault(path, str(error))
        return None

    def arguments(self, listed: Iterable[Any], known: Collection[str], path: KeyPath) -> list[str]:
        """Those of the listed ids that are known."""
        return self._names(listed, lambda name: None if name in known else unknown("argument", name, known), path)

    def agents(self, given: Any, name_fault: Callable[[str], str | None], path: KeyPath) -> list[str]:
        """Those of one name, or a list, that stand for a group or an agent."""
        listed = given if isinstance(given, list | tuple) else [given]
        if not listed:
            self.fault(path, "name at least one group or agent")
        return self._names(listed, name_fault, path)

    def _names(self, listed: Iterable[Any], name_fault: Callable[[str], str | None], path: KeyPath) -> list[str]:
        names = []
        for position, item in enumerate(listed):
            if (name := self.read(values.identifier, item, (*path, position))) is None:
                continue
            if cause := name_fault(name):
                self.fault((*path, position), cause)
            else:
                names.append(name)
        return names

    def block(self, model: type[AnyBlock], data: Any, path: KeyPath) -> tuple[AnyBlock, set[str]]:
        """Validate a block. Keys that fail are returned and take their defaults, so the rest can be checked."""
        try:
            return model.model_validate(data), set()
        except ValidationError as error:
            details = error.errors()
        self.faults(((*path, *detail["loc"]), detail["msg"]) for detail in details)
        if not isinstance(data, Mapping):
            return model(), set(model.model_fields)
        failed = {str(detail["loc"][0]) for detail in details}
        return model.model_validate({k: v for k, v in data.items() if str(k) not in failed}), failed

    def named(self, mapping: Mapping[Any, Value], path: KeyPath) -> dict[str, Value]:
        """A mapping with its keys read as ids."""
        result: dict[str, Value] = {}
        for key, value in mapping.items():
            name = self.read(values.identifier, key, (*path, str(key)))
            if name in result:
                self.fault((*path, str(key)), f"{name!r} is repeated")
            elif name is not None:
                result[name] = value
        return result

    def file(self, value: Any, path: KeyPath) -> Path:
        """A path given in the scenario, which is relative to the scenario's own folder."""
        if not isinstance(value, str | PathLike):
            raise InputError(Problem(self.place(path), f"expected a file's path, but found {values.describe(value)}"))
        file = self.files.locate(str(value))
        if not file.is_file():
            raise InputError(Problem(self.place(path), f"there is no file {file}"))
        return file

    @property
    def failed(self) -> bool:
        return bool(self.error().problems)

    def error(self) -> InputError:
        return InputError(*dict.fromkeys(problem for problem in self.problems if problem.place not in self.excused))
