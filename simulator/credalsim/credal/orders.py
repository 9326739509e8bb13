"""The two partial orders on arguments that need no criterion. A missing strength is in neither."""

import numpy as np

from credalsim._kernels.arrays import LEVELS, Flags, Floats, Ints
from credalsim._kernels.compiled import kernel
from credalsim._kernels.threads import parallel_for
from credalsim.credal.ranking import rounded


def dominates(lower: Floats, upper: Floats, rows: Ints) -> Flags:
    """Some arguments x all: whether the first's whole interval lies above the second's.

    >>> dominates(np.array([0.6, 0.1, 0.5]), np.array([0.9, 0.5, 0.6]), np.array([0])).tolist()
    [[False, True, False]]
    """
    return rounded(lower[rows, None]) > rounded(upper)


def unanimously_above(strengths: Floats, rows: Ints) -> Flags:
    """Some arguments x all: whether some agents have a strength for both, and each finds the first stronger."""
    above = dominates(strengths.min(axis=1), strengths.max(axis=1), rows)
    parallel_for(_compare_agents, range(len(rows)), 10 * above.size, strengths, rows, above)
    return above


@kernel
def _compare_agents(start: int, stop: int, strengths: Floats, rows: Ints, above: Flags) -> None:
    for row in range(start, stop):
        for other in range(len(strengths)):
            for agent in range(0 if above[row, other] else strengths.shape[1]):
                lead = np.rint(strengths[rows[row], agent] * LEVELS) - np.rint(strengths[other, agent] * LEVELS)
                if not np.isnan(lead):
                    above[row, other] = lead > 0
                    if lead <= 0:
                        break
