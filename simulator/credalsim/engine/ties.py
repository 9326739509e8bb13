"""Who hears whom, as agents join and leave, tables rotate, and ties are added, cut or rewired."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.engine.seating import Seating
from credalsim.rules.distances import rewirings
from credalsim.rules.network import CompleteNetwork, Network, SparseNetwork, TableNetwork
from credalsim.scenario.agents.listed_ties import ListedTies
from credalsim.scenario.agents.network import NetworkSpec, Tables, first_ties
from credalsim.scenario.agents.population import Group, Population
from credalsim.scenario.agents.topologies import Rewire
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.streams import stream_seed


@dataclass(frozen=True, eq=False)
class Ties:
    """The ties between agents' ids, whether or not those agents are present.

    Attributes
    ----------
    size
        How many ids there are.
    listed
        None at tables, and if everyone hears everyone.
    rewire
        How the listed ties move, if they do.
    tables
        The keys of the tables, while agents sit at them.
    seating
        The latest. It outlasts a plenary, so that agents can go back to it.
    """

    size: int
    listed: ListedTies | None = None
    rewire: Rewire | None = None
    tables: Tables | None = None
    seating: Seating | None = None

    @classmethod
    def first(cls, spec: Scenario, seed: int) -> Self:
        """At step 0. Tables are still to be seated."""
        return cls(len(spec.everyone)).with_network(spec.network, spec.population, seed)

    def with_network(self, network: NetworkSpec, population: Population, seed: int) -> Self:
        """With another network, which is generated on `population` if it must be."""
        tables = network if isinstance(network, Tables) else None
        listed = first_ties(network, population, seed)
        return replace(self, listed=listed, rewire=getattr(network, "rewire", None), tables=tables)

    def with_newcomers(self, group: Group, present: Ints, seed: int) -> Self:
        """With each newcomer tied to random agents among those `present`, if the network is a generated one."""
        return self if self.listed is None else replace(self, listed=self.listed.with_newcomers(group, present, seed))

    def seated(self, step: int, present: Ints, groups: Mapping[Group, slice], seed: int) -> Self:
        """With the seating for a step. These same ties, if nobody need move."""
        assert self.tables is not None
        seating = Seating.at(step, self.tables, self.seating, present, groups, self.size, seed)
        return self if seating is self.seating else replace(self, seating=seating)

    def rewired(self, step: int, present: Ints, network: Network, opinions: Floats, seed: int) -> Self:
        """After a step's rewiring of `network`, which is these ties among those `present`."""
        assert self.listed is not None
        assert self.rewire is not None
        assert isinstance(network, SparseNetwork)
        key = np.uint64(stream_seed(seed, "network", "rewire", str(step)) % 2**64)
        places, moved = rewirings(network, opinions, present, self.rewire.rate, self.rewire.candidates, key)
        if not len(places):
            return self
        pairs = self.listed.pairs.copy()
        if len(present) < self.size:
            places = np.flatnonzero(self.listed.are_among(present, self.size))[places]
        pairs[places, 0], pairs[places, 1] = present[moved.T]
        return replace(self, listed=replace(self.listed, pairs=pairs))

    def among(self, present: Ints) -> Network:
        """The ties between some agents, by their rows."""
        if self.tables is not None and self.seating is not None:
            return TableNetwork(self.seating.table_of[present])
        if self.listed is None:
            return CompleteNetwork(len(present))
        pairs, weights = self.listed.pairs, self.listed.weights
        if len(present) < self.size:
            row = np.full(self.size, -1)
            row[present] = np.arange(len(present))
            kept = self.listed.are_among(present, self.size)
            pairs, weights = row[pairs.compress(kept, axis=0)], weights[kept]
        return SparseNetwork(len(present), pairs, weights, self.listed.directed)
