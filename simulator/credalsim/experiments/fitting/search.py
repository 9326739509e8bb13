"""The parameters of one rule that give the least CRPS on some of the revisions."""

from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.optimize import minimize

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim.deadline import Deadline
from credalsim.experiments.fitting.forecasts import Forecaster, Parameters

GRID_LEVELS = {1: 41, 2: 13, 3: 6}
DECIMALS, TRIES_PER_PARAMETER = 3, 40

Loss = Callable[[Floats], float]


class ParameterSearch:
    """Searches in shares of each parameter's range. A trial scores every fold, so the folds share their trials.

    Every search starts from the same points, so that what is held out has no say.
    """

    def __init__(self, forecaster: Forecaster, fixed: Parameters, fold_of: Ints, deadline: Deadline) -> None:
        self._forecaster, self._fixed, self._fold_of, self._deadline = forecaster, fixed, fold_of, deadline
        parameters = forecaster.kind.parameters()
        self._ranges = {name: (own.low, own.high) for name, own in parameters.items() if name not in fixed}
        self._losses: dict[bytes, Floats] = {}

    def best(self, folds: Flags) -> dict[str, float]:
        """The best parameters for the folds that are marked."""
        revisions = np.count_nonzero(folds[self._fold_of])

        def loss(shares: Floats) -> float:
            return float(self._loss_by_fold(shares)[folds].sum() / revisions)

        search = _descend if self._forecaster.is_smooth else _grid_and_simplex
        found = self._parameters(search(loss, len(self._ranges)) if self._ranges else np.empty(0))
        return {name: round(value, DECIMALS) for name, value in found.items()}

    def grid(self, name: str) -> list[float]:
        """Values across the range of a parameter, or none if it is fixed."""
        return [_value(share, *self._ranges[name]) for share in np.linspace(0, 1, 21) if name in self._ranges]

    def _parameters(self, shares: Floats) -> dict[str, float]:
        free = {name: _value(share, *ends) for (name, ends), share in zip(self._ranges.items(), shares, strict=True)}
        return {**free, **self._fixed}

    def _loss_by_fold(self, shares: Floats) -> Floats:
        if (key := shares.tobytes()) not in self._losses:
            self._deadline.check()
            losses = self._forecaster.losses(self._parameters(shares))
            self._losses[key] = np.bincount(self._fold_of, losses).astype(np.float64)
        return self._losses[key]


def _value(share: float, low: float, high: float) -> float:
    """A wide range, such as 0 to 100, matters most near its low end."""
    width = high - low
    return float(min(high, low + (np.expm1(share * np.log1p(width)) if width > 10 else share * width)))


def _descend(loss: Loss, size: int) -> Floats:
    """Along the gradient, for a score that is exact."""
    start = np.full(size, 0.4)
    # The first step is as long as the gradient, and must not reach `stay: 1`, where nothing else matters.
    scale = max(loss(start), 1e-6)
    options = {"eps": 1e-6, "ftol": 1e-7, "gtol": 1e-4, "maxiter": 100}
    found = minimize(
        lambda shares: loss(shares) / scale, start, method="L-BFGS-B", bounds=[(0, 1)] * size, options=options
    )
    return np.asarray(found.x)


def _grid_and_simplex(loss: Loss, size: int) -> Floats:
    """A grid and then Nelder-Mead, for a score with steps in it."""
    levels = GRID_LEVELS.get(size, 4)
    start = min(np.array(list(product(np.linspace(0, 1, levels), repeat=size))), key=loss)
    inward = np.where(start < 0.5, 1, -1) / (2 * levels)
    options = {"initial_simplex": [start, *(start + np.diag(inward))], "xatol": 2e-3, "fatol": np.inf}
    options["maxfev"] = TRIES_PER_PARAMETER * size
    return np.asarray(minimize(loss, start, method="Nelder-Mead", bounds=[(0, 1)] * size, options=options).x)
