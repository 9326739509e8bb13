"""Dung's semantics as clauses, enumerated with CaDiCaL.

Of n arguments, variable a + 1 says that a is in the set, and n + a + 1 that the set attacks a.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from pysat.solvers import Solver

from credalsim.core.digraph import Digraph

Clause = list[int]
Encoding = Callable[[Digraph], Iterable[Clause]]

# The solver cannot be interrupted, so it comes back to Python this often, where Ctrl-C is heard.
CONFLICTS_PER_CALL = 20_000


def conflict_free(attacks: Digraph) -> Iterator[Clause]:
    for attacker, target in attacks.edges:
        yield [-attacker - 1, -target - 1]


def admissible(attacks: Digraph) -> Iterator[Clause]:
    size = len(attacks.nodes)
    for argument, attackers in enumerate(attacks.sources):
        accepted, attacked = argument + 1, size + argument + 1
        yield [-accepted, -attacked]
        yield [-attacked, *(attacker + 1 for attacker in attackers)]
        for attacker in attackers:
            yield [-attacker - 1, attacked]
            yield [-accepted, size + attacker + 1]


def complete(attacks: Digraph) -> Iterator[Clause]:
    yield from admissible(attacks)
    size = len(attacks.nodes)
    for argument, attackers in enumerate(attacks.sources):
        yield [argument + 1, *(-size - attacker - 1 for attacker in attackers)]


def stable(attacks: Digraph) -> Iterator[Clause]:
    yield from conflict_free(attacks)
    for argument, attackers in enumerate(attacks.sources):
        yield [argument + 1, *(attacker + 1 for attacker in attackers)]


def all_sets(encoding: Encoding, attacks: Digraph) -> Iterator[list[int]]:
    """Every set that satisfies the encoding."""
    with _solver(encoding, attacks) as solver:
        while (model := _solve(solver, attacks)) is not None:
            yield [literal - 1 for literal in model if literal > 0]
            solver.add_clause([-literal for literal in model])


def maximal_sets(encoding: Encoding, attacks: Digraph) -> Iterator[list[int]]:
    """Every set that satisfies the encoding and lies in no larger one that does."""
    with _solver(encoding, attacks) as solver:
        while (model := _solve(solver, attacks)) is not None:
            while model is not None:
                members = [literal for literal in model if literal > 0]
                solver.add_clause([-literal for literal in model if literal < 0])
                model = _solve(solver, attacks, members)
            yield [member - 1 for member in members]


def _solver(encoding: Encoding, attacks: Digraph) -> Solver:
    solver = Solver(name="cadical195", bootstrap_with=encoding(attacks))
    # A model omits variables past the last one mentioned.
    solver.add_clause([len(attacks.nodes), -len(attacks.nodes)])
    return solver


def _solve(solver: Solver, attacks: Digraph, assumptions: Sequence[int] = ()) -> list[int] | None:
    """The membership literals of one model, if there is any."""
    satisfiable = None
    while satisfiable is None:
        solver.conf_budget(CONFLICTS_PER_CALL)
        satisfiable = solver.solve_limited(assumptions)
    return solver.get_model()[: len(attacks.nodes)] if satisfiable else None
