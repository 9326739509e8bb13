"""The shape of the opinions on each argument, and how much has changed since the step before."""

from typing import NamedTuple

import numpy as np

from credalsim.core.arrays import TOLERANCE, Floats, Ints
from credalsim.core.machine.bits import NONE, ONE, WORD, first_bits, lowest_one
from credalsim.core.machine.compiled import inlined, kernel, spread
from credalsim.core.machine.lanes import LANES, as_bits, filled, first_lanes, greatest, lane, load, magnitude, where
from credalsim.core.ranking import UNRANKED

FIRST_SAMPLE = 8 * WORD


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
    agents, ends = credal.shape[1], np.empty((int(1 / gap) + 1, 2))
    for row in range(start, stop):
        mean, finish = means[row], (row + 1) * agents
        squared, convinced, changes = filled(0), filled(0), filled(0)
        for index in range(row * agents, finish, LANES):
            values = load(credal, index)
            apart, sure, change = values - mean, magnitude(values - 0.5), magnitude(values - load(previous, index))
            if index + LANES > finish:
                inside = first_lanes(finish - index)
                apart, sure, change = where(inside, apart, 0), where(inside, sure, 0), where(inside, change, 0)
            squared, convinced, changes = squared + apart * apart, convinced + sure, greatest(change, changes)
        squares = conviction = largest = 0.0
        for place in range(LANES):
            squares, conviction = squares + lane(squared, place), conviction + lane(convinced, place)
            largest = max(largest, lane(changes, place))
        opposed = 2 * (conviction / agents - abs(mean - 0.5))
        found[0, row], found[1, row] = np.sqrt(squares / agents), opposed if opposed > TOLERANCE else 0.0
        found[2, row], found[3, row] = _clusters(credal, row, gap, ends), largest


@inlined
def _clusters(credal: Floats, row: int, gap: float, ends: Floats) -> int:
    """Buckets as wide as the gap hold no gap inside, so their ends give the clusters exactly, with no sort.

    A value inside a cluster that is already known changes nothing, and in a crowd most are passed over for that.
    """
    agents, per_unit = credal.shape[1], 1 / gap
    for bucket in range(len(ends)):
        ends[bucket, 0], ends[bucket, 1] = np.inf, -np.inf
    clusters, known_from, known_to, done = 0, np.inf, -np.inf, 0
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
        # The cluster of any one agent is likely to be a large one.
        clusters, begun, last, done, typical = 0, -np.inf, -np.inf, goal, credal[row, goal - 1]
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
