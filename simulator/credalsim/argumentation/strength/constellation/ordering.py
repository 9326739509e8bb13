"""Orders of the arguments. The size of a decision diagram depends on that of its variables, often tenfold."""

from collections.abc import Sequence
from heapq import heappop, heappush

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
    unplaced = [set(own) for own in neighbours]
    # For each node, its neighbours that are not yet next to a placed one, and the placed ones that wait only for it.
    unreached, waiting = [len(own) for own in neighbours], [0] * len(neighbours)
    order: dict[int, None] = {}
    reached: set[int] = set()
    queue: list[tuple[int, int, int]] = []

    def enqueue(node: int) -> None:
        # This only ever falls, so a node's latest entry is the first to come out.
        widening = unreached[node] + bool(unplaced[node]) - waiting[node]
        if node in reached and node not in order:
            heappush(queue, (widening, -len(neighbours[node]), node))

    def reach(node: int) -> None:
        if node not in reached:
            reached.add(node)
            for other in neighbours[node]:
                unreached[other] -= 1
                enqueue(other)
        enqueue(node)

    def place(node: int) -> None:
        order[node] = None
        for other in neighbours[node]:
            unplaced[other].remove(node)
            reach(other)
        for other in (node, *neighbours[node]):
            if other in order and len(unplaced[other]) == 1:
                (last,) = unplaced[other]
                waiting[last] += 1
                enqueue(last)

    for start in starts:
        reach(start)
        while queue:
            if (node := heappop(queue)[-1]) not in order:
                place(node)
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
    """Split a component into a small feedback vertex set, and the rest, each after its attackers among the rest.

    It peels off the arguments that are on no cycle, and when there is none, cuts the one with most paths through it.
    """
    left = set(component)
    sources = {node: left.intersection(graph.sources[node]) for node in component}
    targets = {node: left.intersection(graph.targets[node]) for node in component}
    cut: list[int] = []
    first: list[int] = []
    last: list[int] = []

    def priority(node: int) -> tuple[bool, int, int]:
        paths = len(sources[node]) * len(targets[node])
        return paths > 0, -paths, node

    queue = sorted(map(priority, component))
    while left:
        entry = heappop(queue)
        if (node := entry[-1]) in left and entry == priority(node):
            left.remove(node)
            (first if not sources[node] else last if not targets[node] else cut).append(node)
            for other in (sources[node] | targets[node]) - {node}:
                sources[other].discard(node)
                targets[other].discard(node)
                heappush(queue, priority(other))
    return cut, first + last[::-1]
