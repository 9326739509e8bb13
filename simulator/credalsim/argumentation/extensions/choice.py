"""Which search a connected part gets. `benchmarks/searches.py` measures this rule on generated graphs.

Density says which search is likely to win, but either can be exponentially slower on some structure. So the
favourite gets most of the work and the other the rest, until one of them is through.
"""

from collections.abc import Iterator
from functools import cached_property

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions.sat import ENCODINGS, SatSearch, microseconds_per_model, microseconds_to_load
from credalsim.argumentation.extensions.search import Base, Query, Row, Search, Spell

# Below the first, either search takes a fraction of a millisecond, and only one has to be compiled and loaded.
SIZES_FOR_BITS = range(9, 4097)
EVEN_DENSITY = 0.02
LARGEST_ODDS = 16
# Past this, the sets that both might give take too much memory, and the search that is giving them goes on alone.
BYTES_TO_WIN, BYTES_PER_SET = 150_000_000, 100


def choose_search(attacks: Digraph, base: Base) -> Search:
    return _Race(attacks, base) if len(attacks.nodes) in SIZES_FOR_BITS else clause_search(attacks, base)


def clause_search(attacks: Digraph, base: Base) -> Search:
    return SatSearch(ENCODINGS[base](attacks), len(attacks.nodes))


def bit_search(attacks: Digraph, base: Base) -> Search:
    # numba takes longer to load than most frameworks take to solve, and a grounded one needs no search.
    from credalsim.argumentation.extensions.bitset import BitSearch

    return BitSearch(attacks, base)


class _Race:
    def __init__(self, attacks: Digraph, base: Base) -> None:
        self._attacks, self._base, self._bits = attacks, base, bit_search(attacks, base)
        density = len(attacks.edges) / len(attacks.nodes) ** 2
        self._odds = min(max((density / EVEN_DENSITY) ** 3, 1 / LARGEST_ODDS), LARGEST_ODDS)
        """The bit sets' work for each unit of CaDiCaL's."""
        self._loading = microseconds_to_load(attacks)

    def spells(self, query: Query) -> Iterator[Spell]:
        per_model = microseconds_per_model(len(self._attacks.nodes))
        runners, spent = [self._bits.spells(query), self._clause_spells(query)], [0.0, 0.0]
        given: set[Row] = set()
        while len(given) * (len(self._attacks.nodes) + BYTES_PER_SET) < BYTES_TO_WIN:
            # CaDiCaL cannot be through before it has read the graph and met every set that is known.
            least = self._loading + per_model * (1 + len(given))
            turn = spent[0] > max(self._odds * max(spent[1], least), least)
            if (spell := next(runners[turn], None)) is None:
                return
            spent[turn] += spell.microseconds
            rows = [row for row in spell.rows if row not in given]
            given.update(rows)
            yield Spell(rows, spell.microseconds)
        for spell in runners[turn]:
            yield Spell([row for row in spell.rows if row not in given], spell.microseconds)

    def _clause_spells(self, query: Query) -> Iterator[Spell]:
        self._loading = 0
        yield from self._clauses.spells(query)

    @cached_property
    def _clauses(self) -> Search:
        return clause_search(self._attacks, self._base)
