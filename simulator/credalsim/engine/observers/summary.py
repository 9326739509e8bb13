"""The summary table: one row of group measures per step."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats
from credalsim.credal.assessor import Assessed
from credalsim.credal.verdicts import ACCEPTED, REJECTED
from credalsim.engine.observers.base import Columns, GraphObserver
from credalsim.engine.observers.columns import joined, verdicts_by_step
from credalsim.engine.segment import Segment
from credalsim.engine.state import Measurements, State
from credalsim.results.tables import SCHEMAS

RATIONALITY_TOTALS = ("violations", "irrational_agents", "repairs", "belief_removed")


class SummaryObserver(GraphObserver):
    """Counts, and means over the arguments."""

    name = "summary"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> Measurements:
        return state.measurements

    def size(self, observation: Measurements) -> int:
        return 50  # a step's many small arrays

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Measurements]) -> Columns:
        def by_step(path: str) -> Any:
            return joined(observations, path).reshape(len(steps), -1)

        assessed = Assessed([observation.findings for observation in observations])
        lower, upper, mean = (own.reshape(len(steps), -1) for own in assessed.base[:3])
        strength_width = (assessed.strength.upper - assessed.strength.lower).reshape(len(steps), -1)
        spread = by_step("opinions.spread")

        truths = {column: self.spec.truth[a] for a, column in segment.framework.index.items() if a in self.spec.truth}
        judged, truth = list(truths), np.array(list(truths.values()))
        errors = mean[:, judged] - truth
        covered = (lower[:, judged] - TOLERANCE <= truth) & (truth <= upper[:, judged] + TOLERANCE)

        verdicts, defended = verdicts_by_step(segment, assessed, self.spec.settings.vote.threshold)
        accepted = (verdicts == ACCEPTED).sum(axis=1)
        right_verdicts = np.where(truth > 0.5, ACCEPTED, REJECTED)
        is_correct = np.where(truth == 0.5, np.nan, verdicts[:, judged] == right_verdicts)
        return {
            "step": steps,
            "agents": assessed.agents,
            "arguments": [len(segment.framework.arguments)] * len(steps),
            **{
                name: [getattr(observation.rationality, name) for observation in observations]
                for name in RATIONALITY_TOTALS
            },
            "max_change": by_step("opinions.change").max(axis=1),
            "mean_width": _row_means(upper - lower),
            "mean_strength_width": _row_means(strength_width),
            "spread": _row_means(spread),
            "clusters": _row_means(by_step("opinions.clusters")),
            "polarisation": _row_means(by_step("opinions.polarisation")),
            "rank_stability": [observation.rank_stability for observation in observations],
            "brier": _row_means(errors**2 + spread[:, judged] ** 2),
            "coverage": _row_means(np.where(np.isnan(errors), np.nan, covered)),
            "accepted": accepted,
            "undefended": accepted - defended.sum(axis=1),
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
