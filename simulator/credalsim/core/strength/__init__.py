"""Gradual semantics: each argument's strength, for every agent."""

from collections.abc import Callable, Mapping
from typing import Protocol

from credalsim.core.arrays import Floats
from credalsim.core.conditionals import Likelihoods
from credalsim.core.framework import Framework


class Strength(Protocol):
    """A semantics that has been prepared for one graph."""

    unconverged: Mapping[tuple[str, ...], int]
    """The cycles that reached no limit in the latest call, and for how many agents."""

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Arguments x agents, with NaN where the agent has no opinion or reaches no limit."""


Semantics = Callable[[Framework, Mapping[str, Likelihoods]], Strength]
