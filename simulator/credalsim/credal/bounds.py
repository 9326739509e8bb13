"""Each agent's value for sets of arguments, as the keys that `set_keys` describes."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise, takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints, chunks, pack
from credalsim._kernels.bits import NONE
from credalsim._kernels.compiled import inlined, kernel
from credalsim._kernels.lanes import LANES, as_bits, filled, least, load, prefetch, store, where
from credalsim._kernels.memory import reused
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.framework import Framework
from credalsim.credal.bounding import NO_WITNESS, Bounding
from credalsim.credal.dependence import Dependence, Grouping, Members
from credalsim.credal.intervals import EVERYONE, EXTREMES, IntervalTable, as_spans
from credalsim.credal.set_keys import SMALLEST_VALUE, SetBounds, decode, decode_bounds, fill_from_keys

SAFE_FACTOR = 1e-150
AGENTS_PER_SLAB = 64
KEYS_AT_ONCE = 2_000_000
# Its bounds are 0 and 1 by definition, for every agent, so its mean is their middle. These are the keys.
EMPTY_SET = np.array([-np.inf, 1, 0.5])


SharedPrefixes = tuple[Ints, Ints, Ints, Ints, int]
"""Lists to be reduced, each going on from the prefix that it shares with the one before.

It holds their starts and items as `pack` gives them, an order in which neighbours start alike, the length of each
shared prefix in that order, and the length of the longest list.
"""


def _shared_prefixes(lists: list[list[int]]) -> SharedPrefixes:
    order = sorted(range(len(lists)), key=lists.__getitem__)
    pairs = pairwise([[], *(lists[place] for place in order)])
    shared = [sum(takewhile(bool, map(eq, one, other, strict=False))) for one, other in pairs]
    return *pack(lists), np.array(order, np.int64), np.array(shared, np.int64), max(map(len, lists), default=0)


class _Batch(NamedTuple):
    """Some sets as lists of groups, with each distinct group listed once."""

    rows: slice
    groups: SharedPrefixes
    sets: SharedPrefixes
    work: int


def _batch(rows: slice, groups: Sequence[Members], sets: list[list[int]]) -> _Batch:
    # A minimum is the same in any order, so the commonest members go first, where groups can share them.
    members = [member for member, _ in Counter(chain.from_iterable(groups)).most_common()]
    place = {member: position for position, member in enumerate(members)}
    both = _shared_prefixes([sorted(group, key=place.__getitem__) for group in groups]), _shared_prefixes(sets)
    work = sum(len(items) - int(shared.sum()) + len(order) for _, items, order, shared, _ in both)
    return _Batch(rows, *both, work)


class SetColumns(NamedTuple):
    """Where an `IntervalTable` has some sets' keys: for the lower bounds, and under `frechet` for the upper."""

    lows: Ints
    highs: Ints | None

    def bounds(self, table: IntervalTable, spans: int | slice) -> SetBounds:
        """In one span, or in several, end to end."""
        low = table.part(spans, self.lows)
        return decode_bounds(low, low if self.highs is None else table.part(spans, self.highs))


