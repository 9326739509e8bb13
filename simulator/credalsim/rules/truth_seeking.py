from dataclasses import dataclass

from credalsim.core.arrays import Floats, Ints
from credalsim.rules.base import Rule, Situation, parameter
from credalsim.rules.friedkin_johnsen import blend_toward


@dataclass(frozen=True, eq=False)
class TruthSeeking(Rule):
    """Take the mean of those within `epsilon`, then go the share `alpha` of the way to the truth."""

    kind = "truth-seeking"
    chance = "none"
    needs_truth = True
    alpha: Floats = parameter(0, 1)
    epsilon: Floats = parameter(0, 1, default=1)

    def revise(self, situation: Situation, agents: Ints, out: Floats) -> None:
        situation.circles.pull(situation.opinions, agents, out, epsilon=self.epsilon)
        blend_toward(situation.truth[None], self.alpha, agents, out)
