"""The order in which `bayes` updates the arguments, and what is known about each cycle before any opinion is."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from credalsim._kernels.arrays import Ints, pack
from credalsim.argumentation.strength.equations import Parents, as_graph
from credalsim.argumentation.strength.stages import in_stages, is_cycle

# A stage is swept once, or is a cycle: one with no attack on it or before it, whose strengths only rise, or any other.
ONCE, RISING, SWINGING = range(3)
SAFE_RADIUS, POWER_STEPS = 0.95, 60
REFINEMENTS = 3


class Schedule(NamedTuple):
    """Stages are runs of blocks, and blocks are runs of `members`. A block's members are updated together."""

    kinds: Ints
    stage_starts: Ints
    block_starts: Ints
    members: Ints
    largest_block: int
    on_cycles: int


def plan_sweeps(parents: Parents) -> tuple[Schedule, Ints]:
    """Order the updates for one graph.

    Parameters
    ----------
    parents
        The links, each weighted by its factor on the odds, less 1.

    Returns
    -------
    Schedule
        For the arguments that have links in.
    Ints
        The cycles that may have several resting points, with all that feeds them.
    """
    graph = as_graph(parents)
    stages = [stage for stage in in_stages(graph.edges) if graph.sources[stage[0]]]
    after_attack = graph.descendants(argument for argument in graph.nodes if parents[2 * argument + 1])
    swinging = [stage for stage in stages if is_cycle(stage, graph) and stage[0] in after_attack]
    inner = _inner_links(parents, swinging)
    turn = _turns(inner)

    def kind_of(stage: list[int]) -> int:
        return ONCE if not is_cycle(stage, graph) else SWINGING if stage[0] in after_attack else RISING

    planned: list[tuple[int, list[list[int]]]] = []
    for kind, alike in groupby(stages, kind_of):
        if kind == ONCE:
            planned.append((kind, list(alike)))
        elif kind == RISING:
            planned += [(kind, [stage]) for stage in alike]
        else:
            planned += [(kind, [list(b) for _, b in groupby(sorted(s, key=turn.__getitem__), turn.get)]) for s in alike]
    blocks = [block for _, own in planned for block in own]
    schedule = Schedule(
        np.array([kind for kind, _ in planned], np.int64),
        np.cumsum([0, *(len(own) for _, own in planned)], dtype=np.int64),
        *pack(blocks),
        max(map(len, blocks), default=0),
        sum(len(stage) for stage in stages if is_cycle(stage, graph)),
    )
    uncertain = graph.ancestors(_not_contracting(inner, swinging, len(graph.nodes)))
    return schedule, np.array(sorted(uncertain), np.int64)


InnerLinks = dict[int, list[tuple[int, int, float]]]
"""For each argument on a cycle, the links in from that cycle: the source, 1 for an attack, and the weight."""


def _inner_links(parents: Parents, cycles: Sequence[list[int]]) -> InnerLinks:
    cycle_of = {member: number for number, cycle in enumerate(cycles) for member in cycle}
    return {
        member: [
            (source, side, weight)
            for side in (0, 1)
            for source, weight in parents[2 * member + side]
            if cycle_of.get(source) == number
        ]
        for member, number in cycle_of.items()
    }


def _turns(inner: InnerLinks) -> dict[int, int]:
    """When each argument is updated in a sweep: after most of its parents, and with any that may mirror it.

    Updating one at a time would take half as many sweeps as all at once, but would part symmetric arguments. Those
    keep one colour when colours are refined by the links in, so the arguments of a colour share a turn.
    """
    colour = dict.fromkeys(inner, 0)
    for _ in range(REFINEMENTS):
        looks = {a: tuple(sorted((colour[b], side, weight) for b, side, weight in own)) for a, own in inner.items()}
        number = {look: place for place, look in enumerate(sorted(set(looks.values())))}
        colour = {argument: number[look] for argument, look in looks.items()}
    to_parents: Any = nx.DiGraph(sorted({(colour[a], colour[b]) for a, own in inner.items() for b, _, _ in own}))
    turn = {own: place for place, own in enumerate(nx.dfs_postorder_nodes(to_parents))}
    return {argument: turn[own] for argument, own in colour.items()}


def _not_contracting(inner: InnerLinks, cycles: Sequence[list[int]], size: int) -> list[int]:
    """A member of each cycle that is not shown to have one fixed point for all opinions, which every path reaches.

    That holds if the matrix of the links' greatest slopes, in log-odds, has a spectral radius under 1. For any
    positive vector, the most by which the matrix multiplies an entry bounds that radius (Collatz and Wielandt).
    """
    if not cycles:
        return []
    links = np.array([(a, b, weight) for a, own in inner.items() for b, _, weight in own])
    (targets, sources), root = links[:, :2].T.astype(np.int64), np.sqrt(1 + links[:, 2])
    slopes, vector = (root - 1) / (root + 1), np.ones(size)
    for _ in range(POWER_STEPS):
        image = np.bincount(targets, slopes * vector[sources], size)
        shrinks = image < SAFE_RADIUS * vector
        if shrinks.all():
            return []
        # Keeping some of the old vector stops it from going round a cycle for ever.
        vector = np.minimum(vector + image, 1e200)
    return [cycle[0] for cycle in cycles if not shrinks[cycle].all()]
