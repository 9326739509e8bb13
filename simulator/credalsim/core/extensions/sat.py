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


def all_sets(clauses: Iterable[Clause], size: int) -> Iterator[list[int]]:
    """Every set that satisfies the clauses."""
    with _solver(clauses, size) as solver:
        while (model := _solve(solver, size)) is not None:
            yield [literal - 1 for literal in model if literal > 0]
            solver.add_clause([-literal for literal in model])


def maximal_sets(clauses: Iterable[Clause], size: int) -> Iterator[list[int]]:
    """Every set that satisfies the clauses and lies in no larger one that does."""
    with _solver(clauses, size) as solver:
        while (model := _solve(solver, size)) is not None:
            while model is not None:
                members = [literal for literal in model if literal > 0]
                solver.add_clause([-literal for literal in model if literal < 0])
                model = _solve(solver, size, members)
            yield [member - 1 for member in members]


def within(region: Sequence[int], clauses: Iterable[Clause], attacks: Digraph, model: set[int]) -> Iterator[Clause]:
    """What the clauses still ask of a region, renumbered, once all else is as in a set that satisfies them."""
    size = len(attacks.nodes)
    true = {a + 1 for a in model} | {size + target + 1 for a in model for target in attacks.targets[a]}
    variables = [*(a + 1 for a in region), *(size + a + 1 for a in region)]
    renumbered = {sign * old: sign * new for new, old in enumerate(variables, 1) for sign in (1, -1)}
    for clause in clauses:
        if not any((literal > 0) == (abs(literal) in true) for literal in clause if literal not in renumbered):
            yield [renumbered[literal] for literal in clause if literal in renumbered]


def _solver(clauses: Iterable[Clause], size: int) -> Solver:
    solver = Solver(name="cadical195", bootstrap_with=clauses)
    # A model omits variables past the last one mentioned.
    solver.add_clause([size, -size])
    return solver


def _solve(solver: Solver, size: int, assumptions: Sequence[int] = ()) -> list[int] | None:
    """The membership literals of one model, if there is any."""
    satisfiable = None
    while satisfiable is None:
        solver.conf_budget(CONFLICTS_PER_CALL)
        satisfiable = solver.solve_limited(assumptions)
    return solver.get_model()[:size] if satisfiable else None
