"""Deffuant's bounded confidence in pairs."""

from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints
from credalsim._kernels.compiled import kernel
from credalsim.rules.averaging import Ties, clamp
from credalsim.rules.base import Rule, RuleContext, parameter
from credalsim.rules.fixed import copy_rows
from credalsim.rules.network import pick_speaker
from credalsim.rules.rng import derive, uniform


@dataclass(frozen=True, eq=False)
class Deffuant(Rule):
    """Meet in pairs, one after another, and close the share `mu` of each gap that is within `epsilon`.

        new x = x + mu * (y - x), if abs(y - x) <= epsilon

    x and y are the opinions of the two on one argument. A step holds as many meetings as there are agents. Each pairs a
    random agent with one of its circle, chosen by weight. Both move, except that along a directed tie only the listener
    does, and an agent with another rule does not. After Deffuant and others.

    Parameters
    ----------
    epsilon
        The greatest gap that an agent responds to. In [0, 1]; required.
    mu
        The share of the gap by which it moves. In [0, 1]; 0.5 by default.

    Examples
    --------
    Two agents meet twice in a step, and each meeting halves their gap: from 0.8 to 0.2.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.1}, "bob": {"a": 0.9}}}}
    >>> rule = {"kind": "deffuant", "epsilon": 1, "mu": 0.25}
    >>> run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "steps": 1})
    >>> run.opinions()["a"].round(4).tolist()
    [0.4, 0.6]
    """

    kind = "deffuant"
    epsilon: Floats = parameter(0, 1)
    mu: Floats = parameter(0, 1, default=0.5)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        opinions, network = context.opinions, context.network
        copy_rows(opinions, agents, out)
        _meet(opinions, network.ties, network.directed, self.epsilon, self.mu, context.keys.step_key, agents, out)


@kernel
def _meet(
    opinions: Floats,
    ties: Ties,
    directed: bool,
    epsilon: Floats,
    mu: Floats,
    step_key: np.uint64,
    agents: Ints,
    out: Floats,
) -> None:
    """Those who follow other rules take part with their previous opinions, and are not moved here."""
    population = len(opinions)
    follows = np.zeros(population, np.bool_)
    for agent in agents:
        follows[agent] = True
    for meeting in range(population):
        key = derive(step_key, meeting)
        listener = int(uniform(key, 0) * population)
        speaker = pick_speaker(ties, population, listener, uniform(key, 1))
        if speaker < 0:
            continue
        one = out[listener] if follows[listener] else opinions[listener]
        other = out[speaker] if follows[speaker] else opinions[speaker]
        one_share = mu[listener] if follows[listener] else 0.0
        other_share = mu[speaker] if follows[speaker] and not directed else 0.0
        one_reach, other_reach = epsilon[listener] + TOLERANCE, epsilon[speaker] + TOLERANCE
        for argument in range(len(one)):
            gap = other[argument] - one[argument]
            one[argument] = clamp(one[argument] + (one_share * gap if abs(gap) <= one_reach else 0.0))
            other[argument] = clamp(other[argument] - (other_share * gap if abs(gap) <= other_reach else 0.0))
