"""The search for a few agents whose absence would put one argument or set ahead of another."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints, chunks
from credalsim.credal.bounding import Bounding
from credalsim.credal.explanation.records import Counterfactual
from credalsim.credal.set_keys import decode
from credalsim.credal.snapshot import Snapshot
from credalsim.words import counted, listed

MOST_GROUPS_TRIED, MOST_CELLS_TRIED = 20_000, 20_000_000
CELLS_AT_ONCE = 250_000
MOST_BLOCKS = 100
NOT_A_RERUN = "In a rerun the others would move too: `flip` and `what-if` run the alternatives."


class RankedPair(NamedTuple):
    """A leader and a follower, as the agents see them.

    Attributes
    ----------
    leader, follower
        Their ids or labels.
    values
        A row of the agents' values for the leader and one for the follower, with NaN where an agent has none. Sets
        have two rows each, of the keys for their lower and upper bounds.
    overtakes
        Whether the follower is ahead, in many cases at once. It gets `values` as rows x cases x agents, with NaN for
        the absent, and how many are left in each case.
    bounding, by_mean
        How `overtakes` reduces the values, which says whose absence is worth trying.
    are_sets
        Whether the two are sets.
    """

    leader: str
    follower: str
    values: Floats
    overtakes: Callable[[Floats, Ints], Flags]
    bounding: Bounding
    by_mean: bool
    are_sets: bool


def find_counterfactual(
    pair: RankedPair, snapshot: Snapshot, outcome_in: Callable[[Snapshot], str | None]
) -> tuple[Counterfactual | None, str]:
    """Find a small group of agents whose absence puts the follower ahead.

    Parameters
    ----------
    pair
        The two, and how they are compared.
    snapshot
        The step, with everyone present.
    outcome_in
        Works the two out afresh in a snapshot, as a check on the search. It words how they then stand, or gives None
        if the follower is not ahead.

    Returns
    -------
    Counterfactual or None
        The smallest group found.
    str
        A sentence that names it, or says that there is none.
    """
    absent, is_certain = _fewest_absent(pair)
    outcome = None if absent is None else outcome_in(snapshot.without_agents(absent))
    if absent is None or outcome is None:
        start = "There is no group of agents" if is_certain and absent is None else "No group of agents was found"
        return None, f"{start} whose absence would put {pair.follower} ahead of {pair.leader}."
    names = [snapshot.agents[row] for row in absent]
    size = f"{counted(len(names), 'agent')}, the fewest {'possible' if is_certain else 'found'}"
    sentence = f"Without {listed(names)} ({size}), and with the others' opinions as they are, {outcome}. {NOT_A_RERUN}"
    return Counterfactual(names, pair.follower, pair.leader, is_certain), sentence


def _fewest_absent(pair: RankedPair) -> tuple[Ints | None, bool]:
    """The smallest group found, and whether no smaller one will do. A greedy search, then an exhaustive one."""
    search, agents = _AbsenceSearch(pair), pair.values.shape[1]
    greedy = min(search.greedy_groups(), key=np.count_nonzero, default=None)
    best = None if greedy is None else np.flatnonzero(greedy if search.greedy_is_best else search.pruned(greedy))
    if search.greedy_is_best:
        return best, True
    budget = min(MOST_GROUPS_TRIED, MOST_CELLS_TRIED // agents)
    for size in range(1, agents if best is None else len(best)):
        budget -= comb(agents, size)
        if budget < 0:
            return best, False
        groups = np.array(list(combinations(search.candidates(size), size)))
        for rows in chunks(0, len(groups), CELLS_AT_ONCE // agents):
            absent = np.zeros((len(groups[rows]), agents), bool)
            np.put_along_axis(absent, groups[rows], True, axis=1)
            reverses = search.reverses(absent)
            if reverses.any():
                return groups[rows][reverses.argmax()], True
    return best, True


class _AbsenceSearch:
    def __init__(self, pair: RankedPair) -> None:
        self._pair, self._agents = pair, pair.values.shape[1]
        # What sets each of the four ends: the leader's lower and upper bound, then the follower's.
        self._ends = pair.values if pair.are_sets else pair.values.repeat(2, axis=0)
        self._all_hold = not np.isnan(pair.values).any()
        # Two means over the same agents differ by the mean of each one's difference, so the greatest go first.
        self.greedy_is_best = pair.by_mean and self._all_hold and not pair.are_sets

    @cached_property
    def _outermost_first(self) -> Ints:
        return np.argsort(self._ends * np.array([[1], [-1], [1], [-1]]), axis=1, kind="stable")

    def reverses(self, absent: Flags) -> Flags:
        """Whether each row of absences puts the follower ahead. The absent have no value, and are not counted."""
        values = np.where(absent, np.nan, self._pair.values[:, None])
        return self._pair.overtakes(values, self._agents - np.count_nonzero(absent, axis=1))

    def candidates(self, size: int) -> list[int]:
        """The agents worth trying in a group of this size.

        Where a bound is one agent's value, one who is far from all four ends is as good as another.
        """
        trim, coalition = self._pair.bounding
        if self._pair.by_mean or coalition or not self._all_hold:
            return list(range(self._agents))
        outer = np.isin(np.arange(self._agents), self._outermost_first[:, : int(trim * self._agents) + 1 + size])
        outer[np.flatnonzero(~outer)[:size]] = True
        return np.flatnonzero(outer).tolist()

    def _orders(self) -> list[Ints]:
        """Each agent's place in some orders: by how it favours the leader, or from some of the four ends at once."""
        values = self._ends
        if self._pair.are_sets:
            logs = decode(values)[1]
            values = np.exp(logs - np.fmax.reduce(logs, axis=None, initial=np.finfo(float).min))
        # How much each agent adds to each mean.
        holders = (~np.isnan(values)).sum(axis=1, keepdims=True)
        contributions = (values - np.nanmean(values, axis=1, keepdims=True)) / holders
        favour = np.array([1, 1, -1, -1]) @ np.nan_to_num(contributions)
        orders = [np.argsort(np.argsort(-favour, kind="stable"))]
        if not self.greedy_is_best:
            places = np.argsort(self._outermost_first, axis=1)
            orders += [places[list(ends)].min(axis=0) for size in range(1, 5) for ends in combinations(range(4), size)]
        return orders

    def greedy_groups(self) -> Iterator[Flags]:
        """Take agents in each of several orders, until the follower is ahead."""
        agents = self._agents
        cutoffs = np.unique(np.geomspace(1, agents, 4 * agents.bit_length()).round().astype(np.int64))
        cutoffs = np.unique(np.concatenate([cutoffs, agents - cutoffs]))[1:-1]
        most = agents
        for order in self._orders():
            for batch in chunks(0, int(cutoffs.searchsorted(most, side="right")), CELLS_AT_ONCE // agents):
                reverses = self.reverses(order < cutoffs[batch, None])
                if reverses.any():
                    first = batch.start + int(reverses.argmax())
                    absent = order < self._least_cutoff(order, cutoffs[first - 1] if first else 0, cutoffs[first])
                    most = min(most, np.count_nonzero(absent))
                    yield absent
                    break

    def _least_cutoff(self, order: Ints, fails: int, succeeds: int) -> int:
        while succeeds - fails > 1:
            middle = (fails + succeeds) // 2
            fails, succeeds = (fails, middle) if self.reverses(order[None] < middle)[0] else (middle, succeeds)
        return succeeds

    def pruned(self, absent: Flags) -> Flags:
        """Bring back those who were not needed, in ever smaller blocks."""
        members = np.flatnonzero(absent)
        size = len(members) // 2
        while size and len(members) <= MOST_BLOCKS * size:
            for block in chunks(0, len(members), size):
                fewer = absent.copy()
                fewer[members[block]] = False
                absent = fewer if self.reverses(fewer[None])[0] else absent
            members, size = np.flatnonzero(absent), size // 2
        return absent
