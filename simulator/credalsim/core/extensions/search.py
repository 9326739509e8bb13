"""The extensions of one connected part of a framework, or the finding that there are too many."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from credalsim.core.digraph import Digraph
from credalsim.core.extensions import sat

SAMPLE = 50
SMALLEST_REGION = 64


class Search(NamedTuple):
    encoding: sat.Encoding
    enumerate: Callable[[Iterable[sat.Clause], int], Iterator[list[int]]]
    local_encoding: sat.Encoding
    """Enumerated in a region, with all else held still, it must give no more sets than the whole has."""

    def sets(self, attacks: Digraph, most: int | None) -> list[list[int]] | None:
        """All the sets, or None if there are more than `most`."""
        sets = self.enumerate(self.encoding(attacks), len(attacks.nodes))
        if most is None:
            return list(sets)
        found = list(islice(sets, min(SAMPLE, most + 1)))
        if len(found) == SAMPLE and self._exceeds_locally(attacks, found, most):
            return None
        found += islice(sets, most + 1 - len(found))
        return found if len(found) <= most else None

    def _exceeds_locally(self, attacks: Digraph, sample: list[list[int]], most: int) -> bool:
        """Each set costs time in the size of the graph, so count in small regions around where the sample varies."""
        model = set(sample[-1])
        varying = (argument for other in reversed(sample) for argument in sorted(model.symmetric_difference(other)))
        nearest = attacks.outward_from(islice(dict.fromkeys(varying), SMALLEST_REGION // 2))
        size = SMALLEST_REGION
        while 4 * size <= len(attacks.nodes):
            clauses = sat.within(nearest[:size], self.local_encoding(attacks), attacks, model)
            if next(islice(self.enumerate(clauses, size), most, None), None) is not None:
                return True
            size *= 2
        return False
