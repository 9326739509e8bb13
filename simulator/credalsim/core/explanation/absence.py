"""The search for a few agents whose absence would put one interval ahead of another."""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb

import numpy as np

from credalsim.core.arrays import Flags, Floats, Ints
from credalsim.core.credal import trimmed_count
from credalsim.core.machine.compiled import chunks

# From the leader's lower and upper bounds and the follower's, in many cases at once: is the follower now ahead?
Overtakes = Callable[[Floats, Floats, Floats, Floats], Flags]

MOST_GROUPS_TRIED, MOST_CELLS_TRIED = 20_000, 20_000_000
CELLS_AT_ONCE = 500_000
MOST_BLOCKS = 100


def fewest_absent(values: Floats, trim: float, overtakes: Overtakes) -> tuple[Ints | None, bool]:
    """The smallest group found, and whether all smaller ones were tried.

    `values` has four rows: what each agent gives to each of the four bounds.
    """
    search, agents = _Search(values, trim, overtakes), values.shape[1]
    best = min(search.peelings(), key=np.count_nonzero, default=None)
    best = None if best is None else search.pruned(best)
    budget = min(MOST_GROUPS_TRIED, MOST_CELLS_TRIED // agents)
    for size in range(1, agents if best is None else np.count_nonzero(best)):
        budget -= comb(agents, size)
        if budget < 0:
            return None if best is None else np.flatnonzero(best), False
        groups = np.array(list(combinations(search.telling(size), size)))
        for rows in chunks(0, len(groups), CELLS_AT_ONCE // agents):
            absent = np.zeros((len(groups[rows]), agents), bool)
            np.put_along_axis(absent, groups[rows], True, axis=1)
            if (works := search.works(absent)).any():
                return groups[rows][works.argmax()], True
    return None if best is None else np.flatnonzero(best), True


class _Search:
    def __init__(self, values: Floats, trim: float, overtakes: Overtakes) -> None:
        self._values, self._trim, self._overtakes = values, trim, overtakes
        self._outermost_first = np.argsort(values * np.array([[1], [-1], [1], [-1]]), axis=1, kind="stable")

    def works(self, absent: Flags) -> Flags:
        """For each row of absences."""
        left = absent.shape[1] - absent.sum(axis=1)
        dropped, bounds = trimmed_count(self._trim, left)[:, None], []
        for values, order in zip(self._values, self._outermost_first, strict=True):
            passed = np.cumsum(~absent.take(order, axis=1), axis=1, dtype=np.int32)
            bounds.append(values[order[(passed > dropped).argmax(axis=1)]])
        works: Flags = self._overtakes(*bounds) & (left > 0)
        return works

    def telling(self, size: int) -> list[int]:
        """The agents worth trying in a group of this size. One who is far from all four ends is as good as another."""
        agents = self._values.shape[1]
        outer = np.isin(np.arange(agents), self._outermost_first[:, : trimmed_count(self._trim, agents) + size])
        outer[np.flatnonzero(~outer)[:size]] = True
        return np.flatnonzero(outer).tolist()

    def peelings(self) -> Iterator[Flags]:
        """Take agents from some of the four ends at once, or those who most favour the leader, until it works."""
        agents = self._values.shape[1]
        places = np.argsort(self._outermost_first, axis=1)
        depths = [places[list(ends)].min(axis=0) for size in range(1, 5) for ends in combinations(range(4), size)]
        with np.errstate(invalid="ignore"):
            depths.append(np.argsort(np.argsort(self._values[2] - self._values[0], kind="stable")))
        ladder = np.unique(np.geomspace(1, agents, 4 * agents.bit_length()).round().astype(np.int64))
        ladder = np.unique(np.concatenate([ladder, agents - ladder]))[1:-1]
        most = agents
        for depth in depths:
            for rungs in chunks(0, int(ladder.searchsorted(most, side="right")), CELLS_AT_ONCE // agents):
                if (works := self.works(depth < ladder[rungs, None])).any():
                    rung = rungs.start + int(works.argmax())
                    absent = depth < self._shallowest(depth, ladder[rung - 1] if rung else 0, ladder[rung])
                    most = min(most, np.count_nonzero(absent))
                    yield absent
                    break

    def _shallowest(self, depth: Ints, fails: int, succeeds: int) -> int:
        while succeeds - fails > 1:
            middle = (fails + succeeds) // 2
            fails, succeeds = (fails, middle) if self.works(depth[None] < middle)[0] else (middle, succeeds)
        return succeeds

    def pruned(self, absent: Flags) -> Flags:
        """Bring back those who were not needed, in ever smaller blocks."""
        members = np.flatnonzero(absent)
        size = len(members)
        while size > 1 and len(members) <= MOST_BLOCKS * (size := size // 2):
            for block in chunks(0, len(members), size):
                fewer = absent.copy()
                fewer[members[block]] = False
                absent = fewer if self.works(fewer[None])[0] else absent
            members = np.flatnonzero(absent)
        return absent
