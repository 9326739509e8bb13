from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints
from credalsim._kernels.compiled import inlined, kernel, parallel_for
from credalsim.rules.averaging import clamp
from credalsim.rules.base import Rule, RuleContext, option, parameter


@dataclass(frozen=True, eq=False)
class BoundedConfidence(Rule):
    """As DeGroot, but hear only those within `epsilon`: on each argument, or over the whole opinion."""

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
        arguments = opinions, *network.lists, self.epsilon, self.rate, agents, out
        parallel_for(_average_by_whole_distance, range(len(agents)), work, *arguments)


@kernel
def _average_by_whole_distance(
    start: int,
    stop: int,
    opinions: Floats,
    starts: Ints,
    speakers: Ints,
    weights: Floats,
    own_weights: Floats,
    epsilon: Floats,
    rate: Floats,
    agents: Ints,
    out: Floats,
) -> None:
    """The distance is the root mean square of the differences, so it runs from 0 to 1 like epsilon.

    It is over the arguments that both hold. `heard` weighs the speakers who share all, and `heard_on` the others.
    """
    size, everyone = opinions.shape[1], not len(starts)
    gaps, heard_on = np.empty(size), np.empty(size)
    for agent in agents[start:stop]:
        own, heard, furthest = opinions[agent], own_weights[agent], (epsilon[agent] + TOLERANCE) ** 2
        for argument in range(size):
            gaps[argument] = heard_on[argument] = 0.0
        for tie in range(len(opinions)) if everyone else range(starts[agent], starts[agent + 1]):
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
    size, total, shared = opinions.shape[1], 0.0, 0
    for argument in range(size):
        gap = opinions[agent, argument] - opinions[speaker, argument]
        total += 0.0 if np.isnan(gap) else gap * gap
        shared += not np.isnan(gap)
    return total / shared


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
