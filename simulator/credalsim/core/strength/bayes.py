"""The `bayes` strength: supporters multiply an argument's odds, and attackers divide them."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from credalsim.core.arrays import Flags, Floats
from credalsim.core.conditionals import Likelihoods
from credalsim.core.framework import Framework
from credalsim.core.machine.compiled import kernel, spread
from credalsim.core.strength import pieces
from credalsim.core.strength.bipolar import BipolarStrength
from credalsim.core.strength.equations import Equations, among, as_links, weighted_parents
from credalsim.core.strength.flow import Accuracy, is_at_rest
from credalsim.core.strength.schedule import plan_sweeps
from credalsim.core.strength.sweeps import sweep_to_rest

# Enough to tell which resting point an agent is bound for. Sweeps then find it, if it is as near as it should be.
ROUGH, NEARBY = Accuracy(step_error=1e-4, at_rest=1e-3, still_growing=0.05), 0.02
LARGEST_PRODUCT = 1e250
TYPICAL_SWEEPS = 16


class BayesStrength:
    """The order of work is fixed once per graph.

    Most cycles are known to have one resting point that matters, which sweeps over the arguments find. Where there
    may be several, the way there decides, so each agent's is first followed roughly. The few agents whom that does
    not settle go to the solver of the bipolar semantics.

    Parameters
    ----------
    framework
        The graph.
    evidence, counter_evidence
        The factors by which a fully accepted supporter multiplies the odds, and such an attacker divides them.
    elicited
        The agents' likelihoods, for the arguments that have them in place of their supporters' evidence.
    """

    def __init__(
        self, framework: Framework, evidence: float, counter_evidence: float, elicited: Mapping[str, Likelihoods]
    ) -> None:
        self.unconverged: Mapping[tuple[str, ...], int] = {}
        self._framework = framework
        self._elicited = {framework.index[argument]: pair for argument, pair in elicited.items()}
        self._parents = parents = weighted_parents(framework, evidence - 1, counter_evidence - 1, elicited)
        self._links = links = as_links(parents)
        self._schedule, self._path_dependent = plan_sweeps(parents, framework.id_order)
        self._work = 2 * len(framework.arguments) + TYPICAL_SWEEPS * self._schedule.on_cycles

        owners = np.arange(len(parents)).repeat(np.diff(links.starts))
        overflows = np.bincount(owners, np.log1p(links.weights), len(parents)) > np.log(LARGEST_PRODUCT)
        # The sweeps can cap the supporters' product, as long as the attackers' stays far below it.
        self._in_logarithms = overflows[1::2].copy()
        self._pieces = pieces.ODDS_IN_LOGARITHMS if overflows.any() else pieces.ODDS

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Arguments x agents, with NaN where the agent has no opinion or reaches no limit."""
        base, result = self._base_scores(credal), np.empty(credal.shape) if out is None else out
        start, unsettled = base, np.zeros(base.shape[1], bool)
        if self._path_dependent:
            start = base.copy()
            start[self._path_dependent], unsettled = self._approach(base[self._path_dependent])
        plan = self._links, self._in_logarithms, self._schedule
        spread(sweep_to_rest, range(len(unsettled)), len(unsettled) * self._work, *plan, base, start, result, unsettled)
        if self._path_dependent:
            unsettled |= (np.abs(result[self._path_dependent] - start[self._path_dependent]) > NEARBY).any(axis=0)
        self.unconverged = {}
        if unsettled.any():
            result[:, unsettled] = self._solver.strengths(base.compress(unsettled, axis=1))
            self.unconverged = self._solver.unconverged
        return result

    def _base_scores(self, credal: Floats) -> Floats:
        """The opinions, with the posterior in place of each that has conditionals and a supporter that is held."""
        base = credal.copy() if self._elicited else np.ascontiguousarray(credal)
        for argument, (likelihood, otherwise) in self._elicited.items():
            unsupported = np.isnan(credal[self._framework.support_graph.sources[argument]]).all(axis=0)
            _condition(base[argument], likelihood, otherwise, np.asarray(unsupported))
        return base

    def _approach(self, base: Floats) -> tuple[Floats, Flags]:
        """Strengths near each agent's limit, and which agents came to no rest."""
        states, rates = self._equations.follow(base, len(self._schedule.kinds), ROUGH)
        return states, ~is_at_rest(states, rates, ROUGH).all(axis=0)

    @cached_property
    def _equations(self) -> Equations:
        return Equations(among(self._parents, self._path_dependent), *self._pieces)

    @cached_property
    def _solver(self) -> BipolarStrength:
        return BipolarStrength(self._framework, *self._pieces, self._parents)


@kernel
def _condition(beliefs: Floats, likelihood: Floats, otherwise: Floats, unsupported: Flags) -> None:
    for agent in range(len(beliefs)):
        joint = beliefs[agent] * likelihood[agent]
        marginal = joint + (1 - beliefs[agent]) * otherwise[agent]
        if marginal > 0 and not unsupported[agent]:
            beliefs[agent] = joint / marginal
