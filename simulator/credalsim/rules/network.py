"""Who hears whom: everyone, or those at the other end of a tie."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import inlined
from credalsim._kernels.threads import parallel_for
from credalsim.rules import averaging


class TieLists(NamedTuple):
    """Agent i hears `speakers[starts[i]:starts[i + 1]]`. With no `starts`, everyone hears everyone."""

    starts: Ints
    speakers: Ints
    weights: Floats
    own_weights: Floats


class Network(ABC):
    """Each agent's circle: itself and those who influence it, with their weights.

    Attributes
    ----------
    lists
        Whom each agent hears, and with what weights.
    others_weights
        Per agent, the total weight of its circle without itself.
    mean_size
        Of a circle, rounded down, for estimating work.
    directed
        Whether a tie carries influence one way only.
    """

    lists: TieLists
    others_weights: Floats
    mean_size: int
    directed = False

    @property
    def ties(self) -> averaging.Ties:
        """The starts, speakers and weights, as kernels take them."""
        return self.lists[:3]

    def average_neighbours(
        self, opinions: Floats, agents: Ints, out: Floats, rate: Floats | None = None, epsilon: Floats | None = None
    ) -> None:
        """Move `agents` the share `rate` of the way to the mean of their circle's opinions within `epsilon`.

        Both have a value for every agent, and are 1 by default.
        """
        rate = self._ones if rate is None else rate
        epsilon = self._ones if epsilon is None else epsilon
        self._average(opinions, agents, out, rate, epsilon)

    @abstractmethod
    def holders_weight(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        """For `agents`, on what they hold: the total weight of the others in their circle who hold it too."""

    @abstractmethod
    def holders_mean(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        """For `agents`, on what they do not hold: the weighted mean of their circle's holders, or NaN."""

    @abstractmethod
    def heard_by(self, agent: int) -> Ints:
        """The others in an agent's circle."""

    @abstractmethod
    def _average(self, opinions: Floats, agents: Ints, out: Floats, rate: Floats, epsilon: Floats) -> None: ...

    @cached_property
    def _ones(self) -> Floats:
        return np.ones(len(self.others_weights))


class CompleteNetwork(Network):
    """One circle of all agents, handled without ever listing its pairs."""

    def __init__(self, agents: int) -> None:
        self.lists = TieLists(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.ones(agents))
        self.mean_size, self.others_weights = agents, np.full(agents, agents - 1.0)

    def holders_weight(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        out[agents] = np.count_nonzero(~np.isnan(opinions), axis=0) - 1

    def holders_mean(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        out[agents] = averaging.column_means(opinions).clip(0, 1)

    def heard_by(self, agent: int) -> Ints:
        return np.delete(np.arange(self.mean_size), agent)

    def _average(self, opinions: Floats, agents: Ints, out: Floats, rate: Floats, epsilon: Floats) -> None:
        size = opinions.shape[1]
        if epsilon[agents].min() < 1:
            work = 20 * opinions.size
            parallel_for(averaging.average_by_sorting, range(size), work, opinions, rate, epsilon, agents, out)
        else:
            mean, work = averaging.column_means(opinions), len(agents) * size
            parallel_for(averaging.move_to_mean, range(len(agents)), work, opinions, mean, rate, agents, out)


class SparseNetwork(Network):
    """Circles given by a list of weighted ties."""

    def __init__(self, agents: int, pairs: Ints, weights: Floats, directed: bool) -> None:
        """`pairs` holds (speaker, listener) rows. A tie to oneself sets one's own weight, which is otherwise 1."""
        if not directed:
            pairs, weights = np.concatenate([pairs, pairs[:, ::-1]]), np.tile(weights, 2)
        speakers, listeners = pairs.T
        own_weights, loops = np.ones(agents), speakers == listeners
        own_weights[speakers[loops]] = weights[loops]
        order = np.argsort(listeners * agents + speakers)
        order = order[~loops[order]]
        listeners, weights = listeners[order], weights[order]
        self.lists = TieLists(listeners.searchsorted(np.arange(agents + 1)), speakers[order], weights, own_weights)
        self.directed, self.mean_size = directed, 1 + len(order) // agents
        self.others_weights = np.bincount(listeners, weights, agents).astype(np.float64)

    def holders_weight(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        self._holders(opinions, agents, out, wants_mean=False)

    def holders_mean(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        self._holders(opinions, agents, out, wants_mean=True)

    def heard_by(self, agent: int) -> Ints:
        return self.lists.speakers[self.lists.starts[agent] : self.lists.starts[agent + 1]]

    def _average(self, opinions: Floats, agents: Ints, out: Floats, rate: Floats, epsilon: Floats) -> None:
        work = len(agents) * opinions.shape[1] * self.mean_size
        arguments = opinions, self.ties, self.lists.own_weights, rate, epsilon, agents, out
        parallel_for(averaging.average_along_ties, range(len(agents)), work, *arguments)

    def _holders(self, opinions: Floats, agents: Ints, out: Floats, wants_mean: bool) -> None:
        work = len(agents) * opinions.shape[1] * self.mean_size
        arguments = opinions, self.ties, wants_mean, agents, out
        parallel_for(averaging.holders_along_ties, range(len(agents)), work, *arguments)


@inlined
def pick_speaker(ties: averaging.Ties, population: int, agent: int, draw: float) -> int:
    """Another member of the agent's circle, with a chance in proportion to its weight; -1 if there is none."""
    starts, speakers, weights = ties
    chosen = -1
    if len(starts):
        total = 0.0
        for tie in range(starts[agent], starts[agent + 1]):
            total += weights[tie]
        passed = 0.0
        for tie in range(starts[agent], starts[agent + 1]):
            chosen = speakers[tie] if passed <= draw * total and weights[tie] > 0 else chosen
            passed += weights[tie]
    elif population > 1:
        chosen = int(draw * (population - 1))
        chosen += chosen >= agent
    return chosen
