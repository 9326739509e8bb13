from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints
from credalsim._kernels.compiled import kernel
from credalsim.rules.averaging import clamp
from credalsim.rules.base import Rule, RuleContext, parameter
from credalsim.rules.fixed import copy_rows
from credalsim.rules.network import pick_speaker
from credalsim.rules.rng import derive, uniform


@dataclass(frozen=True, eq=False)
class Deffuant(Rule):
    """Meet in pairs, one after another, and close the share `mu` of each gap that is within `epsilon`."""

    kind = "deffuant"
    epsilon: Floats = parameter(0, 1)
    mu: Floats = parameter(0, 1, default=0.5)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        opinions, network = context.opinions, context.network
        copy_rows(opinions, agents, out)
        ties = *network.lists[:3], network.directed
        _meet(opinions, *ties, self.epsilon, self.mu, context.keys.turn, agents, out)


@kernel
def _meet(
    opinions: Floats,
    starts: Ints,
    speakers: Ints,
    weights: Floats,
    directed: bool,
    epsilon: Floats,
    mu: Floats,
    turn: np.uint64,
    agents: Ints,
    out: Floats,
) -> None:
    """Those who follow other rules take part with their previous opinions, and are not moved here."""
    population = len(opinions)
    follows = np.zeros(population, np.bool_)
    for agent in agents:
        follows[agent] = True
    for meeting in range(population):
        key = derive(turn, meeting)
        host = int(uniform(key, 0) * population)
        guest = pick_speaker(starts, speakers, weights, population, host, uniform(key, 1))
        if guest < 0:
            continue
        one, other = (out if follows[host] else opinions)[host], (out if follows[guest] else opinions)[guest]
        one_share = mu[host] if follows[host] else 0.0
        other_share = mu[guest] if follows[guest] and not directed else 0.0
        one_reach, other_reach = epsilon[host] + TOLERANCE, epsilon[guest] + TOLERANCE
        for argument in range(len(one)):
            gap = other[argument] - one[argument]
            one[argument] = clamp(one[argument] + (one_share * gap if abs(gap) <= one_reach else 0.0))
            other[argument] = clamp(other[argument] - (other_share * gap if abs(gap) <= other_reach else 0.0))
