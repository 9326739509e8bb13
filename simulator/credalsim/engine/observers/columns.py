"""Making table columns from many steps' arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from credalsim._kernels.arrays import Floats, Ints
from credalsim.credal.assessor import Assessed
from credalsim.credal.bounding import NO_WITNESS
from credalsim.credal.ranking import UNRANKED
from credalsim.credal.set_keys import SetBounds
from credalsim.engine.segment import Segment

SET_NUMBERS = ("lower", "upper", "mean", "log_lower", "log_upper", "log_mean", "holders")


def repeated(values: Sequence[Any] | pa.Array, times: int, kind: pa.DataType | None = None) -> pa.Array:
    """All the values, and then all of them again, so many times. They are text unless `kind` says otherwise."""
    return pa.concat_arrays([pa.array(values, kind or pa.string()) if isinstance(values, Sequence) else values] * times)


def rank_column(ranks: Ints) -> pa.Array:
    """Missing where there is no rank."""
    return _missing_at(ranks, UNRANKED)


def count_column(counts: Floats) -> pa.Array:
    """Whole numbers, missing in place of NaN."""
    return _missing_at(np.fmax(counts, -1).astype(np.int64), -1)


def witness_column(segment: Segment, assessed: Assessed, rows: Ints) -> pa.Array:
    """Agents' names, missing where no agent sets the bound."""
    return segment.names.take(pa.array(assessed.ids_of(rows), mask=rows == NO_WITNESS))


def set_columns(
    segment: Segment, steps: Sequence[int] | Ints, labels: Sequence[str], assessed: Assessed, bounds: SetBounds
) -> dict[str, Any]:
    """What all tables of sets have."""
    return {
        "step": np.repeat(steps, len(labels)),
        "extension": repeated(labels, len(steps)),
        "size": np.tile(np.array([len(segment.catalogue.members[label]) for label in labels], np.int64), len(steps)),
        **{name: getattr(bounds, name) for name in SET_NUMBERS},
        **{
            name: witness_column(segment, assessed, getattr(bounds, name))
            for name in ("lower_witness", "upper_witness")
        },
    }


def group_names(segment: Segment, steps: int, rows_per_group: int) -> pa.Array:
    """The `group` column of a table that has so many rows for each group at each step."""
    each = np.tile(np.arange(len(segment.groups)).repeat(rows_per_group), steps)
    return pa.array(list(segment.groups), pa.string()).take(each)


def _missing_at(values: Ints, marker: int) -> pa.Array:
    return pa.array(values, mask=values == marker)
