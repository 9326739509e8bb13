"""The summary table: one row of group measures per step."""

from collections.abc import Sequence

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats
from credalsim.credal.measures import rank_stability
from credalsim.credal.verdicts import ACCEPTED, REJECTED
from credalsim.engine.measurements import MeasuredSteps, Measurements
from credalsim.engine.observers.base import Columns, MeasurementObserver
from credalsim.engine.segment import Segment
from credalsim.results.tables import SCHEMAS

COLUMNS = SCHEMAS["summary"].names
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
        width, strength_width = (measured.by_step(own.upper - own.lower) for own in (assessed.base, assessed.strength))

        accepted = (verdicts == ACCEPTED).sum(axis=1)
        means = _row_means(
            mean_width=width,
            mean_strength_width=strength_width,
            spread=opinions.spread,
            clusters=opinions.clusters,
            polarisation=opinions.polarisation,
        )
        columns = {
            "step": steps,
            "agents": assessed.agents,
            "arguments": [len(segment.framework.arguments)] * len(steps),
            **{name: getattr(measured.rationality, name) for name in RATIONALITY_TOTALS},
            "max_change": opinions.change.max(axis=1),
            **means,
            "rank_stability": list(map(rank_stability, measured.rank, measured.previous_rank, strict=True)),
            "accepted": accepted,
            "undefended": accepted - measured.defended.sum(axis=1),
            "components": [observation.components for observation in observations],
            "tie_distance": [observation.tie_distance for observation in observations],
        }
        columns |= self._accuracy(segment, measured)
        return {name: columns[name] for name in COLUMNS}

    def _accuracy(self, segment: Segment, measured: MeasuredSteps) -> Columns:
        """Over the arguments whose truth is given."""
        truths = {column: self.spec.truth[a] for a, column in segment.framework.index.items() if a in self.spec.truth}
        if not truths:
            return dict.fromkeys(("brier", "coverage", "correct"), np.full(measured.assessed.rows, np.nan))
        judged, truth = list(truths), np.array(list(truths.values()))
        lower, upper, mean = (measured.by_step(own)[:, judged] for own in measured.assessed.base[:3])
        is_covered = (lower - TOLERANCE <= truth) & (truth <= upper + TOLERANCE)
        is_correct = measured.verdicts[:, judged] == np.where(truth > 0.5, ACCEPTED, REJECTED)
        return _row_means(
            brier=(mean - truth) ** 2 + measured.opinions.spread[:, judged] ** 2,
            coverage=np.where(np.isnan(mean), np.nan, is_covered),
            correct=np.where(truth == 0.5, np.nan, is_correct),
        )


def _row_means(**grids: Floats) -> Columns:
    """Of the values that are there. Sorted first, so that the order of the arguments does not change the rounding."""
    rows = np.concatenate(list(grids.values()))
    # NaN sorts last, so the running total before the first one is the sum. With nothing there, it is NaN too.
    totals = np.sort(rows, axis=1).cumsum(axis=1)
    counts = (~np.isnan(rows)).sum(axis=1)
    means = totals[np.arange(len(rows)), counts - 1] / counts
    return dict(zip(grids, means.reshape(len(grids), -1), strict=True))
