"""The tables of arguments: among everyone, and within each group."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from credalsim._kernels.arrays import Ints
from credalsim.credal.assessor import GROUPS, Assessed, Findings
from credalsim.credal.verdicts import VERDICTS
from credalsim.engine.observers.base import Columns, GraphObserver, Observer
from credalsim.engine.observers.columns import (
    count_column,
    group_names,
    joined,
    rank_column,
    repeated,
    verdicts_by_step,
    witness_column,
)
from credalsim.engine.segment import Segment
from credalsim.engine.state import Measurements, State
from credalsim.results.tables import SCHEMAS


class ArgumentObserver(GraphObserver):
    """Each argument's intervals, scores, ranks, shape and verdict."""

    name = "arguments"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> Measurements:
        return state.measurements

    def size(self, observation: Measurements) -> int:
        return len(observation.opinions.spread)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Measurements]) -> Columns:
        assessed = Assessed([observation.findings for observation in observations])
        verdicts, defended = verdicts_by_step(segment, assessed, self.spec.settings.vote.threshold)
        return {
            **_interval_columns(segment, steps, assessed),
            **{name: getattr(assessed.scores, name) for name in ("prec", "loca", "comb")},
            "score": assessed.scores.mean,
            "rank": rank_column(assessed.rank),
            "mean_rank": rank_column(assessed.mean_rank),
            "status": repeated(list(segment.framework.status.values()), len(steps)),
            "verdict": pa.array(VERDICTS).take(verdicts.ravel()),
            "defended": defended.ravel(),
            "repairs": joined(observations, "rationality.repairs_by_argument"),
            "spread": joined(observations, "opinions.spread"),
            "polarisation": joined(observations, "opinions.polarisation"),
            "clusters": count_column(joined(observations, "opinions.clusters")),
        }


class GroupArgumentObserver(Observer):
    """Each argument's intervals within each group."""

    name = "group_arguments"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> Findings | None:
        return state.findings if state.segment.groups else None

    def size(self, observation: Findings) -> int:
        return observation.groups * len(observation.table.counts[0, 0]) // 2

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Findings]) -> Columns:
        columns = _interval_columns(segment, np.repeat(steps, len(segment.groups)), Assessed(observations, GROUPS))
        return columns | {"group": group_names(segment, len(steps), len(segment.arguments))}


def _interval_columns(segment: Segment, steps: Sequence[int] | Ints, assessed: Assessed) -> Columns:
    base, strength = assessed.base, assessed.strength
    with np.errstate(invalid="ignore"):
        columns = {
            "step": np.repeat(steps, len(segment.arguments)),
            "argument": repeated(segment.arguments, len(steps)),
            "holders": base.holders,
            "believing": base.above_half / base.holders,
            "doubting": base.below_half / base.holders,
            "unconverged": base.holders - strength.holders,
        }
    for prefix, intervals in (("", base), ("strength_", strength)):
        for number in ("lower", "upper", "mean"):
            columns[prefix + number] = getattr(intervals, number)
        for witness in ("lower_witness", "upper_witness"):
            columns[prefix + witness] = witness_column(segment, assessed, getattr(intervals, witness))
    return columns
