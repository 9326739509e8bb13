from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import Floats, Ints, Words
from credalsim._kernels.compiled import kernel, parallel_for
from credalsim.rules.averaging import clamp
from credalsim.rules.base import Rule, RuleContext, parameter
from credalsim.rules.rng import derive, normal, uniform


@dataclass(frozen=True, eq=False)
class StayOrMove(Rule):
    """On each argument, stay put with probability `stay`, or else move as DeGroot does, plus Gaussian `noise`."""

    kind = "stay-or-move"
    randomness = "per-argument"
    stay: Floats = parameter(0, 1, default=0.3)
    rate: Floats = parameter(0, 1, default=0.45)
    noise: Floats = parameter(0, 1, default=0.12)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        context.network.average_neighbours(context.opinions, agents, out, self.rate)
        arguments = context.opinions, self.stay, self.noise, *context.keys, agents, out
        parallel_for(_stay_or_jitter, range(len(agents)), 10 * len(agents) * out.shape[1], *arguments)


@kernel
def _stay_or_jitter(
    start: int,
    stop: int,
    opinions: Floats,
    stay: Floats,
    noise: Floats,
    turn: np.uint64,
    agent_keys: Words,
    argument_keys: Words,
    agents: Ints,
    moved: Floats,
) -> None:
    for agent in agents[start:stop]:
        key = derive(turn, agent_keys[agent])
        for argument in range(len(argument_keys)):
            cell = derive(key, argument_keys[argument])
            if uniform(cell, 0) < stay[agent]:
                moved[agent, argument] = opinions[agent, argument]
            else:
                moved[agent, argument] = clamp(moved[agent, argument] + noise[agent] * normal(cell))
