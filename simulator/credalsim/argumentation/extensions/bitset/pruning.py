"""Finding the candidates, and the whole frames, that can lead to no new set."""

import numpy as np

from credalsim._kernels.arrays import Words
from credalsim._kernels.bits import NONE, ONE, WORD, at_most, lowest_one
from credalsim._kernels.compiled import inlined, subroutine
from credalsim.argumentation.extensions.bitset.state import (
    ADMISSIBLE,
    ATTACKERS,
    CANDIDATES,
    COMPLETE,
    CONFLICTS,
    DEAD_END,
    EXCLUDED,
    MEMBERS,
    NOTHING,
    OUT_OF_RANGE,
    TARGETS,
    UNANSWERABLE,
    Counts,
    bit_of,
    count_common,
)


@inlined
def drop_indefensible(tables: Words, frames: Words, counts: Counts, depth: int) -> bool:
    """Drop the candidates with an attacker that can no longer be attacked, and say whether there were any."""
    words, dropped = frames.shape[2], False
    for word in range(words):
        left = at_most(counts, (depth * words + word) * WORD, 0) & _answerable(frames, depth, word)
        while left:
            dropped |= _drop_targets(tables, frames, depth, word * WORD + lowest_one(left))
            left &= left - ONE
    return dropped


@inlined
def _answerable(frames: Words, depth: int, word: int) -> np.uint64:
    # Along a chain the candidates go one at a time, so going back over the earlier attackers would be quadratic.
    return frames[depth, OUT_OF_RANGE, word] & ~frames[depth, UNANSWERABLE, word]  # type: ignore[no-any-return]


@inlined
def _drop_targets(tables: Words, frames: Words, depth: int, attacker: int) -> bool:
    dropped = NONE
    frames[depth, UNANSWERABLE, attacker // WORD] |= bit_of(attacker)
    for word in range(frames.shape[2]):
        dropped |= frames[depth, CANDIDATES, word] & tables[TARGETS, attacker, word]
        frames[depth, CANDIDATES, word] &= ~tables[TARGETS, attacker, word]
    return bool(dropped)


@subroutine
def first_defended(tables: Words, frames: Words, depth: int, field: int) -> int:
    """The first argument of a field whose attackers are all attacked."""
    words, first = frames.shape[2], NOTHING
    for word in range(words):
        left = frames[depth, field, word]
        while left and first == NOTHING:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            if not count_common(tables, ATTACKERS, argument, frames, depth, OUT_OF_RANGE):
                first = argument
    return first


@subroutine
def check_base(tables: Words, base: int, frames: Words, depth: int) -> int:
    """Nothing is open. Find an argument that completeness forces in, or else drop the hopeless candidates."""
    defended = first_defended(tables, frames, depth, OUT_OF_RANGE) if base == COMPLETE else NOTHING
    if defended != NOTHING:
        return defended if frames[depth, CANDIDATES, defended // WORD] & bit_of(defended) else DEAD_END
    for word in range(frames.shape[2] if base >= ADMISSIBLE else 0):
        left = _answerable(frames, depth, word)
        while left:
            attacker = word * WORD + lowest_one(left)
            left &= left - ONE
            if not count_common(tables, ATTACKERS, attacker, frames, depth, CANDIDATES):
                _drop_targets(tables, frames, depth, attacker)
    return NOTHING


@subroutine
def is_subsumed(tables: Words, frames: Words, depth: int, found_with: Words, found: int) -> tuple[bool, int]:
    """Whether a set found earlier holds all the members and candidates. It would hold an excluded one too."""
    blocks_read = 0
    for word in range(frames.shape[2]):
        left = frames[depth, EXCLUDED, word]
        while left:
            extra = word * WORD + lowest_one(left)
            left &= left - ONE
            if count_common(tables, CONFLICTS, extra, frames, depth, CANDIDATES):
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
