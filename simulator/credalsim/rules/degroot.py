"""DeGroot's repeated averaging."""

from dataclasses import dataclass

from credalsim._kernels.arrays import Floats, Ints
from credalsim.rules.base import Rule, RuleContext, parameter


@dataclass(frozen=True, eq=False)
class DeGroot(Rule):
    """Move the share `rate` of the way to the circle's mean.

        new x = x + rate * (m - x)

    x is an agent's opinion on one argument, and m the weighted mean of its circle: itself and those who influence it.
    After DeGroot.

    Parameters
    ----------
    rate
        The share of the way that an agent moves in one step. In [0, 1]; 1 by default.

    Examples
    --------
    Each goes half of the way to 0.5.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.2}, "bob": {"a": 0.8}}}}
    >>> rule = {"kind": "degroot", "rate": 0.5}
    >>> run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "steps": 1})
    >>> run.opinions()["a"].round(4).tolist()
    [0.35, 0.65]
    """

    kind = "degroot"
    randomness = "none"
    rate: Floats = parameter(0, 1, default=1)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        context.network.average_neighbours(context.opinions, agents, out, self.rate)
