"""What becomes of the blanks in a table of opinions."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats
from credalsim.argumentation.framework import Framework
from credalsim.errors import InputError, Problem
from credalsim.io.checker import Checker
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.table import Table
from credalsim.words import counted, listed

MISSING = "the opinion is missing; say what to do with `missing`: `abstain`, a probability, `mean` or `drop`"


class OpinionGrid(NamedTuple):
    """Agents x the framework's arguments, with NaN for a blank. `in_table` marks the arguments that the table has."""

    names: list[str] | None
    opinions: Floats
    in_table: Flags
    place: Callable[[int, int], str]
    groups: list[str] | None
    """Each agent's, if a column gives them."""


def settle_blanks(
    grid: OpinionGrid, keys: OpinionsFile, required: Flags, framework: Framework, table: Table, checker: Checker
) -> OpinionGrid:
    """Apply a table's `unrated` and `missing`, and note what they did.

    Parameters
    ----------
    grid
        As read. Its opinions may be changed in place.
    keys
        With the policies.
    required
        The arguments whose blanks they concern.
    framework, table
        For the names in messages.
    checker
        Takes the notes, and a problem for each blank where there is no policy.

    Returns
    -------
    OpinionGrid
        In which a NaN that is left on a required argument means no opinion.
    """
    opinions, report = grid.opinions, checker.report
    is_unrated = np.isnan(opinions).all(axis=0) & required
    unrated = list(compress(framework.arguments, is_unrated))
    if unrated and keys.unrated is not None:
        opinions[:, is_unrated] = keys.unrated
        required = required & ~is_unrated
        report.assumed.append(f"nobody rated {listed(unrated)}, where every opinion is {keys.unrated:g}")
    elif unrated and keys.missing in ("mean", "drop"):
        cause = f"nobody has an opinion on {listed(unrated)}; give the probability for that case as `unrated`"
        raise InputError(Problem(table.source, cause))

    blank = np.isnan(opinions) & required
    # In a frame or an array, NaN already says that there is no opinion.
    if not blank.any() or (keys.missing is None and table.lines is None):
        return grid
    if keys.missing is None:
        others = f". In all, {blank.sum():,} are missing" if blank.sum() > 1 else ""
        checker.problems.append(Problem(grid.place(*divmod(int(blank.argmax()), len(required))), MISSING + others))
        return grid
    if keys.missing == "drop":
        return _without_agents(grid, np.asarray(blank.any(axis=1)), table, checker)

    if keys.missing == "abstain":
        outcome = "count as no opinion"
    else:
        outcome = "each takes the mean of its argument" if keys.missing == "mean" else f"each takes {keys.missing:g}"
        for column in np.flatnonzero(blank.any(axis=0)):
            own, gaps = opinions[:, column], blank[:, column]
            # Sorted, so that the order of the rows does not change the rounding.
            own[gaps] = np.sort(own[~gaps]).mean() if keys.missing == "mean" else keys.missing
    count, cells = int(blank.sum()), len(opinions) * int(required.sum())
    report.assumed.append(f"{count:,} of {cells:,} opinions ({count / cells:.1%}) are blank, and {outcome}")
    return grid


def _without_agents(grid: OpinionGrid, dropped: Flags, table: Table, checker: Checker) -> OpinionGrid:
    if dropped.all():
        raise InputError(Problem(table.source, "every agent has a blank, so `missing: drop` would leave nobody"))
    gone = [grid.names[row] if grid.names else f"row {row + 1}" for row in np.flatnonzero(dropped)]
    checker.report.left_out.append(f"{counted(len(gone), 'agent')} with a blank: {listed(gone)}")
    names, groups = (None if own is None else list(compress(own, ~dropped)) for own in (grid.names, grid.groups))
    return grid._replace(names=names, opinions=grid.opinions[~dropped], groups=groups)
