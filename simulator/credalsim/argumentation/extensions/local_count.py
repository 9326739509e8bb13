"""A quick proof that a large component has too many extensions.

Each set costs time in the size of the graph, so sets are counted in small regions, with all else held fixed.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions import sat
from credalsim.argumentation.extensions.search import Mask, Query, find_sets, members
from credalsim.argumentation.extensions.semantics import Reasoner

SMALLEST_REGION, REGIONS_PER_GRAPH = 64, 4
SMALLEST_PROBED = REGIONS_PER_GRAPH * SMALLEST_REGION


def exceeds_locally(reasoner: Reasoner, sample: Sequence[Mask], most: int) -> bool:
    """Whether a region, around where a sample of extensions varies, has more than `most` sets. False proves nothing."""
    if reasoner.local is None:
        return False
    base, maximal = reasoner.local
    attacks = reasoner.attacks
    model = set(members(sample[-1]))
    varying = (a for other in reversed(sample) for a in sorted(model.symmetric_difference(members(other))))
    nearest = attacks.outward_from(islice(dict.fromkeys(varying), SMALLEST_REGION // 2))
    size = SMALLEST_REGION
    while REGIONS_PER_GRAPH * size <= len(attacks.nodes):
        clauses = _within(nearest[:size], sat.ENCODINGS[base](attacks), attacks, model)
        found = find_sets(sat.SatSearch(clauses, size), Query(maximal=maximal), reasoner.deadline)
        if next(islice(found, most, None), None) is not None:
            return True
        size *= 2
    return False


def _within(
    region: Sequence[int], clauses: Iterable[sat.Clause], attacks: Digraph, model: set[int]
) -> Iterator[sat.Clause]:
    """What the clauses still ask of a region, renumbered, once all else is as in a set that satisfies them."""
    size = len(attacks.nodes)
    true = {a + 1 for a in model} | {size + target + 1 for a in model for target in attacks.targets[a]}
    variables = [*(a + 1 for a in region), *(size + a + 1 for a in region)]
    renumbered = {sign * old: sign * new for new, old in enumerate(variables, 1) for sign in (1, -1)}
    for clause in clauses:
        if not any((literal > 0) == (abs(literal) in true) for literal in clause if literal not in renumbered):
            yield [renumbered[literal] for literal in clause if literal in renumbered]
