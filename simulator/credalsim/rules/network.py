"""Who hears whom: everyone, those at one's table, or those at the other end of a tie."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import inlined
from credalsim._kernels.threads import parallel_for
from credalsim.rules import averaging
from credalsim.rules.tie_lists import label_components, pairs_at_tables, sort_by_listener

# Above this, a table is averaged as a complete network of its own, in less than quadratic time.
LARGEST_SMALL_TABLE = 100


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
        Whom each agent hears, and with what weights. Tables list their pairs only if this is read.
    own_weights
        Per agent, its weight in its own circle.
    others_weights
        Per agent, the total weight of its circle without itself.
    mean_size
        Of a circle, rounded down, for estimating work.
    directed
        Whether a tie carries influence one way only.
    """

    lists: TieLists
    own_weights: Floats
    others_weights: Floats
    mean_size: int
    directed = False

    @cached_property
    def ties(self) -> averaging.Ties:
        """The circles as kernels take them."""
        starts, speakers, weights, _ = self.lists
        return starts[:-1], starts[1:], speakers, weights, False

    @cached_property
    def components(self) -> Ints:
        """A label for each row, shared by those whom ties of some weight connect, in whichever direction.

        At tables, that is the table. Labels count from 0, in order of their first rows.
        """
        labels = np.arange(len(self.own_weights))
        label_components(*self.lists[:3], self.directed, labels)
        return labels

    @cached_property
    def component_count(self) -> int:
        """How many components there are."""
        return int(self.components.max()) + 1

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
        self.own_weights, self.components = np.ones(agents), np.zeros(agents, np.int64)
        self.lists = TieLists(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), self.own_weights)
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


