"""Gradual semantics: each argument's strength, for every agent.

`bayes` is the default. `bipolar` solves any semantics that is made of an aggregation and an influence, and `formulas`
has the built-in ones. `links` prepares the graph for both. `constellation` is the probability of being accepted.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from credalsim._kernels.arrays import Floats
from credalsim.argumentation.framework import Framework


class Likelihoods(NamedTuple):
    """Per agent, P(supporters | argument) and P(supporters | not argument)."""

    likelihood: Floats
    otherwise: Floats


class Strength(Protocol):
    """A semantics that has been prepared for one graph."""

    unconverged: Mapping[tuple[str, ...], int]
    """The cycles that reached no limit in the latest call, and for how many agents."""

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Arguments x agents, with NaN where the agent has no opinion or reaches no limit."""


Semantics = Callable[[Framework, Mapping[str, Likelihoods]], Strength]
