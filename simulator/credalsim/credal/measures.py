"""The shape of the opinions on each argument, and how much has changed since the step before."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints
from credalsim._kernels.bits import NONE, ONE, WORD, first_bits, lowest_one
from credalsim._kernels.compiled import borrowing_kernel, kernel, parallel_for
from credalsim._kernels.lanes import (
    LANES,
    as_bits,
    filled,
    greatest,
    lane_max,
    lane_sum,
    load,
    load_before,
    magnitude,
)
from credalsim.credal.intervals import Intervals
from credalsim.credal.ranking import UNRANKED

FIRST_SAMPLE = 8 * WORD


class Shape(NamedTuple):
    """Per argument, over its holders. With none, the change is 0 and the rest are NaN."""

    spread: Floats
    polarisation: Floats
    clusters: Floats
    change: Floats


def shape(credal: Floats, previous: Floats, opinions: Intervals, cluster_gap: float) -> Shape:
    """Measure the opinions on each argument.

    Parameters
    ----------
    credal, previous
        Arguments x agents, now and a step ago. Only opinions that were held both times can have changed.
    opinions
        The intervals of `credal`, for their means and holders.
    cluster_gap
        The gap that separates two clusters.

    Returns
    -------
    Shape
    """
    found = np.empty((len(Shape._fields), len(credal)))
    given = credal, previous, opinions.mean, opinions.holders, cluster_gap
    parallel_for(_measure, range(len(credal)), 4 * credal.size, *given, found)
    return Shape(found[0], found[1], found[2], found[3])


@kernel
def _measure(
    start: int, stop: int, credal: Floats, previous: Floats, means: Floats, holders: Ints, gap: float, found: Floats
) -> None:
    agents, ends = credal.shape[1], np.empty((int(1 / gap) + 1, 2))
    for row in range(start, stop):
        mean, finish = means[row], (row + 1) * agents
        squares, convictions, changes = filled(0), filled(0), filled(0)
        for index in range(row * agents, finish, LANES):
            values = load_before(credal, index, finish)
            # `greatest` gives its second argument in place of NaN.
            squares += greatest((values - mean) * (values - mean), 0)
            convictions += greatest(magnitude(values - 0.5), 0)
            changes = greatest(magnitude(values - load(previous, index)), changes)
        opposed = 2 * (lane_sum(convictions) / holders[row] - abs(mean - 0.5))
        found[0, row] = np.sqrt(lane_sum(squares) / holders[row])
        found[1, row] = 0.0 if opposed <= TOLERANCE else opposed
        found[2, row] = _clusters(credal, row, gap, ends) if holders[row] else np.nan
        found[3, row] = lane_max(changes)


@borrowing_kernel
def _clusters(credal: Floats, row: int, gap: float, ends: Floats) -> int:
    """Buckets as wide as the gap hold no gap inside, so their ends give the clusters exactly, with no sort.

    A value inside a cluster that is already known changes nothing, and in a crowd most are passed over for that.
    """
    agents, per_unit = credal.shape[1], 1 / gap
    for bucket in range(len(ends)):
        ends[bucket, 0], ends[bucket, 1] = np.inf, -np.inf
    clusters, known_from, known_to, done, typical = 0, np.inf, -np.inf, 0, 0.0
    while done < agents:
        goal = min(agents, max(4 * done, FIRST_SAMPLE))
        for first in range(done, goal, WORD):
            news = NONE
            for offset in range(0, WORD, LANES):
                values = load(credal, row * agents + first + offset)
                news |= (as_bits(values < known_from) | as_bits(values > known_to)) << np.uint64(offset)
            news &= first_bits(goal - first)
            while news:
                value = credal[row, np.uint64(first + lowest_one(news))]
                own, news = np.uint32(np.int32(value * per_unit)), news & (news - ONE)
                ends[own, 0], ends[own, 1] = min(ends[own, 0], value), max(ends[own, 1], value)
        # The cluster of any one holder is likely to be a large one.
        for agent in range(max(done, goal - LANES), goal):
            typical = typical if np.isnan(credal[row, agent]) else credal[row, agent]
        clusters, begun, last, done = 0, -np.inf, -np.inf, goal
        for bucket in range(len(ends)):
            if ends[bucket, 1] >= 0:
                if ends[bucket, 0] - last > gap + TOLERANCE:
                    clusters, begun = clusters + 1, ends[bucket, 0]
                last = ends[bucket, 1]
                if begun <= typical:
                    known_from, known_to = begun, last
    return clusters


@kernel
def rank_stability(rank: Ints, earlier: Ints) -> float:
    """Spearman's correlation over the arguments that were ranked both times; 1 if none has changed places."""
    lowest = ranked = common = 0
    for argument in range(len(rank)):
        lowest, ranked = max(lowest, max(rank[argument], earlier[argument])), ranked + (rank[argument] != UNRANKED)
    middles = np.zeros((2, lowest + 1))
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
        return 1.0 if ranked else np.nan
    if now == 0 or then == 0:
        return 1.0 if now == then else 0.0
    return float(together / np.sqrt(now * then))
