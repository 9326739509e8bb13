"""Designs that sample the varied keys. Each gives rows of shares in [0, 1], which the axes turn into values."""

from abc import abstractmethod
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from credalsim._kernels.arrays import Floats
from credalsim.errors import QuestionError
from credalsim.io import values
from credalsim.io.blocks import Block, ByKind, Positive, read_with
from credalsim.words import listed

# A Sobol index is a share. Its margin says little once it is above both this and half the index.
WIDEST_MARGIN = 0.1

AtLeastTwo = Annotated[int, read_with(values.whole, low=2)]


class _Design(Block):
    kind: str

    def warning_about(self, indices: pd.DataFrame) -> str:
        """A sentence on the indices whose intervals are too wide to mean anything, or nothing."""
        return ""


class Grid(_Design):
    """Every combination of the varied keys' values."""

    kind: str = "grid"


class Sampled(_Design):
    """A design that draws its points from the unit cube, with a dimension for each factor."""

    @abstractmethod
    def size(self, factors: int) -> int:
        """How many rows the design has."""

    @abstractmethod
    def shares(self, factors: int, seed: int) -> Floats:
        """Rows x factors, in [0, 1]."""

    def indices(self, shares: Floats, outcomes: Floats, confidence: float) -> pd.DataFrame:
        """The sensitivity indices of one outcome per row of `shares`, with a row for each factor."""
        raise QuestionError(f"sensitivity indices need a sobol or morris design, and this one is {self.kind}")


class LatinHypercube(Sampled):
    """Points that cover each factor's range evenly."""

    samples: Positive

    def size(self, factors: int) -> int:
        return self.samples

    def shares(self, factors: int, seed: int) -> Floats:
        from scipy.stats import qmc

        return np.asarray(qmc.LatinHypercube(factors, seed=seed).random(self.samples))


class Sobol(Sampled):
    """The design for first-order and total Sobol indices."""

    samples: AtLeastTwo

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.samples.bit_count() > 1:
            raise ValueError(f"`samples` must be a power of two, such as {1 << self.samples.bit_length()}")
        return self

    def size(self, factors: int) -> int:
        return self.samples * (factors + 2)

    def shares(self, factors: int, seed: int) -> Floats:
        from SALib.sample import sobol

        return np.asarray(sobol.sample(_problem(factors), self.samples, calc_second_order=False, seed=seed))

    def indices(self, shares: Floats, outcomes: Floats, confidence: float) -> pd.DataFrame:
        from SALib.analyze import sobol

        problem = _problem(shares.shape[1])
        found = sobol.analyze(problem, outcomes, calc_second_order=False, conf_level=confidence, seed=1)
        return pd.DataFrame({name: found[name] for name in ("S1", "S1_conf", "ST", "ST_conf")})

    def warning_about(self, indices: pd.DataFrame) -> str:
        sizes, margins = indices[["S1", "ST"]].to_numpy(), indices[["S1_conf", "ST_conf"]].to_numpy()
        too_wide = (margins > np.maximum(WIDEST_MARGIN, sizes / 2)).any(axis=1)
        paths = listed(list(indices.index[too_wide]))
        return f"An index's interval is too wide to mean anything for {paths}; raise `samples`." if paths else ""


class Morris(Sampled):
    """Trajectories that change one factor at a time, for elementary effects."""

    trajectories: AtLeastTwo = 10
    levels: AtLeastTwo = 4

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.levels % 2:
            raise ValueError("`levels` must be even")
        return self

    def size(self, factors: int) -> int:
        return self.trajectories * (factors + 1)

    def advice(self, options: int) -> str:
        """What would make it visit each of so many listed values."""
        if self.levels < options:
            return f"it visits only its {self.levels} `levels`, so set `levels` to {options + options % 2}"
        return f"raise `trajectories`, so that they reach all {self.levels} `levels`"

    def shares(self, factors: int, seed: int) -> Floats:
        from SALib.sample import morris

        return np.asarray(morris.sample(_problem(factors), self.trajectories, self.levels, seed=seed)).clip(0, 1)

    def indices(self, shares: Floats, outcomes: Floats, confidence: float) -> pd.DataFrame:
        from SALib.analyze import morris

        problem = _problem(shares.shape[1])
        found = morris.analyze(problem, shares, outcomes, conf_level=confidence, num_levels=self.levels, seed=1)
        columns = ("mu", "mu_star", "mu_star_conf", "sigma")
        return pd.DataFrame({name: np.asarray(found[name], float) for name in columns})


Design = Grid | Sampled
DESIGNS: dict[str, type[Design]] = {"grid": Grid, "latin-hypercube": LatinHypercube, "sobol": Sobol, "morris": Morris}


def read_design(given: Any) -> Design:
    """Read a sweep's `design`."""
    return ByKind("design", DESIGNS).read(given)


def _problem(factors: int) -> dict[str, Any]:
    return {"num_vars": factors, "names": [f"x{number}" for number in range(factors)], "bounds": [[0, 1]] * factors}
