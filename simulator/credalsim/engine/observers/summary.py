"""The summary table: one row of group measures per step."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats
from credalsim.credal.measures import rank_stability
from credalsim.credal.verdicts import ACCEPTED, REJECTED
from credalsim.engine.measurements import Measurements
from credalsim.engine.observers.base import Columns, MeasurementObserver
from credalsim.engine.segment import Segment
from credalsim.results.tables import SCHEMAS

RATIONALITY_TOTALS = ("violations", "irrational_agents", "repairs", "belief_removed")


class SummaryObserver(MeasurementObserver):
    """Counts, and means over the arguments."""

    name = "summary"
    schema = SCHEMAS[name]

    def size(self, observation: Measurements) -> int:
        return 50  # a step's many small arrays

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Measurements]) -> Columns:
        measured = self.measured(segment, observations)
        assessed, opinions, verdicts = measured.assessed, measured.opinions, measured.verdicts
        lower, upper, mean = map(measured.by_step, assessed.base[:3])
        strength_width = measured.by_step(assessed.strength.upper - assessed.strength.lower)

        truths = {column: self.spec.truth[a] for a, column in segment.framework.index.items() if a in self.spec.truth}
        judged, truth = list(truths), np.array(list(truths.values()))
        errors = mean[:, judged] - truth
        covered = (lower[:, judged] - TOLERANCE <= truth) & (truth <= upper[:, judged] + TOLERANCE)

        accepted = (verdicts == ACCEPTED).sum(axis=1)
        right_verdicts = np.where(truth > 0.5, ACCEPTED, REJECTED)
        is_correct = np.where(truth == 0.5, np.nan, verdicts[:, judged] == right_verdicts)
        return {
            "step": steps,
            "agents": assessed.agents,
            "arguments": [len(segment.framework.arguments)] * len(steps),
            **{name: getattr(measured.rationality, name) for name in RATIONALITY_TOTALS},
            "max_change": opinions.change.max(axis=1),
            "mean_width": _row_means(upper - lower),
            "mean_strength_width": _row_means(strength_width),
            "spread": _row_means(opinions.spread),
            "clusters": _row_means(opinions.clusters),
            "polarisation": _row_means(opinions.polarisation),
            "rank_stability": list(map(rank_stability, measured.rank, measured.previous_rank, strict=True)),
            "brier": _row_means(errors**2 + opinions.spread[:, judged] ** 2),
            "coverage": _row_means(np.where(np.isnan(errors), np.nan, covered)),
            "accepted": accepted,
            "undefended": accepted - measured.defended.sum(axis=1),
            "correct": _row_means(is_correct),
            "components": [observation.components for observation in observations],
            "tie_distance": [observation.tie_distance for observation in observations],
        }


def _row_means(grid: Floats) -> Any:
    """Of the values that are there. Sorted first, so that the order of the arguments does not change the rounding."""
    if not grid.size:
        return np.full(len(grid), np.nan)
    # NaN sorts last, so the running total before the first one is the sum. With nothing there, it is NaN too.
    totals = np.sort(grid, axis=1).cumsum(axis=1)
    counts = (~np.isnan(grid)).sum(axis=1)
    return totals[np.arange(len(grid)), counts - 1] / counts
