"""Values as the report's data holds them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

LONGEST_TEXT = 2000


def numbers(values: Iterable[Any], digits: str = ".4f") -> list[float | None]:
    """Rounded, with None for what is missing or infinite, which JSON cannot hold."""
    found = np.asarray(values, float)
    return [_shortest(float(format(value, digits))) if np.isfinite(value) else None for value in found.tolist()]


def _shortest(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


class NameTable(dict[str, int]):
    """Gives each name a number, so that one which recurs is stored once."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]

    def numbers(self, names: Iterable[Any]) -> list[int | None]:
        """The number of each name, and None for each that is missing."""
        return [self[name] if isinstance(name, str) else None for name in names]
