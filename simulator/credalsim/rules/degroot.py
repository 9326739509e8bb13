from dataclasses import dataclass

from credalsim.core.arrays import Floats, Ints
from credalsim.rules.base import Rule, Situation, parameter


@dataclass(frozen=True, eq=False)
class DeGroot(Rule):
    """Move the share `rate` of the way to the circle's mean."""

    kind = "degroot"
    chance = "none"
    rate: Floats = parameter(0, 1, default=1)

    def revise(self, situation: Situation, agents: Ints, out: Floats) -> None:
        situation.circles.pull(situation.opinions, agents, out, self.rate)
