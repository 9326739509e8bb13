"""Limits on what a file may hold. They apply before any scenario is known, so the environment raises them."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from credalsim.errors import InputError, Problem


class Limit(NamedTuple):
    """A limit, and the environment variable that changes it."""

    variable: str
    default: int
    unit: str

    @property
    def value(self) -> int:
        """The variable's value, or else the default."""
        given = os.environ.get(self.variable, "").strip()
        if given and not (given.isdecimal() and len(given) < 20):
            raise InputError(Problem(self.variable, f"expected a whole number, but found {given!r}"))
        return int(given or self.default)

    def fault(self, amount: float, what: str) -> str | None:
        """Why an amount is over the limit, if it is. `what` opens the sentence, as in "the table has"."""
        if amount <= self.value:
            return None
        excess = f"{what} more than {self.value:,} {self.unit}"
        return f"{excess}; the environment variable {self.variable} raises that limit"

    def check(self, amount: float, place: object, what: str) -> None:
        """Raise InputError if an amount is over the limit."""
        if cause := self.fault(amount, what):
            raise InputError(Problem(str(place), cause))

    def check_file(self, path: Path) -> None:
        """Raise InputError if a file has more megabytes than the limit."""
        with suppress(OSError):  # the reader will say what is wrong
            self.check(path.stat().st_size / 1e6, path, "the file has")


FILE_SIZE = Limit("CREDALSIM_MAX_FILE_MB", 250, "MB")
YAML_SIZE = Limit("CREDALSIM_MAX_YAML_MB", 50, "MB")
NESTING = Limit("CREDALSIM_MAX_NESTING", 30, "deep")
ALIASED = Limit("CREDALSIM_MAX_ALIASED", 5_000_000, "items")
CELLS = Limit("CREDALSIM_MAX_CELLS", 50_000_000, "cells")
DECLARED = Limit("CREDALSIM_MAX_DECLARED", 10_000_000, "arguments or links")
