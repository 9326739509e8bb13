"""The portfolio of two searches that a connected component gets.

Density says which search is likely to win, but either can be exponentially slower on some structure. So the
favourite gets most of the work and the other the rest, until one of them is through. `benchmarks/searches.py` measures
this rule on generated graphs.
"""

from collections.abc import Iterator
from functools import cached_property

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions.sat import ENCODINGS, SatSearch, microseconds_per_model, microseconds_to_load
from credalsim.argumentation.extensions.search import LARGE_GRAPH, Base, Mask, Query, SetSearch, TimeSlice

# Below the first, either search takes a fraction of a millisecond, and only one has to be compiled and loaded.
SIZES_FOR_BITS = range(9, 4097)
# Where the two get the same work. On a large graph the bit sets prune more.
EVEN_DENSITY, EVEN_DENSITY_IF_LARGE = 0.02, 0.015
LARGEST_WORK_RATIO = 16
# Past this, the sets that both might give take too much memory, and the search that is giving them goes on alone.
MOST_BYTES_SHARED, BYTES_PER_SET = 150_000_000, 100


def choose_search(attacks: Digraph, base: Base) -> SetSearch:
    """Both searches in turns, or the SAT solver alone for a very small or very large graph."""
    return _Portfolio(attacks, base) if len(attacks.nodes) in SIZES_FOR_BITS else sat_search(attacks, base)


def sat_search(attacks: Digraph, base: Base) -> SetSearch:
    """The SAT solver alone."""
    return SatSearch(ENCODINGS[base](attacks), len(attacks.nodes))


def bit_search(attacks: Digraph, base: Base) -> SetSearch:
    """The search over bit sets alone."""
    # numba takes longer to load than most frameworks take to solve, and a grounded one needs no search.
    from credalsim.argumentation.extensions.bitset import BitSearch

    return BitSearch(attacks, base)


class _Portfolio:
    def __init__(self, attacks: Digraph, base: Base) -> None:
        self._attacks, self._base = attacks, base
        self._bits = bit_search(attacks, base)
        density = attacks.edge_count / len(attacks.nodes) ** 2
        even = EVEN_DENSITY if len(attacks.nodes) < LARGE_GRAPH else EVEN_DENSITY_IF_LARGE
        self._work_ratio = min(max((density / even) ** 3, 1 / LARGEST_WORK_RATIO), LARGEST_WORK_RATIO)
        """The bit sets' work for each unit of CaDiCaL's."""
        self._loading = microseconds_to_load(attacks)

    def time_slices(self, query: Query) -> Iterator[TimeSlice]:
        per_model = microseconds_per_model(len(self._attacks.nodes))
        runs = {"bits": self._bits.time_slices(query), "sat": self._sat_time_slices(query)}
        spent = dict.fromkeys(runs, 0.0)
        given: set[Mask] = set()
        while len(given) * (len(self._attacks.nodes) + BYTES_PER_SET) < MOST_BYTES_SHARED:
            # CaDiCaL cannot be through before it has read the graph and met every set that is known.
            least = self._loading + per_model * (1 + len(given))
            turn = "sat" if spent["bits"] > max(self._work_ratio * max(spent["sat"], least), least) else "bits"
            if (time_slice := next(runs[turn], None)) is None:
                return
            spent[turn] += time_slice.microseconds
            masks = [mask for mask in time_slice.masks if mask not in given]
            given.update(masks)
            yield TimeSlice(masks, time_slice.microseconds)
        for time_slice in runs[turn]:
            yield TimeSlice([mask for mask in time_slice.masks if mask not in given], time_slice.microseconds)

    def _sat_time_slices(self, query: Query) -> Iterator[TimeSlice]:
        self._loading = 0
        yield from self._sat.time_slices(query)

    @cached_property
    def _sat(self) -> SetSearch:
        return sat_search(self._attacks, self._base)
