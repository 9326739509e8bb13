"""The rationality constraint: nobody believes both ends of an attack.

The kernel handles 64 agents at once. A set of agents is a word, so deciding who keeps an argument takes a few
bit operations per attack, with no sorting and no branching per agent.
"""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from credalsim._kernels.arrays import LEVELS, TOLERANCE, Floats, Ints, Words
from credalsim._kernels.bits import NONE, ONE, WORD, count_ones, first_bits, lowest_one
from credalsim._kernels.compiled import inlined, kernel, subroutine
from credalsim._kernels.lanes import LANES, as_bits, load, magnitude, nearest_whole, where
from credalsim._kernels.reductions import column_sums
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.framework import Framework, Link
from credalsim.credal.intervals import AGENTS_PER_TILE, transpose_rows

Policy = Literal["strongest", "attacker", "report", "strict"]

# Each word has a row of tallies: the four numbers of a `RationalityReport`, and then the repairs of each argument.
TOTALS = 4
WORDS_PER_TILE = AGENTS_PER_TILE // WORD


class RationalityReport(NamedTuple):
    """What the check found, before any repair, and what repair did about it.

    `totals` is the sum of the words' tallies. With a row of them for each of some steps, each number becomes a list.
    """

    totals: Floats

    @property
    def violations(self) -> Any:
        """Pairs of an agent and an attack whose two ends it believes."""
        return self._count(0)

    @property
    def irrational_agents(self) -> Any:
        """Agents with at least one."""
        return self._count(1)

    @property
    def repairs(self) -> Any:
        """Beliefs that were lowered to 0.5."""
        return self._count(2)

    @property
    def belief_removed(self) -> Any:
        """The sum of those falls."""
        return self.totals[..., 3].tolist()

    @property
    def repairs_by_argument(self) -> Ints:
        """The repairs of each argument."""
        return self.totals[..., TOTALS:].astype(np.int64)

    def _count(self, column: int) -> Any:
        return self.totals[..., column].astype(np.int64).tolist()


def violations(framework: Framework, credal: Floats) -> Iterator[tuple[Link, Ints]]:
    """Each attack that is broken, with the agents who believe both of its ends."""
    believed = credal - 0.5 > TOLERANCE
    for link, (attacker, target) in zip(framework.attacks, framework.attack_graph.edges, strict=True):
        agents = np.flatnonzero(believed[attacker] & believed[target])
        if len(agents):
            yield link, agents


