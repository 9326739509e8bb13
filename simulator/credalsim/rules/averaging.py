"""Kernels that move agents toward the mean of those they hear, which the averaging rules share.

They average gaps rather than opinions, so that agreement is exactly at rest. Where either agent has no opinion the gap
is NaN, which is within no reach: so a speaker is not heard there, and a listener's NaN stays.
"""

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, VALUES_PER_CHUNK, Floats, Ints, chunks
from credalsim._kernels.compiled import borrowing_kernel, inlined, kernel
from credalsim._kernels.lanes import LANES, clamped, filled, load, load_whole, magnitude, prefetch, store, where
from credalsim._kernels.threads import parallel_for

FLOATS_PER_CACHE_LINE = 8
# The rows of speakers who are not nearby are fetched from memory a few listeners ahead.
NEARBY, LOOKAHEAD, FARTHEST_FETCHED = 32, 3, 128
# In sorted order every agent is far from the last, and takes much less work than a listener does.
SORTED_LOOKAHEAD = 24
# Stands for no opinion while sorting, where a NaN would put NumPy on a much slower path.
PAST_ALL = 2.0

Ties = tuple[Ints, Ints, Ints, Floats, bool]
"""Starts, stops, speakers and weights: agent i hears `speakers[starts[i]:stops[i]]`, which ascend.

With no starts, everyone hears everyone. The flag is set for tables, whose agents share a stretch that includes them.
"""


@inlined
def clamp(value: float) -> float:
    """Within [0, 1]. NaN stays."""
    return 0.0 if value < 0 else 1.0 if value > 1 else value


@inlined
def prefetch_row(opinions: Floats, agent: int) -> None:
    """Hint that an agent's opinions will soon be read."""
    size = opinions.shape[1]
    for column in range(0, min(size, FARTHEST_FETCHED) + FLOATS_PER_CACHE_LINE - 1, FLOATS_PER_CACHE_LINE):
        prefetch(opinions, agent * size + column)


@borrowing_kernel
def average_along_ties(
    start: int,
    stop: int,
    opinions: Floats,
    ties: Ties,
    own_weights: Floats,
    rate: Floats,
    epsilon: Floats,
    agents: Ints,
    out: Floats,
) -> None:
    """Move `agents` the share `rate` of the way to the weighted mean of their circle within `epsilon`."""
    starts, stops, speakers, weights, _ = ties
    size = opinions.shape[1]
    for place in range(start, stop):
        agent, later = agents[place], agents[min(place + LOOKAHEAD, stop - 1)]
        for tie in range(np.uint64(starts[later]), np.uint64(stops[later])):
            if abs(speakers[tie] - later) > NEARBY:
                prefetch_row(opinions, speakers[tie])
        share, reach = rate[agent], epsilon[agent] + TOLERANCE
        for first in range(0, size, LANES):
            column = max(0, min(first, size - LANES))  # the last lanes overlap, since whole ones are quicker to store
            own = load(opinions, agent * size + column)
            gaps, heard = filled(0), filled(own_weights[agent])
            for tie in range(np.uint64(starts[agent]), np.uint64(stops[agent])):
                index = speakers[tie] * size + column
                gap = (load_whole(opinions, index) if size >= LANES else load(opinions, index)) - own
                is_heard = magnitude(gap) <= reach
                gaps = where(is_heard, gaps + weights[tie] * gap, gaps)
                heard = where(is_heard, heard + weights[tie], heard)
            new = own + share * where(heard > 0, gaps / heard, 0)
            store(out, agent * size + column, clamped(new), size - column)


@borrowing_kernel
def holders_along_ties(
    start: int, stop: int, opinions: Floats, ties: Ties, wants_mean: bool, agents: Ints, out: Floats
) -> None:
    """Per argument, the total weight of the others in a circle who hold an opinion, or else their weighted mean."""
    starts, stops, speakers, weights, _ = ties
    size = opinions.shape[1]
    for agent in agents[start:stop]:
        for column in range(0, size, LANES):
            sums, heard = filled(0), filled(0)
            for tie in range(starts[agent], stops[agent]):
                said = load(opinions, speakers[tie] * size + column)
                sums += where(said == said, weights[tie] * said, 0)
                heard += where(said == said, weights[tie], 0)
            store(out, agent * size + column, clamped(sums / heard) if wants_mean else heard, size - column)


@kernel
def column_means(opinions: Floats) -> Floats:
    """Over the holders, and NaN where there is none. Gaps are taken from the first holder's opinion."""
    mean = np.empty(opinions.shape[1])
    total, error, holders = np.zeros(len(mean)), np.zeros(len(mean)), np.zeros(len(mean))
    for argument in range(len(mean)):
        for agent in range(len(opinions)):
            mean[argument] = opinions[agent, argument]
            if not np.isnan(mean[argument]):
                break
    for agent in range(len(opinions)):
        for argument in range(len(mean)):
            gap = opinions[agent, argument] - mean[argument]
            total[argument], error[argument] = _add(total[argument], error[argument], 0.0 if np.isnan(gap) else gap)
            holders[argument] += 0.0 if np.isnan(gap) else 1.0
    for argument in range(len(mean)):
        mean[argument] += (total[argument] + error[argument]) / holders[argument]
    return mean


