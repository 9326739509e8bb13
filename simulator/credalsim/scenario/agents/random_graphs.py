"""Random graphs as arrays of ties, since making networkx's graph of a crowd takes longer than its simulation.

From the same seed each has the edges of its namesake in networkx, in the same order. Saved runs rely on that.
"""

from math import log
from random import Random

import numpy as np

from credalsim._kernels.arrays import Floats, Ints


def watts_strogatz(agents: int, k: int, p: float, seed: int) -> Ints:
    """A ring in which each agent is tied to the k nearest, after each tie's far end has moved with the chance p."""
    if k == agents:
        return np.column_stack(np.triu_indices(agents, 1))
    # Tie number t starts at the agent t % agents, and reaches t // agents + 1 places round.
    rounds, starts = np.divmod(np.arange(agents * (k // 2)), agents)
    ends = (starts + rounds + 1) % agents
    moved, new_ends = _rewire_ring(agents, k, p, Random(seed)) if p else ([], [])
    starts = np.concatenate([np.delete(starts, moved), starts[moved]])
    ends = np.concatenate([np.delete(ends, moved), np.array(new_ends, np.int64)])
    return _by_lower_end(starts, ends)


def _rewire_ring(agents: int, k: int, p: float, rng: Random) -> tuple[list[int], list[int]]:
    """The numbers of the ties that move, and their new ends."""
    everyone, degrees, reach, draw = range(agents), [k] * agents, k // 2, rng.random
    new_ends: dict[int, int] = {}
    made: set[int] = set()

    def leads_to(one: int, other: int) -> bool:
        places = (other - one) % agents
        return one * agents + other in made or (places <= reach and (places - 1) * agents + one not in new_ends)

    for tie in range(agents * reach):
        if draw() >= p:
            continue
        agent, end = tie % agents, rng.choice(everyone)
        if degrees[agent] == agents - 1:
            rng.choice(everyone)  # networkx tries once more before it gives up
            continue
        while end == agent or leads_to(agent, end) or leads_to(end, agent):
            end = rng.choice(everyone)
        new_ends[tie] = end
        made.add(agent * agents + end)
        degrees[end] += 1
        degrees[(agent + tie // agents + 1) % agents] -= 1
    return list(new_ends), list(new_ends.values())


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
    lower, upper = np.minimum(starts, ends), np.maximum(starts, ends)
    order = lower.argsort(kind="stable")
    return np.column_stack([lower[order], upper[order]])
