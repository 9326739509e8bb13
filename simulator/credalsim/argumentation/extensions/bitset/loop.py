"""The search's main loop, and its count of work.

That count decides whose turn it is in the portfolio, and so the order of the sets. It is a fixed tariff, which must not
follow the code when that gets faster.
"""

import numpy as np
from numpy.typing import NDArray

from credalsim._kernels.arrays import Ints, Words
from credalsim._kernels.bits import NONE, ONE, WORD, count_ones
from credalsim._kernels.compiled import borrowing_kernel, inlined
from credalsim.argumentation.extensions.bitset.choosing import (
    UNCONSTRAINED,
    first_candidate,
    most_constrained,
    most_constrained_excluded,
    most_troublesome,
    most_useful,
)
from credalsim.argumentation.extensions.bitset.pruning import check_base, drop_indefensible, first_defended, is_subsumed
from credalsim.argumentation.extensions.bitset.state import (
    ADMISSIBLE,
    CANDIDATES,
    CHARGED,
    CHECKED,
    COMPLETE,
    DEAD_END,
    EXCLUDED,
    MEMBERS,
    NOTHING,
    Counts,
    bit_of,
    branch,
    first_of,
    recount,
    start,
)

DEPTH, LATEST_WORK, SETS_FOUND = COUNTERS = range(3)
# Work is counted in words, with this many more for each row of a table and each frame.
ROW_OVERHEAD, FRAME_OVERHEAD = 3, 120
WORK_PER_WORD_LOST = 7


@borrowing_kernel
def advance(
    tables: Words,
    seeds: Ints,
    base: int,
    conditions: Words,
    maximal: bool,
    allowed: int,
    frames: Words,
    counts: Counts,
    options: Words,
    scratch: Ints,
    failures: Ints,
    found_with: Words,
    counters: Ints,
    masks: NDArray[np.uint8],
) -> int:
    """Go on until `masks` is full or the `allowed` work is done. `conditions` is the banned, then the required."""
    size, words = tables.shape[1:]
    depth, work, new = counters[DEPTH], 0, 0
    # Only a large graph has seeds, and only its search for stable sets has failures.
    weighs_failures, looks_ahead = len(failures) > 0, len(seeds) > 0 and base >= ADMISSIBLE
    # Adding an argument to a complete set may force in a banned one.
    can_grow = maximal
    for word in range(words if base == COMPLETE else 0):
        can_grow &= conditions[0, word] == NONE
    if not counters[LATEST_WORK]:
        start(tables, base, conditions, frames, counts)
    while depth >= 0 and work < allowed and new < len(masks):
        if len(counts):
            recount(tables, frames, counts, depth, scratch)
        if weighs_failures:
            work += _charge_losses(frames, depth)
        # Until sets turn up, the excluded are those that led nowhere, and going through them gains little.
        heeds_excluded = not looks_ahead or counters[SETS_FOUND] + new > 1
        choices, tightest, rows = most_constrained(tables, conditions, frames, counts, depth, options)
        if looks_ahead and choices > 1:
            work += _charge_losses(frames, depth)
            if drop_indefensible(tables, frames, counts, depth):
                work += FRAME_OVERHEAD + rows * (ROW_OVERHEAD + words)
                continue
        if weighs_failures and tightest != NOTHING:
            if choices == 0:
                failures[tightest] += 1
            elif choices > 1:
                choices = most_troublesome(tables, frames, counts, depth, options, failures)
                rows *= 2
        if can_grow and heeds_excluded and choices:
            choices = most_constrained_excluded(tables, base, frames, depth, options, choices)
        work += FRAME_OVERHEAD + rows * (ROW_OVERHEAD if weighs_failures else ROW_OVERHEAD + words)
        is_solution = False
        if choices < UNCONSTRAINED:
            # An argument that was excluded cannot end up defended in a complete set.
            may_be_dead = choices > 1 and base == COMPLETE and heeds_excluded
            is_dead = may_be_dead and first_defended(tables, frames, depth, EXCLUDED) >= 0
            chosen = DEAD_END if is_dead else most_useful(tables, frames, depth, options)
        elif not frames[depth, CHECKED, 0]:
            chosen, choices = check_base(tables, base, frames, depth), 1
            work += size * words
            if chosen == NOTHING:
                frames[depth, CHECKED, 0] = ONE
                if maximal:
                    continue
                is_solution = True
        else:
            chosen = first_of(frames, depth, CANDIDATES)
            if looks_ahead and depth == 0:
                chosen = first_candidate(seeds, frames, depth)
            if maximal:
                subsumed, blocks_read = is_subsumed(tables, frames, depth, found_with, counters[SETS_FOUND] + new)
                chosen = DEAD_END if subsumed else chosen
                work += blocks_read * FRAME_OVERHEAD // 2
                is_solution = chosen == NOTHING
        if is_solution:
            number = counters[SETS_FOUND] + new
            for argument in range(size):
                masks[new, argument] = frames[depth, MEMBERS, argument // WORD] & bit_of(argument) != 0
                if maximal and masks[new, argument]:
                    found_with[number // WORD, argument] |= bit_of(number)
            new += 1
            depth -= 1 if maximal else 0
        elif chosen < 0:
            depth -= 1
        else:
            # With one choice there is nothing to come back to.
            deeper = depth + 1 if choices > 1 else depth
            branch(tables, base, frames, counts, depth, deeper, chosen)
            depth = deeper
    counters[DEPTH], counters[LATEST_WORK] = depth, work
    counters[SETS_FOUND] += new
    return new


@inlined
def _charge_losses(frames: Words, depth: int) -> int:
    """The work for the candidates that have been lost since the last charge."""
    words, losses = frames.shape[2], 0
    for word in range(words):
        losses += count_ones(frames[depth, CHARGED, word] & ~frames[depth, CANDIDATES, word])
        frames[depth, CHARGED, word] = frames[depth, CANDIDATES, word]
    return losses * words * WORK_PER_WORD_LOST  # type: ignore[no-any-return]