class _PartialNetwork(Network):
    """Circles that kernels go through tie by tie."""

    def holders_weight(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        self._holders(opinions, agents, out, wants_mean=False)

    def holders_mean(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        self._holders(opinions, agents, out, wants_mean=True)

    def _average_along_ties(
        self, opinions: Floats, own_weights: Floats, agents: Ints, out: Floats, rate: Floats, epsilon: Floats
    ) -> None:
        work = len(agents) * opinions.shape[1] * self.mean_size
        arguments = opinions, self.ties, own_weights, rate, epsilon, agents, out
        parallel_for(averaging.average_along_ties, range(len(agents)), work, *arguments)

    def _holders(self, opinions: Floats, agents: Ints, out: Floats, wants_mean: bool) -> None:
        work = len(agents) * opinions.shape[1] * self.mean_size
        arguments = opinions, self.ties, wants_mean, agents, out
        parallel_for(averaging.holders_along_ties, range(len(agents)), work, *arguments)


class SparseNetwork(_PartialNetwork):
    """Circles given by a list of weighted ties. `places` has, for each tie in `lists`, its row in that list."""

    def __init__(self, agents: int, pairs: Ints, weights: Floats, directed: bool) -> None:
        """`pairs` holds (speaker, listener) rows. A tie to oneself sets one's own weight, which is otherwise 1."""
        pairs, weights = np.ascontiguousarray(pairs, np.int64), np.ascontiguousarray(weights, np.float64)
        loops = np.flatnonzero(pairs[:, 0] == pairs[:, 1])
        self.own_weights = np.ones(agents)
        self.own_weights[pairs[loops, 0]] = weights[loops]
        starts, speakers, self.places = sort_by_listener(agents, pairs, directed)
        self.lists = TieLists(starts, speakers, weights.take(self.places), self.own_weights)
        self.directed, self.mean_size = directed, 1 + len(speakers) // agents

    @cached_property
    def others_weights(self) -> Floats:  # type: ignore[override]
        agents = len(self.own_weights)
        listeners = np.arange(agents).repeat(np.diff(self.lists.starts))
        return np.bincount(listeners, self.lists.weights, agents).astype(np.float64)

    def heard_by(self, agent: int) -> Ints:
        return self.lists.speakers[self.lists.starts[agent] : self.lists.starts[agent + 1]]

    def _average(self, opinions: Floats, agents: Ints, out: Floats, rate: Floats, epsilon: Floats) -> None:
        self._average_along_ties(opinions, self.own_weights, agents, out, rate, epsilon)


class TableNetwork(_PartialNetwork):
    """Each agent's circle is its table. `largest` is the most agents at one."""

    def __init__(self, tables: Ints) -> None:
        """`tables` has a label, from 0 up, for each row."""
        agents = len(tables)
        first_rows = np.full(tables.max() + 1, agents)
        np.minimum.at(first_rows, tables, np.arange(agents))
        self.components = tables = first_rows.argsort().argsort()[tables]
        sizes = np.bincount(tables)
        self._ends = sizes.cumsum()
        self._members = np.sort(tables * agents + np.arange(agents)) % agents
        self._starts, self._stops = (self._ends - sizes)[tables], self._ends[tables]
        self.own_weights, self.others_weights = np.ones(agents), (sizes[tables] - 1).astype(np.float64)
        self.mean_size, self.largest = agents // len(sizes), int(sizes.max())

    @cached_property
    def ties(self) -> averaging.Ties:
        return self._starts, self._stops, self._members, self.own_weights, True

    @cached_property
    def lists(self) -> TieLists:  # type: ignore[override]
        speakers = pairs_at_tables(self.components)[:, 0].copy()
        starts = np.concatenate([[0], (self._stops - self._starts - 1).cumsum()])
        return TieLists(starts, speakers, np.ones(len(speakers)), self.own_weights)

    def heard_by(self, agent: int) -> Ints:
        table = self._members[self._starts[agent] : self._stops[agent]]
        return table.compress(table != agent)

    def holders_weight(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        if self.largest > LARGEST_SMALL_TABLE:
            self._table_by_table(CompleteNetwork.holders_weight, opinions, agents, out)
        else:
            super().holders_weight(opinions, agents, out)
            out[agents] -= 1

    def holders_mean(self, opinions: Floats, agents: Ints, out: Floats) -> None:
        if self.largest > LARGEST_SMALL_TABLE:
            self._table_by_table(CompleteNetwork.holders_mean, opinions, agents, out)
        else:
            super().holders_mean(opinions, agents, out)

    def _average(self, opinions: Floats, agents: Ints, out: Floats, rate: Floats, epsilon: Floats) -> None:
        if self.largest > LARGEST_SMALL_TABLE:
            self._table_by_table(CompleteNetwork.average_neighbours, opinions, agents, out, rate, epsilon)
        else:
            # An agent is among its table's speakers, and gets its own weight there.
            self._average_along_ties(opinions, np.zeros(len(opinions)), agents, out, rate, epsilon)

    def _table_by_table(
        self, method: Callable[..., None], opinions: Floats, agents: Ints, out: Floats, *per_agent: Floats
    ) -> None:
        is_wanted = np.zeros(len(opinions), bool)
        is_wanted[agents] = True
        for rows in np.split(self._members, self._ends[:-1]):
            if len(wanted := np.flatnonzero(is_wanted[rows])):
                found = np.empty((len(rows), opinions.shape[1]))
                method(CompleteNetwork(len(rows)), opinions[rows], wanted, found, *(own[rows] for own in per_agent))
                out[rows[wanted]] = found[wanted]


@inlined
def pick_speaker(ties: averaging.Ties, population: int, agent: int, draw: float) -> int:
    """Another member of the agent's circle, with a chance in proportion to its weight; -1 if there is none."""
    starts, stops, speakers, weights, at_tables = ties
    chosen = -1
    if at_tables:
        others = stops[agent] - starts[agent] - 1
        if others:
            seat = starts[agent] + int(draw * others)
            chosen = speakers[seat + (speakers[seat] >= agent)]
    elif len(starts):
        total = 0.0
        for tie in range(starts[agent], stops[agent]):
            total += weights[tie]
        passed = 0.0
        for tie in range(starts[agent], stops[agent]):
            chosen = speakers[tie] if passed <= draw * total and weights[tie] > 0 else chosen
            passed += weights[tie]
    elif population > 1:
        chosen = int(draw * (population - 1))
        chosen += chosen >= agent
    return chosen