class Constraint:
    """The check and the repair for one attack graph.

    An agent *believes* an argument when its opinion is above 0.5 by more than 1e-12, and is rational when it does not
    believe both ends of any attack. Repair chooses which beliefs to keep, and sets the others to 0.5. A self-attacker
    is never kept.

    Parameters
    ----------
    framework
        Only its attacks count.
    policy
        `strongest` takes beliefs from the firmest down, equal to 12 decimals being one level. It drops those in
        conflict with one already kept, and keeps the grounded extension of the rest of the level. `attacker` keeps the
        grounded extension of all that is believed. `report` and `strict` only count.

    Examples
    --------
    a attacks b, and the agent believes b more firmly.

    >>> framework = Framework(["a", "b"], attacks=[("a", "b")])
    >>> for policy in ("strongest", "attacker"):
    ...     opinions = np.array([[0.7, 0.9]])
    ...     found = Constraint(framework, policy).enforce(np.empty((2, 1)), opinions)
    ...     print(policy, opinions, found.violations)
    strongest [[0.5 0.9]] 1
    attacker [[0.7 0.5]] 1
    """

    def __init__(self, framework: Framework, policy: Policy) -> None:
        place = framework.id_order.tolist()
        edges = sorted(framework.attack_graph.edges, key=lambda edge: (place[edge[0]], place[edge[1]]))
        self._attacks = np.array(edges, np.int64).reshape(-1, 2)
        self._by_id = np.argsort(framework.id_order)
        self._repairs = policy in ("strongest", "attacker")
        self._by_level = policy == "strongest"

    def enforce(self, credal: Floats, opinions: Floats) -> RationalityReport:
        """Fill `credal` from the opinions, check every agent and, if the policy repairs, lower beliefs in both."""
        words = -(-len(opinions) // WORD)
        tallies = np.zeros((words, TOTALS + len(credal)))
        plan = self._attacks, self._by_id, self._repairs, self._by_level
        parallel_for(_enforce, range(words), 3 * credal.size, credal, opinions, *plan, tallies)
        return RationalityReport(column_sums(tallies))


@kernel
def _enforce(
    start: int,
    stop: int,
    credal: Floats,
    opinions: Floats,
    attacks: Ints,
    by_id: Ints,
    repairs: bool,
    by_level: bool,
    tallies: Floats,
) -> None:
    size = len(credal)
    believed, nearly_half = np.empty(size, np.uint64), np.empty(size, np.uint64)
    contested, kept = np.empty(size, np.uint64), np.empty(size, np.uint64)
    ready, threatened = np.empty(size, np.uint64), np.empty(size, np.uint64)
    conflicts = np.empty((len(attacks), 2), np.int64)
    outranks = np.zeros((len(attacks), 2), np.uint64)

    for word in range(start, stop):
        first = word * WORD
        if (word - start) % WORDS_PER_TILE == 0:
            transpose_rows(first, min(first + WORDS_PER_TILE * WORD, stop * WORD, len(opinions)), opinions, credal)
        _read_beliefs(credal, first, believed, nearly_half)

        irrational, count = NONE, 0
        for argument in range(size):
            contested[argument], kept[argument] = NONE, believed[argument]
        for attack in range(len(attacks)):
            attacker, target = attacks[attack, 0], attacks[attack, 1]
            both = believed[attacker] & believed[target]
            irrational |= both
            tallies[word, 0] += count_ones(both)
            if attacker == target:
                kept[attacker] = NONE
        tallies[word, 1] = count_ones(irrational)
        if not repairs:
            continue

        for attack in range(len(attacks)):
            attacker, target = attacks[attack, 0], attacks[attack, 1]
            both = kept[attacker] & kept[target]
            if both:
                contested[attacker] |= both
                contested[target] |= both
                conflicts[count, 0], conflicts[count, 1] = attacker, target
                if by_level:
                    outranks[count, 0], outranks[count, 1] = _compare_levels(credal, first, attacker, target)
                count += 1
        for argument in range(size):
            kept[argument] &= ~contested[argument]
        _resolve(conflicts, outranks, count, contested, kept, ready, threatened)

        for argument in by_id:
            lowered = believed[argument] & ~kept[argument]
            tallies[word, 2] += count_ones(lowered)
            tallies[word, TOTALS + argument] = count_ones(lowered)
            tallies[word, 3] += _set_to_half(credal, opinions, argument, first, lowered)
            _set_to_half(credal, opinions, argument, first, nearly_half[argument])


@inlined
def _read_beliefs(credal: Floats, first: int, believed: Words, nearly_half: Words) -> None:
    present = first_bits(credal.shape[1] - first)
    for argument in range(len(credal)):
        above = near = NONE
        for offset in range(0, WORD, LANES):
            excess = load(credal, argument * credal.shape[1] + first + offset) - 0.5
            above |= as_bits(excess > TOLERANCE) << np.uint64(offset)
            near |= as_bits(where(excess == 0, 1, magnitude(excess)) <= TOLERANCE) << np.uint64(offset)
        believed[argument], nearly_half[argument] = above & present, near & present


@inlined
def _compare_levels(credal: Floats, first: int, one: int, other: int) -> tuple[np.uint64, np.uint64]:
    """The agents who believe `one` more than `other`, and those who believe it less."""
    more = less = NONE
    for offset in range(0, WORD, LANES):
        level = nearest_whole(load(credal, one * credal.shape[1] + first + offset) * LEVELS)
        rival = nearest_whole(load(credal, other * credal.shape[1] + first + offset) * LEVELS)
        more |= as_bits(level > rival) << np.uint64(offset)
        less |= as_bits(level < rival) << np.uint64(offset)
    return more, less


@subroutine
def _resolve(
    conflicts: Ints,
    outranks: Words,
    count: int,
    contested: Words,
    kept: Words,
    ready: Words,
    threatened: Words,
) -> None:
    """Add to `kept` the contested arguments that win.

    An argument is ready once no contested rival outranks it or any argument tied to it. Nothing can then set
    it aside, so deciding all ready ones in a round equals going down the levels one by one. With no levels,
    everything is ready at once, which is the `attacker` policy.
    """
    while count:
        _find_ready(conflicts, outranks, count, contested, ready)
        for argument in range(len(contested)):
            contested[argument] &= ~ready[argument]
        _keep_grounded(conflicts, count, ready, threatened, kept)
        for conflict in range(count):
            attacker, target = conflicts[conflict, 0], conflicts[conflict, 1]
            contested[attacker] &= ~kept[target]
            contested[target] &= ~kept[attacker]
        left = 0
        for conflict in range(count):
            attacker, target = conflicts[conflict, 0], conflicts[conflict, 1]
            conflicts[left, 0], conflicts[left, 1] = attacker, target
            outranks[left, 0], outranks[left, 1] = outranks[conflict, 0], outranks[conflict, 1]
            left += (contested[attacker] & contested[target]) != NONE
        count = left
    for argument in range(len(contested)):
        kept[argument] |= contested[argument]


@inlined
def _find_ready(conflicts: Ints, outranks: Words, count: int, contested: Words, ready: Words) -> None:
    for argument in range(len(contested)):
        ready[argument] = contested[argument]
    for conflict in range(count):
        attacker, target = conflicts[conflict, 0], conflicts[conflict, 1]
        ready[target] &= ~(contested[attacker] & outranks[conflict, 0])
        ready[attacker] &= ~(contested[target] & outranks[conflict, 1])
    spreading = ONE
    while spreading:
        spreading = NONE
        for conflict in range(count):
            attacker, target = conflicts[conflict, 0], conflicts[conflict, 1]
            tied = contested[attacker] & contested[target] & ~(outranks[conflict, 0] | outranks[conflict, 1])
            one_waits = tied & (ready[attacker] ^ ready[target])
            ready[attacker] &= ~one_waits
            ready[target] &= ~one_waits
            spreading |= one_waits


@inlined
def _keep_grounded(conflicts: Ints, count: int, remaining: Words, threatened: Words, kept: Words) -> None:
    """Add to `kept` the grounded extension of the attacks among the remaining arguments."""
    defeats = ONE
    while defeats:
        for argument in range(len(remaining)):
            threatened[argument] = NONE
        for conflict in range(count):
            threatened[conflicts[conflict, 1]] |= remaining[conflicts[conflict, 0]]
        for argument in range(len(remaining)):
            kept[argument] |= remaining[argument] & ~threatened[argument]
        defeats = NONE
        for conflict in range(count):
            attacker, target = conflicts[conflict, 0], conflicts[conflict, 1]
            defeated = remaining[target] & kept[attacker]
            remaining[target] &= ~defeated
            defeats |= defeated


@inlined
def _set_to_half(credal: Floats, opinions: Floats, argument: int, first: int, agents: np.uint64) -> float:
    """Return how much belief that removes."""
    removed = 0.0
    while agents:
        agent = first + lowest_one(agents)
        removed += credal[argument, agent] - 0.5
        credal[argument, agent] = opinions[agent, argument] = 0.5
        agents &= agents - ONE
    return removed
