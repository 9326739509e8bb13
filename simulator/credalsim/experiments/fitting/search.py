"""The parameters of one rule that give the least CRPS on some of the items."""

from collections.abc import Mapping
from itertools import product

import numpy as np
from scipy.optimize import minimize

from credalsim._kernels.arrays import Flags, Floats
from credalsim.experiments.fitting import scores
from credalsim.experiments.fitting.forecasts import Forecaster
from credalsim.experiments.fitting.panels import Panels
from credalsim.rules.base import Rule

GRID_LEVELS = {1: 41, 2: 13, 3: 6}
DECIMALS, TRIES_PER_PARAMETER = 3, 40


class ParameterSearch:
    """A grid and then Nelder-Mead, in shares of each range. A trial scores every item, so folds share their trials."""

    def __init__(self, kind: type[Rule], fixed: Mapping[str, float], panels: Panels, forecaster: Forecaster) -> None:
        self._kind, self._fixed = kind, fixed
        self._panels, self._forecaster = panels, forecaster
        self._ranges = {name: (own.low, own.high) for name, own in kind.parameters().items() if name not in fixed}
        self._levels = GRID_LEVELS.get(len(self._ranges), 4)
        self._losses: dict[tuple[float, ...], Floats] = {}

    def best(self, items: Flags) -> dict[str, float]:
        """The best parameters for some items. It starts from a fixed grid, so that a held-out item has no say."""

        def loss(shares: Floats) -> float:
            return float(self._loss_by_item(shares)[items].sum())

        grid = np.array(list(product(np.linspace(0, 1, self._levels), repeat=len(self._ranges))))
        start = min(grid, key=loss)
        if not self._ranges:
            return self._parameters(start)
        inward = np.where(start < 0.5, 1, -1) / (2 * self._levels)
        options = {"initial_simplex": [start, *(start + np.diag(inward))], "xatol": 2e-3, "fatol": np.inf}
        options["maxfev"] = TRIES_PER_PARAMETER * len(start)
        found = minimize(loss, start, method="Nelder-Mead", bounds=[(0, 1)] * len(start), options=options)
        return self._parameters(found.x)

    def _parameters(self, shares: Floats) -> dict[str, float]:
        """A wide range, such as 0 to 100, matters most near its low end."""
        free = {
            name: round(float(low + (high - low) * share ** (3 if high - low > 1 else 1)), DECIMALS)
            for (name, (low, high)), share in zip(self._ranges.items(), shares, strict=True)
        }
        return {**free, **self._fixed}

    def _loss_by_item(self, shares: Floats) -> Floats:
        parameters = self._parameters(shares)
        if (key := tuple(parameters.values())) not in self._losses:
            self._losses[key] = scores.by_item(self._forecaster.forecast(self._kind, parameters), self._panels)
        return self._losses[key]
