"""When a run ends."""

from credalsim.credal.measures import OpinionMeasures
from credalsim.engine.stages.assessment import UNCONVERGED
from credalsim.engine.stages.base import Stage
from credalsim.engine.stages.debate import has_more_to_hear
from credalsim.engine.state import State


class StoppingStage(Stage):
    """Clears `state.running` at the last step, or once the opinions have settled and nothing is still to come."""

    runs_at_step_zero = True

    def apply(self, state: State) -> None:
        state.quiet_steps = state.quiet_steps + 1 if self._is_quiet(state) else 0
        state.running = not is_over(state)

    def _is_quiet(self, state: State) -> bool:
        tolerance = self.settings.stop.tolerance
        if tolerance is None or state.step == 0 or state.is_spreading:
            return False
        is_eventful = any(kind != UNCONVERGED for kind, _ in state.events)
        return not is_eventful and bool(OpinionMeasures(*state.measurements.opinions).change.max() <= tolerance)


def is_over(state: State) -> bool:
    """Whether the run ends with the state's step."""
    stop = state.spec.settings.stop
    has_settled = state.quiet_steps >= stop.patience and not _is_more_to_come(state)
    return state.step >= state.spec.steps or state.step == stop.at or has_settled


def _is_more_to_come(state: State) -> bool:
    return any(event.step > state.step for event in reversed(state.spec.events)) or has_more_to_hear(state)
