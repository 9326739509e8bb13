"""How the agents divide among the positions of each dispute."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints, pack
from credalsim._kernels.compiled import kernel
from credalsim._kernels.reductions import column_sums
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.catalogue import DisputedSets
from credalsim.argumentation.framework import Framework

AGENTS_PER_TILE = 128
# Each block of agents has its own totals, so that no sum depends on the threads.
MOST_BLOCKS = 16


class Shares(NamedTuple):
    """For each position, in the order of the step's rows in the `positions` table.

    Attributes
    ----------
    share
        Of the voters, or NaN if there is none.
    voters
        How many agents have an opinion on some argument of its dispute.

    Examples
    --------
    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.9, "b": 0.2}, "bob": {"a": 0.5, "b": 0.5}}}}
    >>> scenario = {"arguments": ["a", "b"], "attacks": [["a", "b"], ["b", "a"]], "agents": agents}
    >>> credalsim.DeliberationModel(scenario).assessment.overall.shares
    Shares(share=array([0.75, 0.25]), voters=array([2, 2]))
    """

    share: Floats
    voters: Ints


def shares_of(counts: Sequence[Floats]) -> Shares:
    """From some of `ShareCounter`'s counts, end to end."""
    if not counts:
        return Shares(np.empty(0), np.empty(0, np.int64))
    votes, voters = np.concatenate(counts).reshape(-1, 2).T
    return Shares(votes / np.where(voters, voters, np.nan), voters.astype(np.int64))


class ShareCounter:
    """Each voter goes to the position with the greatest sum of p - 0.5 over the members that it holds.

    It splits evenly among those within 1e-12 of that. Unlike a bound, a share does not punish a position for its size.
    """

    def __init__(self, framework: Framework, disputes: Sequence[DisputedSets]) -> None:
        place = framework.id_order.tolist()

        def columns(names: frozenset[str]) -> list[int]:
            return sorted(map(framework.index.__getitem__, names), key=place.__getitem__)

        self._first_rows = np.cumsum([0, *(len(dispute.positions) for dispute in disputes)], dtype=np.int64)
        self._positions = int(self._first_rows[-1])
        self._arguments = pack([columns(dispute.arguments) for dispute in disputes])
        self._members = pack([columns(members) for members in chain.from_iterable(d.positions for d in disputes)])

    def count(self, credal: Floats, spans: Ints) -> list[Floats]:
        """For each span of agents, each position's votes and then its voters. With no disputes the list is empty."""
        return [self._among(credal, first, end) for first, end in spans.tolist()] if self._positions else []

    def _among(self, credal: Floats, first: int, end: int) -> Floats:
        blocks = min(MOST_BLOCKS, -(-(end - first) // AGENTS_PER_TILE))
        counts = np.zeros((blocks, 2 * self._positions))
        work = (end - first) * (len(self._members.items) + 4 * self._positions)
        layout = self._first_rows, *self._arguments, *self._members
        parallel_for(_count_votes, range(blocks), work, credal, first, end, *layout, counts)
        return column_sums(counts)


@kernel
def _count_votes(
    start: int,
    stop: int,
    credal: Floats,
    first: int,
    end: int,
    first_rows: Ints,
    argument_starts: Ints,
    arguments: Ints,
    member_starts: Ints,
    members: Ints,
    counts: Floats,
) -> None:
    most_positions = 0
    for dispute in range(len(first_rows) - 1):
        most_positions = max(most_positions, first_rows[dispute + 1] - first_rows[dispute])
    scores = np.empty((most_positions, AGENTS_PER_TILE))
    best, ties, has_vote = np.empty(AGENTS_PER_TILE), np.empty(AGENTS_PER_TILE), np.empty(AGENTS_PER_TILE)

    for block in range(start, stop):
        block_end = first + (end - first) * (block + 1) // len(counts)
        for tile in range(first + (end - first) * block // len(counts), block_end, AGENTS_PER_TILE):
            size = min(AGENTS_PER_TILE, block_end - tile)
            for dispute in range(len(first_rows) - 1):
                first_row, positions = first_rows[dispute], first_rows[dispute + 1] - first_rows[dispute]
                for agent in range(size):
                    best[agent], ties[agent], has_vote[agent] = -np.inf, 0.0, 0.0
                for argument in arguments[argument_starts[dispute] : argument_starts[dispute + 1]]:
                    held = credal[argument, tile : tile + size]
                    for agent in range(size):
                        has_vote[agent] = has_vote[agent] if np.isnan(held[agent]) else 1.0

                for position in range(positions):
                    score, row = scores[position], first_row + position
                    for agent in range(size):
                        score[agent] = 0.0
                    for member in members[member_starts[row] : member_starts[row + 1]]:
                        held = credal[member, tile : tile + size]
                        for agent in range(size):
                            score[agent] += 0.0 if np.isnan(held[agent]) else held[agent] - 0.5
                    for agent in range(size):
                        best[agent] = score[agent] if score[agent] > best[agent] else best[agent]

                for position in range(positions):
                    score = scores[position]
                    for agent in range(size):
                        score[agent] = 1.0 if best[agent] - score[agent] <= TOLERANCE else 0.0
                        ties[agent] += score[agent]
                voting = 0
                for agent in range(size):
                    voting += has_vote[agent] > 0
                    has_vote[agent] /= ties[agent]
                for position in range(positions):
                    score, total = scores[position], 0.0
                    for agent in range(size):
                        total += score[agent] * has_vote[agent]
                    counts[block, 2 * (first_row + position)] += total
                    counts[block, 2 * (first_row + position) + 1] += voting
