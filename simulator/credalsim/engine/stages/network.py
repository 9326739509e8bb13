"""Who hears whom in this step."""

from credalsim.engine.stages.base import Stage
from credalsim.engine.state import State
from credalsim.engine.ties import Ties


class NetworkStage(Stage):
    """Sets `state.ties`."""

    runs_at_step_zero = True

    def apply(self, state: State) -> None:
        if state.step == 0 and self.options.kind == "simulation":
            state.set_ties(Ties.first(state.spec, state.seed))
