"""A measure's sensitivity indices, from its value in every run of a Sobol or Morris design."""

import numpy as np
import pandas as pd

from credalsim.errors import QuestionError
from credalsim.experiments.statistics import checked_confidence
from credalsim.experiments.sweeps.designs import Grid
from credalsim.experiments.sweeps.saved_plan import SavedPlan
from credalsim.words import counted


def sensitivity_indices(
    plan: SavedPlan, points: pd.DataFrame, results: pd.DataFrame, measure: str, confidence: float
) -> pd.DataFrame:
    """A row per varied path, for the mean over the planned replicates."""
    if isinstance(plan.design, Grid):
        raise QuestionError("sensitivity indices need a sobol or morris design, and this one is a grid")
    in_design = points.set_index("key")["point"][plan.rows["key"].to_pylist()]
    planned = results[results["replicate"] < plan.replicates]
    by_point = planned.groupby("point")[measure].agg(["mean", "count"]).reindex(in_design)
    if lacking := int((by_point["count"] != plan.replicates).sum()):
        raise QuestionError(f"the indices need {measure} from every run, and {counted(lacking, 'point')} lack it")
    if by_point["mean"].nunique() == 1 or not np.isfinite(by_point["mean"]).all():
        raise QuestionError(f"{measure} is the same at every point, or infinite at some, so it has no indices")
    shares = np.array(plan.rows["shares"].to_pylist())
    indices = plan.design.indices(shares, by_point["mean"].to_numpy(float), checked_confidence(confidence))
    return indices.set_axis(pd.Index(plan.paths, name="path"))
