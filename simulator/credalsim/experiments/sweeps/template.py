"""A sweep's scenario before any point is put in, and the files that it reads, here and on a worker."""

import warnings
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from credalsim.errors import CredalsimWarning, InputError
from credalsim.experiments.sweeps.identity import canonical, digest, module_digest, respelled
from credalsim.io.document import Document
from credalsim.io.files import Files
from credalsim.io.limits import FILE_SIZE
from credalsim.scenario.loader import build_scenario
from credalsim.scenario.scenario import Scenario

Point = dict[str, Any]


@dataclass(frozen=True)
class ScenarioTemplate:
    """A scenario's document, and the overrides that are `fixed` for every point."""

    document: Document
    fixed: Mapping[str, Any]

    def at(self, point: Point, seed: int, files: Files) -> Scenario:
        """Load the scenario at one point."""
        # A whole block goes before a key inside it, wherever each was given.
        overrides = dict(sorted({**self.fixed, **point}.items(), key=lambda item: item[0].count(".")))
        document = replace(self.document, overridden=[], problems=list(self.document.problems))
        return build_scenario(document, files, {**overrides, "seed": seed})

    def in_usual_spelling(self, value: Any, path: str, others: Point, files: Files) -> Any:
        """Respell the value for a path, if the scenario with it and the `others` comes out the same that way.

        Only the key can say whether 0.10 is the number 0.1 or an id of its own.
        """
        usual = respelled(value)
        if canonical(usual) == canonical(value):
            return value
        try:
            with warnings.catch_warnings(action="ignore", category=CredalsimWarning):
                typed, read = (self.at({**others, path: own}, 0, files).to_dict() for own in (value, usual))
            return usual if digest(canonical(typed, False)) == digest(canonical(read, False)) else value
        except InputError:
            return value


class RecordedFiles(Files):
    """Keeps a copy of each file that is asked for."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.contents: dict[str, bytes] = {}
        self.modules: dict[str, str] = {}

    def locate(self, given: str) -> Path:
        path = super().locate(given)
        if given not in self.contents:
            FILE_SIZE.check_file(path)
            with suppress(OSError):  # the reader will say what is wrong
                self.contents[given] = path.read_bytes()
        return path

    def note_module(self, name: str) -> None:
        if name not in self.modules:
            self.modules[name] = module_digest(name)

    def digests(self) -> dict[str, str]:
        """Of each file and each module that was asked for."""
        return {name: digest(content) for name, content in self.contents.items()} | self.modules


class TemporaryFiles(Files):
    """Each file is written out when it is asked for, and only for as long as a scenario takes to load."""

    def __init__(self, contents: Mapping[str, bytes], cleanup: ExitStack) -> None:
        super().__init__(Path())
        self._contents, self._cleanup = contents, cleanup

    def locate(self, given: str) -> Path:
        path = Path(self._cleanup.enter_context(TemporaryDirectory(prefix="credalsim-")), super().locate(given).name)
        path.write_bytes(self._contents[given])
        return path
