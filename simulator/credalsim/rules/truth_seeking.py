from dataclasses import dataclass

from credalsim._kernels.arrays import Floats, Ints
from credalsim.rules.base import Rule, RuleContext, parameter
from credalsim.rules.friedkin_johnsen import blend_toward


@dataclass(frozen=True, eq=False)
class TruthSeeking(Rule):
    """Take the mean of those within `epsilon`, then go the share `alpha` of the way to the truth."""

    kind = "truth-seeking"
    randomness = "none"
    needs_truth = True
    alpha: Floats = parameter(0, 1)
    epsilon: Floats = parameter(0, 1, default=1)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        context.network.average_neighbours(context.opinions, agents, out, epsilon=self.epsilon)
        blend_toward(context.truth[None], self.alpha, agents, out)
