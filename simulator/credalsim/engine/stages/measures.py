"""The shape of the opinions and of the network, and how much has changed since the step before."""

import numpy as np

from credalsim.credal.measures import measure_opinions
from credalsim.engine.measurements import Measurements
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import State
from credalsim.rules.distances import tie_distance


class MeasureStage(Stage):
    """Sets `state.measurements`."""

    runs_at_step_zero = True
    steps_before_log = 0

    def apply(self, state: State) -> None:
        findings, is_simulation = state.findings, self.options.kind == "simulation"
        means, holders = findings.table.means_and_holders(0, findings.layout.base)
        state.measurements = Measurements(
            state.rationality,
            findings,
            state.previous_findings,
            measure_opinions(state.credal, state.previous_credal, means, holders, self.settings.cluster_gap),
            state.network.component_count if is_simulation else None,
            tie_distance(state.network, state.opinions) if is_simulation else np.nan,
        )
