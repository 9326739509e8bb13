"""Generated networks. Node i is the agent with id i."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import chain
from math import ceil, sqrt

import networkx as nx
import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim.io.blocks import Block, Count, Positive, Probability, by_kind
from credalsim.scenario.agents import random_graphs
from credalsim.scenario.agents.first_draws import first_draws
from credalsim.scenario.agents.many_streams import stream_seeds
from credalsim.scenario.agents.population import Population
from credalsim.scenario.streams import stream_seed

# With more groups than this to pair with, it pays to find out first which of those pairs can have no tie.
MOST_BLOCKS_TRIED = 30


class Rewire(Block):
    """Before each revision, agents may drop their most distant neighbour for a like-minded stranger."""

    rate: Probability
    """The chance that an agent does so in a step."""
    candidates: Positive = 10
    """How many random strangers it looks at, to tie itself to the nearest."""


class Topology(Block):
    """The keys of a generated network. To add a kind, subclass this and list it in `TOPOLOGIES`."""

    rewire: Rewire | None = None
    """How the ties move during the run. By default, they stay."""

    @abstractmethod
    def mean_degree(self, population: Population) -> float:
        """Roughly; or ValueError, where the population cannot have this network."""

    @abstractmethod
    def pairs(self, population: Population, seed: int) -> Ints:
        """Each tie once, as the ids of two agents."""


class _OneGraph(Topology):
    @abstractmethod
    def _pairs(self, agents: int, seed: int) -> Ints: ...

    def pairs(self, population: Population, seed: int) -> Ints:
        return self._pairs(len(population), stream_seed(seed, "network"))


def _edges(graph: nx.Graph) -> Ints:
    pairs = np.fromiter(chain.from_iterable(graph.edges), np.int64).reshape(-1, 2)
    graph.clear()  # it refers to itself, so it would otherwise outlive this call
    return pairs


def _at_most(key: str, value: int, most: int, agents: int) -> None:
    if value > most:
        raise ValueError(f"{key} is {value}, but there are only {agents} agents")


class Ring(_OneGraph):
    """A ring in agent order."""

    kind: str = "ring"
    k: Count = 2
    """Each agent's neighbours, an even number."""

    def mean_degree(self, population: Population) -> float:
        if self.k % 2:
            raise ValueError(f"k must be even, since each agent starts with k/2 ties on either side; found {self.k}")
        _at_most("k", self.k, len(population), len(population))
        return self.k

    def _pairs(self, agents: int, seed: int) -> Ints:
        return random_graphs.watts_strogatz(agents, self.k, 0, seed)


class WattsStrogatz(Ring):
    """A small world: a ring in agent order, with some ties rewired."""

    kind: str = "watts-strogatz"
    k: Count = 10
    """Each agent's neighbours before rewiring, an even number."""
    p: Probability = 0.1
    """The chance that a tie is rewired."""

    def _pairs(self, agents: int, seed: int) -> Ints:
        return random_graphs.watts_strogatz(agents, self.k, self.p, seed)


class ErdosRenyi(_OneGraph):
    """Each tie is there by chance, apart from the others."""

    kind: str = "erdos-renyi"
    p: Probability
    """The chance of each tie."""

    def mean_degree(self, population: Population) -> float:
        return self.p * (len(population) - 1)

    def _pairs(self, agents: int, seed: int) -> Ints:
        return random_graphs.erdos_renyi(agents, self.p, seed)


class BarabasiAlbert(_OneGraph):
    """Preferential attachment, in which the first agents tend to be the hubs."""

    kind: str = "barabasi-albert"
    m: Positive = 2
    """The ties that each agent makes to earlier ones."""

    def mean_degree(self, population: Population) -> float:
        _at_most("m", self.m, len(population) - 1, len(population))
        return 2 * self.m

    def _pairs(self, agents: int, seed: int) -> Ints:
        return _edges(nx.barabasi_albert_graph(agents, self.m, seed))


class RandomRegular(_OneGraph):
    """Random ties, the same number for everyone."""

    kind: str = "random-regular"
    k: Count
    """Each agent's ties."""

    def mean_degree(self, population: Population) -> float:
        _at_most("k", self.k, len(population) - 1, len(population))
        if self.k * len(population) % 2:
            raise ValueError("k and the number of agents cannot both be odd")
        return self.k

    def _pairs(self, agents: int, seed: int) -> Ints:
        # networkx's method all but stalls on dense graphs, whose complements are sparse.
        if 2 * self.k > agents:
            return _edges(nx.complement(nx.random_regular_graph(agents - 1 - self.k, agents, seed)))
        return _edges(nx.random_regular_graph(self.k, agents, seed))


class Star(_OneGraph):
    """The first agent is tied to all the others."""

    kind: str = "star"

    def mean_degree(self, population: Population) -> float:
        return 2

    def _pairs(self, agents: int, seed: int) -> Ints:
        return np.column_stack([np.zeros(agents - 1, np.int64), np.arange(1, agents)])


class Grid(_OneGraph):
    """A lattice, as square as can be, filled row by row."""

    kind: str = "grid"

    def mean_degree(self, population: Population) -> float:
        return 4

    def _pairs(self, agents: int, seed: int) -> Ints:
        width, ids = ceil(sqrt(agents)), np.arange(agents)
        below, beside = ids + width, np.where((ids + 1) % width, ids + 1, agents)
        pairs = np.column_stack([ids, below, ids, beside]).reshape(-1, 2)
        return pairs.compress(pairs[:, 1] < agents, axis=0)


class StochasticBlocks(Topology):
    """Random ties, with one chance inside a group and another across two."""

    kind: str = "blocks"
    within: Probability
    """The chance of a tie inside a group."""
    between: Probability
    """The chance of a tie across two groups."""

    def mean_degree(self, population: Population) -> float:
        same = sum(len(group.agent_ids) ** 2 for group in population.groups) / len(population)
        return self.within * (same - 1) + self.between * (len(population) - same)

    def pairs(self, population: Population, seed: int) -> Ints:
        return np.concatenate(list(self._blocks(population, seed)))

    def _blocks(self, population: Population, seed: int) -> Iterator[Ints]:
        """Each pair of groups has its own stream, so one more group leaves the others' ties alone."""
        groups = sorted((group for group in population.groups if group.agent_ids), key=lambda group: group.name)
        names, sizes = [group.name for group in groups], np.array([len(group.agent_ids) for group in groups])
        for later, one in enumerate(groups, 1):
            ids, own_seed = one.agent_ids, stream_seed(seed, "network", one.name, one.name)
            yield ids.start + random_graphs.erdos_renyi(len(ids), self.within, own_seed)
            others = groups[later:] if self.between else []
            if len(others) > MOST_BLOCKS_TRIED:
                draws = first_draws(stream_seeds(seed, "network", one.name, endings=names[later:]))
                others = [others[at] for at in random_graphs.may_succeed(len(ids) * sizes[later:], self.between, draws)]
            for other in others:
                block_seed = stream_seed(seed, "network", one.name, other.name)
                yield random_graphs.bipartite(ids, other.agent_ids, self.between, block_seed)


TOPOLOGIES = by_kind(Ring, WattsStrogatz, ErdosRenyi, BarabasiAlbert, RandomRegular, Star, Grid, StochasticBlocks)
