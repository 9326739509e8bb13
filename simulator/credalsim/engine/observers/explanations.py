"""The table of contrasts: why each argument is ahead of the next, and whom it has passed."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from credalsim.credal.explanation.contrasts import (
    KINDS,
    LOGGED_PER_SIDE,
    PREDICATES,
    TIED,
    RankedScores,
    logged_contrasts,
)
from credalsim.engine.measurements import Measurements
from credalsim.engine.observers.base import Columns, MeasurementObserver
from credalsim.engine.segment import Segment
from credalsim.results.tables import SCHEMAS


class ExplanationObserver(MeasurementObserver):
    """The O-contrasts of neighbours in the ranking, and the nearest T-contrasts."""

    name = "explanations"
    schema = SCHEMAS[name]

    def size(self, observation: Measurements) -> int:
        return (1 + LOGGED_PER_SIDE) * len(observation.findings.layout.arguments)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Measurements]) -> Columns:
        measured = self.measured(segment, observations)
        scores, strength = measured.assessed.scores, measured.assessed.strength
        prec, loca, mean = map(measured.by_step, (scores.prec, scores.loca, strength.mean))
        by_mean = self.spec.settings.rank_by == "mean"
        ranked = RankedScores(measured.rank, prec, loca, mean, by_mean, segment.framework.id_order)
        counts, kinds, contrasts = logged_contrasts(ranked, measured.previous_rank)
        return {
            "step": np.repeat(steps, counts),
            "kind": pa.array(KINDS).take(kinds),
            "argument": segment.arguments.take(contrasts.argument),
            "other": segment.arguments.take(contrasts.other),
            "reason": pa.array(PREDICATES).take(contrasts.reason),
            "ahead": segment.arguments.take(pa.array(contrasts.ahead, mask=contrasts.reason == TIED)),
        }
