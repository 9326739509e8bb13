"""Contrastive explanations as records: which arguments are compared, and why one is ahead."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import LEVELS, Floats, Ints
from credalsim._kernels.compiled import inlined, kernel
from credalsim.credal.ranking import UNRANKED

KINDS = ("O", "T")
PREDICATES = (
    "better_located",
    "more_precise",
    "more_precise_and_better_located",
    "tied",
    "stronger_on_average",
    "too_few_opinions",
)
BETTER_LOCATED, MORE_PRECISE, BOTH, TIED, STRONGER, TOO_FEW = range(len(PREDICATES))
# An argument can pass all the others in one step. Logging only the nearest keeps the log linear.
LOGGED_PER_SIDE = 3


class RankedScores(NamedTuple):
    """What the contrasts need of one step, per argument. `id_order` orders the arguments within a tie.

    If the ranking is `by_mean`, the reasons compare the plain `mean`, and otherwise `prec` and `loca`.
    """

    rank: Ints
    prec: Floats
    loca: Floats
    mean: Floats
    by_mean: bool
    id_order: Ints

    @property
    def order(self) -> Ints:
        """The ranked arguments, best first."""
        order = np.lexsort((self.id_order, self.rank))
        return order if self.rank[order[0]] != UNRANKED else order[self.rank[order] != UNRANKED]


class Contrasts(NamedTuple):
    """Parallel columns. `reason` indexes PREDICATES, and reads reason(ahead, the other of the two)."""

    argument: Ints
    other: Ints
    ahead: Ints
    reason: Ints


def compare(ranked: RankedScores, argument: Ints, other: Ints) -> Contrasts:
    """For each pair, the reason for whichever is ahead; in a tie, `argument` is named first."""
    pairs = np.empty((len(Contrasts._fields), len(argument)), np.int64)
    pairs[:2] = argument, other
    _reasons(*ranked[:-1], pairs, len(argument))
    return Contrasts(*pairs)


def rivals_for_position(ranked: RankedScores, argument: int, position: int) -> Ints:
    """P-contrast: those who stand between an argument and a position, in ranking order."""
    order = ranked.order
    rank, own = ranked.rank[order], ranked.rank[argument]
    tie_end = rank.searchsorted(rank, side="right")
    if position < own:
        between = (rank < own) & (tie_end >= position)
    elif position < own + np.count_nonzero(rank == own):
        between = (rank == own) & (order != argument)
    else:
        between = (rank > own) & (rank <= position)
    return order.compress(between)


def rivals_since(ranked: RankedScores, earlier_rank: Ints, argument: int) -> Ints:
    """T-contrast: those whose order against an argument has changed, in ranking order."""
    order = ranked.order
    now, then = (np.sign(rank[order] - rank[argument]) for rank in (ranked.rank, earlier_rank))
    return order.compress((now != then) & (earlier_rank[order] != UNRANKED))


def split_comb_change(prec: tuple[float, float], loca: tuple[float, float]) -> tuple[float, float]:
    """The parts of a change in COMB that are due to precision and to location. They sum to the change.

    >>> split_comb_change(prec=(0.5, 1.0), loca=(0.25, 0.75))
    (0.25, 0.375)
    """
    return (prec[1] - prec[0]) * sum(loca) / 2, (loca[1] - loca[0]) * sum(prec) / 2


def logged_contrasts(ranked: RankedScores, earlier_rank: Ints) -> tuple[list[int], Ints, Contrasts]:
    """Neighbours' O-contrasts and the nearest T-contrasts, for ranks and scores that have a row for each step.

    With them come how many each step has, and each one's index into KINDS.
    """
    size, by_step = len(ranked.id_order), []
    room = np.empty((1 + len(Contrasts._fields), (1 + 2 * LOGGED_PER_SIDE) * size), np.int64)
    narrowest = np.min_scalar_type(size)
    for rank, prec, loca, mean, earlier in zip(*ranked[:4], earlier_rank, strict=True):
        count = _log_contrasts(rank, prec, loca, mean, ranked.by_mean, ranked.id_order, earlier, room)
        by_step.append(room[:, :count].astype(narrowest))
    kinds, *columns = np.concatenate(by_step, axis=1)
    return [own.shape[1] for own in by_step], kinds, Contrasts(*columns)


@kernel
def _log_contrasts(
    rank: Ints, prec: Floats, loca: Floats, mean: Floats, by_mean: bool, id_order: Ints, earlier: Ints, found: Ints
) -> int:
    by_id = np.empty(len(rank), np.int64)
    for argument in range(len(rank)):
        by_id[id_order[argument]] = argument
    by_rank, by_both = _stably_sorted(by_id, rank), _stably_sorted(_stably_sorted(by_id, earlier), rank)
    neighbours = ranked_twice = 0
    for place in range(len(rank)):
        if place and rank[by_rank[place - 1]] != UNRANKED:
            found[1, neighbours], found[2, neighbours] = by_rank[place - 1], by_rank[place]
            neighbours += 1
        by_both[ranked_twice] = own = by_both[place]
        ranked_twice += rank[own] != UNRANKED and earlier[own] != UNRANKED
    count = _nearest_changes(by_both[:ranked_twice], rank, earlier, found[1:], neighbours)
    for pair in range(count):
        found[0, pair] = pair >= neighbours
    # numba would first take the count for the constant 0, and compile a copy for that.
    _reasons(rank, prec, loca, mean, by_mean, found[1:], int(np.int64(count)))
    return count


@kernel
def _stably_sorted(arguments: Ints, rank: Ints) -> Ints:
    """A counting sort. For the few arguments of most debates, calling NumPy's costs more than all the rest."""
    lowest, result = 0, np.empty(len(arguments), np.int64)
    for argument in arguments:
        lowest = max(lowest, rank[argument])
    starts = np.zeros(lowest + 2, np.int64)
    for argument in arguments:
        starts[rank[argument] + 1] += 1
    for place in range(lowest):
        starts[place + 1] += starts[place]
    for argument in arguments:
        result[starts[rank[argument]]] = argument
        starts[rank[argument]] += 1
    return result


