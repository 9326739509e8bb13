"""From the credal sets of one step to its bounds, strengths and rankings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.catalogue import Catalogue
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Strength
from credalsim.credal.bounding import Bounding
from credalsim.credal.bounds import SetEvaluator
from credalsim.credal.dependence import Dependence
from credalsim.credal.intervals import EVERYONE, Intervals, intervals
from credalsim.credal.positions import ShareCounter, Shares
from credalsim.credal.ranking import LOG_DECIMALS, Criterion, Scores, log_scores, ranks, scores
from credalsim.credal.set_keys import SetBounds


class Bounds(NamedTuple):
    """The intervals of one step, among all agents or within one group.

    Attributes
    ----------
    base
        Of the opinions on each argument, in the framework's order.
    strength
        Of each argument's strength.
    sets
        Of each extension and tracked set, in the order of the step's rows in the `extensions` table.
    positions, shares
        The bounds and the shares of each dispute's positions, in the order of the `positions` table.

    Examples
    --------
    The certain supporter b doubles each agent's odds on a: 1/4 becomes 2/5, and 1/2 becomes 2/3.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.5, "b": 1}, "bob": {"a": 0.25, "b": 1}}}}
    >>> model = credalsim.DeliberationModel({"arguments": ["a", "b"], "supports": [["b", "a"]], "agents": agents})
    >>> bounds = model.assessment.overall
    >>> bounds.base.lower, bounds.strength.lower, bounds.strength.upper.round(4)
    (array([0.25, 1.  ]), array([0.4, 1. ]), array([0.6667, 1.    ]))
    """

    base: Intervals
    strength: Intervals
    sets: SetBounds
    positions: SetBounds
    shares: Shares


class Assessment(NamedTuple):
    """One step's intervals, scores and ranks as arrays, which `DeliberationModel.assessment` returns.

    Arguments are in the framework's order. A rank is one more than the number of better scores, or 0 where there is no
    score.

    Attributes
    ----------
    overall
        The `Bounds` among all agents.
    groups
        The `Bounds` within each group. It is empty if the scenario has only one, or sets `by_group` to false.
    scores
        The `Scores` of the arguments' strengths.
    rank
        Of each argument, by the scenario's `rank_by`.
    mean_rank
        Of each argument, by the mean score.
    set_rank
        Of each set in `overall.sets`, among those of its semantics.

    Examples
    --------
    The two agents' strengths for a are 2/3 and 2/5.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.5, "b": 1}, "bob": {"a": 0.25, "b": 1}}}}
    >>> model = credalsim.DeliberationModel({"arguments": ["a", "b"], "supports": [["b", "a"]], "agents": agents})
    >>> model.assessment.scores.mean.round(4), model.assessment.rank
    (array([0.5333, 1.    ]), array([2, 1]))
    """

    overall: Bounds
    groups: list[Bounds]
    scores: Scores
    rank: Ints
    mean_rank: Ints
    set_rank: Ints


class Assessor:
    """Holds all that depends on the graph alone, so that a step does only arithmetic."""

    def __init__(
        self,
        framework: Framework,
        catalogue: Catalogue,
        agents: int,
        groups: Sequence[slice],
        *,
        dependence: Dependence,
        rank_by: Criterion,
        bounding: Bounding,
    ) -> None:
        self._rank_by, self._bounding = rank_by, bounding
        self._spans = [EVERYONE, *groups]
        self._rows_by_semantics = list(catalogue.rows.values())
        number = {members: position for position, members in enumerate(dict.fromkeys(catalogue.members.values()))}
        self._set_of_row = np.array([number[catalogue.members[label]] for label in catalogue.labels], np.int64)
        self._set_of_position = np.array(
            [number[catalogue.members[own.label]] for own in catalogue.positions], np.int64
        )
        self._shares = ShareCounter(framework, catalogue.disputes)
        distinct = [frozenset(map(framework.index.__getitem__, members)) for members in number]
        self._sets = SetEvaluator(framework, distinct, dependence, agents)
        self._strengths = np.empty((len(framework.arguments), agents))

    def assess(self, credal: Floats, semantics: Strength) -> Assessment:
        """Assess credal sets, arguments x agents, with a strength that was prepared for the same framework."""
        strengths = semantics.strengths(credal, self._strengths)
        set_bounds = self._sets.bounds(credal, self._bounding, self._spans)
        overall, *groups = (
            self._bounds(credal, strengths, sets, span) for sets, span in zip(set_bounds, self._spans, strict=True)
        )
        argument_scores, sets = scores(overall.strength, credal.shape[1]), overall.sets
        set_scores = log_scores(sets.log_lower, sets.log_upper, sets.log_mean).by(self._rank_by)
        set_rank = np.empty(len(set_scores), np.int64)
        for rows in self._rows_by_semantics:
            set_rank[rows] = ranks(set_scores[rows], LOG_DECIMALS)
        mean_rank = ranks(argument_scores.mean)
        rank = mean_rank if self._rank_by == "mean" else ranks(argument_scores.by(self._rank_by))
        return Assessment(overall, groups, argument_scores, rank, mean_rank, set_rank)

    def _bounds(self, credal: Floats, strengths: Floats, sets: SetBounds, span: slice) -> Bounds:
        base, strength = intervals(credal, self._bounding, span), intervals(strengths, self._bounding, span)
        listed, positions = (
            SetBounds._make([column[rows] for column in sets]) for rows in (self._set_of_row, self._set_of_position)
        )
        return Bounds(base, strength, listed, positions, self._shares.shares(credal, span))
