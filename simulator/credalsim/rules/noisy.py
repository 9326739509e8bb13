"""What the rules share that either leave an opinion alone or draw it anew from a normal distribution."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import Floats, Ints, Words
from credalsim._kernels.compiled import kernel
from credalsim._kernels.threads import parallel_for
from credalsim.rules.averaging import clamp
from credalsim.rules.base import Rule, RuleContext
from credalsim.rules.rng import derive, normal, uniform


@dataclass(frozen=True, eq=False)
class NoisyRule(Rule):
    """An opinion stays with probability `stay`, and is otherwise normal, clipped to [0, 1].

    Knowing that distribution, `fit` scores such a rule exactly, with no draws.
    """

    stay: Floats

    @abstractmethod
    def moves(self, context: RuleContext, agents: Ints, centres: Floats) -> Floats:
        """Write the means of the moves of `agents` into `centres`. Return the standard deviations, in its shape."""

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        deviations = self.moves(context, agents, out)
        arguments = context.opinions, self.stay, deviations, *context.keys, agents, out
        parallel_for(_stay_or_jitter, range(len(agents)), 10 * len(agents) * out.shape[1], *arguments)


@kernel
def _stay_or_jitter(
    start: int,
    stop: int,
    opinions: Floats,
    stay: Floats,
    deviations: Floats,
    step_key: np.uint64,
    agent_keys: Words,
    argument_keys: Words,
    agents: Ints,
    moved: Floats,
) -> None:
    for agent in agents[start:stop]:
        key = derive(step_key, agent_keys[agent])
        for argument in range(len(argument_keys)):
            cell = derive(key, argument_keys[argument])
            if uniform(cell, 0) < stay[agent]:
                moved[agent, argument] = opinions[agent, argument]
            else:
                moved[agent, argument] = clamp(moved[agent, argument] + deviations[agent, argument] * normal(cell))
