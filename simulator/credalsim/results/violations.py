"""One step's violations of the rationality constraint, as a table."""

import numpy as np
import pandas as pd

from credalsim.argumentation.framework import Framework
from credalsim.credal.rationality import violations


def violation_table(framework: Framework, opinions: pd.DataFrame) -> pd.DataFrame:
    """A row for each agent and attack of which it believes both ends, in the order of the agents."""
    grid, index = opinions.to_numpy(), framework.index
    found = list(violations(framework, grid.T))
    ends = np.array([[index[link.source], index[link.target]] for link, _ in found], int).reshape(-1, 2)
    rows = np.concatenate([np.empty(0, int), *(agents for _, agents in found)])
    order = rows.argsort(kind="stable")
    attackers, targets = ends.repeat([len(agents) for _, agents in found], axis=0)[order].T
    rows, ids = rows[order], opinions.columns
    table = pd.DataFrame({"agent": opinions.index[rows], "attacker": ids[attackers], "target": ids[targets]})
    return table.assign(attacker_opinion=grid[rows, attackers], target_opinion=grid[rows, targets])
