"""The search for a few agents whose absence would put one argument or set ahead of another."""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.compiled import chunks
from credalsim.credal.set_keys import decode
from credalsim.credal.tails import Bounding

MOST_GROUPS_TRIED, MOST_CELLS_TRIED = 20_000, 20_000_000
CELLS_AT_ONCE = 250_000
MOST_BLOCKS = 100


class Contest(NamedTuple):
    """A leader and a follower, as the agents see them.

    Attributes
    ----------
    values
        A row of the agents' values for the leader and one for the follower, with NaN where an agent has none. Sets
        have two rows each, of the keys for their lower and upper bounds.
    overtakes
        Whether the follower is ahead, in many cases at once. It gets `values` as rows x cases x agents, with NaN for
        the absent, and how many are left in each case.
    bounding, by_mean
        How `overtakes` reduces the values, which says whose absence is worth trying.
    are_keys
        Whether the two are sets.
    """

    values: Floats
    overtakes: Callable[[Floats, Ints], Flags]
    bounding: Bounding
    by_mean: bool
    are_keys: bool


def fewest_absent(contest: Contest) -> tuple[Ints | None, bool]:
    """Find a small group whose absence turns a contest round.

    Parameters
    ----------
    contest
        The two, and how they are compared.

    Returns
    -------
    Ints or None
        The smallest group found.
    bool
        Whether it is certain that no smaller one will do.
    """
    search, agents = _Search(contest), contest.values.shape[1]
    best = min(search.peelings(), key=np.count_nonzero, default=None)
    if search.peeling_is_best:
        return None if best is None else np.flatnonzero(best), True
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
    def __init__(self, contest: Contest) -> None:
        self._contest, self._agents = contest, contest.values.shape[1]
        self._ends = contest.values if contest.are_keys else contest.values.repeat(2, axis=0)
        self._outermost_first = np.argsort(self._ends * np.array([[1], [-1], [1], [-1]]), axis=1, kind="stable")
        self._is_full = not np.isnan(contest.values).any()
        # Two means over the same agents differ by the mean of each one's difference, so the greatest go first.
        self.peeling_is_best = contest.by_mean and self._is_full and not contest.are_keys

    def works(self, absent: Flags) -> Flags:
        """For each row of absences. To be absent is to have no value, and not to be counted as present."""
        values = np.where(absent, np.nan, self._contest.values[:, None])
        return self._contest.overtakes(values, self._agents - np.count_nonzero(absent, axis=1))

    def telling(self, size: int) -> list[int]:
        """The agents worth trying in a group of this size.

        Where a bound is one agent's value, one who is far from all four ends is as good as another.
        """
        trim, coalition = self._contest.bounding
        if self._contest.by_mean or coalition or not self._is_full:
            return list(range(self._agents))
        outer = np.isin(np.arange(self._agents), self._outermost_first[:, : int(trim * self._agents) + 1 + size])
        outer[np.flatnonzero(~outer)[:size]] = True
        return np.flatnonzero(outer).tolist()

    def _depths(self) -> list[Ints]:
        """Orders in which to take agents: from some of the four ends at once, or by how they favour the leader."""
        values = self._ends
        if self._contest.are_keys:
            logs = decode(values)[1]
            values = np.exp(logs - np.fmax.reduce(logs, axis=None, initial=np.finfo(float).min))
        # How far each agent pulls each mean up.
        pulls = (values - np.nanmean(values, axis=1, keepdims=True)) / (~np.isnan(values)).sum(axis=1, keepdims=True)
        favour = np.array([1, 1, -1, -1]) @ np.nan_to_num(pulls)
        depths = [np.argsort(np.argsort(-favour, kind="stable"))]
        if not self.peeling_is_best:
            places = np.argsort(self._outermost_first, axis=1)
            depths += [places[list(ends)].min(axis=0) for size in range(1, 5) for ends in combinations(range(4), size)]
        return depths

    def peelings(self) -> Iterator[Flags]:
        """Take agents in each of several orders, until it works."""
        agents = self._agents
        ladder = np.unique(np.geomspace(1, agents, 4 * agents.bit_length()).round().astype(np.int64))
        ladder = np.unique(np.concatenate([ladder, agents - ladder]))[1:-1]
        most = agents
        for depth in self._depths():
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
