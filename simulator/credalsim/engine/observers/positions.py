"""The tables of the positions in each dispute: among everyone, and within each group."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from credalsim._kernels.arrays import DECIMALS, Floats, Ints
from credalsim.credal.assessor import GROUPS, OVERALL, Assessed, Findings
from credalsim.engine.observers.base import Columns, GraphObserver
from credalsim.engine.observers.columns import group_names, repeated, set_columns
from credalsim.engine.segment import Segment
from credalsim.engine.state import State
from credalsim.results.tables import SCHEMAS


class PositionObserver(GraphObserver):
    """Each position's bounds, its share of the voters, and its rank in its dispute."""

    name = "positions"
    schema = SCHEMAS[name]
    spans = OVERALL

    def observe(self, state: State) -> Findings | None:
        return state.findings if state.findings.shares[self.spans] else None

    def size(self, observation: Findings) -> int:
        return len(observation.shares[self.spans]) * len(observation.layout.positions.lows)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Findings]) -> Columns:
        catalogue, assessed = segment.catalogue, Assessed(observations, self.spans)
        shares, voters = assessed.shares
        sizes = np.tile([len(dispute.positions) for dispute in catalogue.disputes], assessed.rows)
        labels = [position.label for position in catalogue.positions]
        return {
            **set_columns(segment, np.repeat(steps, assessed.rows // len(steps)), labels, assessed, assessed.positions),
            "semantics": repeated([position.semantics for position in catalogue.positions], assessed.rows),
            "dispute": repeated([position.dispute for position in catalogue.positions], assessed.rows),
            "share": shares,
            "voters": voters,
            "rank": pa.array(_ranks_within(shares, sizes), mask=np.isnan(shares)),
        }


class GroupPositionObserver(PositionObserver):
    """The same within each group."""

    name = "group_positions"
    schema = SCHEMAS[name]
    spans = GROUPS

    def alike(self, segment: Segment) -> Segment:
        return segment

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Findings]) -> Columns:
        groups = group_names(segment, len(steps), len(segment.catalogue.positions))
        return super().columns(segment, steps, observations) | {"group": groups}


def _ranks_within(shares: Floats, sizes: Ints) -> Ints:
    """One more than the number of greater shares, within each run of so many."""
    dispute = np.arange(len(sizes)).repeat(sizes)
    # One whole number orders by dispute, and then by falling share.
    keys = dispute * (10**DECIMALS + 1) - np.rint(np.nan_to_num(shares) * 10**DECIMALS).astype(np.int64)
    first_rows = sizes.cumsum() - sizes
    ranks: Ints = np.sort(keys).searchsorted(keys) - first_rows[dispute] + 1
    return ranks
