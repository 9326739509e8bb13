"""The search's arrays: tables of the graph, and a stack of frames with their counts."""

import numpy as np
from numpy.typing import NDArray

from credalsim._kernels.arrays import Ints, Words
from credalsim._kernels.bits import MOST_ROWS, NONE, ONE, WORD, add_rows, count_ones, lowest_one
from credalsim._kernels.compiled import borrowing_kernel, inlined

CONFLICT_FREE, STABLE, ADMISSIBLE, COMPLETE = range(4)
# The tables, with a row for each argument.
ATTACKERS, TARGETS, CONFLICTS = TABLES = range(3)
# The fields of a frame. An argument out of range is neither a member nor attacked by one. The excluded were left out by
# choice, and conflict with no member. The unanswerable can no longer be attacked, and their targets have been dropped.
# The counted were the candidates at the last `recount`, and the charged were when work was last charged for that.
# A frame is checked once its members are known to satisfy the base semantics.
MEMBERS, CANDIDATES, OUT_OF_RANGE, OPEN, EXCLUDED, UNANSWERABLE, COUNTED, CHARGED, CHECKED = FIELDS = range(9)
# In place of an argument.
NOTHING, DEAD_END = -1, -2

type Counts = NDArray[np.int16]
"""For each frame and each argument, how many of its attackers are among the counted. It may have no frames."""


@inlined
def bit_of(argument: int) -> np.uint64:
    """An argument's bit within its word."""
    return ONE << np.uint64(argument & WORD - 1)


@inlined
def first_of(frames: Words, depth: int, field: int) -> int:
    """The first argument of a field, or NOTHING."""
    first = NOTHING
    for word in range(frames.shape[2] - 1, -1, -1):
        if frames[depth, field, word]:
            first = word * WORD + lowest_one(frames[depth, field, word])
    return first


@inlined
def count_common(tables: Words, table: int, argument: int, frames: Words, depth: int, field: int) -> int:
    """How many arguments are both in a row of a table and in a field."""
    count = 0
    for word in range(frames.shape[2]):
        count += count_ones(tables[table, argument, word] & frames[depth, field, word])
    return count


@borrowing_kernel
def fill_tables(ends: Ints, tables: Words) -> None:
    """Enter the attacks, whose attackers and targets alternate in `ends`."""
    for link in range(0, len(ends), 2):
        attacker, target = ends[link], ends[link + 1]
        tables[ATTACKERS, target, attacker // WORD] |= bit_of(attacker)
        tables[CONFLICTS, target, attacker // WORD] |= bit_of(attacker)
        tables[TARGETS, attacker, target // WORD] |= bit_of(target)
        tables[CONFLICTS, attacker, target // WORD] |= bit_of(target)


@inlined
def start(tables: Words, base: int, conditions: Words, frames: Words, counts: Counts) -> None:
    """Make the first frame, which has no members."""
    for field in range(frames.shape[1]):
        for word in range(frames.shape[2]):
            frames[0, field, word] = NONE
    for argument in range(tables.shape[1]):
        word, bit = argument // WORD, bit_of(argument)
        frames[0, CANDIDATES, word] |= bit & ~tables[TARGETS, argument, word] & ~conditions[0, word]
        frames[0, OUT_OF_RANGE, word] |= bit
        frames[0, OPEN, word] |= bit if base == STABLE else NONE
        frames[0, COUNTED, word] |= bit
        frames[0, CHARGED, word] |= bit
    for argument in range(tables.shape[1] if len(counts) else 0):
        counts[0, argument] = count_common(tables, ATTACKERS, argument, frames, 0, COUNTED)


@inlined
def branch(tables: Words, base: int, frames: Words, counts: Counts, depth: int, deeper: int, chosen: int) -> None:
    """Make the frame in which `chosen` is in, and leave behind the one in which it is out."""
    for word in range(frames.shape[2]):
        own = bit_of(chosen) if word == chosen // WORD else NONE
        compatible = ~(tables[CONFLICTS, chosen, word] | own)
        threats = tables[ATTACKERS, chosen, word] if base >= ADMISSIBLE else NONE
        frames[depth, CANDIDATES, word] &= ~own
        frames[depth, EXCLUDED, word] |= own
        frames[deeper, MEMBERS, word] = frames[depth, MEMBERS, word] | own
        frames[deeper, CANDIDATES, word] = frames[depth, CANDIDATES, word] & compatible
        frames[deeper, EXCLUDED, word] = frames[depth, EXCLUDED, word] & compatible
        frames[deeper, OUT_OF_RANGE, word] = frames[depth, OUT_OF_RANGE, word] & ~(tables[TARGETS, chosen, word] | own)
        frames[deeper, OPEN, word] = (frames[depth, OPEN, word] | threats) & frames[deeper, OUT_OF_RANGE, word]
        frames[deeper, UNANSWERABLE, word] = frames[depth, UNANSWERABLE, word]
    frames[deeper, CHECKED, 0] = NONE
    if len(counts) and deeper > depth:
        for word in range(frames.shape[2]):
            frames[deeper, COUNTED, word] = frames[depth, COUNTED, word]
            frames[deeper, CHARGED, word] = frames[depth, CHARGED, word]
        for argument in range(counts.shape[1]):
            counts[deeper, argument] = counts[depth, argument]


@inlined
def recount(tables: Words, frames: Words, counts: Counts, depth: int, scratch: Ints) -> None:
    """Bring the counts up to date with the candidates."""
    words, lost, kept, length = frames.shape[2], 0, 0, 0
    for word in range(words):
        lost += count_ones(frames[depth, COUNTED, word] & ~frames[depth, CANDIDATES, word])
        kept += count_ones(frames[depth, CANDIDATES, word])
    # In a dense graph one choice rules out most candidates, and it is quicker to count the rest afresh.
    is_afresh = kept < lost
    for word in range(words):
        left = frames[depth, CANDIDATES, word]
        if not is_afresh:
            left = frames[depth, COUNTED, word] & ~left
        frames[depth, COUNTED, word] = frames[depth, CANDIDATES, word]
        while left:
            scratch[length] = (TARGETS * tables.shape[1] + word * WORD + lowest_one(left)) * words
            left &= left - ONE
            length += 1
    for argument in range(words * WORD if is_afresh else 0):
        counts[depth, argument] = 0
    sign = 1 if is_afresh else -1
    while length:
        first = max(length - MOST_ROWS, 0)
        for word in range(words):
            add_rows(counts, (depth * words + word) * WORD, sign, tables, word, scratch, first, length)
        length = first
