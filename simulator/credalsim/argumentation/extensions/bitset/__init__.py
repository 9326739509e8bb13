"""A compiled depth-first search over bit sets, which suits dense graphs and long lists of sets.

A frame holds the members so far, the candidates that may still join, and the *open* arguments, which must be
attacked or joined. The search takes the open argument with the fewest candidates that would close it, and tries
one of them in and then out. So of two sets, the later is never a superset of the earlier.

Where many arguments are open, a frame also keeps count of each argument's attackers among the candidates. On a large
graph, the search for stable sets favours the open arguments at which it has often failed, and that for admissible ones
drops the candidates that can no longer be defended.
"""

from collections.abc import Iterator

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim._kernels.bits import WORD
from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions.bitset.loop import COUNTERS, advance
from credalsim.argumentation.extensions.bitset.state import (
    ADMISSIBLE,
    COMPLETE,
    CONFLICT_FREE,
    FIELDS,
    STABLE,
    TABLES,
    fill_tables,
)
from credalsim.argumentation.extensions.search import LARGE_GRAPH, Base, Query, TimeSlice

BASE_NUMBERS = {"conflict-free": CONFLICT_FREE, "stable": STABLE, "admissible": ADMISSIBLE, "complete": COMPLETE}
WORK_PER_MICROSECOND = 2000
SHORTEST_SLICE, LONGEST_SLICE = 500, 50_000
BYTES_PER_SLICE = 1 << 20


class BitSearch:
    """A `SetSearch` that keeps its stack in arrays, so that the kernel can stop and go on."""

    def __init__(self, attacks: Digraph, base: Base) -> None:
        self._size, self._base = len(attacks.nodes), BASE_NUMBERS[base]
        self._words = -(-self._size // WORD)
        self._tables = np.zeros((len(TABLES), self._size, self._words), np.uint64)
        ends = attacks.ends
        fill_tables(ends, self._tables)
        self._seeds = _most_needed_first(ends, self._size) if self._size >= LARGE_GRAPH else ends[:0]
        self._packed: dict[frozenset[int], bytes] = {}

    def time_slices(self, query: Query) -> Iterator[TimeSlice]:
        """Search a little at a time. Together the slices give each set once."""
        size, words = self._size, self._words
        packed = b"".join(map(self._pack, (query.banned, *query.required)))
        conditions = np.frombuffer(packed, np.uint64).reshape(-1, words)
        problem = self._tables, self._seeds, self._base, conditions, query.maximal
        frames, counters = np.empty((size + 1, len(FIELDS), words), np.uint64), np.zeros(len(COUNTERS), np.int64)
        # On a small graph, only the search for stable sets has enough open arguments to repay the counting.
        counts = np.empty((size + 1 if self._base == STABLE or size >= LARGE_GRAPH else 0, WORD * words), np.int16)
        options, scratch = np.empty(words, np.uint64), np.empty(size, np.int64)
        # For maximal sets: bit i of found_with[j, a] says that set 64 j + i holds a.
        found_with = np.zeros((1, size), np.uint64)
        # Under the other bases the open arguments lie close together anyway, and counting failures gains nothing.
        failures = np.ones(size if self._base == STABLE and size >= LARGE_GRAPH else 0, np.int64)
        depth = found = 0
        microseconds = SHORTEST_SLICE
        while depth >= 0:
            # Most callers want only the first set, and the second may be far harder to find.
            room = max(1, min(WORD * found, BYTES_PER_SLICE // size))
            if query.maximal and found + room > WORD * len(found_with):
                found_with = np.concatenate([found_with, np.zeros((len(found_with) + room // WORD, size), np.uint64)])
            masks = np.empty((room, size), np.uint8)
            allowed = microseconds * WORK_PER_MICROSECOND
            new = advance(*problem, allowed, frames, counts, options, scratch, failures, found_with, counters, masks)
            depth, work, found = counters.tolist()
            yield TimeSlice(masks[:new].view(f"V{size}").ravel().tolist(), work / WORK_PER_MICROSECOND)
            microseconds = min(microseconds * 5 // 4, LONGEST_SLICE)

    def _pack(self, arguments: frozenset[int]) -> bytes:
        if arguments not in self._packed:
            self._packed[arguments] = sum(1 << a for a in arguments).to_bytes(8 * self._words, "little")
        return self._packed[arguments]


def _most_needed_first(ends: Ints, size: int) -> Ints:
    """The arguments, by how much the others' defence depends on them. Once one is ruled out, the rest fail sooner."""
    attackers, targets = ends[::2], ends[1::2]
    threats = np.bincount(attackers, minlength=size) / (1 + np.bincount(targets, minlength=size)) ** 2
    return np.argsort(-np.bincount(attackers, threats[targets], size), kind="stable")