@kernel
def move_to_mean(
    start: int, stop: int, opinions: Floats, mean: Floats, rate: Floats, agents: Ints, out: Floats
) -> None:
    """Move `agents` the share `rate` of the way to one mean per argument."""
    for agent in agents[start:stop]:
        own, new, share = opinions[agent], out[agent], rate[agent]
        for argument in range(len(mean)):
            new[argument] = clamp(own[argument] + share * (mean[argument] - own[argument]))


def blend_toward(anchors: Floats, shares: Floats, agents: Ints, out: Floats) -> None:
    """Move `agents` in `out` a share of the way to `anchors`: a row per agent, or one for all. NaN has no pull."""
    parallel_for(_blend, range(len(agents)), len(agents) * out.shape[1], anchors, shares, agents, out)


@kernel
def _blend(start: int, stop: int, anchors: Floats, shares: Floats, agents: Ints, out: Floats) -> None:
    for agent in agents[start:stop]:
        anchor, means = anchors[min(agent, len(anchors) - 1)], out[agent]
        freedom = 1 - shares[agent]
        for argument in range(len(means)):
            # Measured from the anchor, so that a share of 1 holds it exactly.
            blended = anchor[argument] + freedom * (means[argument] - anchor[argument])
            means[argument] = means[argument] if np.isnan(blended) or freedom == 1 else blended


@inlined
def _add(total: float, error: float, term: float) -> tuple[float, float]:
    """A sum that carries its rounding error (Knuth's two-sum). In a crowd that error would pass 1e-12."""
    new = total + term
    taken = new - total
    return new, error + ((total - (new - taken)) + (term - taken))


def average_by_sorting(
    start: int, stop: int, opinions: Floats, rate: Floats, epsilon: Floats, agents: Ints, out: Floats
) -> None:
    """Bounded confidence in one circle, for the arguments from `start` to `stop`, in m log m each."""
    # Each agent's rate and reach side by side, to be fetched together. Those who follow other rules have -1.
    parameters = np.full((len(opinions), 2), -1.0)
    parameters[agents, 0], parameters[agents, 1] = rate[agents], epsilon[agents] + TOLERANCE
    for columns in chunks(start, stop, max(FLOATS_PER_CACHE_LINE, VALUES_PER_CHUNK // 8 // len(opinions))):
        credal = np.fmin(opinions[:, columns].T, PAST_ALL, order="C")
        _average_in_windows(credal, credal.argsort(axis=1), parameters, agents, columns.start, out)


@kernel
def _average_in_windows(credal: Floats, order: Ints, parameters: Floats, agents: Ints, first: int, out: Floats) -> None:
    """In sorted order those within reach are a window, whose sum is a difference of two running sums."""
    population = credal.shape[1]
    in_order, totals, errors = np.empty(population), np.zeros(population + 1), np.zeros(population + 1)
    for argument in range(len(credal)):
        for place in range(population):
            in_order[place] = credal[argument, order[argument, place]]
            totals[place + 1], errors[place + 1] = _add(totals[place], errors[place], in_order[place])
        values = in_order[: _first_past(in_order, 1.0, 0.0)]
        low, high, last_reach = 0, 0, -1.0
        for place in range(len(values)):
            own, agent = values[place], order[argument, place]
            later = order[argument, min(place + SORTED_LOOKAHEAD, population - 1)]
            prefetch(parameters, 2 * later)
            prefetch(credal, argument * population + later)
            share, reach = parameters[agent, 0], parameters[agent, 1]
            if reach < 0:
                continue
            if reach != last_reach:
                low = _first_past(values, own, -2 * TOLERANCE - reach)
                high = _first_past(values, own, reach)
                last_reach = reach
            while own - values[low] > reach:
                low += 1
            while high < len(values) and values[high] - own <= reach:
                high += 1
            mean = ((totals[high] - totals[low]) + (errors[high] - errors[low])) / (high - low)
            mean = min(max(mean, values[low]), values[high - 1])
            credal[argument, agent] = clamp(own + share * (mean - own))
    for agent in agents:
        for argument in range(len(credal)):
            out[agent, first + argument] = np.nan if credal[argument, agent] == PAST_ALL else credal[argument, agent]


@inlined
def _first_past(values: Floats, own: float, gap: float) -> int:
    """The first place whose value exceeds `own` by more than `gap`, found without a branch to mispredict."""
    base, length = 0, len(values)
    while length > 1:
        half = length // 2
        base += half * (values[base + half - 1] - own <= gap)
        length -= half
    return base + int(values[base] - own <= gap)
