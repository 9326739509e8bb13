"""The network as it stands after the events read so far, against which the next change is checked."""

from collections.abc import Mapping
from typing import Any

import networkx as nx

from credalsim.io.blocks import plain
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.scenario.agents.network import NetworkKey, TiesFile, network_as_data, read_network
from credalsim.scenario.agents.population import Population
from credalsim.scenario.agents.topologies import Topology
from credalsim.scenario.dynamics.events import NewNetwork, NewRewiring
from credalsim.scenario.overrides import assign
from credalsim.scenario.settings import Limits


def is_under(dotted: str, key: str) -> bool:
    """Whether a dotted path is that key, or a part of it."""
    return f"{dotted}.".startswith(f"{key}.")


class NetworkChanges:
    """Reads what `set` events do to `network`."""

    def __init__(self, first: NetworkKey, limits: Limits, checker: Checker) -> None:
        self.limits, self._checker = limits, checker
        self._keys: Any = TiesFile(file=first) if isinstance(first, nx.Graph) else first
        self._is_known = checker.is_valid(("network",))

    @property
    def lacks_ties(self) -> bool:
        """Whether the network is now complete or of tables, and so has no list of ties to change."""
        return self._is_known and not isinstance(self._keys, Topology | TiesFile)

    def change(
        self, assignments: Mapping[str, Any], everyone: Population, path: KeyPath
    ) -> tuple[NewNetwork | NewRewiring | None, dict[str, Any]]:
        """The outcome of a `set` event's values under `network`, and those values as checked."""
        checker, at = self._checker, (*path, "network")
        if not assignments or not (self._is_known or "network" in assignments):
            return None, {}
        only_rewiring = all(is_under(dotted, "network.rewire") for dotted in assignments)
        if isinstance(self._keys, TiesFile) and not only_rewiring and "network" not in assignments:
            checker.fault(at, "of a network of listed ties, set the whole `network`, or `network.rewire`")
            return None, {}
        data = {"network": plain(self._keys)}
        for dotted, value in assignments.items():
            try:
                data, _ = assign(data, dotted.split("."), value)
            except ValueError as error:
                checker.fault((*path, dotted), str(error))
        keys = checker.validate(NetworkKey, data["network"], at)
        self._keys = TiesFile(file=keys) if isinstance(keys, nx.Graph) else keys
        self._is_known = checker.is_valid(at)
        if not self._is_known:
            return None, {}
        outcome: NewNetwork | NewRewiring
        if only_rewiring:
            outcome, checked = NewRewiring(getattr(keys, "rewire", None)), plain(keys)
        else:
            outcome = NewNetwork(read_network(keys, everyone, everyone, self.limits, checker, at), everyone)
            checked = network_as_data(outcome.network, everyone)
        if "network" in assignments:
            return outcome, {"network": checked}
        return outcome, {dotted: _value_at(checked, dotted) for dotted in assignments}


def _value_at(keys: Any, dotted: str) -> Any:
    for key in dotted.split(".")[1:]:
        keys = (keys or {}).get(key)
    return keys
