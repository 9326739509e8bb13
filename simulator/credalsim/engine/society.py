"""The network, as agents join and leave."""

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim.rules.network import CompleteNetwork, Network, SparseNetwork
from credalsim.scenario.agents.network import ListedTies, first_ties
from credalsim.scenario.agents.topologies import Topology
from credalsim.scenario.dynamics.events import Arrival, Departure, in_time_order
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.streams import stream


class Society:
    """Every tie that the run will have, by agents' numbers."""

    def __init__(self, spec: Scenario, seed: int) -> None:
        self._size = len(spec.everyone)
        self._ties = first_ties(spec.network, spec.population, seed)
        if self._ties is not None and isinstance(spec.network, Topology) and self._size > len(spec.population):
            pairs = np.concatenate([self._ties.pairs, _newcomers_ties(spec, len(self._ties.pairs), seed)])
            self._ties = ListedTies(pairs, np.ones(len(pairs)), directed=False)

    def network(self, present: Ints) -> Network:
        if self._ties is None:
            return CompleteNetwork(len(present))
        row = np.full(self._size, -1)
        row[present] = np.arange(len(present))
        pairs = row[self._ties.pairs]
        left = (pairs[:, 0] >= 0) & (pairs[:, 1] >= 0)
        return SparseNetwork(len(present), pairs[left], self._ties.weights[left], self._ties.directed)


def _newcomers_ties(spec: Scenario, first_ties: int, seed: int) -> Ints:
    """Each newcomer gets the first network's mean number of ties, to random agents who are already there."""
    degree = max(1, round(2 * first_ties / len(spec.population)))
    present, pairs = np.arange(len(spec.population)), []
    for event in in_time_order(spec.events):
        if isinstance(event.outcome, Departure):
            present = np.setdiff1d(present, event.outcome.agent_ids)
        elif isinstance(event.outcome, Arrival):
            group = event.outcome.group
            rng = stream(seed, "network", "newcomers", group.name)
            pairs += [
                (new, old)
                for new in group.agent_ids
                for old in rng.choice(present, min(degree, len(present)), replace=False)
            ]
            present = np.concatenate([present, np.arange(group.agent_ids.start, group.agent_ids.stop)])
    return np.array(pairs, np.int64).reshape(-1, 2)
