"""Means over replicates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit


def means(results: pd.DataFrame, measures: Sequence[str], confidence: float) -> pd.DataFrame:
    """With Student's t interval, which one replicate does not have. A failed run or a NaN counts as missing."""
    long = results.melt("point", list(measures), var_name="measure", value_name="_value").astype({"_value": float})
    groups = long.groupby(["point", "measure"], sort=False)["_value"]
    count, mean = groups.count(), groups.mean()
    margin = stdtrit((count - 1).where(count > 1), (1 + confidence) / 2) * groups.std() / np.sqrt(count)
    table = {"mean": mean, "low": mean - margin, "high": mean + margin, "n": count, "missing": groups.size() - count}
    return pd.DataFrame(table).reset_index()
