"""The order in which strengths can be worked out."""

from collections.abc import Iterable

import networkx as nx

from credalsim.argumentation.digraph import Digraph


def in_stages(edges: Iterable[tuple[int, int]], nodes: Iterable[int] = ()) -> list[list[int]]:
    """The strongly connected components, each after all that lead to it."""
    graph = nx.DiGraph(list(edges))
    graph.add_nodes_from(nodes)
    cycles = nx.condensation(graph)
    return [sorted(cycles.nodes[cycle]["members"]) for cycle in nx.topological_sort(cycles)]


def is_cycle(stage: list[int], graph: Digraph) -> bool:
    """Whether a strongly connected component has any link, which may be an argument's attack on itself."""
    return len(stage) > 1 or stage[0] in graph.sources[stage[0]]
