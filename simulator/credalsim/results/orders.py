"""The two partial orders of one step's arguments, as tables."""

from typing import Any

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import VALUES_PER_CHUNK, Flags, Ints, chunks
from credalsim.credal.intervals import EXTREMES
from credalsim.credal.orders import dominates, unanimously_above
from credalsim.credal.snapshot import Snapshot

ORDERS = ("dominates", "unanimously_above")
# A crowd of several times as many is first judged by these.
FIRST_AGENTS = 4096


def _orders(table: pd.DataFrame, snapshot: Snapshot | str, rows: Ints) -> dict[str, Flags]:
    found = {"dominates": dominates(table["strength_lower"].to_numpy(), table["strength_upper"].to_numpy(), rows)}
    if isinstance(snapshot, Snapshot):
        found["unanimously_above"] = unanimously_above(snapshot.strengths, rows)
    return found


def settles_unanimity(table: pd.DataFrame, some: Snapshot, rows: Ints) -> bool:
    """Whether some of the agents give the same answers as everyone would, for some rows against all.

    One dissenter among them settles a pair. So does their agreement, if the whole crowd's extremes do not overlap.
    """
    held = (~np.isnan(some.strengths)).astype(np.float32)
    for chunk in chunks(0, len(rows), 40 * VALUES_PER_CHUNK // len(table)):
        found = _orders(table, some, rows[chunk])
        is_judged = held[rows[chunk]] @ held.T > 0
        is_proved = found["dominates"] & (some.bounding == EXTREMES)
        if not (is_judged & (is_proved | ~found["unanimously_above"])).all():
            return False
    return True


def with_order_counts(table: pd.DataFrame, snapshot: Snapshot | str, rows: Ints) -> pd.DataFrame:
    """Some rows of one step's arguments, with how many others each is above in the two partial orders."""
    counts: dict[str, list[Any]] = {}
    for chunk in chunks(0, len(rows), 40 * VALUES_PER_CHUNK // len(table)):
        for name, above in _orders(table, snapshot, rows[chunk]).items():
            counts.setdefault(name, []).extend(above.sum(axis=1).tolist())
    chosen = table.iloc[rows].reset_index(drop=True)
    for name in ORDERS:
        chosen[name] = pd.Series(counts.get(name), chosen.index, "Int64").mask(chosen["rank"].isna())
    return chosen


def ordered_pairs(table: pd.DataFrame, snapshot: Snapshot | str) -> pd.DataFrame:
    """Each pair of one step's arguments that is in either partial order."""
    found = _orders(table, snapshot, np.arange(len(table)))
    above, below = np.nonzero(np.logical_or.reduce(list(found.values())))
    names = table["argument"].to_numpy()
    pairs = pd.DataFrame({"argument": names[above], "other": names[below]})
    for name in ORDERS:
        pairs[name] = found[name][above, below] if name in found else pd.Series(None, pairs.index, "boolean")
    return pairs
