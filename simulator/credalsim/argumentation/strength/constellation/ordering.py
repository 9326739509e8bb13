"""Orders of the arguments. The size of a decision diagram depends on that of its variables, often tenfold."""

from collections.abc import Sequence

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.strength.constellation.attacks import components_in_order


def candidate_orders(graph: Digraph) -> list[list[int]]:
    """A few orders to try. None is the best on all graphs, and the first is so most often."""
    deepest = depth_first(graph)
    narrowest = narrowest_first(graph, deepest)
    return [narrowest, narrowest[::-1], deepest]


def depth_first(graph: Digraph) -> list[int]:
    """Each argument and then its attackers, from the argument that depends on most.

    Of several attackers the one with most ancestors comes last, because only the last one's diagram is shared rather
    than copied. That suits debates that are nearly trees.
    """
    ancestors = _ancestor_counts(graph)
    stack = sorted(graph.nodes, key=lambda argument: (ancestors[argument], -argument))
    order: dict[int, None] = {}
    while stack:
        if (argument := stack.pop()) not in order:
            order[argument] = None
            stack += sorted(graph.sources[argument], key=lambda source: -ancestors[source])
    return list(order)


def narrowest_first(graph: Digraph, starts: Sequence[int]) -> list[int]:
    """A greedy order in which few placed arguments are still linked to unplaced ones. That suits tangled graphs."""
    neighbours = [{*graph.sources[node], *graph.targets[node]} - {node} for node in graph.nodes]
    unplaced_neighbours = [set(own) for own in neighbours]
    order: dict[int, None] = {}
    frontier: set[int] = set()

    def widening(node: int) -> tuple[int, int, int]:
        closed = sum(other in order and len(unplaced_neighbours[other]) == 1 for other in neighbours[node])
        opened = len(unplaced_neighbours[node] - frontier)
        return opened + bool(unplaced_neighbours[node]) - closed, -len(neighbours[node]), node

    for start in starts:
        if start not in order:
            frontier.add(start)
        while frontier:
            node = min(frontier, key=widening)
            order[node] = None
            frontier.remove(node)
            frontier |= unplaced_neighbours[node]
            for other in neighbours[node]:
                unplaced_neighbours[other].remove(node)
    return list(order)


def _ancestor_counts(graph: Digraph) -> list[int]:
    ancestors = [0] * len(graph.nodes)  # as bit sets
    for component in components_in_order(graph):
        found = 0
        for member in component:
            found |= 1 << member
            for source in graph.sources[member]:
                found |= ancestors[source]
        for member in component:
            ancestors[member] = found
    return [found.bit_count() for found in ancestors]


def cut_cycles(graph: Digraph, component: Sequence[int]) -> tuple[list[int], list[int]]:
    """Split a component into a small feedback vertex set, and the rest, each after its attackers among the rest."""
    left = set(component)
    cut: list[int] = []
    first: list[int] = []
    last: list[int] = []

    def degree(node: int, neighbours: list[list[int]]) -> int:
        return len(left.intersection(neighbours[node]))

    while left:
        before = len(left)
        for node in sorted(left):
            if not degree(node, graph.sources):
                first.append(node)
                left.remove(node)
            elif not degree(node, graph.targets):
                last.append(node)
                left.remove(node)
        if len(left) == before:
            cut.append(max(sorted(left), key=lambda node: degree(node, graph.sources) * degree(node, graph.targets)))
            left.remove(cut[-1])
    return cut, first + last[::-1]
