"""A compiled depth-first search over bit sets, which suits dense graphs and long lists of sets.

A frame holds the members so far, the candidates that may still join, and the *open* arguments, which must be
attacked or joined. The search takes the open argument with the fewest candidates that would close it, and tries
one of them in and then out. So of two sets, the later is never a superset of the earlier.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from credalsim._kernels.arrays import Ints, Words
from credalsim._kernels.bits import NONE, ONE, WORD, count_ones, lowest_one
from credalsim._kernels.compiled import inlined, kernel
from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions.search import Base, Query, Spell

BASES = CONFLICT_FREE, STABLE, ADMISSIBLE, COMPLETE = range(4)
BASE_NUMBERS = dict(zip(("conflict-free", "stable", "admissible", "complete"), BASES, strict=True))
# Per argument. Its closers are itself and its attackers.
ATTACKERS, TARGETS, CONFLICTS, CLOSERS = range(4)
# Per frame. The unreached are neither members nor attacked by one. The passed-over were left out by choice,
# and conflict with no member. A frame is settled once its members are known to satisfy the base semantics.
MEMBERS, CANDIDATES, UNREACHED, OPEN, PASSED_OVER, SETTLED = range(6)
DEPTH, LATEST_WORK, SETS_FOUND = range(3)
NOTHING, DEAD_END, PLENTY = -1, -2, 1 << 30
# Work is counted in words read, with this many more for each row of a table and each frame.
ROW_OVERHEAD, FRAME_OVERHEAD = 3, 120
WORK_PER_MICROSECOND = 2000
SHORTEST_SPELL, LONGEST_SPELL = 500, 50_000
BYTES_PER_SPELL = 1 << 20


class BitSearch:
    def __init__(self, attacks: Digraph, base: Base) -> None:
        self._size, self._base = len(attacks.nodes), BASE_NUMBERS[base]
        self._words = -(-self._size // WORD)
        self._tables = np.zeros((4, self._size, self._words), np.uint64)
        ends = np.fromiter(chain.from_iterable(attacks.edges), np.int64, 2 * len(attacks.edges))
        _fill_tables(ends, self._tables)
        self._packed: dict[frozenset[int], bytes] = {}

    def spells(self, query: Query) -> Iterator[Spell]:
        size, words = self._size, self._words
        packed = b"".join(map(self._pack, (query.banned, *query.demands)))
        asked = np.frombuffer(packed, np.uint64).reshape(-1, words)
        frames, counters = np.empty((size + 1, SETTLED + 1, words), np.uint64), np.zeros(3, np.int64)
        # For maximal sets: bit i of holders[j, a] says that set 64 j + i holds a.
        holders = np.zeros((1, size), np.uint64)
        depth = found = 0
        microseconds = SHORTEST_SPELL
        while depth >= 0:
            # Most callers want only the first set, and the second may be far harder to find.
            room = max(1, min(WORD * found, BYTES_PER_SPELL // size))
            if query.maximal and found + room > WORD * len(holders):
                holders = np.concatenate([holders, np.zeros((len(holders) + room // WORD, size), np.uint64)])
            rows, allowed = np.empty((room, size), np.uint8), microseconds * WORK_PER_MICROSECOND
            new = _search(self._tables, self._base, asked, query.maximal, allowed, frames, holders, counters, rows)
            depth, work, found = counters.tolist()
            yield Spell(rows[:new].view(f"V{size}").ravel().tolist(), work / WORK_PER_MICROSECOND)
            microseconds = min(microseconds * 5 // 4, LONGEST_SPELL)

    def _pack(self, arguments: frozenset[int]) -> bytes:
        if arguments not in self._packed:
            self._packed[arguments] = sum(1 << a for a in arguments).to_bytes(8 * self._words, "little")
        return self._packed[arguments]


@inlined
def _bit(argument: int) -> np.uint64:
    return ONE << np.uint64(argument % WORD)


@kernel
def _fill_tables(ends: Ints, tables: Words) -> None:
    for link in range(0, len(ends), 2):
        attacker, target = ends[link], ends[link + 1]
        tables[ATTACKERS, target, attacker // WORD] |= _bit(attacker)
        tables[TARGETS, attacker, target // WORD] |= _bit(target)
    for argument in range(tables.shape[1]):
        for word in range(tables.shape[2]):
            tables[CONFLICTS, argument, word] = tables[ATTACKERS, argument, word] | tables[TARGETS, argument, word]
            tables[CLOSERS, argument, word] = tables[ATTACKERS, argument, word]
        tables[CLOSERS, argument, argument // WORD] |= _bit(argument)


@kernel
def _search(
    tables: Words,
    base: int,
    asked: Words,
    maximal: bool,
    allowed: int,
    frames: Words,
    holders: Words,
    counters: Ints,
    rows: NDArray[np.uint8],
) -> int:
    """Go on until the rows are full or the `allowed` work is done. `asked` is the banned, then the demands."""
    size, words = tables.shape[1:]
    depth, work, new = counters[DEPTH], 0, 0
    options = np.empty(words, np.uint64)
    # Adding an argument to a complete set may force in a banned one.
    can_grow = maximal
    for word in range(words if base == COMPLETE else 0):
        can_grow &= asked[0, word] == NONE
    if not counters[LATEST_WORK]:
        _start(tables, base, asked, frames)
    while depth >= 0 and work < allowed and new < len(rows):
        choices, rows_read = _scarcest(tables, asked, frames, depth, options)
        if can_grow and choices:
            choices = _scarcest_excuse(tables, base, frames, depth, options, choices)
        work += FRAME_OVERHEAD + rows_read * (words + ROW_OVERHEAD)
        is_solution = False
        if choices < PLENTY:
            # An argument that was passed over cannot end up defended in a complete set.
            doomed = choices > 1 and base == COMPLETE and _first_defended(tables, frames, depth, PASSED_OVER) >= 0
            chosen = DEAD_END if doomed else _most_useful(tables, frames, depth, options)
        elif not frames[depth, SETTLED, 0]:
            chosen, choices = _settle(tables, base, frames, depth), 1
            work += size * words
            if chosen == NOTHING:
                frames[depth, SETTLED, 0] = ONE
                if maximal:
                    continue
                is_solution = True
        else:
            chosen = _first(frames, depth, CANDIDATES)
            if maximal:
                outdone, blocks_read = _is_outdone(tables, frames, depth, holders, counters[SETS_FOUND] + new)
                chosen, work = DEAD_END if outdone else chosen, work + blocks_read * FRAME_OVERHEAD // 2
                is_solution = chosen == NOTHING
        if is_solution:
            number = counters[SETS_FOUND] + new
            for argument in range(size):
                rows[new, argument] = frames[depth, MEMBERS, argument // WORD] & _bit(argument) != 0
                if maximal and rows[new, argument]:
                    holders[number // WORD, argument] |= _bit(number)
            new += 1
            depth -= maximal
        elif chosen < 0:
            depth -= 1
        else:
            # With one choice there is nothing to come back to.
            deeper = depth + (choices > 1)
            _join(tables, base, frames, depth, deeper, chosen)
            depth = deeper
    counters[DEPTH], counters[LATEST_WORK] = depth, work
    counters[SETS_FOUND] += new
    return new


@inlined
def _start(tables: Words, base: int, asked: Words, frames: Words) -> None:
    for field in range(SETTLED + 1):
        for word in range(frames.shape[2]):
            frames[0, field, word] = NONE
    for argument in range(tables.shape[1]):
        word, bit = argument // WORD, _bit(argument)
        frames[0, CANDIDATES, word] |= bit & ~tables[TARGETS, argument, word] & ~asked[0, word]
        frames[0, UNREACHED, word] |= bit
        frames[0, OPEN, word] |= bit if base == STABLE else NONE


@inlined
def _first(frames: Words, depth: int, field: int) -> int:
    first = NOTHING
    for word in range(frames.shape[2] - 1, -1, -1):
        if frames[depth, field, word]:
            first = word * WORD + lowest_one(frames[depth, field, word])
    return first


@inlined
def _shared(tables: Words, table: int, argument: int, frames: Words, depth: int, field: int) -> int:
    count = 0
    for word in range(frames.shape[2]):
        count += count_ones(tables[table, argument, word] & frames[depth, field, word])
    return count


@inlined
def _scarcest(tables: Words, asked: Words, frames: Words, depth: int, options: Words) -> tuple[int, int]:
    """Find the open argument or unmet demand with the fewest options. Return how many, and the rows read."""
    words = frames.shape[2]
    fewest, scarcest, rows_read = PLENTY, NOTHING, len(asked)
    for word in range(words):
        left = frames[depth, OPEN, word]
        while left and fewest:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            count = _shared(tables, CLOSERS, argument, frames, depth, CANDIDATES)
            rows_read += 1
            if count < fewest:
                fewest, scarcest = count, argument
    for word in range(words if scarcest >= 0 else 0):
        options[word] = tables[CLOSERS, scarcest, word] & frames[depth, CANDIDATES, word]
    for demand in range(1, len(asked) if fewest else 1):
        met, count = NONE, 0
        for word in range(words):
            met |= asked[demand, word] & frames[depth, MEMBERS, word]
            count += count_ones(asked[demand, word] & frames[depth, CANDIDATES, word])
        if not met and count < fewest:
            fewest = count
            for word in range(words):
                options[word] = asked[demand, word] & frames[depth, CANDIDATES, word]
    return fewest, rows_read


@kernel
def _scarcest_excuse(tables: Words, base: int, frames: Words, depth: int, options: Words, fewest: int) -> int:
    """A maximal set must conflict with each passed-over argument that could simply join it."""
    words = frames.shape[2]
    for word in range(words):
        left = frames[depth, PASSED_OVER, word]
        while left and fewest:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            exposed = NONE
            for other in range(words if base >= ADMISSIBLE else 0):
                unanswered = tables[ATTACKERS, argument, other] & ~tables[TARGETS, argument, other]
                exposed |= unanswered & frames[depth, UNREACHED, other]
            count = PLENTY if exposed else _shared(tables, CONFLICTS, argument, frames, depth, CANDIDATES)
            if count < fewest:
                fewest = count
                for other in range(words):
                    options[other] = tables[CONFLICTS, argument, other] & frames[depth, CANDIDATES, other]
    return fewest


@inlined
def _most_useful(tables: Words, frames: Words, depth: int, options: Words) -> int:
    """The option that attacks the most open arguments."""
    most, best = -1, DEAD_END
    for word in range(len(options)):
        left = options[word]
        while left:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            closed = _shared(tables, TARGETS, argument, frames, depth, OPEN)
            if closed > most:
                most, best = closed, argument
    return best


@kernel
def _first_defended(tables: Words, frames: Words, depth: int, field: int) -> int:
    """The first argument of a field whose attackers are all attacked."""
    words, first = frames.shape[2], NOTHING
    for word in range(words):
        left = frames[depth, field, word]
        while left and first == NOTHING:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            if not _shared(tables, ATTACKERS, argument, frames, depth, UNREACHED):
                first = argument
    return first


@kernel
def _settle(tables: Words, base: int, frames: Words, depth: int) -> int:
    """Nothing is open. Find an argument that completeness forces in, or else drop the hopeless candidates."""
    size, words = tables.shape[1:]
    defended = _first_defended(tables, frames, depth, UNREACHED) if base == COMPLETE else NOTHING
    if defended != NOTHING:
        return defended if frames[depth, CANDIDATES, defended // WORD] & _bit(defended) else DEAD_END
    for argument in range(size if base >= ADMISSIBLE else 0):
        unreached = frames[depth, UNREACHED, argument // WORD] & _bit(argument)
        if unreached and not _shared(tables, ATTACKERS, argument, frames, depth, CANDIDATES):
            for word in range(words):
                frames[depth, CANDIDATES, word] &= ~tables[TARGETS, argument, word]
    return NOTHING


@inlined
def _join(tables: Words, base: int, frames: Words, depth: int, deeper: int, chosen: int) -> None:
    """Make the frame in which `chosen` is in, and leave behind the one in which it is out."""
    for word in range(frames.shape[2]):
        own = _bit(chosen) if word == chosen // WORD else NONE
        compatible = ~(tables[CONFLICTS, chosen, word] | own)
        threats = tables[ATTACKERS, chosen, word] if base >= ADMISSIBLE else NONE
        frames[depth, CANDIDATES, word] &= ~own
        frames[depth, PASSED_OVER, word] |= own
        frames[deeper, MEMBERS, word] = frames[depth, MEMBERS, word] | own
        frames[deeper, CANDIDATES, word] = frames[depth, CANDIDATES, word] & compatible
        frames[deeper, PASSED_OVER, word] = frames[depth, PASSED_OVER, word] & compatible
        frames[deeper, UNREACHED, word] = frames[depth, UNREACHED, word] & ~(tables[TARGETS, chosen, word] | own)
        frames[deeper, OPEN, word] = (frames[depth, OPEN, word] | threats) & frames[deeper, UNREACHED, word]
    frames[deeper, SETTLED, 0] = NONE


@kernel
def _is_outdone(tables: Words, frames: Words, depth: int, holders: Words, found: int) -> tuple[bool, int]:
    """Whether a set found earlier holds all the members and candidates. It would hold a passed-over one too."""
    blocks_read = 0
    for word in range(frames.shape[2]):
        left = frames[depth, PASSED_OVER, word]
        while left:
            extra = word * WORD + lowest_one(left)
            left &= left - ONE
            if _shared(tables, CONFLICTS, extra, frames, depth, CANDIDATES):
                continue
            for block in range((found - 1) // WORD, -1, -1):
                supersets, blocks_read = holders[block, extra], blocks_read + 1
                for other in range(frames.shape[2]):
                    needed = frames[depth, MEMBERS, other] | frames[depth, CANDIDATES, other]
                    while needed and supersets:
                        supersets &= holders[block, other * WORD + lowest_one(needed)]
                        needed &= needed - ONE
                if supersets:
                    return True, blocks_read
    return False, blocks_read
