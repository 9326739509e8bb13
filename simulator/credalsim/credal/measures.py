"""How the opinions on each argument are distributed, and how much has changed since the step before."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints
from credalsim._kernels.bits import NONE, ONE, WORD, count_ones, first_bits, lowest_one
from credalsim._kernels.compiled import kernel, subroutine
from credalsim._kernels.lanes import (
    LANES,
    as_bits,
    filled,
    greatest,
    lane_max,
    lane_sum,
    load,
    load_in_stretch,
    load_whole,
    magnitude,
)
from credalsim._kernels.threads import parallel_for
from credalsim.credal.ranking import UNRANKED

FIRST_SAMPLE = 8 * WORD
# Empty buckets before the first, so that each has two before it.
MARGIN = 2


class OpinionMeasures(NamedTuple):
    """Measures of the opinions p on each argument, over its holders. With none, the change is 0 and the rest are NaN.

    Attributes
    ----------
    spread
        Their standard deviation, dividing by their number.
    polarisation
        `4 * min(mean(max(p - 0.5, 0)), mean(max(0.5 - p, 0)))`: 0 if all are on one side, and 1 for two equal and
        certain camps.
    clusters
        One more than the number of gaps wider than `cluster_gap` between the sorted opinions.
    change
        The most that any opinion has moved since the step before.
    """

    spread: Floats
    polarisation: Floats
    clusters: Floats
    change: Floats


def measure_opinions(credal: Floats, previous: Floats, means: Floats, holders: Ints, cluster_gap: float) -> Floats:
    """Measure the opinions on each argument.

    Parameters
    ----------
    credal, previous
        Arguments x agents, now and a step ago. Only opinions that were held both times can have changed.
    means, holders
        From the intervals of `credal`.
    cluster_gap
        The gap that separates two clusters.

    Returns
    -------
    numpy.ndarray
        A row for each field of `OpinionMeasures`.

    Examples
    --------
    >>> camps = np.array([[0.25, 0.25, 0.75, 0.75]])
    >>> found = OpinionMeasures(*measure_opinions(camps, camps, np.array([0.5]), np.array([4]), cluster_gap=0.01))
    >>> found.spread, found.polarisation, found.clusters
    (array([0.25]), array([0.5]), array([2.]))
    """
    found = np.empty((len(OpinionMeasures._fields), len(credal)))
    given = credal, previous, means, holders, cluster_gap
    parallel_for(_measure, range(len(credal)), 4 * credal.size, *given, found)
    return found


@kernel
def _measure(
    start: int, stop: int, credal: Floats, previous: Floats, means: Floats, holders: Ints, gap: float, found: Floats
) -> None:
    agents, buckets = credal.shape[1], np.empty((2, (int(1 / gap) + MARGIN) // LANES * LANES + 2 * LANES))
    for row in range(start, stop):
        mean, finish = means[row], (row + 1) * agents
        squares, from_half, changes = filled(0), filled(0), filled(0)
        for index in range(row * agents, finish, LANES):
            values = load_in_stretch(credal, index, finish)
            # `greatest` gives its second argument in place of NaN.
            squares += greatest((values - mean) * (values - mean), 0)
            from_half += greatest(magnitude(values - 0.5), 0)
            changes = greatest(magnitude(values - load_in_stretch(previous, index, finish)), changes)
        polarisation = 2 * (lane_sum(from_half) / holders[row] - abs(mean - 0.5))
        found[0, row] = np.sqrt(lane_sum(squares) / holders[row])
        found[1, row] = 0.0 if polarisation <= TOLERANCE else polarisation
        found[2, row] = _clusters(credal, row, gap, buckets) if holders[row] else np.nan
        found[3, row] = lane_max(changes)


@subroutine
def _clusters(credal: Floats, row: int, gap: float, buckets: Floats) -> int:
    """Buckets as wide as the gap hold no gap inside, so their ends give the clusters exactly, with no sort.

    A value inside a cluster that is already known changes nothing, and in a crowd most are passed over for that.
    """
    agents, per_unit, lows, highs = credal.shape[1], 1 / gap, buckets[0], buckets[1]
    for bucket in range(len(lows)):
        lows[bucket], highs[bucket] = np.inf, -np.inf
    done, known_from, known_to = 0, np.inf, -np.inf
    while done < agents:
        # The cluster of any one holder is likely to be a large one.
        for agent in range(done - LANES if done else 0, done):
            typical = credal[row, agent]
            if not np.isnan(typical):
                known_from, known_to = _cluster_of(typical, MARGIN + int(typical * per_unit), lows, highs, gap)
                break
        goal = min(agents, max(4 * done, FIRST_SAMPLE))
        for first in range(done, goal, WORD):
            unseen = NONE
            for offset in range(0, WORD, LANES):
                values = load(credal, row * agents + first + offset)
                unseen |= (as_bits(values < known_from) | as_bits(values > known_to)) << np.uint64(offset)
            unseen &= first_bits(goal - first)
            while unseen:
                value = credal[row, np.uint64(first + lowest_one(unseen))]
                own, unseen = np.uint32(MARGIN + np.int32(value * per_unit)), unseen & (unseen - ONE)
                lows[own], highs[own] = min(lows[own], value), max(highs[own], value)
        done = goal
    clusters = 0
    for bucket in range(MARGIN, len(lows) - LANES, LANES):
        # Anything that is three buckets back is further than the gap.
        low, last = load_whole(lows, bucket), greatest(load_whole(highs, bucket - 1), load_whole(highs, bucket - 2))
        clusters += count_ones(as_bits(low - last > gap + TOLERANCE) & as_bits(low < np.inf))
    return clusters


@subroutine
def _cluster_of(value: float, own: int, lows: Floats, highs: Floats, gap: float) -> tuple[float, float]:
    """How far it is known to reach, down and up from a value in the bucket `own`."""
    low = high = value
    for bucket in range(own, -1, -1):
        if low - highs[bucket] <= gap + TOLERANCE:
            low = min(low, lows[bucket])
    for bucket in range(own, len(lows)):
        if lows[bucket] - high <= gap + TOLERANCE:
            high = max(high, highs[bucket])
    return low, high


@kernel
def rank_stability(rank: Ints, earlier: Ints) -> float:
    """Spearman's correlation between two steps' ranks, over the arguments that were ranked both times.

    Tied arguments share the mean of their positions. It is 1 if all are tied both times or none was ranked both times,
    0 if all are tied only once, and NaN if none is ranked now.

    >>> rank_stability(np.array([1, 2, 3]), np.array([1, 3, 2]))
    0.5
    """
    lowest = ranked = common = 0
    for argument in range(len(rank)):
        lowest, ranked = max(lowest, max(rank[argument], earlier[argument])), ranked + (rank[argument] != UNRANKED)
    # For now and for earlier: first how many share each rank, then their mean position, measured from the middle.
    centred = np.zeros((2, lowest + 1))
    for argument in range(len(rank)):
        if earlier[argument] != UNRANKED and rank[argument] != UNRANKED:
            centred[0, rank[argument]] += 1
            centred[1, earlier[argument]] += 1
            common += 1
    for when in range(2):
        ahead = 0.0
        for place in range(centred.shape[1]):
            tied = centred[when, place]
            centred[when, place] = ahead + tied / 2 - common / 2
            ahead += tied
    together = now = then = 0.0
    for argument in range(len(rank)):
        if earlier[argument] != UNRANKED and rank[argument] != UNRANKED:
            x, y = centred[0, rank[argument]], centred[1, earlier[argument]]
            together, now, then = together + x * y, now + x * x, then + y * y
    if not common:
        return 1.0 if ranked else np.nan
    if now == 0 or then == 0:
        return 1.0 if now == then else 0.0
    return float(together / np.sqrt(now * then))
