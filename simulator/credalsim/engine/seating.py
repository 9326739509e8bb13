"""The seating in force, and when it gives way to another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim.rules import seating as rules
from credalsim.scenario.agents.network import Tables
from credalsim.scenario.agents.population import Group
from credalsim.scenario.streams import stream, stream_seed

SEATINGS_REMEMBERED = 64


@dataclass(frozen=True, eq=False)
class Seating:
    """Where the agents sit, and where they have sat.

    Attributes
    ----------
    keys, period
        What it was made for. The period is (step - 1) // every.
    number
        How many seatings came before it. Its draws are named by that.
    present
        The ids that it seats.
    table_of
        By id.
    earlier
        Ids x seatings: the latest tables before this one. An agent who was absent has a number of its own.
    """

    keys: Tables
    period: int
    number: int
    present: Ints
    table_of: Ints
    earlier: np.ndarray

    @classmethod
    def at(
        cls,
        step: int,
        keys: Tables,
        last: Seating | None,
        present: Ints,
        groups: Mapping[Group, slice],
        ids: int,
        seed: int,
    ) -> Seating:
        """The seating for a step: `last`, or that with room for who has come and gone, or a new one."""
        period = max(step - 1, 0) // keys.every if keys.every else 0
        if last is not None and (last.keys, last.period) == (keys, period):
            return last if np.array_equal(last.present, present) else last._filled(present, groups, seed)
        # Nobody has talked at the tables of step 0.
        if last is None or step <= 1:
            number, earlier = 0, np.empty((ids, 0), np.int32)
        else:
            latest = np.where(last.table_of == rules.UNSEATED, -1 - np.arange(ids), last.table_of).astype(np.int32)
            number, earlier = last.number + 1, np.column_stack([last.earlier[:, 1 - SEATINGS_REMEMBERED :], latest])
        return cls(keys, period, number, present, np.full(ids, rules.UNSEATED), earlier)._filled(present, groups, seed)

    def _filled(self, present: Ints, groups: Mapping[Group, slice], seed: int) -> Seating:
        name, size, kind = ("network", "seating", str(self.number)), self.keys.size, self.keys.seating
        draws = stream(seed, *name).random(len(self.table_of))[present]
        group_of = np.arange(len(groups)).repeat([rows.stop - rows.start for rows in groups.values()])
        tables = self.table_of[present]
        if kind == "by-group":
            tables = tables if rules.fits(tables, size) else rules.seat_by_group(draws, size, group_of)
        elif (tables != rules.UNSEATED).any():
            tables = rules.reseat_fewest(tables, draws, size)
            tables = rules.spread_groups(tables, group_of) if kind == "balanced" else tables
        elif kind == "balanced":
            earlier = self.earlier if len(present) == len(self.earlier) else self.earlier[present]
            key = np.uint64(stream_seed(seed, *name, "swaps") % 2**64)
            tables = rules.seat_balanced(draws, size, group_of, earlier, key)
        else:
            tables = rules.seat_at_random(draws, size)
        table_of = np.full(len(self.table_of), rules.UNSEATED)
        table_of[present] = tables
        return replace(self, present=present, table_of=table_of)
