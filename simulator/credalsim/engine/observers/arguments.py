"""The tables of arguments: among everyone, and within each group."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from credalsim.credal.assessment import Bounds
from credalsim.credal.verdicts import VERDICTS
from credalsim.engine.observers.base import Columns, Observer
from credalsim.engine.observers.columns import group_names, joined, ranks, repeated, verdicts_by_step, witnesses
from credalsim.engine.segment import Segment
from credalsim.engine.state import Measurements, State
from credalsim.results.tables import INT, SCHEMAS


class ArgumentObserver(Observer):
    """Each argument's intervals, scores, ranks, shape and verdict."""

    name = "arguments"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> Measurements:
        return state.measurements

    def size(self, observation: Measurements) -> int:
        return len(observation.assessment.rank)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Measurements]) -> Columns:
        assessments = [observation.assessment for observation in observations]
        verdicts, defended = verdicts_by_step(segment, assessments, self.spec.settings.vote.threshold)
        return {
            **_interval_columns(segment, steps, [assessment.overall for assessment in assessments]),
            **{name: joined(assessments, f"scores.{name}") for name in ("prec", "loca", "comb")},
            "score": joined(assessments, "scores.mean"),
            "rank": ranks(assessments, "rank"),
            "mean_rank": ranks(assessments, "mean_rank"),
            "status": repeated(list(segment.framework.status.values()), len(steps)),
            "verdict": pa.array(VERDICTS).take(verdicts.ravel()),
            "defended": defended.ravel(),
            "repairs": joined(observations, "rationality.repairs_by_argument"),
            "spread": joined(observations, "opinions.spread"),
            "polarisation": joined(observations, "opinions.polarisation"),
            "clusters": pa.array(joined(observations, "opinions.clusters"), from_pandas=True).cast(INT),
        }


class GroupArgumentObserver(Observer):
    """Each argument's intervals within each group."""

    name = "group_arguments"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> list[Bounds] | None:
        return state.assessment.groups or None

    def size(self, observation: list[Bounds]) -> int:
        return len(observation) * (50 + len(observation[0].base.mean))

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[list[Bounds]]) -> Columns:
        bounds = [group for groups in observations for group in groups]
        columns = _interval_columns(segment, np.repeat(steps, len(segment.groups)).tolist(), bounds)
        return columns | {"group": group_names(segment, len(steps), len(segment.arguments))}


def _interval_columns(segment: Segment, steps: Sequence[int], bounds: Sequence[Bounds]) -> Columns:
    holders = joined(bounds, "base.holders")
    with np.errstate(invalid="ignore"):
        columns = {
            "step": np.repeat(steps, len(segment.arguments)),
            "argument": repeated(segment.arguments, len(steps)),
            "holders": holders,
            "believing": joined(bounds, "base.above_half") / holders,
            "doubting": joined(bounds, "base.below_half") / holders,
            "unconverged": holders - joined(bounds, "strength.holders"),
        }
    for prefix, intervals in (("", "base"), ("strength_", "strength")):
        for number in ("lower", "upper", "mean"):
            columns[prefix + number] = joined(bounds, f"{intervals}.{number}")
        for witness in ("lower_witness", "upper_witness"):
            columns[prefix + witness] = witnesses(segment, bounds, f"{intervals}.{witness}")
    return columns
