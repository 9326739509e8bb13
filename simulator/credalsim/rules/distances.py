"""What depends on the distance between two agents' whole opinions: its mean over the ties, and rewiring.

The distance is the root mean square difference over the arguments that both hold.
"""

from typing import Any

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import borrowing_kernel, inlined
from credalsim._kernels.lanes import LANES, filled, first_lanes, lane_sum, load, load_whole, where
from credalsim._kernels.threads import parallel_for
from credalsim.rules.averaging import LOOKAHEAD, NEARBY, Ties, prefetch_row
from credalsim.rules.network import CompleteNetwork, Network, SparseNetwork, TableNetwork
from credalsim.rules.rng import derive, uniform

LARGEST_TABLE_MEASURED = 500
NOBODY = -1
# The parts of an agent's key.
REWIRES, PRECEDENCE, SAMPLE, LOTS = range(4)


def tie_distance(network: Network, opinions: Floats) -> float:
    """The mean over the ties that have weight and an argument in common. NaN where their number is quadratic."""
    if isinstance(network, CompleteNetwork):
        return np.nan
    if isinstance(network, TableNetwork) and network.largest > LARGEST_TABLE_MEASURED:
        return np.nan
    totals, work = np.empty((2, len(opinions))), opinions.size * network.mean_size // 2
    parallel_for(_sum_distances, range(len(opinions)), work, opinions, network.ties, network.directed, totals)
    total, count = np.add.reduce(totals, axis=1).tolist()
    return total / count if count else np.nan


def rewirings(
    network: SparseNetwork, opinions: Floats, ids: Ints, rate: float, candidates: int, key: np.uint64
) -> tuple[Ints, Ints]:
    """The ties that move, as rows of the pairs that the network was made from, and their new (speaker, listener).

    All choose at once. Where two would drop the same undirected tie, or make the same, one of them does, by lot.
    """
    agents = len(opinions)
    dropped, chosen, lots = np.full(agents, NOBODY), np.full(agents, NOBODY), np.empty(agents)
    work = int(rate * opinions.size * (network.mean_size + min(candidates, agents)))
    arguments = opinions, min(candidates, agents), network.ties, ids, rate, key, dropped, chosen, lots
    parallel_for(_choose, range(agents), work, *arguments)
    movers = np.flatnonzero(chosen != NOBODY)
    if not network.directed:
        left = np.full(agents, NOBODY)
        left[movers] = network.lists.speakers[dropped[movers]]
        for other in (left, chosen):
            mutual = movers[other[other[movers]] == movers]
            chosen[mutual[lots[other[mutual]] <= lots[mutual]]] = NOBODY
            movers = np.flatnonzero(chosen != NOBODY)
    return network.places[dropped[movers]], np.column_stack([chosen[movers], movers])


@inlined
def mean_square(opinions: Floats, agent: int, other: int) -> float:
    """The square of the distance between two agents, which is infinite if they hold no argument in common."""
    size = opinions.shape[1]
    whole, squares = size - size % LANES, filled(0)
    for column in range(0, whole, LANES):
        gap = load_whole(opinions, agent * size + column) - load_whole(opinions, other * size + column)
        squares += gap * gap
    gap = load(opinions, agent * size + whole) - load(opinions, other * size + whole)
    total, shared = lane_sum(squares + where(first_lanes(size - whole), gap * gap, 0)), float(size)
    if np.isnan(total):
        squares, counts = filled(0), filled(0)
        for column in range(0, size, LANES):
            gap = load(opinions, agent * size + column) - load(opinions, other * size + column)
            gap = where(first_lanes(min(size - column, LANES)), gap, np.nan)
            squares += where(gap == gap, gap * gap, 0)
            counts += where(gap == gap, filled(1), 0)
        total, shared = lane_sum(squares), lane_sum(counts)
    return float(total / shared) if shared else np.inf


@borrowing_kernel
def _sum_distances(start: int, stop: int, opinions: Floats, ties: Ties, directed: bool, totals: Floats) -> None:
    starts, stops, speakers, weights, _ = ties
    for agent in range(start, stop):
        later = min(agent + LOOKAHEAD, stop - 1)
        for tie in range(np.uint64(starts[later]), np.uint64(stops[later])):
            if speakers[tie] >= later - NEARBY:
                break
            prefetch_row(opinions, speakers[tie])
        total = count = 0.0
        for tie in range(np.uint64(starts[agent]), np.uint64(stops[agent])):
            if speakers[tie] >= agent and not directed:
                break
            square = mean_square(opinions, agent, speakers[tie])
            if weights[tie] > 0 and square < np.inf:
                total, count = total + np.sqrt(square), count + 1
        totals[0, agent], totals[1, agent] = total, count


def _choose(start: int, stop: int, opinions: Floats, candidates: int, *arguments: Any) -> None:
    sampled_by, sample = np.full(len(opinions), NOBODY), np.empty(candidates, np.int64)
    _choose_with(start, stop, opinions, sampled_by, sample, *arguments)


@borrowing_kernel
def _choose_with(
    start: int,
    stop: int,
    opinions: Floats,
    sampled_by: Ints,
    sample: Ints,
    ties: Ties,
    ids: Ints,
    rate: float,
    step_key: np.uint64,
    dropped: Ints,
    chosen: Ints,
    lots: Floats,
) -> None:
    """For each agent that rewires, the tie that it drops and the stranger whom it chooses. Lots part equals."""
    starts, stops, speakers, weights, _ = ties
    for agent in range(start, stop):
        key = derive(step_key, ids[agent])
        first, end = np.uint64(starts[agent]), np.uint64(stops[agent])
        strangers = len(opinions) - 1 - (stops[agent] - starts[agent])
        if uniform(key, REWIRES) >= rate or not strangers:
            continue
        lots[agent], sample_key, lots_key = uniform(key, PRECEDENCE), derive(key, SAMPLE), derive(key, LOTS)
        for tie in range(first, end):
            prefetch_row(opinions, speakers[tie])
        # Floyd's sample without replacement, of places in the list of strangers.
        count = min(len(sample), strangers)
        for number in range(count):
            last = strangers - count + number
            place = int(uniform(sample_key, strangers - last) * (last + 1))
            place = last if sampled_by[place] == agent else place
            sampled_by[place] = agent
            # A neighbour is passed over if no more than `place` strangers come before it.
            passed = 0
            for tie in range(first, end):
                passed += speakers[tie] - (speakers[tie] > agent) - np.int64(tie - first) <= place
            sample[number] = place + passed + (place + passed >= agent)
            prefetch_row(opinions, sample[number])
        furthest, choice = -1.0, NOBODY
        for tie in range(starts[agent], stops[agent]):
            square = mean_square(opinions, agent, speakers[tie]) if weights[tie] > 0 else -2.0
            if square == furthest and _has_higher_lot(lots_key, ids[speakers[tie]], ids[speakers[choice]]):
                choice = tie
            furthest, choice = max(furthest, square), tie if square > furthest else choice
        dropped[agent] = choice
        nearest, choice = np.inf, NOBODY
        for other in sample[: 0 if dropped[agent] == NOBODY else count]:
            square = mean_square(opinions, agent, other)
            if square == nearest and (choice == NOBODY or _has_higher_lot(lots_key, ids[choice], ids[other])):
                choice = other
            nearest, choice = min(nearest, square), other if square < nearest else choice
        chosen[agent] = choice


@inlined
def _has_higher_lot(key: np.uint64, one: int, other: int) -> bool:
    return uniform(key, one) > uniform(key, other)
