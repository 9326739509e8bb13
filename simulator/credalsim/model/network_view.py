"""The agents' ties as a read-only networkx graph."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

import networkx as nx
import numpy as np

from credalsim.engine.state import State
from credalsim.rules.network import Network, SparseNetwork


def network_view(state: State) -> nx.Graph:
    """Nodes are agents' names. Edges are made when asked for, since a complete network may have billions."""
    names = [state.name_of(row) for row in range(len(state.agent_ids))]
    network = state.network
    graph = nx.DiGraph() if network.directed else nx.Graph()
    for group, rows in state.groups.items():
        graph.add_nodes_from(names[rows], group=group.name)
    # These attributes are how networkx's own views are made.
    if network.directed:
        graph._pred = _Adjacency(names, network)
        graph._succ = _Adjacency(names, _reversed(network))
    else:
        graph._adj = _Adjacency(names, network)
    return nx.freeze(graph)


class _Adjacency(Mapping[str, Mapping[str, Mapping[str, float]]]):
    """For each agent, those whom it hears. It is tied to itself only if its own weight is not 1."""

    def __init__(self, names: list[str], network: Network) -> None:
        self._names, self._network = names, network
        self._rows = {name: row for row, name in enumerate(names)}

    def __getitem__(self, name: str) -> Mapping[str, Mapping[str, float]]:
        row, network = self._rows[name], self._network
        others = [self._names[other] for other in network.heard_by(row).tolist()]
        weights = dict.fromkeys(others, 1.0)
        if isinstance(network, SparseNetwork):
            lists = network.lists
            weights.update(zip(others, lists.weights[lists.starts[row] : lists.starts[row + 1]].tolist(), strict=True))
        if network.own_weights[row] != 1:
            weights[name] = float(network.own_weights[row])
        return {other: MappingProxyType({"weight": weight}) for other, weight in weights.items()}

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _reversed(network: Network) -> Network:
    starts, speakers, weights, own_weights = network.lists
    everyone = np.arange(len(own_weights))
    pairs = np.column_stack([np.r_[everyone.repeat(np.diff(starts)), everyone], np.r_[speakers, everyone]])
    return SparseNetwork(len(everyone), pairs, np.r_[weights, own_weights], directed=True)
