"""The order in which `bayes` updates the arguments, and what is known about each cycle before any opinion is."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Ints, pack
from credalsim.argumentation.strength.bayes.update import OddsLinks
from credalsim.argumentation.strength.links import Parents, as_graph, is_cycle, strong_components
from credalsim.argumentation.strength.sweep_order import InnerLinks, blocks_of, inner_links, update_order

# A phase is arguments on no cycle, updated once; a cycle with no attack on it or before it, whose strengths only rise;
# or any other cycle.
ONCE, RISING, GENERAL = range(3)
SAFE_RADIUS, POWER_STEPS = 0.95, 60


class UpdateSchedule(NamedTuple):
    """Phases are runs of `members`, which are updated in that order, in place.

    Arguments that must be updated together still take turns. Their `links` to one that has had its turn have the number
    of arguments added to the source, which stands for the value that it had before.
    """

    links: OddsLinks
    keeps_old_value: Flags
    kinds: Ints
    phase_starts: Ints
    members: Ints
    on_cycles: int


def plan_updates(parents: Parents, links: OddsLinks) -> tuple[UpdateSchedule, Ints]:
    """Order the updates for one graph, whose links are weighted by their factors on the odds, less 1.

    Also return the arguments on cycles that may have several resting points, with their ancestors.
    """
    graph = as_graph(parents)
    components = [component for component in strong_components(graph.edges) if graph.sources[component[0]]]
    cycles = [component for component in components if is_cycle(component, graph)]
    after_attack = graph.descendants(argument for argument in graph.nodes if parents[2 * argument + 1])
    inner = inner_links(parents, cycles)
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
            planned += [(kind, blocks_of(cycle, turn)) for cycle in alike]
    schedule = UpdateSchedule(
        *_reading_old_values(links, [block for _, blocks in planned for block in blocks]),
        np.array([kind for kind, _ in planned], np.int64),
        *pack([list(chain.from_iterable(blocks)) for _, blocks in planned]),
        sum(map(len, cycles)),
    )
    attacked_cycles = [cycle for cycle in cycles if cycle[0] in after_attack]
    uncertain = _not_contracting(inner_links(parents, attacked_cycles), attacked_cycles, len(graph.nodes))
    return schedule, np.array(sorted(graph.ancestors(uncertain)), np.int64)


def _reading_old_values(links: OddsLinks, blocks: Sequence[list[int]]) -> tuple[OddsLinks, Flags]:
    """Redirect each link that comes from an earlier member of its target's own block, and flag those members."""
    size = len(links.in_logarithms)
    starts, members = pack(blocks)
    place, block_start = np.full(size, -1), np.zeros(size, np.int64)
    place[members], block_start[members] = np.arange(len(members)), starts[:-1].repeat(np.diff(starts))
    targets = np.arange(size).repeat(np.diff(links.starts[::2]))
    is_earlier = (block_start[targets] <= place[links.sources]) & (place[links.sources] < place[targets])
    return links._replace(sources=links.sources + size * is_earlier), np.isin(range(size), links.sources[is_earlier])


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
