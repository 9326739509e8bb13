from dataclasses import dataclass

from credalsim.core.arrays import TOLERANCE, Floats
from credalsim.rules.base import Rule, Share, Situation


@dataclass(frozen=True)
class BoundedConfidence(Rule):
    """As DeGroot, but on each argument hear only those within `epsilon` (Hegselmann and Krause)."""

    kind = "bounded-confidence"
    epsilon: Share
    rate: Share = 1.0

    def revise(self, situation: Situation, agents: range, out: Floats) -> None:
        situation.circles.pull(situation.opinions, agents, out, self.rate, reach=self.epsilon + TOLERANCE)
