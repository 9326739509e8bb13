"""The tables of arguments: among everyone, and within each group."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from credalsim._kernels.arrays import Ints
from credalsim.credal.assessor import GROUPS, Assessed, Findings
from credalsim.credal.verdicts import VERDICTS
from credalsim.engine.measurements import Measurements
from credalsim.engine.observers.base import Columns, GroupObserver, MeasurementObserver
from credalsim.engine.observers.columns import count_column, group_names, rank_column, repeated, witness_column
from credalsim.engine.segment import Segment
from credalsim.results.tables import SCHEMAS


class ArgumentObserver(MeasurementObserver):
    """Each argument's intervals, scores, ranks, shape and verdict."""

    name = "arguments"
    schema = SCHEMAS[name]

    def size(self, observation: Measurements) -> int:
        return len(observation.findings.layout.arguments)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Measurements]) -> Columns:
        measured = self.measured(segment, observations)
        assessed, opinions = measured.assessed, measured.opinions
        return {
            **_interval_columns(segment, steps, assessed),
            **{name: getattr(assessed.scores, name) for name in ("prec", "loca", "comb")},
            "score": assessed.scores.mean,
            "rank": rank_column(assessed.rank),
            "mean_rank": rank_column(assessed.mean_rank),
            "status": repeated(list(segment.framework.status.values()), len(steps)),
            "verdict": pa.array(VERDICTS).take(measured.verdicts.ravel()),
            "defended": measured.defended.ravel(),
            "repairs": measured.rationality.repairs_by_argument.ravel(),
            "spread": opinions.spread.ravel(),
            "polarisation": opinions.polarisation.ravel(),
            "clusters": count_column(opinions.clusters.ravel()),
        }


class GroupArgumentObserver(GroupObserver):
    """Each argument's intervals within each group."""

    name = "group_arguments"
    schema = SCHEMAS[name]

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
