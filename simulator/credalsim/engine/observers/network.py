"""The log of who hears whom: a row at each step where that changes, holding only the change."""

from typing import Any

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.engine.observers.base import RowObserver
from credalsim.engine.options import RunOptions
from credalsim.engine.state import ChangeDetector, State
from credalsim.results.tables import SCHEMAS
from credalsim.scenario.agents.listed_ties import ListedTies
from credalsim.scenario.scenario import Scenario

# A larger first network is logged as a checksum, and made again from the scenario when it is asked for.
MOST_FIRST_TIES = 20_000


class NetworkObserver(RowObserver):
    """What `Run.ties` reads."""

    name = "network_changes"
    schema = SCHEMAS[name]

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self.is_needed = options.kind == "simulation" and not options.only_last_step
        self._network, self._agents = ChangeDetector("agents", "ties"), ChangeDetector("agents")
        self._present = np.arange(len(spec.population))
        self._listed = ListedTies(np.empty((0, 2), np.int64), np.empty(0), directed=False)

    def observe(self, state: State) -> list[dict[str, Any]] | None:
        if not self._network.changed(state):
            return None
        ties, row = state.ties, dict.fromkeys(self.schema.names[1:], None) | {"kind": "complete"}
        found: dict[str, Any] = {}
        if self._agents.changed(state) and state.step:
            found["joined_or_left"] = np.setxor1d(self._present, state.agent_ids, assume_unique=True)
            self._present = state.agent_ids.copy()
        if ties.tables is not None:
            found |= {"kind": "tables", "tables": state.network.components}
        elif ties.listed is not None:
            found["kind"] = "directed" if ties.listed.directed else "undirected"
            if state.step == 0 and len(ties.listed.pairs) > MOST_FIRST_TIES:
                found["checksum"] = ties.listed.checksum
            else:
                found["ties"], found["weights"] = _difference(self._listed, ties.listed)
            self._listed = ties.listed
        return [row | found]

    def size(self, observation: list[dict[str, Any]]) -> int:
        return 1 + sum(value.size for value in observation[0].values() if isinstance(value, np.ndarray)) // 50


def _difference(old: ListedTies, new: ListedTies) -> tuple[Ints, Floats]:
    """The codes and weights of the ties that went, with NaN, and then of those that came or changed."""
    if old is new:
        return np.empty(0, np.int64), np.empty(0)
    gone, came, weights = old.pairs, new.pairs, new.weights
    # Rewiring leaves most ties in their places.
    if is_in_place := old.directed == new.directed and len(gone) == len(came):
        differs = (gone[:, 0] != came[:, 0]) | (gone[:, 1] != came[:, 1])
        places = np.flatnonzero(differs if old.weights is weights else differs | (old.weights != weights))
        gone, came, weights = (own.take(places, axis=0) for own in (gone, came, weights))
    gone, came = old.codes(gone), new.codes(came)
    if not is_in_place:
        _, in_old, in_new = np.intersect1d(gone, came, assume_unique=True, return_indices=True)
        is_same = old.weights[in_old] == weights[in_new]
        gone, came, weights = np.delete(gone, in_old), *(np.delete(own, in_new[is_same]) for own in (came, weights))
    return np.concatenate([gone, came]), np.concatenate([np.full(len(gone), np.nan), weights])
