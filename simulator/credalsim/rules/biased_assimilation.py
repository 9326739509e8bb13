"""Dandekar, Goel and Lee's biased assimilation."""

from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import inlined, kernel
from credalsim._kernels.threads import parallel_for
from credalsim.rules.averaging import clamp
from credalsim.rules.base import Rule, RuleContext, parameter


@dataclass(frozen=True, eq=False)
class BiasedAssimilation(Rule):
    """Average, but weigh what others say for and against by one's own leaning, to the power `bias`.

        new x = (w * x + x**bias * S) / (w + x**bias * S + (1 - x)**bias * (D - S))

    x is an agent's opinion on one argument and w its own weight. D is the total weight of the others in its circle, and
    S the weighted sum of their opinions. After Dandekar, Goel and Lee, arXiv 1209.5998.

    Parameters
    ----------
    bias
        How much an agent favours what agrees with it; 0 gives DeGroot's rule. In [0, 100]; 1 by default.

    Examples
    --------
    Ann gets (0.2 + 0.2 * 0.8) / (1 + 0.2 * 0.8 + 0.8 * 0.2) = 3/11, where plain averaging gives 0.5.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.2}, "bob": {"a": 0.8}}}}
    >>> rule = {"kind": "biased-assimilation", "bias": 1}
    >>> run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "steps": 1})
    >>> run.opinions()["a"].round(4).tolist()
    [0.2727, 0.7273]
    """

    kind = "biased-assimilation"
    randomness = "none"
    bias: Floats = parameter(0, 100, default=1)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        opinions, network = context.opinions, context.network
        network.average_neighbours(opinions, agents, out)
        others_weights = network.others_weights[:, None]
        if context.has_blanks:
            others_weights = np.empty(opinions.shape)
            network.holders_weight(opinions, agents, others_weights)
        arguments = opinions, network.own_weights, others_weights, self.bias, agents, out
        parallel_for(_assimilate, range(len(agents)), 10 * len(agents) * out.shape[1], *arguments)


@kernel
def _assimilate(
    start: int,
    stop: int,
    opinions: Floats,
    own_weights: Floats,
    others_weights: Floats,
    bias: Floats,
    agents: Ints,
    means: Floats,
) -> None:
    """`others_weights` has a column for each argument, or one for all."""
    size, last_column = opinions.shape[1], others_weights.shape[1] - 1
    leaning_for, leaning_against = np.empty(size), np.empty(size)
    for agent in agents[start:stop]:
        own, mean, own_weight = opinions[agent], means[agent], own_weights[agent]
        _leanings(own, bias[agent], leaning_for, leaning_against)
        for argument in range(size):
            x, others = own[argument], others_weights[agent, min(argument, last_column)]
            said_for = min(max(mean[argument] * others + (mean[argument] - x) * own_weight, 0.0), others)
            pro, con = leaning_for[argument] * said_for, leaning_against[argument] * (others - said_for)
            total = own_weight + pro + con
            mean[argument] = clamp((own_weight * x + pro) / total) if total > 0 else x


@inlined
def _leanings(own: Floats, bias: float, leaning_for: Floats, leaning_against: Floats) -> None:
    """x and 1 - x to the power of the bias. Whole powers are many times quicker as products."""
    whole = bias == int(bias) and bias <= 20
    if whole:
        for argument in range(len(own)):
            leaning_for[argument] = leaning_against[argument] = 1.0
        for _ in range(int(bias)):
            for argument in range(len(own)):
                leaning_for[argument] *= own[argument]
                leaning_against[argument] *= 1 - own[argument]
    else:
        for argument in range(len(own)):
            leaning_for[argument], leaning_against[argument] = own[argument] ** bias, (1 - own[argument]) ** bias