@kernel
def _reasons(rank: Ints, prec: Floats, loca: Floats, mean: Floats, by_mean: bool, pairs: Ints, count: int) -> None:
    """Fill in the last two rows of `pairs`, which has one for each field of `Contrasts`."""
    argument, other, ahead, reason = pairs[0], pairs[1], pairs[2], pairs[3]
    for pair in range(count):
        a, b = argument[pair], other[pair]
        if rank[b] < rank[a]:
            a, b = b, a
        ahead[pair] = a
        if rank[a] == rank[b]:
            reason[pair] = TIED
        elif by_mean:
            reason[pair] = STRONGER if _exceeds(mean[a], mean[b]) else TOO_FEW
        elif _exceeds(prec[a], prec[b]):
            reason[pair] = BOTH if _exceeds(loca[a], loca[b]) else MORE_PRECISE
        else:
            reason[pair] = BETTER_LOCATED


@inlined
def _exceeds(one: float, other: float) -> bool:
    return bool(np.rint(one * LEVELS) > np.rint(other * LEVELS))


@inlined
def _nearest_changes(order: Ints, rank: Ints, earlier: Ints, pairs: Ints, count: int) -> int:
    """Append, for each argument, the nearest on either side whose order against it has changed.

    `order` sorts by rank, then by earlier rank. Two links per place let the search jump over those that have
    not changed: past the arguments tied both then and now, and to the next that then stood on the wrong side.
    """
    size = len(order)
    past_equals, next_displaced = np.empty((2, size), np.int64), np.empty((2, size), np.int64)
    for side in range(2):
        outward = 2 * side - 1
        for distance in range(size):
            place = size - 1 - distance if side else distance
            own, beyond = order[place], place + outward
            is_equal = distance > 0 and rank[order[beyond]] == rank[own] and earlier[order[beyond]] == earlier[own]
            past_equals[side, place] = past_equals[side, beyond] if is_equal else beyond
            while 0 <= beyond < size and outward * (earlier[order[beyond]] - earlier[own]) >= 0:
                beyond = next_displaced[side, beyond]
            next_displaced[side, place] = beyond

    for place in range(size):
        own = order[place]
        for side in range(2):
            outward, enough = 2 * side - 1, count + LOGGED_PER_SIDE
            beyond = past_equals[side, place]
            while 0 <= beyond < size and count < enough:
                rival = order[beyond]
                if rank[rival] == rank[own] or outward * (earlier[rival] - earlier[own]) <= 0:
                    pairs[0, count], pairs[1, count] = own, rival
                    count += 1
                    beyond += outward
                else:
                    beyond = next_displaced[side, beyond]
    return count
