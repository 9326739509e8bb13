"""Limits on what a file may hold. They apply before any scenario is known, so the environment raises them."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from credalsim.errors import InputError, Problem


class Limit(NamedTuple):
    variable: str
    default: int
    unit: str

    @property
    def value(self) -> int:
        given = os.environ.get(self.variable, "").strip()
        if given and not (given.isdecimal() and len(given) < 20):
            raise InputError(Problem(self.variable, f"expected a whole number, but found {given!r}"))
        return int(given or self.default)

    def fault(self, amount: float, what: str) -> str | None:
        """`what` leads up to the limit, as in "the table has"."""
        if amount <= self.value:
            return None
        return (
            f"{what} more than {self.value:,} {self.unit}; the environment variable {self.variable} raises that limit"
        )

    def check(self, amount: float, place: object, what: str) -> None:
        if cause := self.fault(amount, what):
            raise InputError(Problem(str(place), cause))

    def check_file(self, path: Path) -> None:
        with suppress(OSError):  # the reader will say what is wrong
            self.check(path.stat().st_size / 1e6, path, "the file has")


FILE_SIZE = Limit("CREDALSIM_MAX_FILE_MB", 250, "MB")
YAML_SIZE = Limit("CREDALSIM_MAX_YAML_MB", 50, "MB")
NESTING = Limit("CREDALSIM_MAX_NESTING", 30, "deep")
ALIASED = Limit("CREDALSIM_MAX_ALIASED", 5_000_000, "items")
CELLS = Limit("CREDALSIM_MAX_CELLS", 50_000_000, "cells")
DECLARED = Limit("CREDALSIM_MAX_DECLARED", 10_000_000, "arguments or links")
