"""Who sits at which table. Agents are rows, and each has a random draw for this seating."""

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import borrowing_kernel, inlined, subroutine
from credalsim.rules.rng import uniform

UNSEATED = -1
# The search for fewer repeated meetings may look at this many pairs, and at some more for each agent's neighbour.
LEAST_EFFORT, EFFORT_PER_NEIGHBOUR, MOST_NEIGHBOURS = 400_000, 10, 100
PARTNERS_TRIED = 8


def table_sizes(agents: int, size: int) -> Ints:
    """As few tables as hold everyone, as equal as can be, the larger first."""
    tables = -(-agents // size)
    return agents // tables + (np.arange(tables) < agents % tables)


def seat_at_random(draws: Floats, size: int) -> Ints:
    """The table of each agent."""
    return _fill(draws.argsort(), table_sizes(len(draws), size))


def seat_by_group(draws: Floats, size: int, groups: Ints) -> Ints:
    """One group after another, with the larger tables placed so that a group ends with a table where it can."""
    sizes = table_sizes(len(draws), size)
    small = int(sizes[-1])
    large_left, small_left = int((sizes > small).sum()), int((sizes == small).sum())
    planned, waiting = [], 0
    for members in np.bincount(groups).tolist():
        waiting += members
        for large in range(waiting % small, min(large_left, waiting // (small + 1)) + 1, small):
            others = (waiting - large * (small + 1)) // small
            if others <= small_left:
                planned += [small + 1] * large + [small] * others
                large_left, small_left, waiting = large_left - large, small_left - others, 0
                break
    return _fill(np.argsort(groups + draws), np.array(planned))


def seat_balanced(draws: Floats, size: int, groups: Ints, earlier: np.ndarray, key: np.uint64) -> Ints:
    """Deal each group round the tables, and then part those who have met. `earlier` is agents x seatings."""
    agents, count = len(draws), len(table_sizes(len(draws), size))
    # Groups take turns by their first agents' draws, or else small groups would always sit together.
    turns = draws[groups.searchsorted(np.arange(groups[-1] + 1)).clip(max=agents - 1)].argsort().argsort()
    dealt = np.argsort(turns[groups] + draws)
    if earlier.shape[1] and count > 1:
        effort = LEAST_EFFORT + EFFORT_PER_NEIGHBOUR * agents * min(size, MOST_NEIGHBOURS)
        _reduce_repeat_meetings(dealt, count, groups, earlier, key, effort)
    tables = np.empty(agents, np.int64)
    tables[dealt] = np.arange(agents) % count
    return tables


def fits(tables: Ints, size: int) -> bool:
    """Whether everyone is seated, at tables of the right number and sizes."""
    if (tables == UNSEATED).any():
        return False
    sizes = np.sort(np.unique_counts(tables).counts)[::-1]
    return np.array_equal(sizes, table_sizes(len(tables), size))


def reseat_fewest(tables: Ints, draws: Floats, size: int) -> Ints:
    """After agents have joined or left: the right number and sizes of tables, with as few moved as can be."""
    sizes, is_seated = table_sizes(len(tables), size), tables != UNSEATED
    fullest_first = np.argsort(-np.bincount(tables[is_seated], minlength=1), kind="stable").argsort()
    tables = np.where(is_seated, fullest_first[tables], len(sizes)).clip(max=len(sizes))
    order = np.argsort(tables + draws)
    seats = np.arange(len(order)) - tables[order].searchsorted(tables[order])
    stays = seats < np.append(sizes, 0)[tables[order]]
    free = sizes - np.bincount(tables[order[stays]], minlength=len(sizes))
    moved = order[~stays]
    tables[moved[draws[moved].argsort()]] = np.arange(len(sizes)).repeat(free)
    return tables


def spread_groups(tables: Ints, groups: Ints) -> Ints:
    """Swap agents until no table has two more of a group than another table has."""
    tables, count = tables.copy(), tables.max() + 1
    members = np.split(tables.argsort(kind="stable"), np.bincount(tables).cumsum()[:-1])
    is_even = False
    while not is_even:
        is_even = True
        for group in np.flatnonzero(np.bincount(groups) > 1):
            held = np.bincount(tables[groups == group], minlength=count)
            order = held.argsort(kind="stable")
            is_uneven = held[order[::-1]] - held[order] > 1
            for low, high in zip(order[is_uneven], order[::-1][is_uneven], strict=True):
                at_low, at_high = groups[members[low]], groups[members[high]]
                surplus = (at_low[:, None] == at_low).sum(axis=1) - (at_low[:, None] == at_high).sum(axis=1)
                one, other = surplus.argmax(), (at_high == group).argmax()
                members[low][one], members[high][other] = members[high][other], members[low][one]
                tables[members[low]], tables[members[high]] = low, high
                is_even = False
    return tables


def _fill(order: Ints, sizes: Ints) -> Ints:
    tables = np.empty(len(order), np.int64)
    tables[order] = np.arange(len(sizes)).repeat(sizes)
    return tables


@borrowing_kernel
def _reduce_repeat_meetings(dealt: Ints, count: int, groups: Ints, earlier: Ints, key: np.uint64, effort: int) -> None:
    """Make swaps that keep the groups even and add no repeated meeting. Seat s is at table s % count."""
    seats, tries, is_done = len(dealt), 0, False
    size = seats // count
    while effort > 0 and not is_done:
        is_done = True
        for turn in range(seats + count):
            # Table by table, so that the same rows of `earlier` are read together.
            seat = turn // (size + 1) + turn % (size + 1) * count
            if turn >= (size + 1) * count or effort <= 0:
                break
            if seat >= seats:
                continue
            agent = dealt[seat]
            repeats = _meetings(dealt, count, earlier, agent, seat)
            effort -= size
            for _ in range(PARTNERS_TRIED if repeats else 0):
                place = int(uniform(key, tries) * seats)
                partner, tries, effort = dealt[place], tries + 1, effort - 3 * size
                if place % count == seat % count or not _keeps_groups_even(dealt, count, groups, seat, place):
                    continue
                after = _meetings(dealt, count, earlier, agent, place) + _meetings(dealt, count, earlier, partner, seat)
                if not after or after <= repeats + _meetings(dealt, count, earlier, partner, place):
                    dealt[seat], dealt[place], repeats = partner, agent, after
                    break
            is_done &= repeats == 0


@subroutine
def _meetings(dealt: Ints, count: int, earlier: Ints, agent: int, seat: int) -> int:
    """How often an agent has met the others at a seat's table."""
    total = 0
    for other in range(seat % count, len(dealt), count):
        if other != seat:
            neighbour = dealt[other]
            for seating in range(earlier.shape[1]):
                total += earlier[agent, seating] == earlier[neighbour, seating]
    return total


@inlined
def _keeps_groups_even(dealt: Ints, count: int, groups: Ints, seat: int, place: int) -> bool:
    """Whether the two are of one group, or each leaves a table with more of its group than the other has."""
    one, other = groups[dealt[seat]], groups[dealt[place]]
    if one == other:
        return True
    more_of_one = more_of_other = 0
    for here in range(seat % count, len(dealt), count):
        more_of_one += groups[dealt[here]] == one
        more_of_other -= groups[dealt[here]] == other
    for there in range(place % count, len(dealt), count):
        more_of_one -= groups[dealt[there]] == one
        more_of_other += groups[dealt[there]] == other
    return more_of_one > 0 and more_of_other > 0
