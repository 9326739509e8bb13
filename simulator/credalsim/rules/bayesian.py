from dataclasses import dataclass

import numpy as np

from credalsim.core.arrays import Floats, Ints, Words
from credalsim.core.machine.compiled import kernel, spread
from credalsim.rules.base import Rule, Situation, parameter
from credalsim.rules.chance import derive, uniform
from credalsim.rules.odds import updated


@dataclass(frozen=True, eq=False)
class Bayesian(Rule):
    """With probability `rate`, get a private signal on each argument, right with probability `accuracy`."""

    kind = "bayesian"
    chance = "per-argument"
    needs_truth = True
    accuracy: Floats = parameter(0.5, 1)
    rate: Floats = parameter(0, 1, default=1)

    def revise(self, situation: Situation, agents: Ints, out: Floats) -> None:
        arguments = situation.opinions, situation.truth, self.accuracy, self.rate, *situation.dice, agents, out
        spread(_observe, range(len(agents)), 5 * len(agents) * out.shape[1], *arguments)


@kernel
def _observe(
    start: int,
    stop: int,
    opinions: Floats,
    truth: Floats,
    accuracy: Floats,
    rate: Floats,
    turn: np.uint64,
    agent_keys: Words,
    argument_keys: Words,
    agents: Ints,
    out: Floats,
) -> None:
    for agent in agents[start:stop]:
        key, right, chance = derive(turn, agent_keys[agent]), accuracy[agent], rate[agent]
        for argument in range(len(truth)):
            says_true = truth[argument] * right + (1 - truth[argument]) * (1 - right)
            # One draw decides both whether a signal comes and what it says.
            draw, prior = uniform(key, argument_keys[argument]), opinions[agent, argument]
            if_true = right if draw < chance * says_true else 1 - right
            posterior = updated(prior, if_true, 1 - if_true)
            out[agent, argument] = prior if draw >= chance or np.isnan(says_true) else posterior
