"""Hegselmann and Krause's bounded confidence with a pull toward the truth."""

from dataclasses import dataclass

from credalsim._kernels.arrays import Floats, Ints
from credalsim.rules.averaging import blend_toward
from credalsim.rules.base import Rule, RuleContext, parameter


@dataclass(frozen=True, eq=False)
class TruthSeeking(Rule):
    """Take the mean of those within `epsilon`, then go the share `alpha` of the way to the truth.

        new x = alpha * truth + (1 - alpha) * m

    x is an agent's opinion on one argument, and m the weighted mean of those in its circle who are within `epsilon` of
    x. On an argument that the scenario gives no `truth`, the new opinion is m. After Hegselmann and Krause.

    Parameters
    ----------
    alpha
        The weight of the truth. In [0, 1]; required.
    epsilon
        The greatest difference at which another is heard. In [0, 1]; 1 by default.

    Examples
    --------
    Both end halfway between the mean, 0.4, and the truth, 1.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.2}, "bob": {"a": 0.6}}}}
    >>> rule = {"kind": "truth-seeking", "alpha": 0.5}
    >>> run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "steps": 1, "truth": {"a": 1}})
    >>> run.opinions()["a"].round(4).tolist()
    [0.7, 0.7]
    """

    kind = "truth-seeking"
    randomness = "none"
    needs_truth = True
    alpha: Floats = parameter(0, 1)
    epsilon: Floats = parameter(0, 1, default=1)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        context.network.average_neighbours(context.opinions, agents, out, epsilon=self.epsilon)
        blend_toward(context.truth[None], self.alpha, agents, out)
