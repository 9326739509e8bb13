"""How a set of arguments splits into groups: dependent within a group, independent between groups."""

from functools import cached_property
from typing import Literal

import networkx as nx

from credalsim.argumentation.digraph import Digraph

Dependence = Literal["causal", "algorithm-1", "components", "independent", "comonotone", "frechet"]
Members = frozenset[int]


class Grouping:
    """Cuts sets into groups on one support graph, where a *causes* b if supports lead from a to b.

    - `components`: members go together when supports connect them at all, in either direction.
    - `causal`: two members go together when one causes the other; groups are the connected pieces.
    - `algorithm-1`: paper 1's own. A member is a *top* if every member that it causes also causes it, and a group is a
      top with the members that cause it.
    - `independent` and `frechet`: every member alone.
    - `comonotone`: all together.

    Examples
    --------
    >>> common_cause = Digraph(3, [(0, 1), (0, 2)])
    >>> [len(Grouping(common_cause, rule).groups(frozenset({1, 2}))) for rule in ("components", "causal")]
    [1, 2]
    """

    def __init__(self, supports: Digraph, dependence: Dependence) -> None:
        self._supports, self._dependence = supports, dependence
        self._linked = {argument for edge in supports.edges for argument in edge}
        self._component = {
            argument: number
            for number, component in enumerate(supports.components(self._linked))
            for argument in component
        }
        self._known: dict[Members, list[Members]] = {}

    def groups(self, members: Members) -> list[Members]:
        """The groups of a set that is not empty. Under `algorithm-1` they may overlap."""
        if self._dependence == "comonotone":
            return [members]
        if self._dependence in ("independent", "frechet"):
            return [frozenset([member]) for member in members]
        groups = [frozenset([member]) for member in members - self._linked]
        by_component: dict[int, list[int]] = {}
        for member in members & self._linked:
            by_component.setdefault(self._component[member], []).append(member)
        # Extensions differ in few places, so most of their pieces have been split before.
        for piece in map(frozenset, by_component.values()):
            if piece not in self._known:
                self._known[piece] = self._split(piece)
            groups += self._known[piece]
        return groups

    def _split(self, members: Members) -> list[Members]:
        """The groups among members of one component."""
        if self._dependence == "components":
            return [members]
        return self._causal(members) if self._dependence == "causal" else self._by_top(members)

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
