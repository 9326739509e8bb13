"""Adjacency lists for the searches that run once per extension, where networkx's overhead would dominate."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim._kernels.memory import gc_paused

FEW_STEPS = 4


class Digraph:
    """A directed graph on the nodes 0 to size - 1."""

    def __init__(self, size: int, edges: Iterable[tuple[int, int]]) -> None:
        self.nodes = range(size)
        self.edges = list(edges)
        self.edge_count = len(self.edges)
        self.sources: list[list[int]] = [[] for _ in self.nodes]
        self.targets: list[list[int]] = [[] for _ in self.nodes]
        sources, targets = self.sources, self.targets
        for source, target in self.edges:
            sources[target].append(source)
            targets[source].append(target)

    @cached_property
    def ends(self) -> Ints:
        """The source and the target of each edge in turn."""
        return np.fromiter(chain.from_iterable(self.edges), np.int64, 2 * self.edge_count)

    def in_degrees(self) -> list[int]:
        """For each node, how many edges lead to it."""
        return list(map(len, self.sources))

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


class ArrayDigraph(Digraph):
    """A graph that is given by its `ends`, where an edge that is repeated counts once.

    Its lists are made only when they are needed, since they can take longer than the search for extensions.
    """

    def __init__(self, size: int, ends: Ints) -> None:
        codes = ends[::2] * size + ends[1::2]
        in_order = np.sort(codes)
        if len(repeated := in_order[1:][in_order[1:] == in_order[:-1]]):
            # Finding first mentions takes a much slower sort, so it is kept to the edges that need it.
            is_kept = repeated.take(repeated.searchsorted(codes), mode="clip") != codes
            mentions = np.flatnonzero(~is_kept)
            is_kept[mentions[np.unique(codes[mentions], return_index=True)[1]]] = True
            ends = ends[is_kept.repeat(2)]
        self.nodes, self.ends, self.edge_count = range(size), ends, len(ends) // 2

    @cached_property
    def edges(self) -> list[tuple[int, int]]:  # type: ignore[override]
        """Each edge's source and target."""
        return list(zip(self.ends[::2].tolist(), self.ends[1::2].tolist(), strict=True))

    @cached_property
    def sources(self) -> list[list[int]]:  # type: ignore[override]
        """For each node, those with an edge to it."""
        return self._grouped(self.ends[::2], by=self.ends[1::2])

    @cached_property
    def targets(self) -> list[list[int]]:  # type: ignore[override]
        """For each node, those to which it has an edge."""
        return self._grouped(self.ends[1::2], by=self.ends[::2])

    def in_degrees(self) -> list[int]:
        return np.bincount(self.ends[1::2], minlength=len(self.nodes)).tolist()

    def components(self, nodes: Iterable[int]) -> list[set[int]]:
        nodes = list(nodes)
        is_whole = len(nodes) == len(self.nodes)
        return [set(nodes)] if is_whole and self._is_plainly_connected() else super().components(nodes)

    def _is_plainly_connected(self) -> bool:
        """Whether a few steps lead from one node to all. A dense graph then needs no lists."""
        reached = np.zeros(len(self.nodes), np.bool_)
        reached[self.ends[:1]] = True
        for _ in range(FEW_STEPS):
            reached[self.ends[1::2].compress(reached.take(self.ends[::2]))] = True
            if reached.all():
                return True
        return False

    @gc_paused()
    def _grouped(self, nodes: Ints, by: Ints) -> list[list[int]]:
        size = len(self.nodes)
        # NumPy sorts integers of up to 16 bits in linear time.
        items = nodes[by.astype(np.min_scalar_type(size)).argsort(kind="stable")].tolist()
        stops = np.bincount(by, minlength=size).cumsum().tolist()
        return [items[start:stop] for start, stop in pairwise([0, *stops])]


def _reach(starts: Iterable[int], neighbours: list[list[int]]) -> set[int]:
    seen = set(starts)
    stack = list(seen)
    while stack:
        for other in neighbours[stack.pop()]:
            if other not in seen:
                seen.add(other)
                stack.append(other)
    return seen
