"""Who hears whom in this step."""

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import State
from credalsim.engine.ties import Ties


class NetworkStage(Stage):
    """Sets `state.ties`: seats the agents at tables, or rewires their ties."""

    runs_at_step_zero = True

    def apply(self, state: State) -> None:
        if self.options.kind != "simulation":
            return
        if state.step == 0:
            state.set_ties(Ties.first(state.spec, state.seed))
        ties = state.ties
        if ties.tables is not None:
            _wait_for_new_seating(state, ties.tables.every)
            ties = ties.seated(state.step, state.agent_ids, state.groups, state.seed)
        elif ties.rewire is not None and ties.rewire.rate and state.step:
            ties = ties.rewired(state.step, state.agent_ids, state.network, _in_order_of_ids(state), state.seed)
        if ties is not state.ties:
            state.set_ties(ties)


def _in_order_of_ids(state: State) -> Floats:
    """The opinions. On a scale many distances are equal, and a file's order must not part them by its rounding."""
    by_id = np.argsort(state.framework.id_order)
    return state.opinions if (np.diff(by_id) == 1).all() else state.opinions.take(by_id, axis=1)


def _wait_for_new_seating(state: State, every: int | None) -> None:
    """Tables that have each come to rest may move again once mixed, so quiet steps count from a new seating on."""
    is_new = every is None or (state.step > 1 and (state.step - 1) % every == 0)
    if not is_new and not state.quiet_steps:
        state.quiet_steps = -1  # so that this step leaves the count at 0
