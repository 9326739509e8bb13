"""One step's bounds, strengths and rankings, as users see them."""

from typing import NamedTuple

from credalsim._kernels.arrays import Ints
from credalsim.credal.intervals import Intervals
from credalsim.credal.positions import Shares
from credalsim.credal.ranking import Scores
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
