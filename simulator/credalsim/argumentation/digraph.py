"""Adjacency lists for the searches that run once per extension, where networkx's overhead would dominate."""

from collections.abc import Iterable, Sequence


class Digraph:
    """A directed graph on the nodes 0 to size - 1."""

    def __init__(self, size: int, edges: Iterable[tuple[int, int]]) -> None:
        self.nodes = range(size)
        self.edges = list(edges)
        self.sources: list[list[int]] = [[] for _ in self.nodes]
        self.targets: list[list[int]] = [[] for _ in self.nodes]
        sources, targets = self.sources, self.targets
        for source, target in self.edges:
            sources[target].append(source)
            targets[source].append(target)

    def descendants(self, starts: Iterable[int]) -> set[int]:
        """The starts and everything that they lead to."""
        return _reach(starts, self.targets)

    def ancestors(self, starts: Iterable[int]) -> set[int]:
        """The starts and everything that leads to them."""
        return _reach(starts, self.sources)

    def components(self, nodes: Iterable[int]) -> list[set[int]]:
        """The weakly connected components of the subgraph on `nodes`."""
        left = set(nodes)
        unseen, found = left.copy(), []
        while left:
            component = [left.pop()]
            unseen.remove(component[0])
            for node in component:
                if not unseen:
                    break
                neighbours = unseen.intersection(self.sources[node] + self.targets[node])
                unseen -= neighbours
                component += neighbours
            found.append(set(component))
            left -= found[-1]
        return found

    def outward_from(self, starts: Iterable[int]) -> list[int]:
        """The nodes connected to the starts, nearest first."""
        order = list(starts)
        seen = set(order)
        for node in order:
            for other in self.sources[node] + self.targets[node]:
                if other not in seen:
                    seen.add(other)
                    order.append(other)
        return order

    def sources_first(self) -> list[int]:
        """The nodes, each after its sources unless a cycle joins them."""
        order, seen = [], set()
        path = [(-1, iter(self.nodes))]
        while path:
            source = next((other for other in path[-1][1] if other not in seen), None)
            if source is None:
                order.append(path.pop()[0])
            else:
                seen.add(source)
                path.append((source, iter(self.sources[source])))
        return order[:-1]

    def subgraph(self, nodes: Sequence[int]) -> Digraph:
        """The subgraph on `nodes`, renumbered in their order."""
        if len(nodes) == len(self.nodes) and list(nodes) == list(self.nodes):
            return self
        number = {node: new for new, node in enumerate(nodes)}
        edges = [(new, number[b]) for new, a in enumerate(nodes) for b in self.targets[a] if b in number]
        return Digraph(len(nodes), edges)


def _reach(starts: Iterable[int], neighbours: list[list[int]]) -> set[int]:
    seen = set(starts)
    stack = list(seen)
    while stack:
        for other in neighbours[stack.pop()]:
            if other not in seen:
                seen.add(other)
                stack.append(other)
    return seen
