"""Scoring a rule on revisions that it was not fitted to, and the uncertainty of what is found."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from credalsim._kernels.arrays import Floats, Ints
from credalsim.deadline import Deadline
from credalsim.experiments.fitting.forecasts import Forecaster, Parameters
from credalsim.experiments.fitting.search import DECIMALS, ParameterSearch
from credalsim.experiments.fitting.sittings import Sittings
from credalsim.rules.base import Rule
from credalsim.scenario.streams import stream

CONFIDENCE = 0.95


class Folds(NamedTuple):
    """A split of the revisions: which `unit` is held out whole, into how many parts, and each revision's part."""

    unit: str
    size: int
    of_revision: Ints


def split(sittings: Sittings, most: int, seed: int) -> Folds:
    """Whole panels are held out. With one panel, items are; and with one item too, people."""
    unit, codes = next(iter(sittings.units.items()))
    size = min(most, int(codes.max()) + 1)
    return Folds(unit, size, (stream(seed, "folds").permutation(codes.max() + 1) % size)[codes])


class CrossValidation:
    """A rule fitted once without each fold."""

    def __init__(
        self, kind: type[Rule], fixed: Parameters, sittings: Sittings, folds: Folds, seed: int, deadline: Deadline
    ) -> None:
        self._folds, self._sittings = folds, sittings
        self._scoring = Forecaster(kind, sittings, seed, "scoring")
        self._fitting = Forecaster(kind, sittings, seed, "fitting")
        self._search = ParameterSearch(self._fitting, fixed, folds.of_revision, deadline)
        self._without = [self._search.best(np.arange(folds.size) != fold) for fold in range(folds.size)]

    @cached_property
    def parameters(self) -> dict[str, float]:
        """Fitted to everything."""
        return self._search.best(np.ones(self._folds.size, bool))

    def intervals(self) -> dict[str, tuple[float, float]]:
        """Student's interval for each parameter, by the jackknife over the folds, within the parameter's range."""
        folds, intervals = self._folds.size, {}
        for name, declared in self._scoring.kind.parameters().items():
            error = np.sqrt((folds - 1) * np.var([own[name] for own in self._without]))
            ends = self.parameters[name] + np.array([-1, 1]) * stdtrit(folds - 1, (1 + CONFIDENCE) / 2) * error
            values = ends.clip(declared.low, declared.high).round(DECIMALS).tolist()
            # The folds also agree on a parameter that has no effect, or that the end of its range holds back.
            if not error or self.parameters[name] in (declared.low, declared.high):
                values += self._nearly_as_good(name)
            intervals[name] = min(values), max(values)
        return intervals

    def _nearly_as_good(self, name: str) -> list[float]:
        """The values that lose by a standard error at most. At a smooth minimum, those are within two of their own."""
        best, found = self._fitting.losses(self.parameters), []
        for value in self._search.grid(name):
            loss, error = mean_with_error(self._fitting.losses({**self.parameters, name: value}) - best, self._sittings)
            if loss <= error + 1e-9:
                found.append(round(value, DECIMALS))
        return found

    def losses(self) -> Floats:
        """The CRPS of each revision, under the parameters that were fitted without it."""
        return self._held_out(self._scoring.losses)

    def draws(self) -> Floats:
        """Revisions x draws, under those parameters."""
        return self._held_out(self._scoring.draws)

    def _held_out(self, forecast: Callable[[Parameters], Floats]) -> Floats:
        result = forecast(self._without[0])
        for fold, parameters in enumerate(self._without[1:], 1):
            is_held_out = self._folds.of_revision == fold
            result[is_held_out] = forecast(parameters)[is_held_out]
        return result


def mean_with_error(values: Floats, sittings: Sittings) -> tuple[float, float]:
    """A mean over revisions, and its standard error.

    Revisions in one panel, on one item or by one person may go together. So each of those is taken in turn as the
    independent unit, and the largest error counts.
    """
    mean, errors = np.round(values.mean(), 12), []
    for codes in sittings.units.values():
        sums = np.bincount(codes, values - mean)
        errors.append(np.sqrt((sums**2).sum() * len(sums) / (len(sums) - 1)) / len(values))
    return float(mean), float(max(errors))
