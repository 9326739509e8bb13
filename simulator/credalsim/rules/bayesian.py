"""Learning from private signals by Bayes' rule."""

from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import Floats, Ints, Words
from credalsim._kernels.compiled import kernel
from credalsim._kernels.threads import parallel_for
from credalsim.rules.base import Rule, RuleContext, parameter
from credalsim.rules.odds import updated
from credalsim.rules.rng import derive, uniform


@dataclass(frozen=True, eq=False)
class Bayesian(Rule):
    """With probability `rate`, get a private signal on each argument, right with probability `accuracy`.

        P(the signal says "true") = truth * accuracy + (1 - truth) * (1 - accuracy)
        new odds = odds * accuracy / (1 - accuracy), or divided by that ratio if the signal says "false"

    This is Bayes' rule for an agent who takes the truth to be yes or no. Signals are independent for each agent,
    argument and step, and an argument that the scenario gives no `truth` gets none.

    Parameters
    ----------
    accuracy
        The probability that a signal is right. In [0.5, 1]; required.
    rate
        The probability that a signal comes. In [0, 1]; 1 by default.

    Examples
    --------
    With this seed both signals are right, so the odds of 1 and 1/3 are tripled.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.5}, "bob": {"a": 0.25}}}}
    >>> rule = {"kind": "bayesian", "accuracy": 0.75}
    >>> scenario = {"arguments": ["a"], "truth": {"a": 1}, "agents": agents, "rule": rule, "steps": 1, "seed": 1}
    >>> run = credalsim.run(scenario)
    >>> run.opinions()["a"].round(4).tolist()
    [0.75, 0.5]
    """

    kind = "bayesian"
    randomness = "per-argument"
    needs_truth = True
    accuracy: Floats = parameter(0.5, 1)
    rate: Floats = parameter(0, 1, default=1)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        arguments = context.opinions, context.truth, self.accuracy, self.rate, *context.keys, agents, out
        parallel_for(_observe, range(len(agents)), 5 * len(agents) * out.shape[1], *arguments)


@kernel
def _observe(
    start: int,
    stop: int,
    opinions: Floats,
    truth: Floats,
    accuracy: Floats,
    rate: Floats,
    step_key: np.uint64,
    agent_keys: Words,
    argument_keys: Words,
    agents: Ints,
    out: Floats,
) -> None:
    for agent in agents[start:stop]:
        key = derive(step_key, agent_keys[agent])
        right, chance = accuracy[agent], rate[agent]
        for argument in range(len(truth)):
            says_true = truth[argument] * right + (1 - truth[argument]) * (1 - right)
            # One draw decides both whether a signal comes and what it says.
            draw, prior = uniform(key, argument_keys[argument]), opinions[agent, argument]
            if_true = right if draw < chance * says_true else 1 - right
            posterior = updated(prior, if_true, 1 - if_true)
            out[agent, argument] = prior if draw >= chance or np.isnan(says_true) else posterior
