"""A compiled depth-first search over bit sets, which suits dense graphs and long lists of sets.

A frame holds the members so far, the candidates that may still join, and the *open* arguments, which must be
attacked or joined. The search takes the open argument with the fewest candidates that would close it, and tries
one of them in and then out. So of two sets, the later is never a superset of the earlier.

On a large graph, a frame also keeps count of each argument's closers among the candidates. The search for stable sets
then favours the open arguments at which it has often failed, and that for admissible ones drops the candidates that
can no longer be defended.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from credalsim._kernels.arrays import Ints, Words
from credalsim._kernels.bits import NONE, ONE, WORD, at_most, count_ones, lowest_one
from credalsim._kernels.compiled import borrowing_kernel, inlined
from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions.search import LARGE_GRAPH, Base, Query, TimeSlice

CONFLICT_FREE, STABLE, ADMISSIBLE, COMPLETE = range(4)
BASE_NUMBERS = {"conflict-free": CONFLICT_FREE, "stable": STABLE, "admissible": ADMISSIBLE, "complete": COMPLETE}
# Per argument. Its closers are itself and its attackers.
ATTACKERS, TARGETS, CONFLICTS, CLOSERS = range(4)
# Per frame. An argument out of range is neither a member nor attacked by one. The excluded were left out by choice,
# and conflict with no member. The counted were the candidates when the frame's counts of closers were last updated.
# A frame is checked once its members are known to satisfy the base semantics.
MEMBERS, CANDIDATES, OUT_OF_RANGE, OPEN, EXCLUDED, COUNTED, CHECKED = range(7)
DEPTH, LATEST_WORK, SETS_FOUND = range(3)
NOTHING, DEAD_END, UNCONSTRAINED = -1, -2, 1 << 30
# Work is counted in words read, with this many more for each row of a table and each frame.
ROW_OVERHEAD, FRAME_OVERHEAD = 3, 120
WORK_PER_WORD_RECOUNTED = 7
WORK_PER_MICROSECOND = 2000
SHORTEST_SLICE, LONGEST_SLICE = 500, 50_000
BYTES_PER_SLICE = 1 << 20

type Bytes = NDArray[np.uint8]
type Counts = NDArray[np.int16]
"""For each frame of a large graph and each argument, how many of its closers are among the counted."""


class BitSearch:
    """A `SetSearch` that keeps its stack in arrays, so that the kernel can stop and go on."""

    def __init__(self, attacks: Digraph, base: Base) -> None:
        self._size, self._base = len(attacks.nodes), BASE_NUMBERS[base]
        self._words = -(-self._size // WORD)
        self._tables = np.zeros((4, self._size, self._words), np.uint64)
        ends = np.fromiter(chain.from_iterable(attacks.edges), np.int64, 2 * len(attacks.edges))
        # A large graph's closers again, as a matrix of bytes. Rows of whole words leave loops no slow remainder.
        self._closes = np.eye(self._size if self._size >= LARGE_GRAPH else 0, WORD * self._words, dtype=np.uint8)
        _fill_tables(ends, self._tables, self._closes)
        self._seeds = _most_needed_first(ends, self._size) if len(self._closes) else ends[:0]
        self._packed: dict[frozenset[int], bytes] = {}

    def time_slices(self, query: Query) -> Iterator[TimeSlice]:
        """Search a little at a time. Together the slices give each set once."""
        size, words = self._size, self._words
        packed = b"".join(map(self._pack, (query.banned, *query.required)))
        conditions = np.frombuffer(packed, np.uint64).reshape(-1, words)
        problem = self._tables, self._closes, self._seeds, self._base, conditions, query.maximal
        frames, counters = np.empty((size + 1, CHECKED + 1, words), np.uint64), np.zeros(3, np.int64)
        counts = np.empty((size + 1 if len(self._closes) else 0, WORD * words), np.int16)
        options = np.empty(words, np.uint64)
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
            new = _search(*problem, allowed, frames, counts, options, failures, found_with, counters, masks)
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


@inlined
def _bit(argument: int) -> np.uint64:
    return ONE << np.uint64(argument % WORD)


@borrowing_kernel
def _fill_tables(ends: Ints, tables: Words, closes: Bytes) -> None:
    for link in range(0, len(ends), 2):
        attacker, target = ends[link], ends[link + 1]
        tables[ATTACKERS, target, attacker // WORD] |= _bit(attacker)
        tables[TARGETS, attacker, target // WORD] |= _bit(target)
        if len(closes):
            closes[attacker, target] = 1
    for argument in range(tables.shape[1]):
        for word in range(tables.shape[2]):
            tables[CONFLICTS, argument, word] = tables[ATTACKERS, argument, word] | tables[TARGETS, argument, word]
            tables[CLOSERS, argument, word] = tables[ATTACKERS, argument, word]
        tables[CLOSERS, argument, argument // WORD] |= _bit(argument)


@borrowing_kernel
def _search(
    tables: Words,
    closes: Bytes,
    seeds: Ints,
    base: int,
    conditions: Words,
    maximal: bool,
    allowed: int,
    frames: Words,
    counts: Counts,
    options: Words,
    failures: Ints,
    found_with: Words,
    counters: Ints,
    masks: Bytes,
) -> int:
    """Go on until `masks` is full or the `allowed` work is done. `conditions` is the banned, then the required."""
    size, words = tables.shape[1:]
    depth, work, new = counters[DEPTH], 0, 0
    # Admissible sets have few open arguments, so their counts are brought up to date only before a choice.
    reads_counts, looks_ahead = len(counts) > 0 and base == STABLE, len(counts) > 0 and base >= ADMISSIBLE
    # Adding an argument to a complete set may force in a banned one.
    can_grow = maximal
    for word in range(words if base == COMPLETE else 0):
        can_grow &= conditions[0, word] == NONE
    if not counters[LATEST_WORK]:
        _start(tables, base, conditions, frames, counts)
    while depth >= 0 and work < allowed and new < len(masks):
        if reads_counts:
            work += _recount(closes, frames, counts, depth)
        # Until sets turn up, the excluded are those that led nowhere, and going through them gains little.
        heeds_excluded = not looks_ahead or counters[SETS_FOUND] + new > 1
        choices, tightest, rows_read = _most_constrained(
            tables, conditions, frames, depth, options, counts, reads_counts
        )
        if looks_ahead and choices > 1:
            work += _recount(closes, frames, counts, depth)
            if _drop_indefensible(tables, frames, counts, depth):
                work += FRAME_OVERHEAD + rows_read * (ROW_OVERHEAD + words)
                continue
        if len(failures) and tightest != NOTHING:
            if choices == 0:
                failures[tightest] += 1
            elif choices > 1:
                choices = _most_troublesome(tables, frames, counts, depth, options, failures)
                rows_read *= 2
        if can_grow and heeds_excluded and choices:
            choices = _most_constrained_excluded(tables, base, frames, depth, options, choices)
        work += FRAME_OVERHEAD + rows_read * (ROW_OVERHEAD if reads_counts else ROW_OVERHEAD + words)
        is_solution = False
        if choices < UNCONSTRAINED:
            # An argument that was excluded cannot end up defended in a complete set.
            may_be_dead = choices > 1 and base == COMPLETE and heeds_excluded
            is_dead = may_be_dead and _first_defended(tables, frames, depth, EXCLUDED) >= 0
            chosen = DEAD_END if is_dead else _most_useful(tables, frames, depth, options)
        elif not frames[depth, CHECKED, 0]:
            chosen, choices = _check_base(tables, base, frames, depth), 1
            work += size * words
            if chosen == NOTHING:
                frames[depth, CHECKED, 0] = ONE
                if maximal:
                    continue
                is_solution = True
        else:
            chosen = _first(frames, depth, CANDIDATES)
            if looks_ahead and depth == 0:
                chosen = _first_candidate(seeds, frames, depth)
            if maximal:
                subsumed, blocks_read = _is_subsumed(tables, frames, depth, found_with, counters[SETS_FOUND] + new)
                chosen = DEAD_END if subsumed else chosen
                work += blocks_read * FRAME_OVERHEAD // 2
                is_solution = chosen == NOTHING
        if is_solution:
            number = counters[SETS_FOUND] + new
            for argument in range(size):
                masks[new, argument] = frames[depth, MEMBERS, argument // WORD] & _bit(argument) != 0
                if maximal and masks[new, argument]:
                    found_with[number // WORD, argument] |= _bit(number)
            new += 1
            depth -= 1 if maximal else 0
        elif chosen < 0:
            depth -= 1
        else:
            # With one choice there is nothing to come back to.
            deeper = depth + 1 if choices > 1 else depth
            _branch(tables, base, frames, counts, depth, deeper, chosen)
            depth = deeper
    counters[DEPTH], counters[LATEST_WORK] = depth, work
    counters[SETS_FOUND] += new
    return new


@inlined
def _start(tables: Words, base: int, conditions: Words, frames: Words, counts: Counts) -> None:
    for field in range(CHECKED + 1):
        for word in range(frames.shape[2]):
            frames[0, field, word] = NONE
    for argument in range(tables.shape[1]):
        word, bit = argument // WORD, _bit(argument)
        frames[0, CANDIDATES, word] |= bit & ~tables[TARGETS, argument, word] & ~conditions[0, word]
        frames[0, OUT_OF_RANGE, word] |= bit
        frames[0, OPEN, word] |= bit if base == STABLE else NONE
        frames[0, COUNTED, word] |= bit
    for argument in range(tables.shape[1] if len(counts) else 0):
        counts[0, argument] = _count_common(tables, CLOSERS, argument, frames, 0, COUNTED)


@borrowing_kernel
def _recount(closes: Bytes, frames: Words, counts: Counts, depth: int) -> int:
    """Take the lost candidates from the counts, and return the work. They are few, so this beats counting afresh."""
    own, losses = counts[depth], 0
    for word in range(frames.shape[2]):
        left = frames[depth, COUNTED, word] & ~frames[depth, CANDIDATES, word]
        frames[depth, COUNTED, word] = frames[depth, CANDIDATES, word]
        losses += count_ones(left)
        while left:
            lost = closes[word * WORD + lowest_one(left)]
            left &= left - ONE
            for argument in range(len(own)):
                own[argument] -= lost[argument]
    return losses * frames.shape[2] * WORK_PER_WORD_RECOUNTED  # type: ignore[no-any-return]


@inlined
def _drop_indefensible(tables: Words, frames: Words, counts: Counts, depth: int) -> bool:
    """Drop the candidates with an attacker that can no longer be attacked, and say whether there were any."""
    words, dropped = frames.shape[2], NONE
    for word in range(words):
        index = (depth * words + word) * WORD
        # A candidate counts among its own closers.
        left = at_most(counts, index, 0) | at_most(counts, index, 1) & frames[depth, COUNTED, word]
        left &= frames[depth, OUT_OF_RANGE, word]
        while left:
            attacker = word * WORD + lowest_one(left)
            left &= left - ONE
            for other in range(words):
                dropped |= frames[depth, CANDIDATES, other] & tables[TARGETS, attacker, other]
                frames[depth, CANDIDATES, other] &= ~tables[TARGETS, attacker, other]
    return bool(dropped)


@inlined
def _first(frames: Words, depth: int, field: int) -> int:
    first = NOTHING
    for word in range(frames.shape[2] - 1, -1, -1):
        if frames[depth, field, word]:
            first = word * WORD + lowest_one(frames[depth, field, word])
    return first


@inlined
def _count_common(tables: Words, table: int, argument: int, frames: Words, depth: int, field: int) -> int:
    count = 0
    for word in range(frames.shape[2]):
        count += count_ones(tables[table, argument, word] & frames[depth, field, word])
    return count


@inlined
def _most_constrained(
    tables: Words, conditions: Words, frames: Words, depth: int, options: Words, counts: Counts, reads_counts: bool
) -> tuple[int, int, int]:
    """Find the open argument or unmet requirement with the fewest options.

    Return how many, the argument unless it is a requirement, and the rows read.
    """
    words = frames.shape[2]
    fewest, tightest, rows_read = UNCONSTRAINED, NOTHING, len(conditions)
    for word in range(words):
        left = frames[depth, OPEN, word]
        while left and fewest:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            if reads_counts:
                count = int(counts[depth, argument])
            else:
                count = _count_common(tables, CLOSERS, argument, frames, depth, CANDIDATES)
            rows_read += 1
            if count < fewest:
                fewest, tightest = count, argument
    for word in range(words if tightest >= 0 else 0):
        options[word] = tables[CLOSERS, tightest, word] & frames[depth, CANDIDATES, word]
    for requirement in range(1, len(conditions) if fewest else 1):
        met, count = NONE, 0
        for word in range(words):
            met |= conditions[requirement, word] & frames[depth, MEMBERS, word]
            count += count_ones(conditions[requirement, word] & frames[depth, CANDIDATES, word])
        if not met and count < fewest:
            fewest, tightest = count, NOTHING
            for word in range(words):
                options[word] = conditions[requirement, word] & frames[depth, CANDIDATES, word]
    return fewest, tightest, rows_read


@borrowing_kernel
def _most_troublesome(tables: Words, frames: Words, counts: Counts, depth: int, options: Words, failures: Ints) -> int:
    """Find the open argument with the fewest options for its failures. Return how many options."""
    words = frames.shape[2]
    best, best_count = NOTHING, 0
    for word in range(words):
        left = frames[depth, OPEN, word]
        while left:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            count = int(counts[depth, argument])
            if best == NOTHING or count**2 * failures[best] < best_count**2 * failures[argument]:
                best, best_count = argument, count
    for word in range(words):
        options[word] = tables[CLOSERS, best, word] & frames[depth, CANDIDATES, word]
    return best_count


@borrowing_kernel
def _most_constrained_excluded(tables: Words, base: int, frames: Words, depth: int, options: Words, fewest: int) -> int:
    """A maximal set must conflict with each excluded argument that could simply join it."""
    words = frames.shape[2]
    for word in range(words):
        left = frames[depth, EXCLUDED, word]
        while left and fewest:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            exposed = NONE
            for other in range(words if base >= ADMISSIBLE else 0):
                unanswered = tables[ATTACKERS, argument, other] & ~tables[TARGETS, argument, other]
                exposed |= unanswered & frames[depth, OUT_OF_RANGE, other]
            count = UNCONSTRAINED if exposed else _count_common(tables, CONFLICTS, argument, frames, depth, CANDIDATES)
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
            closed = _count_common(tables, TARGETS, argument, frames, depth, OPEN)
            if closed > most:
                most, best = closed, argument
    return best


@inlined
def _first_candidate(order: Ints, frames: Words, depth: int) -> int:
    first = NOTHING
    for argument in order:
        if frames[depth, CANDIDATES, argument // WORD] & _bit(argument):
            first = argument
            break
    return first


@borrowing_kernel
def _first_defended(tables: Words, frames: Words, depth: int, field: int) -> int:
    """The first argument of a field whose attackers are all attacked."""
    words, first = frames.shape[2], NOTHING
    for word in range(words):
        left = frames[depth, field, word]
        while left and first == NOTHING:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            if not _count_common(tables, ATTACKERS, argument, frames, depth, OUT_OF_RANGE):
                first = argument
    return first


@borrowing_kernel
def _check_base(tables: Words, base: int, frames: Words, depth: int) -> int:
    """Nothing is open. Find an argument that completeness forces in, or else drop the hopeless candidates."""
    size, words = tables.shape[1:]
    defended = _first_defended(tables, frames, depth, OUT_OF_RANGE) if base == COMPLETE else NOTHING
    if defended != NOTHING:
        return defended if frames[depth, CANDIDATES, defended // WORD] & _bit(defended) else DEAD_END
    for argument in range(size if base >= ADMISSIBLE else 0):
        out_of_range = frames[depth, OUT_OF_RANGE, argument // WORD] & _bit(argument)
        if out_of_range and not _count_common(tables, ATTACKERS, argument, frames, depth, CANDIDATES):
            for word in range(words):
                frames[depth, CANDIDATES, word] &= ~tables[TARGETS, argument, word]
    return NOTHING


@inlined
def _branch(tables: Words, base: int, frames: Words, counts: Counts, depth: int, deeper: int, chosen: int) -> None:
    """Make the frame in which `chosen` is in, and leave behind the one in which it is out."""
    for word in range(frames.shape[2]):
        own = _bit(chosen) if word == chosen // WORD else NONE
        compatible = ~(tables[CONFLICTS, chosen, word] | own)
        threats = tables[ATTACKERS, chosen, word] if base >= ADMISSIBLE else NONE
        frames[depth, CANDIDATES, word] &= ~own
        frames[depth, EXCLUDED, word] |= own
        frames[deeper, MEMBERS, word] = frames[depth, MEMBERS, word] | own
        frames[deeper, CANDIDATES, word] = frames[depth, CANDIDATES, word] & compatible
        frames[deeper, EXCLUDED, word] = frames[depth, EXCLUDED, word] & compatible
        frames[deeper, OUT_OF_RANGE, word] = frames[depth, OUT_OF_RANGE, word] & ~(tables[TARGETS, chosen, word] | own)
        frames[deeper, OPEN, word] = (frames[depth, OPEN, word] | threats) & frames[deeper, OUT_OF_RANGE, word]
        frames[deeper, COUNTED, word] = frames[depth, COUNTED, word]
    frames[deeper, CHECKED, 0] = NONE
    for argument in range(counts.shape[1] if len(counts) and deeper > depth else 0):
        counts[deeper, argument] = counts[depth, argument]


@borrowing_kernel
def _is_subsumed(tables: Words, frames: Words, depth: int, found_with: Words, found: int) -> tuple[bool, int]:
    """Whether a set found earlier holds all the members and candidates. It would hold an excluded one too."""
    blocks_read = 0
    for word in range(frames.shape[2]):
        left = frames[depth, EXCLUDED, word]
        while left:
            extra = word * WORD + lowest_one(left)
            left &= left - ONE
            if _count_common(tables, CONFLICTS, extra, frames, depth, CANDIDATES):
                continue
            for block in range((found - 1) // WORD, -1, -1):
                supersets, blocks_read = found_with[block, extra], blocks_read + 1
                for other in range(frames.shape[2]):
                    needed = frames[depth, MEMBERS, other] | frames[depth, CANDIDATES, other]
                    while needed and supersets:
                        supersets &= found_with[block, other * WORD + lowest_one(needed)]
                        needed &= needed - ONE
                if supersets:
                    return True, blocks_read
    return False, blocks_read
