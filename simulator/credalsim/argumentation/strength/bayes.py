"""The `bayes` strength: supporters multiply an argument's odds, and attackers divide them."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from credalsim._kernels.arrays import Flags, Floats
from credalsim._kernels.compiled import kernel, parallel_for
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods, pieces
from credalsim.argumentation.strength.approach import approach
from credalsim.argumentation.strength.bipolar import BipolarStrength
from credalsim.argumentation.strength.equations import as_links, weighted_parents
from credalsim.argumentation.strength.schedule import plan_sweeps
from credalsim.argumentation.strength.sweeps import sweep_to_rest

# How far the sweeps may go on from where an agent's approach ended.
NEARBY = 0.05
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
        self._schedule, self._path_dependent = plan_sweeps(parents)
        self._work = 2 * len(framework.arguments) + TYPICAL_SWEEPS * self._schedule.on_cycles

        owners = np.arange(len(parents)).repeat(np.diff(links.starts))
        overflows = np.bincount(owners, np.log1p(links.weights), len(parents)) > np.log(LARGEST_PRODUCT)
        # The sweeps can cap the supporters' product, as long as the attackers' stays far below it.
        self._in_logarithms = overflows[1::2].copy()
        self._pieces = pieces.ODDS_IN_LOGARITHMS if overflows.any() else pieces.ODDS

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Arguments x agents, with NaN where the agent has no opinion or reaches no limit."""
        base, result = self._base_scores(credal), np.empty(credal.shape) if out is None else out
        agents, followed = range(base.shape[1]), self._path_dependent
        start, unsettled, graph = base, np.zeros(len(agents), bool), (self._links, self._in_logarithms)
        if len(followed):
            start = base.copy()
            parallel_for(approach, agents, len(agents) * self._work, *graph, followed, start, unsettled)
        parallel_for(
            sweep_to_rest, agents, len(agents) * self._work, *graph, self._schedule, base, start, result, unsettled
        )
        for argument in followed:
            unsettled |= np.abs(result[argument] - start[argument]) > NEARBY
        self.unconverged = {}
        if np.count_nonzero(unsettled):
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
