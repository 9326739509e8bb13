"""The tables of the positions in each dispute: among everyone, and within each group."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from credalsim._kernels.arrays import DECIMALS, Floats, Ints
from credalsim.credal.assessor import GROUPS, Assessed, Findings
from credalsim.engine.measurements import Measurements
from credalsim.engine.observers.base import Columns, GroupObserver, MeasurementObserver
from credalsim.engine.observers.columns import group_names, repeated, set_columns
from credalsim.engine.segment import Segment
from credalsim.engine.state import State
from credalsim.results.tables import SCHEMAS


class PositionObserver(MeasurementObserver):
    """Each position's bounds, its share of the voters, and its rank in its dispute."""

    name = "positions"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> Measurements | None:
        return state.measurements if state.findings.votes else None

    def size(self, observation: Measurements) -> int:
        return len(observation.findings.layout.positions.lows)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Measurements]) -> Columns:
        return _position_columns(segment, steps, self.measured(segment, observations).assessed)


class GroupPositionObserver(GroupObserver):
    """The same within each group."""

    name = "group_positions"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> Findings | None:
        return state.findings if state.findings.votes else None

    def size(self, observation: Findings) -> int:
        return observation.groups * len(observation.layout.positions.lows)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Findings]) -> Columns:
        columns = _position_columns(segment, np.repeat(steps, len(segment.groups)), Assessed(observations, GROUPS))
        return columns | {"group": group_names(segment, len(steps), len(segment.catalogue.positions))}


def _position_columns(segment: Segment, steps: Sequence[int] | Ints, assessed: Assessed) -> Columns:
    catalogue, (shares, voters) = segment.catalogue, assessed.shares
    sizes = np.tile([len(dispute.positions) for dispute in catalogue.disputes], len(steps))
    labels = [position.label for position in catalogue.positions]
    return {
        **set_columns(segment, steps, labels, assessed, assessed.positions),
        "semantics": repeated([position.semantics for position in catalogue.positions], len(steps)),
        "dispute": repeated([position.dispute for position in catalogue.positions], len(steps)),
        "share": shares,
        "voters": voters,
        "rank": pa.array(_ranks_within(shares, sizes), mask=np.isnan(shares)),
    }


def _ranks_within(shares: Floats, sizes: Ints) -> Ints:
    """One more than the number of greater shares, within each run of so many."""
    dispute = np.arange(len(sizes)).repeat(sizes)
    # One whole number orders by dispute, and then by falling share.
    keys = dispute * (10**DECIMALS + 1) - np.rint(np.nan_to_num(shares) * 10**DECIMALS).astype(np.int64)
    first_rows = sizes.cumsum() - sizes
    ranks: Ints = np.sort(keys).searchsorted(keys) - first_rows[dispute] + 1
    return ranks
