"""The base semantics as clauses, searched with CaDiCaL, whose clause learning suits large sparse graphs.

Of n arguments, variable a + 1 says that a is in the set, and n + a + 1 that the set attacks a.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import count
from operator import neg

import pysolvers
from pysat.solvers import Cadical195

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions.search import LARGE_GRAPH, Base, Query, TimeSlice

Clause = list[int]

FEWEST_CONFLICTS, MOST_CONFLICTS = 200, 10_000
MICROSECONDS_PER_CONFLICT = 25


def conflict_free(attacks: Digraph) -> Iterator[Clause]:
    """No attack has both ends in the set."""
    for attacker, target in attacks.edges:
        yield [-attacker - 1, -target - 1]


def admissible(attacks: Digraph) -> Iterator[Clause]:
    """The set is conflict-free, and attacks every attacker of a member."""
    size = len(attacks.nodes)
    for argument, attackers in enumerate(attacks.sources):
        accepted, attacked = argument + 1, size + argument + 1
        yield [-accepted, -attacked]
        yield [-attacked, *[attacker + 1 for attacker in attackers]]
        for attacker in attackers:
            yield [-attacker - 1, attacked]
            yield [-accepted, size + attacker + 1]


def complete(attacks: Digraph) -> Iterator[Clause]:
    """The set is admissible, and holds every argument that it defends."""
    yield from admissible(attacks)
    size = len(attacks.nodes)
    for argument, attackers in enumerate(attacks.sources):
        yield [argument + 1, *[-size - attacker - 1 for attacker in attackers]]


def stable(attacks: Digraph) -> Iterator[Clause]:
    """The set is conflict-free, and attacks every other argument."""
    yield from conflict_free(attacks)
    for argument, attackers in enumerate(attacks.sources):
        yield [argument + 1, *[attacker + 1 for attacker in attackers]]


ENCODINGS: dict[Base, Callable[[Digraph], Iterable[Clause]]] = {
    "conflict-free": conflict_free,
    "admissible": admissible,
    "complete": complete,
    "stable": stable,
}


def microseconds_to_load(attacks: Digraph) -> float:
    """An estimate of the time to give the solver a graph."""
    return 300 + 3 * (len(attacks.nodes) + attacks.edge_count)


def microseconds_per_model(size: int) -> float:
    """An estimate of the time to read one model back from the solver."""
    return 20 + size / 2


class SatSearch:
    """One solver answers every query, and keeps what it learns.

    A query's own clauses each have a selector variable, which is assumed while the query lasts.
    """

    def __init__(self, clauses: Iterable[Clause], size: int) -> None:
        self._size = size
        self._solver = Cadical195()
        if size >= LARGE_GRAPH:
            # Its mode with few restarts is about 1.6 times as fast on attack graphs as its usual mixture.
            self._solver.configure({"stabilizeonly": 1})
        for clause in clauses:
            pysolvers.cadical195_add_cl(self._solver.cadical, clause)
        # A model omits variables past the last one mentioned.
        self._solver.add_clause([size, -size])
        self._selectors = count(2 * size + 1)
        self._selector_of: dict[frozenset[int], int] = {}

    def add_clause(self, clause: Clause) -> None:
        """Narrow the sets for every later query."""
        self._solver.add_clause(clause)

    def time_slices(self, query: Query) -> Iterator[TimeSlice]:
        """Search a little at a time. Together the slices give each set once."""
        unseen = next(self._selectors)
        assumptions = [unseen, *map(self._requirement, query.required), *[-a - 1 for a in sorted(query.banned)]]
        try:
            while model := (yield from self._solve(assumptions)):
                while query.maximal:
                    self._solver.add_clause([-unseen, *[-literal for literal in model if literal < 0]])
                    larger = yield from self._solve([*assumptions, *[literal for literal in model if literal > 0]])
                    if not larger:
                        break
                    model = larger
                yield TimeSlice([bytes([literal > 0 for literal in model])], 0)
                if not query.maximal:
                    self._solver.add_clause([-unseen, *map(neg, model)])
        finally:
            self._solver.add_clause([-unseen])

    def _requirement(self, arguments: frozenset[int]) -> int:
        if len(arguments) == 1:
            return min(arguments) + 1
        if arguments not in self._selector_of:
            selector = self._selector_of[arguments] = next(self._selectors)
            self._solver.add_clause([-selector, *(a + 1 for a in sorted(arguments))])
        return self._selector_of[arguments]

    def _solve(self, assumptions: Sequence[int]) -> Generator[TimeSlice, None, list[int]]:
        """Return the membership literals of one model, or nothing."""
        solver, budget = self._solver, FEWEST_CONFLICTS
        while True:
            solver.conf_budget(budget)
            # `solve_limited` would catch Ctrl-C itself, and jump out of a solver that is then unsafe to touch.
            verdict = pysolvers.cadical195_solve_lim(solver.cadical, assumptions, 0)
            if verdict:
                break
            yield TimeSlice([], budget * MICROSECONDS_PER_CONFLICT)
            budget = min(2 * budget, MOST_CONFLICTS)
        model: list[int] = pysolvers.cadical195_model(solver.cadical)[: self._size] if verdict > 0 else []
        if model:
            searching = (budget - FEWEST_CONFLICTS) * MICROSECONDS_PER_CONFLICT / 2
            yield TimeSlice([], microseconds_per_model(self._size) + searching)
        return model
