"""The measures of an argument by which runs are compared."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credalsim.engine.simulation import Simulation
from credalsim.errors import QuestionError, unknown
from credalsim.results.tables import SCHEMAS, TEXT

VERDICT_MEASURES = ("accepted", "rejected")
MEASURES = [*(column.name for column in list(SCHEMAS["arguments"])[1:] if column.type != TEXT), *VERDICT_MEASURES]


def checked_measures(measures: str | Iterable[str]) -> list[str]:
    """Numeric columns of the arguments table, or `accepted` or `rejected`."""
    names = [measures] if isinstance(measures, str) else list(dict.fromkeys(measures))
    for name in names:
        if name not in MEASURES:
            raise QuestionError(unknown("measure", name, MEASURES))
    return names


def measured(arguments: pa.Table, measures: Iterable[str]) -> pd.DataFrame:
    """Rows of the arguments table as numbers, by step and argument. A verdict counts 1 where it is given."""
    columns = {name: _numbers(arguments, name) for name in measures}
    index = pd.MultiIndex.from_arrays([arguments[name].to_numpy() for name in ("step", "argument")])
    return pd.DataFrame(columns, index.set_names(["step", "argument"]), dtype=np.float64)


def last_values(simulation: Simulation, argument: str, measures: Sequence[str]) -> list[float]:
    """Some measures of one argument at the latest step. They are NaN if it is still private."""
    column = simulation.state.framework.index.get(argument)
    if column is None:
        return [np.nan] * len(measures)
    arguments = simulation.latest_table("arguments")
    return [float(_numbers(arguments, name)[column]) for name in measures]


def _numbers(arguments: pa.Table, measure: str) -> Any:
    if measure in VERDICT_MEASURES:
        return pc.equal(arguments["verdict"], measure).to_numpy()
    return arguments[measure].to_numpy()
