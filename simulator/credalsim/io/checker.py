"""Collects a scenario's mistakes, so that all are reported at once."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from credalsim.errors import InputError, Problem, first_few, unknown
from credalsim.io.addresses import Pseudonyms
from credalsim.io.blocks import RECOVER, Block, Fault, faults_of
from credalsim.io.document import Document, KeyPath
from credalsim.io.files import Files
from credalsim.io.import_report import ImportReport
from credalsim.io.manifest import MANIFEST
from credalsim.io.table import FEW
from credalsim.words import listed as in_words

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Checker:
    """The problems found so far in one document, each with its place."""

    def __init__(self, document: Document, files: Files) -> None:
        self.place = document.place
        self.problems = list(document.problems)
        self.files = files
        self.report = ImportReport()
        self.report.extend(document.report)
        # What can be settled only when the whole scenario has been read.
        self.names_used: list[tuple[KeyPath, list[str]]] = []
        self.truth_needed: list[KeyPath] = []
        self.excused: set[str] = set()
        """Places whose problem is none after all: a table's extra column that turns out to be a parameter."""
        # A saved run must rerun under the names that it has.
        self.pseudonyms = Pseudonyms(keep=Path(document.source).name == MANIFEST)
        self._alike: list[dict[Problem, str]] = []
        self._invalid: set[KeyPath] = set()

    def add(self, problems: Iterable[Problem]) -> None:
        """Note the first few of some problems of one kind."""
        self.problems += first_few(problems)

    def add_alike(self, problems: dict[Problem, str]) -> None:
        """Note problems with one cause, each with its subject. If many are not excused, one message names them all."""
        self.problems += problems
        self._alike.append(problems)

    def fault(self, path: KeyPath, cause: str) -> None:
        """Note a problem with the key at `path`."""
        self.problems.append(Problem(self.place(path), cause))

    def faults(self, found: Iterable[Fault]) -> None:
        """Note the first few of some paths and causes."""
        self.add(Problem(self.place(path), cause) for path, cause in found)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Note the problems that the body raises, and go on after it."""
        try:
            yield
        except InputError as error:
            self.problems += error.problems

    def read[Value](self, reader: Callable[[Any], Value], value: Any, path: KeyPath) -> Value | None:
        """What the reader makes of the value, or None if it raises ValueError, which is noted."""
        try:
            return reader(value)
        except ValidationError as error:
            faults = [((*path, *inner), cause) for inner, cause in faults_of(error)]
        except ValueError as error:
            faults = [(path, str(error))]
        self._invalid.update(at[:length] for at, _ in faults for length in range(len(at) + 1))
        # A group's opinions on the wrong scale must not crowd out the mistakes in other keys.
        for _, alike in groupby(faults, lambda fault: [key for key in fault[0][:3] if isinstance(key, str)]):
            self.faults(alike)
        return None

    def validate(self, annotation: Any, data: Any, path: KeyPath) -> Any:
        """Validate data against a type. After a mistake, give what can be recovered, which may be None."""
        adapter = _adapter(annotation)
        validated = self.read(adapter.validate_python, data, path)
        if validated is None:
            with suppress(ValidationError):
                return adapter.validate_python(data, context=RECOVER)
        return validated

    def is_valid(self, path: KeyPath) -> bool:
        """Whether all at and under `path` was validated as written. If not, a further fault there may be an echo."""
        return path not in self._invalid

    def block[AnyBlock: Block](self, model: type[AnyBlock], data: Any, path: KeyPath) -> tuple[AnyBlock, set[str]]:
        """Validate a block that has no required keys, and name the keys that failed."""
        block = self.validate(model, data, path)
        if block is None:
            return model(), set(model.model_fields)
        return block, {str(at[-1]) for at in self._invalid if at and at[:-1] == path}

    def arguments(self, listed: Iterable[str], known: Collection[str], path: KeyPath) -> list[str]:
        """Those of the listed ids that are known."""
        return self.names(listed, lambda name: None if name in known else unknown("argument", name, known), path)

    def keyed_by_argument[Value](
        self, given: dict[str, Value], known: Collection[str], path: KeyPath
    ) -> dict[str, Value]:
        """Those of the entries whose keys are known ids."""
        self.faults(((*path, name), unknown("argument", name, known)) for name in given if name not in known)
        return {name: value for name, value in given.items() if name in known}

    def names(self, listed: Iterable[str], name_fault: Callable[[str], str | None], path: KeyPath) -> list[str]:
        """Those of the listed names in which `name_fault` finds none."""
        names = []
        for position, name in enumerate(listed):
            if name and (cause := name_fault(name)):
                self.fault((*path, position), cause)
            elif name:
                names.append(name)
        return names

    def file(self, given: str, path: KeyPath) -> Path:
        """Find a file that the scenario names, relative to the scenario's own folder."""
        file = self.files.locate(given)
        if not file.is_file():
            raise InputError(Problem(self.place(path), f"there is no file {file}"))
        return file

    @property
    def failed(self) -> bool:
        """Whether there is any problem to report."""
        return bool(self.error().problems)

    def error(self) -> InputError:
        """All the problems, each once."""
        problems = {problem: problem for problem in self.problems if problem.place not in self.excused}
        for subjects in self._alike:
            alike = [problem for problem in subjects if problem in problems]
            if len(alike) > FEW:
                first, others = alike[0], in_words([subjects[problems.pop(problem)] for problem in alike[1:]])
                problems[first] = Problem(first.place, f"{first.cause}. The same goes for {others}")
        return InputError(*problems.values())
