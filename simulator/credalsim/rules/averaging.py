"""Kernels that move agents toward the mean of those they hear, which the averaging rules share.

They average gaps rather than opinions, so that agreement is exactly at rest.
"""

import numpy as np

from credalsim.core.arrays import TOLERANCE, Floats, Ints
from credalsim.core.compiled import VALUES_PER_CHUNK, chunks, inlined, kernel

FLOATS_PER_CACHE_LINE = 8


@inlined
def clamp(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@kernel
def pull_along_ties(
    start: int,
    stop: int,
    opinions: Floats,
    starts: Ints,
    speakers: Ints,
    weights: Floats,
    own_weights: Floats,
    rate: Floats,
    epsilon: Floats,
    agents: Ints,
    out: Floats,
) -> None:
    size = opinions.shape[1]
    gaps, heard = np.empty(size), np.empty(size)
    for agent in agents[start:stop]:
        own, new, share, reach = opinions[agent], out[agent], rate[agent], epsilon[agent] + TOLERANCE
        for argument in range(size):
            gaps[argument], heard[argument] = 0.0, own_weights[agent]
        for tie in range(starts[agent], starts[agent + 1]):
            spoken, weight = opinions[speakers[tie]], weights[tie]
            for argument in range(size):
                gap = spoken[argument] - own[argument]
                counted = weight if abs(gap) <= reach else 0.0
                gaps[argument] += counted * gap
                heard[argument] += counted
        for argument in range(size):
            gap = gaps[argument] / heard[argument] if heard[argument] > 0 else 0.0
            new[argument] = clamp(own[argument] + share * gap)


@kernel
def column_means(opinions: Floats, mean: Floats) -> None:
    total, error = np.zeros(len(mean)), np.zeros(len(mean))
    for agent in range(len(opinions)):
        for argument in range(len(mean)):
            gap = opinions[agent, argument] - opinions[0, argument]
            total[argument], error[argument] = _add(total[argument], error[argument], gap)
    for argument in range(len(mean)):
        mean[argument] = opinions[0, argument] + (total[argument] + error[argument]) / len(opinions)


@kernel
def pull_to_mean(
    start: int, stop: int, opinions: Floats, mean: Floats, rate: Floats, agents: Ints, out: Floats
) -> None:
    for agent in agents[start:stop]:
        own, new, share = opinions[agent], out[agent], rate[agent]
        for argument in range(len(mean)):
            new[argument] = clamp(own[argument] + share * (mean[argument] - own[argument]))


@inlined
def _add(total: float, error: float, term: float) -> tuple[float, float]:
    """A sum that carries its rounding error (Knuth's two-sum). In a crowd that error would pass 1e-12."""
    new = total + term
    taken = new - total
    return new, error + ((total - (new - taken)) + (term - taken))


def sort_and_pull(
    start: int, stop: int, opinions: Floats, rate: Floats, epsilon: Floats, agents: Ints, out: Floats
) -> None:
    """Bounded confidence in one circle, for the arguments from `start` to `stop`, in m log m each."""
    minds = np.full((len(opinions), 2), -1.0)
    minds[agents, 0], minds[agents, 1] = rate[agents], epsilon[agents] + TOLERANCE
    for columns in chunks(start, stop, max(FLOATS_PER_CACHE_LINE, VALUES_PER_CHUNK // 8 // len(opinions))):
        credal = opinions[:, columns].T.copy()
        _pull_within_windows(credal, credal.argsort(axis=1), minds, agents, columns.start, out)


@kernel
def _pull_within_windows(credal: Floats, orders: Ints, minds: Floats, agents: Ints, first: int, out: Floats) -> None:
    """In sorted order those within reach are a window, whose sum is a difference of two running sums."""
    population = credal.shape[1]
    values, totals, errors = np.empty(population), np.zeros(population + 1), np.zeros(population + 1)
    for argument in range(len(credal)):
        for place in range(population):
            values[place] = credal[argument, orders[argument, place]]
            totals[place + 1], errors[place + 1] = _add(totals[place], errors[place], values[place])
        low, high, last_reach = 0, 0, -1.0
        for place in range(population):
            own, agent = values[place], orders[argument, place]
            share, reach = minds[agent, 0], minds[agent, 1]
            if reach < 0:
                continue
            if reach != last_reach:
                low, high, last_reach = (
                    _first_past(values, own, -2 * TOLERANCE - reach),
                    _first_past(values, own, reach),
                    reach,
                )
            while own - values[low] > reach:
                low += 1
            while high < population and values[high] - own <= reach:
                high += 1
            mean = ((totals[high] - totals[low]) + (errors[high] - errors[low])) / (high - low)
            mean = min(max(mean, values[low]), values[high - 1])
            credal[argument, agent] = clamp(own + share * (mean - own))
    for agent in agents:
        for argument in range(len(credal)):
            out[agent, first + argument] = credal[argument, agent]


@inlined
def _first_past(values: Floats, own: float, gap: float) -> int:
    """The first place whose value exceeds `own` by more than `gap`, found without a branch to mispredict."""
    base, length = 0, len(values)
    while length > 1:
        half = length // 2
        base += half * (values[base + half - 1] - own <= gap)
        length -= half
    return base + int(values[base] - own <= gap)
