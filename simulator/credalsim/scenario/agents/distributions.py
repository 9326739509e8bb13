"""Distributions that opinions and parameters are drawn from."""

from abc import abstractmethod
from math import inf
from typing import Annotated, Any

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim.io import values
from credalsim.io.blocks import Block, Number, pick_by_kind, read_with

NotNegative = Annotated[float, read_with(values.number, low=0)]
AboveZero = Annotated[float, read_with(values.number, low=1e-9)]


class Distribution(Block):
    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        """The first draws do not depend on `count`, so a larger group keeps a smaller one's agents."""

    @abstractmethod
    def within(self, low: float, high: float) -> "Distribution":
        """This distribution for a quantity with that range, or ValueError if it does not fit."""


class _Bounded(Distribution):
    low: Number = 0.0
    high: Number = 1.0

    def within(self, low: float, high: float) -> Distribution:
        if self.low > self.high:
            raise ValueError(f"`low` is {self.low:g}, which is above `high`, {self.high:g}")
        if self.low < low or self.high > high:
            raise ValueError(f"draws from [{self.low:g}, {self.high:g}] could fall outside [{low:g}, {high:g}]")
        return self

    def _scaled(self, unit: Floats) -> Floats:
        if (self.low, self.high) == (0, 1):
            return unit
        return (self.low + (self.high - self.low) * unit).clip(self.low, self.high)


class Uniform(_Bounded):
    kind: str = "uniform"

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        return self._scaled(rng.random(count))


class Even(_Bounded):
    """Evenly spaced from `low` to `high`, in agent order. It alone does depend on the count."""

    kind: str = "even"

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        return np.linspace(self.low, self.high, count)


class Beta(_Bounded):
    kind: str = "beta"
    a: AboveZero
    b: AboveZero

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        return self._scaled(rng.beta(self.a, self.b, count))


class Normal(_Bounded):
    """Truncated, by default to the range of what is drawn, so that no mass piles up on a limit."""

    kind: str = "normal"
    mean: Number
    sd: NotNegative

    def within(self, low: float, high: float) -> Distribution:
        filled = Normal.model_validate({"low": low, "high": high, **self.model_dump(exclude_unset=True)})
        if not filled.low <= self.mean <= filled.high:
            raise ValueError(f"the mean {self.mean:g} is outside [{filled.low:g}, {filled.high:g}]")
        return _Bounded.within(filled, low, high)

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        from scipy.special import ndtr, ndtri

        if not self.sd:
            return np.full(count, self.mean)
        first, last = (ndtr((limit - self.mean) / self.sd) for limit in (self.low, self.high))
        standard: Floats = ndtri(first + (last - first) * rng.random(count))
        return (self.mean + self.sd * standard).clip(self.low, self.high)


class Choice(Distribution):
    kind: str = "choice"
    values: list[Number]
    weights: list[NotNegative] | None = None

    def within(self, low: float, high: float) -> Distribution:
        weights = [1.0] * len(self.values) if self.weights is None else self.weights
        if len(weights) != len(self.values) or not 0 < sum(weights) < inf:
            raise ValueError("expected some `values`, and as many `weights`, not all 0")
        for value in self.values:
            values.number(value, low, high)
        return self

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        chances = None if self.weights is None else np.divide(self.weights, sum(self.weights))
        return rng.choice(np.array(self.values), count, p=chances)


DISTRIBUTIONS: dict[str, type[Distribution]] = {
    "uniform": Uniform,
    "even": Even,
    "beta": Beta,
    "normal": Normal,
    "choice": Choice,
}

ValueSource = float | Distribution


def read_source(data: Any, low: float, high: float) -> ValueSource:
    """A number, or a distribution that stays in range."""
    if hasattr(data, "items") or (isinstance(data, str) and data.strip().lower() in DISTRIBUTIONS):
        return pick_by_kind(data, "distribution", DISTRIBUTIONS).within(low, high)
    return values.number(data, low, high)
