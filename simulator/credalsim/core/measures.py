"""The shape of the opinions on each argument, and how much has changed since the step before."""

from typing import NamedTuple

import numpy as np

from credalsim.core.arrays import TOLERANCE, Floats, Ints
from credalsim.core.compiled import inlined, kernel, spread
from credalsim.core.ranking import UNRANKED


class Shape(NamedTuple):
    """Per argument, over all agents."""

    spread: Floats
    polarisation: Floats
    clusters: Floats
    change: Floats


def shape(credal: Floats, previous: Floats, means: Floats, cluster_gap: float) -> Shape:
    """`previous` is NaN where there was no opinion a step ago."""
    found = np.empty((len(Shape._fields), len(credal)))
    spread(_measure, range(len(credal)), 4 * credal.size, credal, previous, means, cluster_gap, found)
    return Shape(found[0], found[1], found[2], found[3])


@kernel
def _measure(start: int, stop: int, credal: Floats, previous: Floats, means: Floats, gap: float, found: Floats) -> None:
    """Buckets as wide as the gap hold no gap inside, so their ends give the clusters exactly, with no sort."""
    agents, per_unit = credal.shape[1], 1 / gap
    lowest, highest = np.empty(int(per_unit) + 1), np.empty(int(per_unit) + 1)
    for row in range(start, stop):
        values, mean = credal[row], means[row]
        for bucket in range(len(lowest)):
            lowest[bucket], highest[bucket] = np.inf, -np.inf
        squares = conviction = 0.0
        for agent in range(agents):
            value = values[agent]
            squares += (value - mean) * (value - mean)
            conviction += abs(value - 0.5)
            own = np.uint32(np.int32(value * per_unit))
            lowest[own], highest[own] = min(lowest[own], value), max(highest[own], value)
        clusters, last = 0, -np.inf
        for bucket in range(len(lowest)):
            clusters += (highest[bucket] >= 0) & (lowest[bucket] - last > gap + TOLERANCE)
            last = max(last, highest[bucket])
        opposed = 2 * (conviction / agents - abs(mean - 0.5))
        found[0, row], found[1, row] = np.sqrt(squares / agents), opposed if opposed > TOLERANCE else 0.0
        found[2, row], found[3, row] = clusters, _largest_change(values, previous[row])


@inlined
def _largest_change(values: Floats, previous: Floats) -> float:
    """Floats that are not negative order as their bits do, and a maximum of integers is vectorised."""
    bits = np.int64(0)
    for agent in range(len(values)):
        change = abs(values[agent] - previous[agent])
        bits = max(bits, np.float64(change if change > 0 else 0.0).view(np.int64))
    return float(np.int64(bits).view(np.float64))


@kernel
def rank_stability(rank: Ints, earlier: Ints) -> float:
    """Spearman's correlation over the arguments that were ranked both times; 1 if none has changed places."""
    middles = np.zeros((2, max(rank.max(), earlier.max()) + 1))
    common = 0
    for argument in range(len(rank)):
        if earlier[argument] != UNRANKED and rank[argument] != UNRANKED:
            middles[0, rank[argument]] += 1
            middles[1, earlier[argument]] += 1
            common += 1
    for when in range(2):
        ahead = 0.0
        for place in range(middles.shape[1]):
            tied = middles[when, place]
            middles[when, place] = ahead + tied / 2 - common / 2
            ahead += tied
    together = now = then = 0.0
    for argument in range(len(rank)):
        if earlier[argument] != UNRANKED and rank[argument] != UNRANKED:
            x, y = middles[0, rank[argument]], middles[1, earlier[argument]]
            together, now, then = together + x * y, now + x * x, then + y * y
    if not common:
        return np.nan if rank.max() == UNRANKED else 1.0
    if now == 0 or then == 0:
        return 1.0 if now == then else 0.0
    return float(together / np.sqrt(now * then))
