"""Who hears whom, and the move toward the mean of those heard, which the averaging rules share."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from credalsim.core.arrays import Floats, Ints
from credalsim.core.compiled import VALUES_PER_CHUNK, chunks, inlined, kernel, spread

FLOATS_PER_CACHE_LINE = 8


class Circles(Protocol):
    def pull(self, opinions: Floats, agents: range, out: Floats, rate: float, reach: float = 1.0) -> None:
        """Move `agents` the share `rate` of the way to the mean of their circle's opinions within `reach`."""

    def among(self, present: NDArray[np.bool_]) -> "Circles":
        """The circles that are left when only the agents marked remain."""


class Everyone:
    """One circle of all agents, handled without ever listing its pairs."""

    def pull(self, opinions: Floats, agents: range, out: Floats, rate: float, reach: float = 1.0) -> None:
        if reach >= 1:
            mean = np.empty(opinions.shape[1])
            _column_means(opinions, mean)
            spread(_pull_to_mean, range(len(agents)), out.size, opinions[agents.start :], mean, rate, out)
            return
        spread(_sort_and_pull, range(opinions.shape[1]), 20 * opinions.size, opinions, agents.start, rate, reach, out)

    def among(self, present: NDArray[np.bool_]) -> "Everyone":
        return self


@dataclass(frozen=True)
class Ties:
    """Agent i hears `speakers[starts[i]:starts[i + 1]]` with those `weights`, and itself with its own."""

    starts: Ints
    speakers: Ints
    weights: Floats
    own_weights: Floats

    @classmethod
    def between(cls, agents: int, speakers: Ints, listeners: Ints, weights: Floats) -> "Ties":
        """From directed ties. A tie from an agent to itself sets its own weight, which is otherwise 1."""
        own_weights, loops = np.ones(agents), speakers == listeners
        own_weights[speakers[loops]] = weights[loops]
        order = np.argsort(listeners * agents + speakers)
        order = order[~loops[order]]
        starts = listeners[order].searchsorted(np.arange(agents + 1))
        return cls(starts, speakers[order], weights[order], own_weights)

    def pull(self, opinions: Floats, agents: range, out: Floats, rate: float, reach: float = 1.0) -> None:
        work = out.size * (1 + len(self.speakers) // len(opinions))
        ties = self.starts, self.speakers, self.weights, self.own_weights
        spread(_pull_along_ties, agents, work, opinions, *ties, rate, reach, agents.start, out)

    def among(self, present: NDArray[np.bool_]) -> "Ties":
        everyone = np.arange(len(present))
        speakers = np.concatenate([self.speakers, everyone])
        listeners = np.concatenate([everyone.repeat(np.diff(self.starts)), everyone])
        weights = np.concatenate([self.weights, self.own_weights])
        left, row = present[speakers] & present[listeners], present.cumsum() - 1
        return Ties.between(int(present.sum()), row[speakers[left]], row[listeners[left]], weights[left])


@inlined
def _move(opinion: float, gap: float, rate: float) -> float:
    """Gaps, not means, are averaged, so that agreement is exactly at rest. The clamp removes rounding error."""
    return min(max(opinion + rate * gap, 0.0), 1.0)


@kernel
def _pull_along_ties(
    start: int,
    stop: int,
    opinions: Floats,
    starts: Ints,
    speakers: Ints,
    weights: Floats,
    own_weights: Floats,
    rate: float,
    reach: float,
    first: int,
    out: Floats,
) -> None:
    size = opinions.shape[1]
    gaps, heard = np.empty(size), np.empty(size)
    for agent in range(start, stop):
        own, new = opinions[agent], out[agent - first]
        for argument in range(size):
            gaps[argument], heard[argument] = 0.0, own_weights[agent]
        for tie in range(starts[agent], starts[agent + 1]):
            spoken, weight = opinions[speakers[tie]], weights[tie]
            for argument in range(size):
                gap = spoken[argument] - own[argument]
                counted = weight if abs(gap) <= reach else 0.0
                gaps[argument] += counted * gap
                heard[argument] += counted
        for argument in range(size):
            gap = gaps[argument] / heard[argument] if heard[argument] > 0 else 0.0
            new[argument] = _move(own[argument], gap, rate)


@kernel
def _column_means(opinions: Floats, mean: Floats) -> None:
    total, error = np.zeros(len(mean)), np.zeros(len(mean))
    for agent in range(len(opinions)):
        for argument in range(len(mean)):
            gap = opinions[agent, argument] - opinions[0, argument]
            total[argument], error[argument] = _add(total[argument], error[argument], gap)
    for argument in range(len(mean)):
        mean[argument] = opinions[0, argument] + (total[argument] + error[argument]) / len(opinions)


@kernel
def _pull_to_mean(start: int, stop: int, opinions: Floats, mean: Floats, rate: float, out: Floats) -> None:
    for agent in range(start, stop):
        own, new = opinions[agent], out[agent]
        for argument in range(len(mean)):
            new[argument] = _move(own[argument], mean[argument] - own[argument], rate)


@inlined
def _add(total: float, error: float, term: float) -> tuple[float, float]:
    """A sum that carries its rounding error (Knuth's two-sum). In a crowd that error would pass 1e-12."""
    new = total + term
    taken = new - total
    return new, error + ((total - (new - taken)) + (term - taken))


def _sort_and_pull(start: int, stop: int, opinions: Floats, first: int, rate: float, reach: float, out: Floats) -> None:
    for columns in chunks(start, stop, max(FLOATS_PER_CACHE_LINE, VALUES_PER_CHUNK // 8 // len(opinions))):
        credal = opinions[:, columns].T.copy()
        moved = np.empty((len(credal), len(out)))
        _pull_within_window(credal, credal.argsort(axis=1), first, rate, reach, moved)
        out[:, columns] = moved.T


@kernel
def _pull_within_window(credal: Floats, orders: Ints, first: int, rate: float, reach: float, out: Floats) -> None:
    """In sorted order those within reach are a window, whose sum is a difference of two running sums."""
    agents = credal.shape[1]
    values, totals, errors = np.empty(agents), np.zeros(agents + 1), np.zeros(agents + 1)
    for argument in range(len(credal)):
        for place in range(agents):
            values[place] = credal[argument, orders[argument, place]]
            totals[place + 1], errors[place + 1] = _add(totals[place], errors[place], values[place])
        low = high = 0
        for place in range(agents):
            own, row = values[place], orders[argument, place] - first
            while own - values[low] > reach:
                low += 1
            while high < agents and values[high] - own <= reach:
                high += 1
            if 0 <= row < out.shape[1]:
                mean = ((totals[high] - totals[low]) + (errors[high] - errors[low])) / (high - low)
                mean = min(max(mean, values[low]), values[high - 1])
                out[argument, row] = _move(own, mean - own, rate)
