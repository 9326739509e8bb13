"""Each semantics on one connected component: all its extensions, or one that answers a question."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions import portfolio
from credalsim.argumentation.extensions.sceptical import ScepticalSearch
from credalsim.argumentation.extensions.search import Base, Mask, Query, SetSearch, each_of, find_sets, members
from credalsim.deadline import Deadline

Requirements = Sequence[frozenset[int]]
EMPTY: frozenset[int] = frozenset()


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
        # What has been proved so far, which outlasts a search that runs out of time.
        self.in_some: set[int] = set()
        self.in_all: set[int] = set()
        self.not_in_all: set[int] = set()

    def learn_from(self, extension: Mask) -> None:
        """Record what one extension shows."""
        self.in_some.update(members(extension))
        self.not_in_all.update(argument for argument, is_held in enumerate(extension) if not is_held)

    def sets(self, required: Requirements = (), banned: frozenset[int] = EMPTY) -> Iterator[Mask]:
        """The extensions that hold an argument from each requirement, and no banned one."""
        return self._find(Query(required, banned))

    def maximal_sets(self, required: Requirements = (), banned: frozenset[int] = EMPTY) -> Iterator[Mask]:
        """The maximal ones among the base semantics' sets that meet these conditions."""
        return self._find(Query(required, banned, maximal=True))

    def holding_any(self, arguments: frozenset[int]) -> Mask | None:
        """An extension with at least one of the arguments, or None."""
        return next(self.sets([arguments]), None)

    def lacking(self, argument: int) -> Mask | None:
        """An extension without the argument, or None."""
        return next(self.sets(banned=frozenset([argument])), None)

    def credulous(self) -> frozenset[int]:
        """The arguments in some extension."""
        everything = unseen = frozenset(self.attacks.nodes)
        while unseen and (mask := self.holding_any(unseen)) is not None:
            self.learn_from(mask)
            unseen = unseen.difference(members(mask))
        return everything - unseen

    def sceptical(self, extension: Mask) -> frozenset[int]:
        """The arguments in every extension, given one."""
        self.learn_from(extension)
        lacking = self._search_for_lacking()
        for argument in members(extension):
            if argument in self.not_in_all:
                continue
            if (mask := lacking(argument)) is None:
                self.in_all.add(argument)
            else:
                self.learn_from(mask)
        return frozenset(self.in_all)

    def _search_for_lacking(self) -> Callable[[int], Mask | None]:
        """`lacking`, in the form that best suits a series of questions."""
        return self.lacking

    def _find(self, query: Query) -> Iterator[Mask]:
        return find_sets(self._search, query, self.deadline)

    @cached_property
    def _search(self) -> SetSearch:
        return portfolio.choose_search(self.attacks, self.base)


class ConflictFree(Reasoner):
    """The sets in which no member attacks a member."""

    base, local = "conflict-free", ("conflict-free", False)
    contains_grounded = False

    def credulous(self) -> frozenset[int]:
        return frozenset(a for a, attackers in enumerate(self.attacks.sources) if a not in attackers)


class Admissible(Reasoner):
    """The conflict-free sets that attack every attacker of a member."""

    base, local = "admissible", ("admissible", False)
    contains_grounded = False

    def credulous(self) -> frozenset[int]:
        # Complete sets hold the same arguments, and far more of them at a time.
        return Complete(self.attacks, self.deadline).credulous()


class Complete(Reasoner):
    """The admissible sets that hold every argument that they defend."""

    base, local = "complete", ("complete", False)


class Stable(Reasoner):
    """The conflict-free sets that attack every other argument."""

    base, local = "stable", ("stable", False)


