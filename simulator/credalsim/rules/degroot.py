from dataclasses import dataclass

from credalsim.core.arrays import Floats
from credalsim.rules.base import Rule, Share, Situation


@dataclass(frozen=True)
class DeGroot(Rule):
    """Move the share `rate` of the way to the circle's mean."""

    kind = "degroot"
    rate: Share = 1.0

    def revise(self, situation: Situation, agents: range, out: Floats) -> None:
        situation.circles.pull(situation.opinions, agents, out, self.rate)
