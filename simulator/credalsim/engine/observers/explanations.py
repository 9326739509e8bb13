"""The table of contrasts: why each argument is ahead of the next, and whom it has passed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from credalsim._kernels.arrays import Ints
from credalsim.credal.explanation.contrasts import KINDS, PREDICATES, TIED, Contrasts, RankedScores, logged_contrasts
from credalsim.engine.observers.base import Columns, GraphObserver
from credalsim.engine.observers.columns import joined
from credalsim.engine.segment import Segment
from credalsim.engine.state import State
from credalsim.results.tables import SCHEMAS


class _Logged(NamedTuple):
    kinds: Ints
    contrasts: Contrasts


class ExplanationObserver(GraphObserver):
    """The O-contrasts of neighbours in the ranking, and the nearest T-contrasts."""

    name = "explanations"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> _Logged:
        scores, mean = state.scores, state.strengths.mean
        by_mean = self.spec.settings.rank_by == "mean"
        ranked = RankedScores(state.rank, scores.prec, scores.loca, mean, by_mean, state.framework.id_order)
        return _Logged(*logged_contrasts(ranked, state.previous_rank))

    def size(self, observation: _Logged) -> int:
        return len(observation.kinds)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[_Logged]) -> Columns:
        reasons = joined(observations, "contrasts.reason")
        ahead = pa.array(joined(observations, "contrasts.ahead"), mask=reasons == TIED)
        return {
            "step": np.repeat(steps, [len(observation.kinds) for observation in observations]),
            "kind": pa.array(KINDS).take(joined(observations, "kinds")),
            "argument": segment.arguments.take(joined(observations, "contrasts.argument")),
            "other": segment.arguments.take(joined(observations, "contrasts.other")),
            "reason": pa.array(PREDICATES).take(reasons),
            "ahead": segment.arguments.take(ahead),
        }