class Preferred(Reasoner):
    """The maximal complete sets."""

    # Admissible sets that are maximal within a region conflict, so each lies in a preferred extension of its own.
    base, local = "complete", ("admissible", True)

    def sets(self, required: Requirements = (), banned: frozenset[int] = EMPTY) -> Iterator[Mask]:
        assert not banned, "a set that is maximal without the banned need not be preferred"
        return self.maximal_sets(required)

    def lacking(self, argument: int) -> Mask | None:
        """Only the argument's ancestors bear on whether there is one."""
        if (opposed := self.holding_any(frozenset(self.attacks.sources[argument]))) is not None:
            return opposed
        ancestors = sorted(self.attacks.ancestors([argument]))
        is_whole = len(ancestors) == len(self.attacks.nodes)
        upstream = self if is_whole else Preferred(self.attacks.subgraph(ancestors), self.deadline)
        mask = upstream._search_for_lacking()(ancestors.index(argument))
        if mask is None or is_whole:
            return mask
        return next(self.sets(each_of(ancestors[member] for member in members(mask))))

    def _search_for_lacking(self) -> Callable[[int], Mask | None]:
        return ScepticalSearch(self.attacks, self._search, self.deadline).lacking


class Ideal(Reasoner):
    """The largest admissible set that lies in every preferred extension."""

    def sets(self, required: Requirements = (), banned: frozenset[int] = EMPTY) -> Iterator[Mask]:
        held = frozenset(members(self._extension))
        if all(requirement & held for requirement in required) and not banned & held:
            yield self._extension

    @cached_property
    def _extension(self) -> Mask:
        """The largest admissible set that no admissible set attacks (Dung, Mancarella and Toni 2007)."""
        complete = Complete(self.attacks, self.deadline)
        credulous = complete.credulous()
        unopposed = {a for a in credulous if credulous.isdisjoint(self.attacks.sources[a])}
        return next(complete.maximal_sets(banned=frozenset(self.attacks.nodes) - unopposed))


class _MaximalRange(Reasoner):
    """The sets whose range, the members and what they attack, lies in no other set's."""

    is_stable_if_possible = True

    def sets(self, required: Requirements = (), banned: frozenset[int] = EMPTY) -> Iterator[Mask]:
        # Each requirement here asks for a range that leaves one met before.
        escapes: list[frozenset[int]] = []
        while (mask := self._one([*required, *escapes], banned)) is not None:
            while mask is not None:
                covered, escape = self._range(mask)
                mask = self._one([*required, *covered, escape], banned)
            wider = self._one([*covered, escape]) if required or banned else None
            if wider is None:
                yield from super().sets([*required, *covered], banned)
            else:
                # No extension has a range strictly inside this one, and none that is wanted has this very range.
                escape = self._range(wider)[1]
            escapes.append(escape)

    def _one(self, required: Requirements, banned: frozenset[int] = EMPTY) -> Mask | None:
        # A maximal conflict-free set costs little more, and saves rounds of widening.
        return next(self._find(Query(required, banned, maximal=self.base == "conflict-free")), None)

    def _range(self, mask: Mask) -> tuple[list[frozenset[int]], frozenset[int]]:
        """Requirements to cover all of a set's range, and one to cover something beyond it."""
        held = members(mask)
        inside = set(held).union(*(self.attacks.targets[a] for a in held))
        beyond = (closers for a, closers in enumerate(self._closers) if a not in inside)
        return [self._closers[a] for a in sorted(inside)], EMPTY.union(*beyond)

    @cached_property
    def _closers(self) -> list[frozenset[int]]:
        return [frozenset([argument, *attackers]) for argument, attackers in enumerate(self.attacks.sources)]


class SemiStable(_MaximalRange):
    """The complete sets of maximal range."""

    base = "complete"

    def lacking(self, argument: int) -> Mask | None:
        """These are preferred extensions, and asking about those spares going through the ranges."""
        return None if self._preferred.lacking(argument) is None else super().lacking(argument)

    @cached_property
    def _preferred(self) -> Preferred:
        return Preferred(self.attacks, self.deadline)


class Stage(_MaximalRange):
    """The conflict-free sets of maximal range."""

    base, contains_grounded = "conflict-free", False
