"""Estimated probabilities of grounded acceptance, and their standard errors."""

import hashlib
import json
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from credalsim._kernels.arrays import Floats, Words, chunks
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength.constellation.attacks import (
    Attackers,
    as_digraph,
    components_in_order,
    uncertain_graph,
)
from credalsim.argumentation.strength.constellation.ordering import cut_cycles
from credalsim.argumentation.strength.constellation.worlds import (
    DIGITS,
    WORDS,
    WORLDS_PER_BATCH,
    Schedule,
    count_worlds,
)
from credalsim.argumentation.strength.links import is_cycle
from credalsim.deadline import Deadline

# A kernel cannot be interrupted, so each call gets a fraction of a second's work.
WORK_PER_CALL = 200_000_000
MOST_EFFECTS_TRIED = 12


class Sampling(NamedTuple):
    """Whether a run's strengths are estimates, and how good they are.

    Attributes
    ----------
    samples
        How many worlds were drawn, or None if the strengths are not estimates.

    Examples
    --------
    >>> Sampling(2500).standard_error([0.5, 0.1]).round(3)
    array([0.01 , 0.006])
    >>> Sampling(2500).sentence
    'Strengths are estimates from 2,500 sampled worlds, each with a standard error of at most 0.01.'
    >>> Sampling(None).sentence
    ''
    """

    samples: int | None = None

    @property
    def sentence(self) -> str:
        """What to say wherever strengths are shown, or nothing if they are not estimates."""
        if self.samples is None:
            return ""
        return (
            f"Strengths are estimates from {self.samples:,} sampled worlds, each with a standard error of at most "
            f"{self.standard_error(0.5):.2g}."
        )

    def standard_error(self, strengths: ArrayLike) -> Floats:
        """Work out the standard error of some strengths, erring on the high side.

        It is that of a share of N worlds, `sqrt(s (1 - s) / N)`, with two accepting and two rejecting worlds added to
        s so that an estimate of 0 or 1 does not pass for certain. It also serves for a bound or a mean: all agents
        are judged in the same draws, so their errors need not cancel.

        Parameters
        ----------
        strengths
            Any agents' strengths, or their bounds or means.

        Returns
        -------
        numpy.ndarray
            Of the same shape: 0 if the strengths are not estimates, and NaN where one is missing.
        """
        values = np.asarray(strengths, np.float64)
        if self.samples is None:
            return 0 * values
        share = (self.samples * values + 2) / (self.samples + 4)
        return np.sqrt(share * (1 - share) / self.samples)


class SampledAcceptance:
    """The `constellation` strength under the grounded semantics, estimated from worlds that are drawn at random.

    A world has a uniform draw for each argument and weighted attack, which stands if its draw is below its chance. The
    draws depend only on the seed and the ids. So equal opinions give equal estimates, for any agent at any step, and
    what cannot affect an argument leaves its estimate alone.

    The estimate is the opinion, times the share of the worlds where the argument stands in which it is accepted. It
    never exceeds the opinion, and equals it if nothing attacks the argument or it stands in no world.

    Parameters
    ----------
    framework
        The graph.
    samples
        The number of worlds.
    seed
        Of the draws.

    Attributes
    ----------
    unconverged : mapping
        Always empty.
    accepted : str
        What it means to be accepted, in words.

    Examples
    --------
    The exact values are 0.375 and 0.125.

    >>> import numpy as np
    >>> from credalsim import Framework
    >>> sampled = SampledAcceptance(Framework("ab", [("a", "b"), ("b", "a")]), samples=10_000, seed=1)
    >>> sampled.strengths(np.array([[0.5], [0.25]])).round(1).tolist()
    [[0.4], [0.1]]
    """

    accepted = "in the grounded extension"

    def __init__(self, framework: Framework, samples: int, seed: int) -> None:
        self.unconverged: Mapping[tuple[str, ...], int] = {}
        self._framework, self._samples, self._seed = framework, samples, seed
        self._graph = uncertain_graph(framework)
        self._schedule = _schedule(self._graph.attackers)

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Estimate every agent's probabilities of acceptance.

        Parameters
        ----------
        credal
            The opinions, as arguments x agents, with NaN for no opinion.
        out
            An array of the same shape to fill, in place of a new one.

        Returns
        -------
        numpy.ndarray
            Arguments x agents, with NaN where the agent has no opinion.
        """
        result, rows = np.empty(credal.shape) if out is None else out, self._graph.rows
        opinions = np.ascontiguousarray(credal[rows].T)
        standing, failing = np.zeros((2, *opinions.shape), np.int64)
        work = WORDS * (DIGITS * len(rows) + 4 * len(self._schedule.attacks))
        deadline = Deadline("sampling the probabilities of acceptance", unit="worlds")
        for batch in chunks(0, self._samples, WORLDS_PER_BATCH):
            inputs = self._schedule, self._draws(batch.start), batch.stop - batch.start, self._graph.weights, opinions
            for chunk in chunks(0, len(opinions), WORK_PER_CALL // work):
                agents = range(chunk.start, chunk.stop)
                parallel_for(count_worlds, agents, work * len(agents), *inputs, standing, failing)
                deadline.check()
            deadline.found = batch.stop
        result[rows] = (opinions * (1 - failing / np.maximum(standing, 1))).T
        return result

    def effects(self, credal: Floats, argument: str) -> dict[str, Floats]:
        """Estimate the change in one argument's strength as a belief goes from 0 to 1, in the same worlds.

        Each belief takes two more samplings, so only the 12 nearest along the attacks are tried, its own among them.

        Parameters
        ----------
        credal
            The opinions, as arguments x agents, with NaN for no opinion.
        argument
            The id of the argument whose strength is in question.

        Returns
        -------
        dict
            For the id of each argument tried, an array over the agents. An agent's missing opinions count as 0.
        """
        framework, attackers = self._framework, self._graph.attackers
        nearest_first = [self._graph.names.index((argument,))]
        for target in nearest_first:
            nearest_first += [source for source, _ in attackers[target] if source not in nearest_first]
        rows = self._graph.rows[nearest_first]
        ancestors = [framework.arguments[row] for row in rows]
        attacks = [link for link in framework.attacks if link.weight and link.target in ancestors]
        part = SampledAcceptance(Framework(ancestors, attacks), self._samples, self._seed)

        def strength_with(place: int, belief: float) -> Floats:
            opinions = np.nan_to_num(credal[rows])
            opinions[place] = belief
            return np.asarray(part.strengths(opinions)[0])

        tried = enumerate(ancestors[:MOST_EFFECTS_TRIED])
        return {name: strength_with(place, 1) - strength_with(place, 0) for place, name in tried}

    def _draws(self, first_world: int) -> Words:
        """Variables x digits x words, for one batch."""
        labels = (json.dumps([self._seed, "worlds", first_world, *name]).encode() for name in self._graph.names)
        bits = b"".join(hashlib.shake_128(label).digest(DIGITS * WORDS * 8) for label in labels)
        return np.frombuffer(bits, "<u8").reshape(-1, DIGITS, WORDS)


def _schedule(attackers: Attackers) -> Schedule:
    graph = as_digraph(attackers)
    order: list[int] = []
    spans = []
    for component in components_in_order(graph):
        cut, rest = cut_cycles(graph, component)
        spans.append((len(order), len(order) + len(component), is_cycle(component, graph)))
        order += [*rest, *cut]
    starts = np.cumsum([0, *map(len, attackers)], dtype=np.int64)
    attacks = np.array([attack for own in attackers for attack in own], np.int64).reshape(-1, 2)
    return Schedule(starts, attacks, np.array(order, np.int64), np.array(spans, np.int64))
