"""What becomes of the blanks in a table of opinions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from credalsim.core.arrays import Floats
from credalsim.core.framework import Framework
from credalsim.errors import InputError, Problem
from credalsim.scenario.agents.opinion_keys import POLICIES, OpinionsFile
from credalsim.scenario.reading.checker import Checker
from credalsim.scenario.reading.table import Table
from credalsim.words import counted, listed

MISSING = "the opinion is missing; say what to do with `missing`: a probability, `mean` or `drop`"


class Sheet(NamedTuple):
    """Agents x the framework's arguments, with NaN for a blank. `listed` marks the arguments that the table has."""

    names: list[str] | None
    opinions: Floats
    listed: Any
    place: Callable[[int, int], str]


def without_blanks(
    sheet: Sheet, keys: OpinionsFile, required: Any, framework: Framework, table: Table, checker: Checker
) -> tuple[list[str] | None, Floats]:
    names, opinions, account = sheet.names, sheet.opinions, checker.account
    blank = np.isnan(opinions) & required
    unrated = [framework.arguments[column] for column in np.flatnonzero(blank.all(axis=0))]
    if unrated and keys.unrated is not None:
        opinions[:, blank.all(axis=0)], blank[:, blank.all(axis=0)] = keys.unrated, False
        account.assumed.append(f"nobody rated {listed(unrated)}, where every opinion is {keys.unrated:g}")
    elif unrated and keys.missing in POLICIES:
        cause = f"nobody has an opinion on {listed(unrated)}; give the probability for that case as `unrated`"
        raise InputError(Problem(table.source, cause))
    if not (count := int(blank.sum())):
        return names, opinions
    if keys.missing is None:
        checker.add(Problem(sheet.place(*divmod(int(cell), len(required))), MISSING) for cell in np.flatnonzero(blank))
    elif keys.missing == "drop":
        kept = ~blank.any(axis=1)
        if not kept.any():
            raise InputError(Problem(table.source, "every agent has a blank, so `missing: drop` would leave nobody"))
        gone = [names[row] if names else f"row {row + 1}" for row in np.flatnonzero(~kept)]
        account.left_out.append(f"{counted(len(gone), 'agent')} with a blank: {listed(gone)}")
        return names and [name for name, stays in zip(names, kept, strict=True) if stays], opinions[kept]
    else:
        for column in np.flatnonzero(blank.any(axis=0)):
            own, gaps = opinions[:, column], blank[:, column]
            # Sorted, so that the order of the rows does not change the rounding.
            own[gaps] = np.sort(own[~gaps]).mean() if keys.missing == "mean" else keys.missing
        filler = "the mean of its argument" if keys.missing == "mean" else f"{keys.missing:g}"
        account.assumed.append(
            f"{count:,} of {blank.size:,} opinions ({count / blank.size:.1%}) are blank, and each takes {filler}"
        )
    return names, opinions
