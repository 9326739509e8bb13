"""The order in which `bayes` updates the arguments, and what is known about each cycle before any opinion is."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Ints, pack
from credalsim.argumentation.strength.links import Parents, as_graph, is_cycle, strong_components
from credalsim.argumentation.strength.sweep_order import InnerLinks, blocks_of, inner_links, update_order

# A phase is arguments on no cycle, updated once; a cycle with no attack on it or before it, whose strengths only rise;
# or any other cycle.
ONCE, RISING, GENERAL = range(3)
SAFE_RADIUS, POWER_STEPS = 0.95, 60


class UpdateSchedule(NamedTuple):
    """Phases are runs of blocks, and blocks are runs of `members`. A block's members are updated together."""

    kinds: Ints
    phase_starts: Ints
    block_starts: Ints
    members: Ints
    largest_block: int
    on_cycles: int


def plan_updates(parents: Parents) -> tuple[UpdateSchedule, Ints]:
    """Order the updates for one graph, whose links are weighted by their factors on the odds, less 1.

    Also return the arguments on cycles that may have several resting points, with their ancestors.
    """
    graph = as_graph(parents)
    components = [component for component in strong_components(graph.edges) if graph.sources[component[0]]]
    cycles = [component for component in components if is_cycle(component, graph)]
    after_attack = graph.descendants(argument for argument in graph.nodes if parents[2 * argument + 1])
    attacked_cycles = [cycle for cycle in cycles if cycle[0] in after_attack]
    inner = inner_links(parents, attacked_cycles)
    turn = update_order(inner)

    def kind_of(component: list[int]) -> int:
        if not is_cycle(component, graph):
            return ONCE
        return GENERAL if component[0] in after_attack else RISING

    planned: list[tuple[int, list[list[int]]]] = []
    for kind, alike in groupby(components, kind_of):
        if kind == ONCE:
            planned.append((kind, list(alike)))
        else:
            planned += [(kind, [cycle] if kind == RISING else blocks_of(cycle, turn)) for cycle in alike]
    blocks = [block for _, own in planned for block in own]
    schedule = UpdateSchedule(
        np.array([kind for kind, _ in planned], np.int64),
        np.cumsum([0, *(len(own) for _, own in planned)], dtype=np.int64),
        *pack(blocks),
        max(map(len, blocks), default=0),
        sum(map(len, cycles)),
    )
    uncertain = graph.ancestors(_not_contracting(inner, attacked_cycles, len(graph.nodes)))
    return schedule, np.array(sorted(uncertain), np.int64)


def _not_contracting(inner: InnerLinks, cycles: Sequence[list[int]], size: int) -> list[int]:
    """A member of each cycle that is not shown to have one fixed point for all opinions, which every path reaches.

    That holds if the matrix of the links' greatest slopes, in log-odds, has a spectral radius under 1. For any
    positive vector, the most by which the matrix multiplies an entry bounds that radius (Collatz and Wielandt).
    """
    if not cycles:
        return []
    links = np.array([(a, b, weight) for a, own in inner.items() for b, _, weight in own])
    targets, sources = links[:, :2].T.astype(np.int64)
    root = np.sqrt(1 + links[:, 2])
    slopes, vector = (root - 1) / (root + 1), np.ones(size)
    for _ in range(POWER_STEPS):
        image = np.bincount(targets, slopes * vector[sources], size)
        shrinks = image < SAFE_RADIUS * vector
        if shrinks.all():
            return []
        # Keeping some of the old vector stops it from going round a cycle for ever.
        vector = np.minimum(vector + image, 1e200)
    return [cycle[0] for cycle in cycles if not shrinks[cycle].all()]
