"""From a graph to the arrays of its decision diagrams. Only this and `formulas` need OxiDD."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from oxidd.bdd import BDDFunction
from oxidd.util import DDMemoryError

from credalsim.argumentation.strength.constellation.attacks import Attackers, as_digraph
from credalsim.argumentation.strength.constellation.diagrams import FALSE, TRUE, Diagrams
from credalsim.argumentation.strength.constellation.formulas import Formulas
from credalsim.argumentation.strength.constellation.ordering import candidate_orders
from credalsim.deadline import Deadline

# Room for many nodes takes longer to set aside than most graphs take to compile, so a little is tried first.
FIRST_LIMIT = 50_000
# Below this, a better order would save less than it takes to try one.
FEW_NODES = 200


class _Attempt(NamedTuple):
    nodes_made: int
    roots: Sequence[BDDFunction]
    variable_at: Mapping[int, int]


@lru_cache(maxsize=8)
def compile_diagrams(attackers: Attackers, semantics: str, credulous: bool, max_nodes: int) -> Diagrams | None:
    """The diagrams in the best of a few orders, or None if each of them makes more than `max_nodes` nodes.

    The latest are kept, since explanations and the runs of a sweep ask for the same ones again.
    """
    deadline = Deadline("compiling the probabilities of acceptance", unit="nodes")
    orders = candidate_orders(as_digraph(attackers))

    def attempt(order: Sequence[int], limit: int) -> _Attempt | None:
        try:
            formulas = Formulas(attackers, order, limit, deadline)
            roots = formulas.grounded() if semantics == "grounded" else formulas.preferred(credulous)
        except DDMemoryError:
            return None
        return _Attempt(formulas.nodes_made, roots, formulas.variable_at)

    for limit in sorted({min(FIRST_LIMIT, max_nodes), max_nodes}):
        best = None
        for order in orders:
            if best is None:
                best = attempt(order, limit)
            elif best.nodes_made > FEW_NODES:
                best = attempt(order, best.nodes_made - 1) or best
        if best is not None:
            return _as_arrays(best.roots, best.variable_at, deadline)
    return None


def _as_arrays(roots: Sequence[BDDFunction], variable_at: Mapping[int, int], deadline: Deadline) -> Diagrams:
    """Number the nodes depth first, which keeps each near its children in memory."""
    numbers = {roots[0].manager.false(): FALSE, roots[0].manager.true(): TRUE}
    nodes = [(0, FALSE, FALSE), (0, TRUE, TRUE)]
    stack = list(roots)
    while stack:
        if (node := stack.pop()) in numbers:
            continue
        level, children = node.node_level(), node.cofactors()
        assert level is not None
        assert children is not None
        high, low = map(numbers.get, children)
        if high is None or low is None:
            stack += [node, *children]
        else:
            numbers[node] = len(nodes)
            nodes.append((variable_at[level], high, low))
            deadline.check()
    return Diagrams(np.array(nodes, np.int64), np.array([numbers[root] for root in roots], np.int64))
