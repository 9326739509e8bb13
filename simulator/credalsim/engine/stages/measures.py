"""The shape of the opinions and of the network, and how much has changed since the step before."""

from credalsim.credal.measures import measure_opinions, rank_stability
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import Measurements, State
from credalsim.rules.distances import tie_distance


class MeasureStage(Stage):
    """Sets `state.measurements`."""

    runs_at_step_zero = only_measures = True

    def apply(self, state: State) -> None:
        intervals = state.assessment.overall.base
        state.measurements = Measurements(
            state.rationality,
            state.assessment,
            measure_opinions(state.credal, state.previous_credal, intervals, self.settings.cluster_gap),
            rank_stability(state.rank, state.previous_rank),
        )
        if self.options.kind == "simulation":
            state.measurements = state.measurements._replace(
                components=state.network.component_count, tie_distance=tie_distance(state.network, state.opinions)
            )
