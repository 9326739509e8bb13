"""Each semantics on one connected part: all its extensions, or one that answers a question."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions import choice
from credalsim.argumentation.extensions.search import Base, Query, Row, Search, members, sets
from credalsim.deadline import Deadline

Demands = Sequence[frozenset[int]]
NOBODY: frozenset[int] = frozenset()


class Reasoner:
    """Every set of the base semantics is an extension, unless a subclass selects among them."""

    base: ClassVar[Base]
    contains_grounded: ClassVar[bool] = True
    is_stable_if_possible: ClassVar[bool] = False
    """Whether the stable extensions, where there are any, are the extensions."""
    local: ClassVar[tuple[Base, bool] | None] = None
    """A base, and whether maximal, that has no more sets in a region, with all else held, than the whole has."""

    def __init__(self, attacks: Digraph, deadline: Deadline) -> None:
        self.attacks, self.deadline = attacks, deadline

    def sets(self, demands: Demands = (), banned: frozenset[int] = NOBODY) -> Iterator[Row]:
        """The extensions that hold an argument from each demand, and no banned one."""
        return self._find(Query(demands, banned))

    def largest(self, demands: Demands = (), banned: frozenset[int] = NOBODY) -> Iterator[Row]:
        """The maximal ones among the base semantics' sets that meet these conditions."""
        return self._find(Query(demands, banned, maximal=True))

    def holding_any(self, arguments: frozenset[int]) -> Row | None:
        return next(self.sets([arguments]), None)

    def lacking(self, argument: int) -> Row | None:
        return next(self.sets(banned=frozenset([argument])), None)

    def credulous(self) -> frozenset[int]:
        everything = unseen = frozenset(self.attacks.nodes)
        while unseen and (row := self.holding_any(unseen)) is not None:
            unseen = unseen.difference(members(row))
        return everything - unseen

    def _find(self, query: Query) -> Iterator[Row]:
        return sets(self._search, query, self.deadline)

    @cached_property
    def _search(self) -> Search:
        return choice.choose_search(self.attacks, self.base)


class ConflictFree(Reasoner):
    base, contains_grounded, local = "conflict-free", False, ("conflict-free", False)

    def credulous(self) -> frozenset[int]:
        return frozenset(a for a, attackers in enumerate(self.attacks.sources) if a not in attackers)


class Admissible(Reasoner):
    base, contains_grounded, local = "admissible", False, ("admissible", False)

    def credulous(self) -> frozenset[int]:
        # Complete sets hold the same arguments, and far more of them at a time.
        return Complete(self.attacks, self.deadline).credulous()


class Complete(Reasoner):
    base, local = "complete", ("complete", False)


class Stable(Reasoner):
    base, local = "stable", ("stable", False)


class Preferred(Reasoner):
    # Admissible sets that are maximal within a region conflict, so each lies in a preferred extension of its own.
    base, local = "complete", ("admissible", True)

    def sets(self, demands: Demands = (), banned: frozenset[int] = NOBODY) -> Iterator[Row]:
        assert not banned, "a set that is maximal without the banned need not be preferred"
        return self.largest(demands)

    def lacking(self, argument: int) -> Row | None:
        """Find a complete set that the argument cannot join. Only its ancestors bear on that."""
        if (opposed := self.holding_any(frozenset(self.attacks.sources[argument]))) is not None:
            return opposed
        ancestors = sorted(self.attacks.ancestors([argument]))
        upstream, own = Complete(self.attacks.subgraph(ancestors), self.deadline), ancestors.index(argument)
        for row in upstream.largest(banned=frozenset([own])):
            if next(upstream.sets(_each([*members(row), own])), None) is None:
                return next(self.sets(_each([ancestors[member] for member in members(row)])))
        return None


class Ideal(Reasoner):
    def sets(self, demands: Demands = (), banned: frozenset[int] = NOBODY) -> Iterator[Row]:
        held = frozenset(members(self._extension))
        if all(demand & held for demand in demands) and not banned & held:
            yield self._extension

    @cached_property
    def _extension(self) -> Row:
        """The largest admissible set that no admissible set attacks (Dung, Mancarella and Toni 2007)."""
        complete = Complete(self.attacks, self.deadline)
        credulous = complete.credulous()
        unopposed = {a for a in credulous if credulous.isdisjoint(self.attacks.sources[a])}
        return next(complete.largest(banned=frozenset(self.attacks.nodes) - unopposed))


class _WidestRange(Reasoner):
    """The sets whose range, the members and what they attack, lies in no other set's."""

    is_stable_if_possible = True

    def sets(self, demands: Demands = (), banned: frozenset[int] = NOBODY) -> Iterator[Row]:
        # Each demand here asks for a range that leaves one met before.
        escapes: list[frozenset[int]] = []
        while (row := self._one([*demands, *escapes], banned)) is not None:
            while row is not None:
                covered, escape = self._range(row)
                row = self._one([*demands, *covered, escape], banned)
            wider = self._one([*covered, escape]) if demands or banned else None
            if wider is None:
                yield from super().sets([*demands, *covered], banned)
            else:
                # No extension has a range strictly inside this one, and none that is wanted has this very range.
                escape = self._range(wider)[1]
            escapes.append(escape)

    def _one(self, demands: Demands, banned: frozenset[int] = NOBODY) -> Row | None:
        # A maximal conflict-free set costs little more, and saves rounds of widening.
        return next(self._find(Query(demands, banned, maximal=self.base == "conflict-free")), None)

    def _range(self, row: Row) -> tuple[list[frozenset[int]], frozenset[int]]:
        """Demands to cover all of a set's range, and the demand to cover something beyond it."""
        held = members(row)
        inside = set(held).union(*(self.attacks.targets[a] for a in held))
        beyond = (closers for a, closers in enumerate(self._closers) if a not in inside)
        return [self._closers[a] for a in sorted(inside)], NOBODY.union(*beyond)

    @cached_property
    def _closers(self) -> list[frozenset[int]]:
        return [frozenset([argument, *attackers]) for argument, attackers in enumerate(self.attacks.sources)]


class SemiStable(_WidestRange):
    base = "complete"


class Stage(_WidestRange):
    base, contains_grounded = "conflict-free", False


def _each(arguments: Sequence[int]) -> Demands:
    return [frozenset([argument]) for argument in arguments]
