"""Who hears whom, as agents join and leave."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim.rules.network import CompleteNetwork, Network, SparseNetwork
from credalsim.scenario.agents.network import ListedTies, first_ties
from credalsim.scenario.agents.population import Group
from credalsim.scenario.agents.topologies import Topology
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.streams import stream


@dataclass(frozen=True, eq=False)
class Ties:
    """The ties between agents' ids, whether or not those agents are present.

    Attributes
    ----------
    listed
        None if everyone hears everyone.
    size
        How many ids there are.
    newcomers_degree
        How many ties a newcomer gets: the mean of a generated network, and otherwise none.
    """

    listed: ListedTies | None
    size: int
    newcomers_degree: int = 0

    @classmethod
    def first(cls, spec: Scenario, seed: int) -> Self:
        """At step 0."""
        listed = first_ties(spec.network, spec.population, seed)
        if listed is None or not isinstance(spec.network, Topology):
            return cls(listed, len(spec.everyone))
        return cls(listed, len(spec.everyone), max(1, round(2 * len(listed.pairs) / len(spec.population))))

    def with_newcomers(self, group: Group, present: Ints, seed: int) -> Self:
        """With each newcomer tied to random agents among those `present`."""
        if self.listed is None or not self.newcomers_degree:
            return self
        rng, degree = stream(seed, "network", "newcomers", group.name), min(self.newcomers_degree, len(present))
        new = [(agent, other) for agent in group.agent_ids for other in rng.choice(present, degree, replace=False)]
        pairs = np.concatenate([self.listed.pairs, np.array(new, np.int64).reshape(-1, 2)])
        return replace(self, listed=ListedTies(pairs, np.ones(len(pairs)), directed=False))

    def among(self, present: Ints) -> Network:
        """The ties between some agents, by their rows."""
        if self.listed is None:
            return CompleteNetwork(len(present))
        row = np.full(self.size, -1)
        row[present] = np.arange(len(present))
        pairs = row[self.listed.pairs]
        both_present = (pairs[:, 0] >= 0) & (pairs[:, 1] >= 0)
        return SparseNetwork(len(present), pairs[both_present], self.listed.weights[both_present], self.listed.directed)
