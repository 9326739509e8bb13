"""Random graphs as arrays of ties, since making networkx's graph of a crowd takes longer than its simulation.

From the same seed each has the edges of its namesake in networkx, in the same order. Saved runs rely on that.
"""

from math import log
from random import Random

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.compiled import borrowing_kernel, kernel
from credalsim.scenario.agents.many_streams import Words32


def watts_strogatz(agents: int, k: int, p: float, seed: int) -> Ints:
    """A ring in which each agent is tied to the k nearest, after each tie's far end has moved with the chance p."""
    if k == agents:
        return np.column_stack(np.triu_indices(agents, 1))
    # Tie number t starts at the agent t % agents, and reaches t // agents + 1 places round.
    everyone = np.arange(agents)
    starts = np.tile(everyone, k // 2)
    ends = ((everyone + np.arange(1, k // 2 + 1)[:, None]) % agents).ravel()
    if p and k:
        moved = _rewired(agents, k, p, seed, ends)
        starts, ends = (np.concatenate([own[~moved], own[moved]]) for own in (starts, ends))
    return _by_lower_end(starts, ends)


def _rewired(agents: int, k: int, p: float, seed: int, ends: Ints) -> Flags:
    """Move some of a ring's `ends`, and say which."""
    # A tie takes two words, and a move about two more. A dense ring takes many tries, and so more than this.
    words = int(len(ends) * (2 + 3 * p)) + 100
    while True:
        moved, stream = np.zeros(len(ends), bool), np.frombuffer(Random(seed).randbytes(4 * words), "<u4")
        if _rewire_ring(float(p), 32 - agents.bit_length(), stream, np.full(agents, k), moved, ends):
            return moved
        words *= 2


@kernel
def _rewire_ring(p: float, spare_bits: int, words: Words32, degrees: Ints, moved: Flags, ends: Ints) -> bool:
    """Whether the `words` were enough. They are used as `Random.random` and `Random.choice` would use them."""
    agents, used, made = len(degrees), 0, {-1}
    reach = len(ends) // agents
    for tie in range(len(ends)):
        used += 2
        if used > len(words):
            return False
        if ((words[used - 2] >> 5) * 2.0**26 + (words[used - 1] >> 6)) / 2.0**53 >= p:
            continue
        agent, tries = tie % agents, 0
        # networkx tries twice before it gives up on an agent who is tied to everyone.
        while not moved[tie] and (tries < 2 or degrees[agent] < agents - 1):
            if used == len(words):
                return False
            end, used = int(np.int64(words[used])) >> spare_bits, used + 1
            if end >= agents:
                continue
            tries += 1
            is_taken = end == agent
            for one, other in ((agent, end), (end, agent)):
                places = (other - one) % agents
                is_on_ring = 0 < places <= reach and not moved[(places - 1) * agents + one]
                is_taken = is_taken or is_on_ring or one * agents + other in made
            if not is_taken:
                moved[tie], ends[tie] = True, end
                made.add(agent * agents + end)
                degrees[end] += 1
                degrees[(agent + tie // agents + 1) % agents] -= 1
    return True


def erdos_renyi(agents: int, p: float, seed: int) -> Ints:
    """Each two agents are tied with the chance p."""
    pairs_before = np.arange(agents).cumsum() - np.arange(agents)
    tied = _successes(agents * (agents - 1) // 2, p, seed)
    later = pairs_before.searchsorted(tied, "right") - 1
    return _by_lower_end(tied - pairs_before[later], later)


def bipartite(one: range, other: range, p: float, seed: int) -> Ints:
    """Each agent of one group is tied to each of another with the chance p."""
    first, second = np.divmod(_successes(len(one) * len(other), p, seed), len(other))
    return np.array([one.start + first, other.start + second]).T


def _successes(trials: int, p: float, seed: int) -> Ints:
    """Which trials succeed. Each draw gives the number of failures before the next (Batagelj and Brandes 2005)."""
    if not 0 < 1 - p < 1:
        return np.arange(trials if p == 1 else 0)
    found, draw, log_failure, trial = [], Random(seed).random, log(1 - p), -1
    while (trial := trial + 1 + int(log(1 - draw()) / log_failure)) < trials:
        found.append(trial)
    return np.array(found, np.int64)


def may_succeed(trials: Ints, p: float, first_draws: Floats) -> Ints:
    """Which of some series of trials may have a success, to judge by the first draw of each. NaN rules out nothing."""
    # With room for the rounding of `_successes`.
    chances = 1 - (1 - p) ** trials + 1e-9
    return np.flatnonzero(~(first_draws > chances))


def _by_lower_end(starts: Ints, ends: Ints) -> Ints:
    """Each tie with its lower end first, sorted by that and otherwise in the same order."""
    lower, pairs = np.minimum(starts, ends), np.empty((len(starts), 2), np.int64)
    counts = np.bincount(lower)
    _place_pairs(starts, ends, counts.cumsum() - counts, pairs)
    return pairs


@borrowing_kernel
def _place_pairs(starts: Ints, ends: Ints, free: Ints, pairs: Ints) -> None:
    """`free` has the next free row for each lower end."""
    for tie in range(len(starts)):
        lower, upper = min(starts[tie], ends[tie]), max(starts[tie], ends[tie])
        pairs[free[lower], 0], pairs[free[lower], 1] = lower, upper
        free[lower] += 1