class SetEvaluator:
    """Bounds on the probability of each of a fixed list of sets, after paper 1.

    A set is cut into groups, as `Grouping` describes, and an agent's value for it is

        the product over the groups of the agent's lowest probability in the group

    The bounds are the interval of those values. Under `frechet` nothing is assumed: an agent gives
    `max(0, sum(p) - size + 1)` to the lower bound and `min(p)` to the upper. The empty set has [0, 1]. Sets are taken
    in batches, so memory does not grow with sets x agents.

    Parameters
    ----------
    framework
        Its supports decide the groups.
    sets
        Each as the positions of its members among the framework's arguments.
    dependence
        The rule for the groups.
    agents
        Roughly how many there are.

    Attributes
    ----------
    width
        How many columns of an `IntervalTable` it fills.

    Examples
    --------
    a supports b, and c is independent of both, so the two agents have 0.5 * 0.5 and 0.75 * 1.

    >>> framework = Framework(["a", "b", "c"], supports=[("a", "b")])
    >>> evaluator = SetEvaluator(framework, [frozenset({0, 1, 2})], "components", agents=2)
    >>> (found,) = evaluator.bounds(np.array([[0.5, 1.0], [0.75, 0.75], [0.5, 1.0]]))
    >>> found.lower, found.upper
    (array([0.25]), array([0.75]))
    """

    def __init__(self, framework: Framework, sets: Sequence[Members], dependence: Dependence, agents: int) -> None:
        grouping = Grouping(framework.support_graph, dependence)
        place = framework.id_order.tolist()
        self._frechet = dependence == "frechet"
        self._size = len(sets)
        self.width = len(sets) * (2 if self._frechet else 1)
        self._empty = [row for row, members in enumerate(sets) if not members]
        self._batches = []
        per_batch = max(1, KEYS_AT_ONCE // agents)
        self._scratch = np.empty(0)
        for rows in chunks(0, len(sets), per_batch):
            grouped = [grouping.groups(members) if members else [] for members in sets[rows]]
            distinct = sorted(set().union(*grouped), key=lambda group: sorted(place[a] for a in group))
            number = {group: position for position, group in enumerate(distinct)}
            as_numbers = [sorted(number[group] for group in groups) for groups in grouped]
            self._batches.append(_batch(rows, distinct, as_numbers))

    def bounds(
        self, credal: Floats, bounding: Bounding = EXTREMES, spans: Sequence[slice] = (EVERYONE,)
    ) -> list[SetBounds]:
        """Bound the sets among each of some spans of agents.

        Parameters
        ----------
        credal
            Arguments x agents.
        bounding
            How the agents' values become an interval.
        spans
            Of agents.

        Returns
        -------
        list of SetBounds
            One for each span, over the agents in it who have an opinion on every member.
        """
        table = IntervalTable.empty(len(spans), self.width)
        self.fill(table, 0, credal, bounding, as_spans(spans, credal.shape[1]))
        columns = self.columns(0, range(self._size))
        return [columns.bounds(table, span) for span in range(len(spans))]

    def fill(self, table: IntervalTable, first_column: int, credal: Floats, bounding: Bounding, spans: Ints) -> None:
        """Put the intervals of the sets' keys in a table, from that column on."""
        for batch in self._batches:
            lows, highs = self._keys(batch, credal)
            fill_from_keys(table, first_column + batch.rows.start, lows, bounding, spans)
            if self._frechet:
                fill_from_keys(table, first_column + self._size + batch.rows.start, highs, bounding, spans)
        for row in self._empty:
            columns = slice(first_column + row, first_column + self.width, self._size)
            table.numbers[:, :, columns], table.counts[:2, :, columns] = EMPTY_SET[:, None, None], NO_WITNESS

    def columns(self, first_column: int, sets: Sequence[int]) -> SetColumns:
        """Where `fill` puts some of the sets."""
        lows = first_column + np.array(sets, np.int64)
        return SetColumns(lows, lows + self._size if self._frechet else None)

    def values(self, credal: Floats) -> Floats:
        """Sets x agents: each agent's own value, which under `frechet` is its lower one."""
        return np.concatenate([decode(self._keys(batch, credal)[0])[0] for batch in self._batches])

    def keys(self, credal: Floats) -> tuple[Floats, Floats]:
        """Sets x agents: the key that each agent gives to the lower bound, and to the upper."""
        lows, highs = np.concatenate([np.stack(self._keys(batch, credal)) for batch in self._batches], axis=1)
        lows[self._empty] = -np.inf
        return lows, highs

    def _keys(self, batch: _Batch, credal: Floats) -> tuple[Floats, Floats]:
        sets, agents = batch.rows.stop - batch.rows.start, credal.shape[1]
        room = reused(self._scratch, (2 if self._frechet else 1, sets, agents))
        if room.size > self._scratch.size:
            self._scratch = room
        lows = room[0]
        if not self._frechet:
            credal = np.ascontiguousarray(credal)
            parallel_for(_product_keys, range(agents), agents * batch.work, credal, batch.groups, batch.sets, lows)
            return lows, lows
        highs = room[1]
        _, group_members, *_ = batch.groups
        set_starts, set_groups, *_ = batch.sets
        members = group_members[set_groups]  # each group is one member
        parallel_for(_frechet_keys, range(agents), agents * len(members), credal, set_starts, members, lows, highs)
        return lows, highs


@kernel
def _product_keys(
    start: int, stop: int, credal: Floats, groups: SharedPrefixes, sets: SharedPrefixes, keys: Floats
) -> None:
    """`so_far[k]` is the minimum of a group's first k members, and then the product of a set's first k groups."""
    group_starts, group_members, group_order, group_shared, most_members = groups
    set_starts, set_groups, order, shared, most_groups = sets
    agents = credal.shape[1]
    minima = np.empty((len(group_order), AGENTS_PER_SLAB))
    so_far = np.empty((max(most_members, most_groups) + 1, AGENTS_PER_SLAB))
    for first in range(start, stop, AGENTS_PER_SLAB):
        width = min(AGENTS_PER_SLAB, stop - first)
        for offset in range(0, width, LANES):
            store(so_far, offset, filled(1), LANES)
        for place in range(len(group_order)):
            group = group_order[place]
            begin, count = group_starts[group], group_starts[group + 1] - group_starts[group]
            for done in range(group_shared[place], count):
                earlier, member = done * AGENTS_PER_SLAB, group_members[begin + done] * agents + first
                for offset in range(0, width, LANES):
                    before = load(so_far, earlier + offset)
                    minimum = where(before == before, least(before, load(credal, member + offset)), before)
                    store(so_far, earlier + AGENTS_PER_SLAB + offset, minimum, LANES)
            for offset in range(0, width, LANES):
                store(minima, group * AGENTS_PER_SLAB + offset, load(so_far, count * AGENTS_PER_SLAB + offset), LANES)
        for place in range(len(order)):
            row = order[place]
            begin, count = set_starts[row], set_starts[row + 1] - set_starts[row]
            for offset in range(0, width, LANES):
                prefetch(keys, row * agents + first + offset)
            for done in range(shared[place], count):
                earlier, factor = done * AGENTS_PER_SLAB, set_groups[begin + done] * AGENTS_PER_SLAB
                for offset in range(0, width, LANES):
                    product = load(so_far, earlier + offset) * load(minima, factor + offset)
                    store(so_far, earlier + AGENTS_PER_SLAB + offset, product, LANES)
            too_small = NONE
            for offset in range(0, width, LANES):
                product = load(so_far, count * AGENTS_PER_SLAB + offset)
                store(keys, row * agents + first + offset, product, width - offset)
                too_small |= as_bits(product < SMALLEST_VALUE)
            for agent in range(width if too_small else 0):
                if so_far[count, agent] < SMALLEST_VALUE:
                    keys[row, first + agent] = _log_product(minima, set_groups, begin, begin + count, agent)


@inlined
def _log_product(minima: Floats, set_groups: Ints, start: int, stop: int, agent: int) -> float:
    """Multiply for as long as it is safe, and take a logarithm only then."""
    total, running = 0.0, 1.0
    for factor in range(start, stop):
        value = minima[set_groups[factor], agent]
        if value == 0:
            return -np.inf
        if value < SAFE_FACTOR:
            total += np.log(value)
        else:
            running *= value
        if running < SAFE_FACTOR:
            total, running = total + np.log(running), 1.0
    return total + float(np.log(running))


@kernel
def _frechet_keys(
    start: int, stop: int, credal: Floats, set_starts: Ints, members: Ints, lows: Floats, highs: Floats
) -> None:
    for row in range(len(lows)):
        low, high = lows[row, start:stop], highs[row, start:stop]
        for agent in range(len(low)):
            low[agent] = high[agent] = 1.0
        for member in range(set_starts[row], set_starts[row + 1]):
            beliefs = credal[members[member], start:stop]
            for agent in range(len(low)):
                if np.isnan(low[agent] + beliefs[agent]):
                    low[agent] = high[agent] = np.nan
                    continue
                # low + belief - 1, arranged so that a certain argument changes nothing, however small the
                # other term, and so that 0.9 and 0.1 give 0 rather than rounding error.
                doubt = 1 - max(low[agent], beliefs[agent])
                rest = min(low[agent], beliefs[agent]) - doubt
                low[agent] = rest if rest > TOLERANCE or doubt == 0 else 0.0
                high[agent] = min(high[agent], beliefs[agent])
        for agent in range(len(low)):
            low[agent] = -np.inf if low[agent] == 0 else low[agent]
            high[agent] = -np.inf if high[agent] == 0 else high[agent]
