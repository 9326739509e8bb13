from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import kernel, parallel_for
from credalsim.rules.base import Rule, RuleContext, parameter


@dataclass(frozen=True, eq=False)
class FriedkinJohnsen(Rule):
    """Take the circle's mean, then go the share `stubbornness` of the way back to the opinion at step 0."""

    kind = "friedkin-johnsen"
    randomness = "none"
    remembers = ("initial",)
    stubbornness: Floats = parameter(0, 1)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        context.network.average_neighbours(context.opinions, agents, out)
        blend_toward(context.memories["initial"], self.stubbornness, agents, out)


def blend_toward(anchors: Floats, shares: Floats, agents: Ints, out: Floats) -> None:
    """`anchors` has a row per agent, or one row for all. A NaN anchor has no pull."""
    parallel_for(_blend, range(len(agents)), len(agents) * out.shape[1], anchors, shares, agents, out)


@kernel
def _blend(start: int, stop: int, anchors: Floats, shares: Floats, agents: Ints, out: Floats) -> None:
    for agent in agents[start:stop]:
        own, means, freedom = anchors[min(agent, len(anchors) - 1)], out[agent], 1 - shares[agent]
        for argument in range(len(means)):
            # Measured from the anchor, so that a share of 1 holds it exactly.
            blended = own[argument] + freedom * (means[argument] - own[argument])
            means[argument] = means[argument] if np.isnan(blended) or freedom == 1 else blended
