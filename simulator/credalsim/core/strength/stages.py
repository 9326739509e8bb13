"""The order in which strengths can be worked out."""

from collections.abc import Iterable

import networkx as nx


def in_stages(edges: Iterable[tuple[int, int]], nodes: Iterable[int] = ()) -> list[list[int]]:
    """The strongly connected components, each after all that lead to it."""
    graph = nx.DiGraph(list(edges))
    graph.add_nodes_from(nodes)
    cycles = nx.condensation(graph)
    return [sorted(cycles.nodes[cycle]["members"]) for cycle in nx.topological_sort(cycles)]
