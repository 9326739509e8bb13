from dataclasses import dataclass

from credalsim._kernels.arrays import Floats, Ints
from credalsim.rules.base import Rule, RuleContext, parameter


@dataclass(frozen=True, eq=False)
class DeGroot(Rule):
    """Move the share `rate` of the way to the circle's mean."""

    kind = "degroot"
    randomness = "none"
    rate: Floats = parameter(0, 1, default=1)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        context.network.average_neighbours(context.opinions, agents, out, self.rate)
