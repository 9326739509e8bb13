"""Which argument to branch on.

An argument's *closers* are the candidates among itself and its attackers. The *options* are the candidates of which
one must join, such as an open argument's closers. Each function that finds fewer leaves them in `options`.
"""

from credalsim._kernels.arrays import Ints, Words
from credalsim._kernels.bits import NONE, ONE, WORD, at_most, count_ones, first_bits, lowest_one
from credalsim._kernels.compiled import inlined, subroutine
from credalsim.argumentation.extensions.bitset.state import (
    ADMISSIBLE,
    ATTACKERS,
    CANDIDATES,
    CONFLICTS,
    DEAD_END,
    EXCLUDED,
    MEMBERS,
    NOTHING,
    OPEN,
    OUT_OF_RANGE,
    TARGETS,
    Counts,
    bit_of,
    count_common,
)

UNCONSTRAINED = 1 << 30


@inlined
def most_constrained(
    tables: Words, conditions: Words, frames: Words, counts: Counts, depth: int, options: Words
) -> tuple[int, int, int]:
    """Find the open argument or unmet requirement with the fewest options.

    Return how many, the argument unless it is a requirement, and the rows to charge for.
    """
    words = frames.shape[2]
    if len(counts):
        fewest, tightest, rows = _tightest_by_counts(frames, counts, depth)
    else:
        fewest, tightest, rows = _tightest_by_tables(tables, frames, depth)
    if tightest != NOTHING:
        _offer_closers(tables, frames, depth, tightest, options)
    for requirement in range(1, len(conditions) if fewest else 1):
        met, count = NONE, 0
        for word in range(words):
            met |= conditions[requirement, word] & frames[depth, MEMBERS, word]
            count += count_ones(conditions[requirement, word] & frames[depth, CANDIDATES, word])
        if not met and count < fewest:
            fewest, tightest = count, NOTHING
            for word in range(words):
                options[word] = conditions[requirement, word] & frames[depth, CANDIDATES, word]
    return fewest, tightest, rows + len(conditions)


@inlined
def _tightest_by_tables(tables: Words, frames: Words, depth: int) -> tuple[int, int, int]:
    """The fewest closers, the first open argument with so few, and how many are open up to any that has none."""
    fewest, tightest, passed = UNCONSTRAINED, NOTHING, 0
    for word in range(frames.shape[2]):
        left = frames[depth, OPEN, word]
        while left and fewest:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            count = count_common(tables, ATTACKERS, argument, frames, depth, CANDIDATES)
            count += count_ones(frames[depth, CANDIDATES, word] & bit_of(argument))
            passed += 1
            if count < fewest:
                fewest, tightest = count, argument
    return fewest, tightest, passed


@inlined
def _tightest_by_counts(frames: Words, counts: Counts, depth: int) -> tuple[int, int, int]:
    """As `_tightest_by_tables`."""
    words = frames.shape[2]
    fewest, tightest, passed = UNCONSTRAINED, NOTHING, 0
    # Most frames are dead or have a forced move, and those show in a whole word at once.
    for word in range(words):
        index, own = (depth * words + word) * WORD, frames[depth, CANDIDATES, word]
        unattacked = at_most(counts, index, 0) & frames[depth, OPEN, word]
        if unattacked & ~own:
            place = lowest_one(unattacked & ~own)
            fewest, tightest = 0, word * WORD + place
            passed += count_ones(frames[depth, OPEN, word] & first_bits(place + 1))
            break
        passed += count_ones(frames[depth, OPEN, word])
        forced = unattacked | at_most(counts, index, 1) & frames[depth, OPEN, word] & ~own
        if forced and fewest > 1:
            fewest, tightest = 1, word * WORD + lowest_one(forced)
    for word in range(words if fewest > 1 else 0):
        left = frames[depth, OPEN, word]
        while left and fewest > 2:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            count = _count_closers(frames, counts, depth, word, argument)
            if count < fewest:
                fewest, tightest = count, argument
    return fewest, tightest, passed


@inlined
def _count_closers(frames: Words, counts: Counts, depth: int, word: int, argument: int) -> int:
    return int(counts[depth, argument]) + count_ones(frames[depth, CANDIDATES, word] & bit_of(argument))


@inlined
def _offer_closers(tables: Words, frames: Words, depth: int, argument: int, options: Words) -> None:
    for word in range(len(options)):
        own = bit_of(argument) if word == argument // WORD else NONE
        options[word] = (tables[ATTACKERS, argument, word] | own) & frames[depth, CANDIDATES, word]


@subroutine
def most_troublesome(tables: Words, frames: Words, counts: Counts, depth: int, options: Words, failures: Ints) -> int:
    """Find the open argument with the fewest options for its failures. Return how many options."""
    best, best_count, best_failures = NOTHING, 1, 0
    for word in range(frames.shape[2]):
        left = frames[depth, OPEN, word]
        while left:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            count = _count_closers(frames, counts, depth, word, argument)
            if count * count * best_failures < best_count * best_count * failures[argument]:
                best, best_count, best_failures = argument, count, failures[argument]
    _offer_closers(tables, frames, depth, best, options)
    return best_count


@subroutine
def most_constrained_excluded(tables: Words, base: int, frames: Words, depth: int, options: Words, fewest: int) -> int:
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
            count = UNCONSTRAINED if exposed else count_common(tables, CONFLICTS, argument, frames, depth, CANDIDATES)
            if count < fewest:
                fewest = count
                for other in range(words):
                    options[other] = tables[CONFLICTS, argument, other] & frames[depth, CANDIDATES, other]
    return fewest


@inlined
def most_useful(tables: Words, frames: Words, depth: int, options: Words) -> int:
    """The option that attacks the most open arguments."""
    most, best = -1, DEAD_END
    for word in range(len(options)):
        left = options[word]
        while left:
            argument = word * WORD + lowest_one(left)
            left &= left - ONE
            closed = count_common(tables, TARGETS, argument, frames, depth, OPEN)
            if closed > most:
                most, best = closed, argument
    return best


@inlined
def first_candidate(order: Ints, frames: Words, depth: int) -> int:
    """The candidate that comes first in an order, or NOTHING."""
    first = NOTHING
    for argument in order:
        if frames[depth, CANDIDATES, argument // WORD] & bit_of(argument):
            first = argument
            break
    return first
