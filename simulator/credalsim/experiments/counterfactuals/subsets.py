"""Searching for a small set whose members together have some effect, which need not grow with the set."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple


class Progress(NamedTuple):
    """What one set achieves. Of two, the greater comes closer."""

    succeeds: bool
    agents_won: float
    opinion_moved: float


Attempt = Callable[[tuple[str, ...]], Progress]


def small_set(names: Sequence[str], attempt: Attempt, fewer_than: int) -> tuple[str, ...] | None:
    """Try each alone; then more and more of the best together; then drop any that is not needed.

    It takes at most three attempts for each name, and gives only a set with `fewer_than` members.
    """
    alone = {name: attempt((name,)) for name in names}
    best_first = tuple(sorted(names, key=alone.__getitem__, reverse=True))
    prefixes = (best_first[:size] for size in range(1, len(names) + 1))
    found = next((prefix for prefix in prefixes if attempt(prefix).succeeds), None)
    if found is None:
        return None
    for name in reversed(found):
        rest = tuple(other for other in found if other != name)
        if rest and attempt(rest).succeeds:
            found = rest
    return found if len(found) < fewer_than else None


def count_up_to(most: int, sizes: Sequence[int], fewer_than: int) -> int | None:
    """How many sets of from 2 to under `fewer_than` members some lists of these sizes have, or None past `most`."""
    sets = 0
    for members in range(2, fewer_than):
        sets += sum(comb(size, members) for size in sizes)
        if sets > most:
            return None
    return sets


def first_of_size(names: Sequence[str], attempt: Attempt, size: int) -> tuple[str, ...] | None:
    """The first set of that size that succeeds, after trying every one if none does."""
    return next((chosen for chosen in combinations(names, size) if attempt(chosen).succeeds), None)
