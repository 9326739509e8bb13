"""How a set of arguments splits into groups: dependent within a group, independent between groups."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import networkx as nx

from credalsim.argumentation.digraph import Digraph

Dependence = Literal["causal", "algorithm-1", "components", "independent", "comonotone", "frechet"]
Members = frozenset[int]


class Grouping:
    """The dependence rules on one support graph."""

    def __init__(self, supports: Digraph) -> None:
        self._supports = supports
        self._linked = {argument for edge in supports.edges for argument in edge}
        self._component = {
            argument: number
            for number, component in enumerate(supports.components(self._linked))
            for argument in component
        }
        self._known: dict[tuple[Dependence, Members], list[Members]] = {}
        self._within_component: dict[Dependence, Callable[[Members], list[Members]]] = {
            "causal": self._causal,
            "algorithm-1": self._by_top,
            "components": lambda members: [members],
        }

    def groups(self, members: Members, dependence: Dependence) -> list[Members]:
        if dependence == "comonotone":
            return [members]
        if dependence in ("independent", "frechet"):
            return [frozenset([member]) for member in members]
        groups = [frozenset([member]) for member in members - self._linked]
        by_component: dict[int, list[int]] = {}
        for member in members & self._linked:
            by_component.setdefault(self._component[member], []).append(member)
        # Extensions differ in few places, so most of their pieces have been split before.
        for piece in map(frozenset, by_component.values()):
            if (dependence, piece) not in self._known:
                self._known[dependence, piece] = self._within_component[dependence](piece)
            groups += self._known[dependence, piece]
        return groups

    def _causal(self, members: Members) -> list[Members]:
        """Members are joined by chains of causation exactly when the paths between members connect them."""
        between = self._supports.descendants(members) & self._supports.ancestors(members)
        return [members & component for component in self._supports.components(between)]

    def _by_top(self, members: Members) -> list[Members]:
        """Each top with the members that cause it."""
        cycle_of, sources = self._cycle_of, self._supports.sources
        reaching = self._supports.ancestors(members)
        below_a_member = {
            cycle_of[cause] for effect in reaching for cause in sources[effect] if cycle_of[cause] != cycle_of[effect]
        }
        tops = {cycle_of[member]: member for member in members if cycle_of[member] not in below_a_member}
        return [members & self._supports.ancestors([top]) for top in tops.values()]

    @cached_property
    def _cycle_of(self) -> dict[int, int]:
        cycles = nx.strongly_connected_components(nx.DiGraph(self._supports.edges))
        return {argument: number for number, cycle in enumerate(cycles) for argument in cycle}
