"""The `bayes` strength: supporters multiply an argument's odds, and attackers divide them."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from credalsim._kernels.arrays import Flags, Floats
from credalsim._kernels.compiled import kernel
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods, formulas
from credalsim.argumentation.strength.bayes.fixed_point import iterate_to_fixed_point
from credalsim.argumentation.strength.bayes.rk23 import integrate_roughly
from credalsim.argumentation.strength.bayes.schedule import plan_updates
from credalsim.argumentation.strength.bayes.update import OddsLinks
from credalsim.argumentation.strength.bipolar import BipolarStrength
from credalsim.argumentation.strength.links import as_links, weighted_parents

# How far the iterations may go on from where an agent's rough integration ended.
NEARBY = 0.05
LARGEST_PRODUCT = 1e250
TYPICAL_ITERATIONS = 16


class BayesStrength:
    """The `bayes` strength, prepared for one graph: an argument's probability in the light of its links.

    For an agent whose opinion on the argument is p, and where s(b) is that agent's strength for b:

        R = product over supporters b of (1 + (evidence - 1) * weight * s(b))
        C = product over attackers b of (1 + (counter_evidence - 1) * weight * s(b))
        s = p R / (p R + (1 - p) C)

    An argument with elicited likelihoods L = P(supporters | it) and N = P(supporters | not it) has R = 1, and
    `p L / (p L + (1 - p) N)` in place of p.

    Calling that update f, the strengths on a cycle are the limit of `ds/dt = f(s) - s` from s = p. Most cycles are
    known to have one resting point that matters, which fixed-point iteration finds. Where there may be several, each
    agent's trajectory is first integrated roughly. The few agents whom that does not settle go to the solver of
    `BipolarStrength`.

    Parameters
    ----------
    framework
        The graph.
    evidence, counter_evidence
        The factors, at least 1, by which a certain supporter multiplies the odds, and a certain attacker divides them.
    elicited
        The agents' likelihoods, for the arguments that have them in place of their supporters' evidence.

    Attributes
    ----------
    unconverged : mapping
        The cycles that reached no limit in the latest call, and for how many agents.

    Examples
    --------
    A certain supporter triples even odds, and one of strength 0 leaves them alone:

    >>> import numpy as np
    >>> from credalsim import Framework
    >>> bayes = BayesStrength(Framework("ab", supports=[("a", "b")]), evidence=3, counter_evidence=3, elicited={})
    >>> bayes.strengths(np.array([[1.0, 0.0], [0.5, 0.5]])).tolist()
    [[1.0, 0.0], [0.75, 0.5]]
    """

    def __init__(
        self, framework: Framework, evidence: float, counter_evidence: float, elicited: Mapping[str, Likelihoods]
    ) -> None:
        self.unconverged: Mapping[tuple[str, ...], int] = {}
        self._framework = framework
        self._elicited = {framework.index[argument]: pair for argument, pair in elicited.items()}
        self._parents = parents = weighted_parents(framework, evidence - 1, counter_evidence - 1, elicited)
        links = as_links(parents)
        owners = np.arange(len(parents)).repeat(np.diff(links.starts))
        overflows = np.bincount(owners, np.log1p(links.weights), len(parents)) > np.log(LARGEST_PRODUCT)
        # The iterations can cap the supporters' product, as long as the attackers' stays far below it.
        self._links = OddsLinks(*links, overflows[1::2].copy(), bool((links.weights == 1).all()))
        self._pieces = formulas.ODDS_IN_LOGARITHMS if overflows.any() else formulas.ODDS
        self._schedule, self._path_dependent = plan_updates(parents, self._links)
        self._work = 2 * len(framework.arguments) + TYPICAL_ITERATIONS * self._schedule.on_cycles

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Work out every agent's strengths.

        Parameters
        ----------
        credal
            The opinions, as arguments x agents, with NaN for no opinion.
        out
            An array of the same shape to fill, in place of a new one.

        Returns
        -------
        numpy.ndarray
            Arguments x agents, with NaN where the agent has no opinion or reaches no limit.
        """
        start = base = self._base_scores(credal)
        result = np.empty(credal.shape) if out is None else out
        agents, work = range(base.shape[1]), base.shape[1] * self._work
        unsettled = np.zeros(len(agents), bool)
        if len(self._path_dependent):
            start = base.copy()
            parallel_for(integrate_roughly, agents, work, self._links, self._path_dependent, start, unsettled)
        parallel_for(iterate_to_fixed_point, agents, work, self._schedule, base, start, result, unsettled)
        for argument in self._path_dependent.tolist():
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
