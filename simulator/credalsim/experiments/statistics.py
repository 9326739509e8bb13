"""Confidence intervals over replicates."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from credalsim.errors import QuestionError


def mean_with_interval(groups: Any, confidence: float = 0.95) -> pd.DataFrame:
    """Per group of a grouped series: the `mean` of its `n` numbers, and Student's interval from `low` to `high`."""
    count, mean = groups.count(), groups.mean()
    quantile = stdtrit((count - 1).where(count > 1), (1 + checked_confidence(confidence)) / 2)
    margin = quantile * groups.std() / np.sqrt(count)
    return pd.DataFrame({"mean": mean, "low": mean - margin, "high": mean + margin, "n": count})


def checked_confidence(confidence: float) -> float:
    """The level, if it is a share."""
    if not 0 < confidence < 1:
        raise QuestionError(f"the confidence is a share such as 0.95, not {confidence}")
    return confidence
