"""The order in which a sweep updates the arguments on a cycle, in place."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any

import networkx as nx

from credalsim.argumentation.strength.links import Parents

REFINEMENTS, SIFTINGS = 3, 6

InnerLinks = dict[int, list[tuple[int, int, float]]]
"""For each argument on a cycle, the links in from that cycle: the source, 1 for an attack, and the weight."""


def inner_links(parents: Parents, cycles: Sequence[list[int]]) -> InnerLinks:
    """The links that lie within each of some cycles."""
    inner: InnerLinks = {}
    for cycle in cycles:
        inside = set(cycle)
        for a in cycle:
            inner[a] = [(b, side, weight) for side in (0, 1) for b, weight in parents[2 * a + side] if b in inside]
    return inner


def update_order(inner: InnerLinks) -> dict[int, int]:
    """When each argument is updated in an iteration: after most of its parents, and with any that may mirror it.

    Updating one at a time would take half as many iterations as all at once, but would part symmetric arguments. Those
    keep one colour when colours are refined by the links in, so the arguments of a colour share a turn.
    """
    colour = dict.fromkeys(inner, 0)
    for _ in range(REFINEMENTS):
        inputs = {a: tuple(sorted((colour[b], side, weight) for b, side, weight in own)) for a, own in inner.items()}
        number = {key: place for place, key in enumerate(sorted(set(inputs.values())))}
        colour = {argument: number[key] for argument, key in inputs.items()}
    to_parents: Any = nx.DiGraph(sorted({(colour[a], colour[b]) for a, own in inner.items() for b, _, _ in own}))
    turn = {own: place for place, own in enumerate(_sifted(list(nx.dfs_postorder_nodes(to_parents)), to_parents))}
    return {argument: turn[own] for argument, own in colour.items()}


def _sifted(order: list[int], to_parents: Any) -> list[int]:
    """Move each node in turn to where the fewest of its links point backward, since those carry old values."""
    # Passing a child turns one more link backward, and passing a parent one fewer.
    costs = {}
    for node in order:
        children, parents = to_parents.pred[node].keys(), to_parents.succ[node].keys()
        costs[node] = [(other, 1 if other in children else -1) for other in children ^ parents]
    for _ in range(SIFTINGS):
        place = {node: float(number) for number, node in enumerate(order)}
        for node in order:
            passed = sorted([(place[other], cost) for other, cost in costs[node]])
            totals = list(accumulate([cost for _, cost in passed], initial=0))
            edges, best = [-1, *(at for at, _ in passed), len(order)], totals.index(min(totals))
            place[node] = edges[best] + min((edges[best + 1] - edges[best]) / 2, 0.5)
        order = sorted(order, key=place.__getitem__)
    return order


def blocks_of(cycle: list[int], turn: Mapping[int, int]) -> list[list[int]]:
    """A cycle's members in their turns. Those of one block are updated together."""
    return [list(block) for _, block in groupby(sorted(cycle, key=turn.__getitem__), turn.get)]


def component_blocks(parents: Parents, components: Sequence[list[int]]) -> list[list[list[int]]]:
    """Each strong component's blocks. Its order comes from its own links alone, so alike ones get the same bits."""
    return [[own] if len(own) == 1 else blocks_of(own, update_order(inner_links(parents, [own]))) for own in components]
