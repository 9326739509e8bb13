"""The shape of the opinions and of the network, and how much has changed since the step before."""

import numpy as np

from credalsim.credal.measures import measure_opinions, rank_stability
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import Measurements, State
from credalsim.rules.distances import tie_distance


class MeasureStage(Stage):
    """Sets `state.measurements`."""

    runs_at_step_zero = only_measures = True

    def apply(self, state: State) -> None:
        findings, is_simulation = state.findings, self.options.kind == "simulation"
        intervals = findings.table.part(0, findings.layout.base)
        state.measurements = Measurements(
            state.rationality,
            findings,
            measure_opinions(state.credal, state.previous_credal, intervals, self.settings.cluster_gap),
            rank_stability(state.rank, state.previous_rank),
            state.network.component_count if is_simulation else None,
            tie_distance(state.network, state.opinions) if is_simulation else np.nan,
        )
