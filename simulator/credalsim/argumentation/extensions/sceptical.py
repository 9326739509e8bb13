"""Sceptical acceptance under the preferred semantics, without going through the extensions.

Take a conflict-free set, and call an attacker of it *unanswered* if the set does not attack it back. A preferred
extension that attacks all the unanswered ones, and no member, holds the set: otherwise it could grow. That is one
clause, true of every preferred extension. The SAT solver starts with these clauses for single arguments, and is asked
for a complete set without the argument in question. If that set could grow, the reason gives more clauses.
"""

from collections.abc import Collection, Generator, Iterator
from functools import cached_property

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions import sat
from credalsim.argumentation.extensions.search import Mask, Query, SetSearch, TimeSlice, each_of, members
from credalsim.deadline import Deadline

# Yields the microseconds of each stretch of work, and returns a set or None.
Work = Generator[float, None, Mask | None]


class ScepticalSearch:
    """Finds preferred extensions that lack an argument, given a search over the complete sets.

    Where the extensions are few, as in a dense graph, listing them can be far quicker. So the two take turns.
    """

    def __init__(self, attacks: Digraph, complete: SetSearch, deadline: Deadline) -> None:
        self._attacks, self._deadline = attacks, deadline
        self._listing = complete.time_slices(Query(maximal=True))
        self._lacked_by: dict[int, Mask] = {}
        self._held_by_all_listed = int.from_bytes(bytes([1]) * len(attacks.nodes), "little")
        self._listing_lead = -sat.microseconds_to_load(attacks)

    def lacking(self, argument: int) -> Mask | None:
        """A preferred extension without the argument, or None."""
        refining = self._refine(argument)
        while argument not in self._lacked_by:
            self._deadline.check()
            if self._listing_lead <= 0:
                if (time_slice := next(self._listing, None)) is None:
                    return None
                self._record(time_slice)
                continue
            try:
                self._listing_lead -= next(refining)
            except StopIteration as finished:
                answer: Mask | None = finished.value
                return answer
        return self._lacked_by[argument]

    def _record(self, time_slice: TimeSlice) -> None:
        self._listing_lead += time_slice.microseconds + len(time_slice.masks)
        for mask in time_slice.masks:
            if lost := self._held_by_all_listed & ~int.from_bytes(mask, "little"):
                self._held_by_all_listed ^= lost
                self._lacked_by |= dict.fromkeys(members(lost.to_bytes(len(mask), "little")), mask)

    def _refine(self, argument: int) -> Work:
        without = Query(banned=frozenset([argument]), maximal=True)
        while (candidate := (yield from self._first(without))) is not None:
            larger = yield from self._first(Query(each_of([*members(candidate), argument])))
            if larger is None:
                return candidate
            for addition in self._small_additions(candidate, larger):
                self._solver.add_clause(self._clause(addition))
        return None

    def _first(self, query: Query) -> Work:
        for time_slice in self._solver.time_slices(query):
            if time_slice.masks:
                return time_slice.masks[0]
            yield time_slice.microseconds
        return None

    def _small_additions(self, smaller: Mask, larger: Mask) -> Iterator[set[int]]:
        """Parts of a larger complete set, each of which the smaller could take in. There is at least one."""
        sources, targets = self._attacks.sources, self._attacks.targets
        answered = {target for member in members(smaller) for target in targets[member]}
        added = [argument for argument in members(larger) if not smaller[argument]]
        defences = []
        for argument in added:
            for attacker in set(sources[argument]).difference(answered, targets[argument]):
                defences.append((next(other for other in sources[attacker] if larger[other]), argument))
        defenders = Digraph(len(larger), defences)
        covered: set[int] = set()
        for argument in defenders.sources_first():
            if larger[argument] and not smaller[argument] and argument not in covered:
                yield (addition := defenders.ancestors([argument]))
                covered |= defenders.descendants(addition)

    def _clause(self, addition: Collection[int]) -> sat.Clause:
        """One member is held, or some member is attacked, or some unanswered attacker is not."""
        attacks = self._attacks
        attackers = {attacker for member in addition for attacker in attacks.sources[member]}
        unanswered = attackers.difference(*(attacks.targets[member] for member in addition))
        attacked = len(attacks.nodes) + 1
        return [
            min(addition) + 1,
            *(attacked + a for a in sorted(addition)),
            *(-attacked - a for a in sorted(unanswered)),
        ]

    @cached_property
    def _solver(self) -> sat.SatSearch:
        attacks = self._attacks
        solver = sat.SatSearch(sat.complete(attacks), len(attacks.nodes))
        for argument, attackers in enumerate(attacks.sources):
            if argument not in attackers:
                solver.add_clause(self._clause([argument]))
        return solver
