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
    kept = len(old.pairs)
    if old.directed == new.directed and kept <= len(new.pairs):
        # Rewiring leaves most ties in their places, and newcomers' ties follow the others.
        pairs = new.pairs[:kept]
        differs = (old.pairs[:, 0] != pairs[:, 0]) | (old.pairs[:, 1] != pairs[:, 1])
        moved = np.flatnonzero(differs | (old.weights != new.weights[:kept]))
        if kept == len(new.pairs) or not len(moved):
            places = np.concatenate([moved, np.arange(kept, len(new.pairs))])
            gone, came = old.codes(old.pairs.take(moved, axis=0)), new.codes(new.pairs.take(places, axis=0))
            return _joined(gone, came, new.weights[places])
    gone, came = old.codes(old.pairs), new.codes(new.pairs)
    _, in_old, in_new = np.intersect1d(gone, came, assume_unique=True, return_indices=True)
    same = in_new[old.weights[in_old] == new.weights[in_new]]
    return _joined(np.delete(gone, in_old), np.delete(came, same), np.delete(new.weights, same))


def _joined(gone: Ints, came: Ints, weights: Floats) -> tuple[Ints, Floats]:
    return np.concatenate([gone, came]), np.concatenate([np.full(len(gone), np.nan), weights])
