"""Lower and upper probabilities of sets of arguments.

A set's value for one agent is held as a *key*: the value itself or, where that is too small for a float, its
logarithm. Values are positive and those logarithms negative, so keys sort as the true values do, and only
the agents who need a logarithm pay for one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from credalsim.core.arrays import TOLERANCE, Floats, Ints, Ragged, pack
from credalsim.core.compiled import chunks, inlined, kernel, spread
from credalsim.core.credal import EVERYONE, NO_WITNESS, intervals
from credalsim.core.dependence import Dependence, Grouping, Members
from credalsim.core.framework import Framework

SMALLEST_VALUE = 1e-300
SAFE_FACTOR = 1e-150
AGENTS_PER_SLAB = 128
KEYS_AT_ONCE = 2_000_000


class SetBounds(NamedTuple):
    lower: Floats
    upper: Floats
    log_lower: Floats
    log_upper: Floats
    lower_witness: Ints
    upper_witness: Ints


class _Batch(NamedTuple):
    """Some sets as lists of groups, with each distinct group listed once."""

    rows: slice
    groups: Ragged
    sets: Ragged


class SetEvaluator:
    """Bounds of a fixed list of sets. They are taken in batches, so memory does not grow with sets x agents."""

    def __init__(self, framework: Framework, sets: Sequence[Members], dependence: Dependence, agents: int) -> None:
        grouping = Grouping(framework.support_graph)
        place = framework.id_order.tolist()
        self._frechet = dependence == "frechet"
        self._size = len(sets)
        self._empty = [row for row, members in enumerate(sets) if not members]
        self._batches = []
        per_batch = max(1, KEYS_AT_ONCE // agents)
        self._scratch = np.empty((1 + self._frechet, min(per_batch, len(sets)) * agents))
        for rows in chunks(0, len(sets), per_batch):
            grouped = [grouping.groups(members, dependence) if members else [] for members in sets[rows]]
            distinct = sorted(set().union(*grouped), key=lambda group: sorted(place[a] for a in group))
            number = {group: position for position, group in enumerate(distinct)}
            as_numbers = [sorted(number[group] for group in groups) for groups in grouped]
            self._batches.append(_Batch(rows, pack([list(group) for group in distinct]), pack(as_numbers)))

    def bounds(self, credal: Floats, trim: float = 0.0, spans: Sequence[slice] = (EVERYONE,)) -> list[SetBounds]:
        """The bounds among each span of agents."""
        keys, witnesses = np.empty((len(spans), 2, self._size)), np.empty((len(spans), 2, self._size), np.int64)
        for batch in self._batches:
            least, most = self._keys(batch, credal)
            for at, span in enumerate(spans):
                low = intervals(least, trim, among=span)
                high = low if most is least else intervals(most, trim, among=span)
                keys[at, 0, batch.rows], witnesses[at, 0, batch.rows] = low.lower, low.lower_witness
                keys[at, 1, batch.rows], witnesses[at, 1, batch.rows] = high.upper, high.upper_witness
        if self._empty:
            keys[:, 0, self._empty], witnesses[:, :, self._empty] = -np.inf, NO_WITNESS
        values, logs = _decode(keys)
        return [
            SetBounds(values[at, 0], values[at, 1], logs[at, 0], logs[at, 1], witnesses[at, 0], witnesses[at, 1])
            for at in range(len(spans))
        ]

    def values(self, credal: Floats) -> Floats:
        """Sets x agents: each agent's own value, which under `frechet` is its lower one."""
        return np.concatenate([_decode(self._keys(batch, credal)[0])[0] for batch in self._batches])

    def logarithms(self, credal: Floats) -> tuple[Floats, Floats]:
        """Sets x agents: what each agent gives to the lower bound, and to the upper."""
        by_batch = [[_decode(keys)[1] for keys in self._keys(batch, credal)] for batch in self._batches]
        lows, highs = np.concatenate(by_batch, axis=1)
        lows[self._empty] = -np.inf
        return lows, highs

    def _keys(self, batch: _Batch, credal: Floats) -> tuple[Floats, Floats]:
        sets, agents = len(batch.sets.starts) - 1, credal.shape[1]
        least = self._scratch[0, : sets * agents].reshape(sets, agents)
        work = agents * (len(batch.groups.items) + len(batch.sets.items)) // 2
        if not self._frechet:
            spread(_product_keys, range(agents), work, credal, *batch.groups, *batch.sets, least)
            return least, least
        most = self._scratch[1, : least.size].reshape(least.shape)
        members = batch.groups.items[batch.sets.items]
        spread(_frechet_keys, range(agents), work, credal, batch.sets.starts, members, least, most)
        return least, most


def _decode(keys: Floats) -> tuple[Floats, Floats]:
    is_value = keys > 0
    return np.exp(keys, out=keys.copy(), where=~is_value), np.log(keys, out=keys.copy(), where=is_value)


@kernel
def _product_keys(
    start: int,
    stop: int,
    credal: Floats,
    group_starts: Ints,
    group_members: Ints,
    set_starts: Ints,
    set_groups: Ints,
    keys: Floats,
) -> None:
    minima = np.empty((len(group_starts) - 1, min(AGENTS_PER_SLAB, stop - start)))
    for first in range(start, stop, AGENTS_PER_SLAB):
        width = min(AGENTS_PER_SLAB, stop - first)
        for group in range(len(minima)):
            for agent in range(width):
                minima[group, agent] = 1.0
            for member in range(group_starts[group], group_starts[group + 1]):
                beliefs = credal[group_members[member], first:]
                for agent in range(width):
                    minima[group, agent] = min(minima[group, agent], beliefs[agent])
        for row in range(len(keys)):
            product = keys[row, first:]
            for agent in range(width):
                product[agent] = 1.0
            for factor in range(set_starts[row], set_starts[row + 1]):
                minimum = minima[set_groups[factor]]
                for agent in range(width):
                    product[agent] *= minimum[agent]
            for agent in range(width):
                if product[agent] < SMALLEST_VALUE:
                    product[agent] = _log_product(minima, set_groups, set_starts[row], set_starts[row + 1], agent)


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
    start: int, stop: int, credal: Floats, set_starts: Ints, members: Ints, least: Floats, most: Floats
) -> None:
    for row in range(len(least)):
        low, high = least[row, start:stop], most[row, start:stop]
        for agent in range(len(low)):
            low[agent] = high[agent] = 1.0
        for member in range(set_starts[row], set_starts[row + 1]):
            beliefs = credal[members[member], start:stop]
            for agent in range(len(low)):
                # low + belief - 1, arranged so that a certain argument changes nothing, however small the
                # other term, and so that 0.9 and 0.1 give 0 rather than rounding error.
                doubt = 1 - max(low[agent], beliefs[agent])
                rest = min(low[agent], beliefs[agent]) - doubt
                low[agent] = rest if rest > TOLERANCE or doubt == 0 else 0.0
                high[agent] = min(high[agent], beliefs[agent])
        for agent in range(len(low)):
            low[agent] = low[agent] if low[agent] > 0 else -np.inf
            high[agent] = high[agent] if high[agent] > 0 else -np.inf
