"""The values that one varied key takes: a list, or a range."""

from collections.abc import Mapping, Sequence
from itertools import compress
from math import floor
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from credalsim._kernels.arrays import Floats
from credalsim.experiments.sweeps.identity import canonical, digest
from credalsim.io import values
from credalsim.io.blocks import Block, Number, one_of, read_with

MOST_POINTS = 1_000_000


class Range(Block):
    """Numbers from `low` to `high`, on a linear or a log scale."""

    low: Number
    high: Number
    count: Annotated[int, read_with(values.whole, low=2)] | None = None
    scale: Annotated[str, one_of("scale", ("linear", "log"))] = "linear"
    whole: bool = False

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.low >= self.high:
            raise ValueError("`low` must be below `high`")
        if self.scale == "log" and self.low <= 0:
            raise ValueError("a log scale needs `low` above 0")
        if self.whole and not (self.low.is_integer() and self.high.is_integer()):
            raise ValueError("with `whole`, `low` and `high` must be whole numbers")
        if (self.count or 0) > MOST_POINTS:
            raise ValueError(f"a sweep can have at most {MOST_POINTS:,} points")
        return self

    def levels(self) -> Sequence[Any]:
        """The `count` evenly spaced values that a grid runs."""
        if self.count is None:
            raise ValueError("on a grid a range needs a `count`; or name a `design` that samples it")
        found = [self._between(step / (self.count - 1), self.high) for step in range(self.count)]
        return list(dict.fromkeys(map(round, found))) if self.whole else found

    def at(self, share: float) -> Any:
        """The value at a share of the range. On a linear scale each whole number is equally likely, ends included."""
        if self.whole:
            return min(floor(self._between(share, self.high + 1)), int(self.high))
        return self._between(share, self.high)

    def _between(self, share: float, high: float) -> float:
        exact = self.low * (high / self.low) ** share if self.scale == "log" else self.low + (high - self.low) * share
        return float(f"{exact:.12g}")  # 0.3, as it would be typed, and not 0.30000000000000004


class ValueList(NamedTuple):
    """Values that are listed one by one."""

    options: Sequence[Any]

    def levels(self) -> Sequence[Any]:
        """The values that a grid runs: all of them."""
        return self.options

    def at(self, share: float) -> Any:
        """The value that a share in [0, 1] picks."""
        return self.options[self._position(share)]

    def missed(self, shares: Floats) -> list[Any]:
        """The options that none of the shares picks."""
        picked = set(map(self._position, np.unique(shares)))
        return [option for position, option in enumerate(self.options) if position not in picked]

    def repeats(self) -> list[Any]:
        """The options that are the same as an earlier one."""
        digests = pd.Index([digest(canonical(option)) for option in self.options])
        return list(compress(self.options, digests.duplicated()))

    def _position(self, share: float) -> int:
        return min(int(share * len(self.options)), len(self.options) - 1)


Axis = Range | ValueList


def read_axis(given: Any) -> Axis:
    """Read one entry of `vary`. A mapping is a range, unless it has a `kind`."""
    if isinstance(given, Mapping) and "kind" not in given:
        if given and Range.model_fields.keys().isdisjoint(given):
            raise ValueError(f"write a key inside this one as a dotted path that ends in .{next(iter(given))}")
        return Range.model_validate(given)
    if not isinstance(given, list | tuple | range | np.ndarray) or not len(given):
        raise ValueError(
            f"expected a list or {{low, high}}, but found {values.describe(given)}; one value goes in `set`"
        )
    return ValueList(given.tolist() if isinstance(given, np.ndarray) else list(given))
