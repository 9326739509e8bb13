"""Distributions that opinions and parameters are drawn from."""

from abc import abstractmethod
from functools import cache
from math import inf
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator

from credalsim._kernels.arrays import Floats
from credalsim.io import values
from credalsim.io.blocks import Block, ByKind, Number, by_kind, read_with
from credalsim.io.forms import Forms, When, or_else

NotNegative = Annotated[float, read_with(values.number, low=0)]
AboveZero = Annotated[float, read_with(values.number, low=1e-9)]


class Distribution(Block):
    """The keys of a distribution. To add a kind, subclass this and list it in `DISTRIBUTIONS`."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        """The first draws do not depend on `count`, so a larger group keeps a smaller one's agents."""

    @abstractmethod
    def within(self, low: float, high: float) -> Distribution:
        """This distribution for a quantity with that range, or ValueError if it does not fit."""


class _Bounded(Distribution):
    low: Number = 0.0
    """The lowest value."""
    high: Number = 1.0
    """The highest value."""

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
    """Uniform from `low` to `high`."""

    kind: str = "uniform"

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        return self._scaled(rng.random(count))


class Even(_Bounded):
    """Evenly spaced from `low` to `high`, in agent order. It alone does depend on the count."""

    kind: str = "even"

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        return np.linspace(self.low, self.high, count)


class Beta(_Bounded):
    """A beta distribution, scaled to run from `low` to `high`."""

    kind: str = "beta"
    a: AboveZero
    """The first shape, which pulls towards `high`."""
    b: AboveZero
    """The second shape, which pulls towards `low`."""

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        return self._scaled(rng.beta(self.a, self.b, count))


class Normal(_Bounded):
    """Truncated, by default to the range of what is drawn, so that no mass piles up on a limit."""

    kind: str = "normal"
    mean: Number
    """The mean before truncation."""
    sd: NotNegative
    """The standard deviation before truncation."""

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


class Categorical(Distribution):
    """One of some values."""

    kind: str = "choice"
    values: list[Number]
    """The values to draw from."""
    weights: list[NotNegative] | None = None
    """How likely each value is. By default, all are alike."""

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


DISTRIBUTIONS = ByKind("distribution", by_kind(Uniform, Even, Beta, Normal, Categorical))

ValueSource = float | Distribution


def _is_distribution(given: Any) -> bool:
    return hasattr(given, "items") or (isinstance(given, str) and given.strip().lower() in DISTRIBUTIONS.blocks)


@cache
def source_within(low: float, high: float) -> Forms:
    """Annotate a `ValueSource`: a number in the range, or a distribution that stays in it."""
    in_range = AfterValidator(lambda distribution: distribution.within(low, high))
    return Forms(
        Annotated[Distribution, DISTRIBUTIONS, in_range, When(_is_distribution)],
        Annotated[float, read_with(values.number, low=low, high=high)],
    )


OpinionSource = Annotated[ValueSource, source_within(0, 1), or_else(0.0)]
