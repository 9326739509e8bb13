"""Hegselmann and Krause's bounded confidence."""

from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints
from credalsim._kernels.compiled import inlined, kernel
from credalsim._kernels.threads import parallel_for
from credalsim.rules.averaging import Ties, clamp
from credalsim.rules.base import Rule, RuleContext, option, parameter


@dataclass(frozen=True, eq=False)
class BoundedConfidence(Rule):
    """As DeGroot, but hear only those within `epsilon`: on each argument, or over the whole opinion.

        new x = x + rate * (m - x)

    x is an agent's opinion on one argument, and m the weighted mean of those in its circle, itself included, whose
    distance from it is at most `epsilon`. After Hegselmann and Krause.

    Parameters
    ----------
    epsilon
        The greatest distance at which another is heard. In [0, 1]; required.
    rate
        The share of the way that an agent moves in one step. In [0, 1]; 1 by default.
    distance
        `per-argument`, the default, is the difference on each argument apart. `whole` is the root mean square
        difference over the arguments that both hold, so that a neighbour is heard on all of them or on none.

    Examples
    --------
    Ann and Bob hear each other, and Cy hears neither.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.1}, "bob": {"a": 0.3}, "cy": {"a": 0.9}}}}
    >>> rule = {"kind": "bounded-confidence", "epsilon": 0.25}
    >>> run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "steps": 1})
    >>> run.opinions()["a"].round(4).tolist()
    [0.2, 0.2, 0.9]
    """

    kind = "bounded-confidence"
    randomness = "none"
    epsilon: Floats = parameter(0, 1)
    rate: Floats = parameter(0, 1, default=1)
    distance: str = option("per-argument", "whole")

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        opinions, network = context.opinions, context.network
        if self.distance == "per-argument":
            network.average_neighbours(opinions, agents, out, self.rate, self.epsilon)
            return
        work = len(agents) * opinions.shape[1] * network.mean_size
        arguments = opinions, network.ties, network.own_weights, self.epsilon, self.rate, agents, out
        parallel_for(_average_by_whole_distance, range(len(agents)), work, *arguments)


@kernel
def _average_by_whole_distance(
    start: int,
    stop: int,
    opinions: Floats,
    ties: Ties,
    own_weights: Floats,
    epsilon: Floats,
    rate: Floats,
    agents: Ints,
    out: Floats,
) -> None:
    """The distance is the root mean square of the differences, so it runs from 0 to 1 like epsilon.

    It is over the arguments that both hold. `heard` weighs the speakers who share all, and `heard_on` the others.
    """
    starts, stops, speakers, weights, _ = ties
    size, everyone = opinions.shape[1], not len(starts)
    gaps, heard_on = np.empty(size), np.empty(size)
    for agent in agents[start:stop]:
        own, heard = opinions[agent], own_weights[agent]
        furthest = (epsilon[agent] + TOLERANCE) ** 2
        for argument in range(size):
            gaps[argument] = heard_on[argument] = 0.0
        for tie in range(len(opinions)) if everyone else range(starts[agent], stops[agent]):
            speaker, weight = (tie, 1.0) if everyone else (speakers[tie], weights[tie])
            if speaker == agent:
                continue
            spoken = opinions[speaker]
            distance = _squared_distance(own, spoken)
            if distance <= size * furthest:
                heard += weight
                for argument in range(size):
                    gaps[argument] += weight * (spoken[argument] - own[argument])
            elif np.isnan(distance) and _mean_square_where_held(opinions, agent, speaker) <= furthest:
                for argument in range(size):
                    gap = spoken[argument] - own[argument]
                    gaps[argument] += 0.0 if np.isnan(gap) else weight * gap
                    heard_on[argument] += 0.0 if np.isnan(gap) else weight
        for argument in range(size):
            share = rate[agent] / (heard + heard_on[argument]) if heard + heard_on[argument] > 0 else 0.0
            out[agent, argument] = clamp(own[argument] + share * gaps[argument])


@inlined
def _mean_square_where_held(opinions: Floats, agent: int, speaker: int) -> float:
    """NaN if the two hold no argument in common."""
    total, shared = 0.0, 0
    for argument in range(opinions.shape[1]):
        gap = opinions[agent, argument] - opinions[speaker, argument]
        total += 0.0 if np.isnan(gap) else gap * gap
        shared += not np.isnan(gap)
    return total / shared if shared else np.nan


@inlined
def _squared_distance(one: Floats, other: Floats) -> float:
    """Two sums, so that each addition need not wait for the last."""
    size = len(one)
    even = 0.0
    odd = (one[size - 1] - other[size - 1]) ** 2 if size % 2 else 0.0
    for pair in range(size // 2):
        even += (one[2 * pair] - other[2 * pair]) ** 2
        odd += (one[2 * pair + 1] - other[2 * pair + 1]) ** 2
    return float(even + odd)
