"""The weighted links that a strength reads, and the order in which their arguments can be worked out."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from credalsim._kernels.arrays import Floats, Ints, pack
from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.framework import Framework

Parents = list[list[tuple[int, float]]]
"""Argument a's weighted supporters are at 2a, and its attackers at 2a + 1."""


class Links(NamedTuple):
    """Argument a's supporters are `sources[starts[2a]:starts[2a + 1]]`, and its attackers follow them."""

    starts: Ints
    sources: Ints
    weights: Floats


def weighted_parents(
    framework: Framework, support_gain: float = 1.0, attack_gain: float = 1.0, unsupported: Collection[str] = ()
) -> Parents:
    """List the links into each argument, in the order of their sources' ids, with their weights times a gain.

    A link whose weight comes to 0 is left out: since it cannot matter, it must not spread a missing value either. So
    are the supporters of the `unsupported` arguments.
    """
    index, place = framework.index, framework.id_order.tolist()
    parents: Parents = [[] for _ in range(2 * len(index))]
    supports = [link for link in framework.supports if link.target not in unsupported]
    for side, (links, gain) in enumerate(((supports, support_gain), (framework.attacks, attack_gain))):
        for source, target, weight in sorted(links if gain else (), key=lambda link: place[index[link.source]]):
            if weight:
                parents[2 * index[target] + side].append((index[source], gain * weight))
    return parents


def as_graph(parents: Parents) -> Digraph:
    """The links of both kinds, without their weights."""
    return Digraph(len(parents) // 2, ((source, at // 2) for at, own in enumerate(parents) for source, _ in own))


def as_links(parents: Parents) -> Links:
    """The links, packed for kernels."""
    weights = np.array([weight for own in parents for _, weight in own], np.float64)
    return Links(*pack([[source for source, _ in own] for own in parents]), weights)


def restricted(parents: Parents, members: Sequence[int]) -> Parents:
    """The links of some arguments, renumbered in their order. They must include their own ancestors."""
    number = {member: new for new, member in enumerate(members)}
    lists = (parents[2 * member + side] for member in members for side in (0, 1))
    return [[(number[source], weight) for source, weight in own] for own in lists]


def strong_components(edges: Iterable[tuple[int, int]], nodes: Iterable[int] = ()) -> list[list[int]]:
    """The strongly connected components, each after all that lead to it."""
    graph = nx.DiGraph(list(edges))
    graph.add_nodes_from(nodes)
    cycles = nx.condensation(graph)
    return [sorted(cycles.nodes[cycle]["members"]) for cycle in nx.topological_sort(cycles)]


def is_cycle(component: list[int], graph: Digraph) -> bool:
    """Whether a strongly connected component has any link, which may be an argument's attack on itself."""
    return len(component) > 1 or component[0] in graph.sources[component[0]]
