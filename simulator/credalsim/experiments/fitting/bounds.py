"""The bounds and the spread of each panel on each item: before, as observed afterwards, and as simulated."""

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Floats
from credalsim.credal.bounding import Bounding
from credalsim.credal.intervals import intervals
from credalsim.experiments.fitting.sittings import Sittings

# The bounds are means over the draws, which need fewer than a score does.
MOST_DRAWS = 100


def extremes(values: Floats, sittings: Sittings) -> tuple[Floats, Floats]:
    """The least and the greatest value of each item in each sitting, for each column of values."""
    return np.minimum.reduceat(values, sittings.starts), np.maximum.reduceat(values, sittings.starts)


def bounds_table(sittings: Sittings, draws: Floats, answers: pd.DataFrame, coalition: float) -> pd.DataFrame:
    """A row per panel, item, round and source, over those who were scored. `answers` has the codes' names."""
    revisions, starts = sittings.revisions, sittings.starts
    sizes = np.diff(starts, append=len(sittings))
    later_rounds = np.array([own.round + 1 for own in sittings.each])[revisions.sitting]
    codes = {"panel": revisions.panel, "item": revisions.item, "round": later_rounds}
    labels = {name: answers[name].cat.categories[own[starts]] for name, own in codes.items()}
    sources = {
        "before": revisions.before[:, None],
        "observed": revisions.after[:, None],
        "simulated": draws[:, :MOST_DRAWS],
    }
    tables = []
    for source, values in sources.items():
        measures = np.empty((4, len(starts)))
        for size in np.unique(sizes):
            # Sets x draws x people.
            sets = values[starts[sizes == size, None] + np.arange(size)].transpose(0, 2, 1)
            found = intervals(sets.reshape(-1, size), Bounding(coalition=coalition))
            by_draw = found.lower, found.upper, found.mean, sets.std(axis=2)
            measures[:, sizes == size] = [own.reshape(sets.shape[:2]).mean(axis=1) for own in by_draw]
        columns = dict(zip(("lower", "upper", "mean", "spread"), measures, strict=True))
        tables.append(pd.DataFrame({**labels, "source": source, "holders": sizes, **columns}))
    return pd.concat(tables, ignore_index=True)
