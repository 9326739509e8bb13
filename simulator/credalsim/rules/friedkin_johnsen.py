from dataclasses import dataclass

from credalsim.core.arrays import Floats
from credalsim.core.compiled import kernel, spread
from credalsim.rules.base import Rule, Share, Situation


@dataclass(frozen=True)
class FriedkinJohnsen(Rule):
    """Take the circle's mean, then go the share `stubbornness` of the way back to the opinion at step 0."""

    kind = "friedkin-johnsen"
    stubbornness: Share

    def revise(self, situation: Situation, agents: range, out: Floats) -> None:
        situation.circles.pull(situation.opinions, agents, out, rate=1.0)
        initial = situation.initial[agents.start : agents.stop]
        spread(_anchor, range(len(agents)), out.size, initial, self.stubbornness, out)


@kernel
def _anchor(start: int, stop: int, initial: Floats, stubbornness: float, means: Floats) -> None:
    for agent in range(start, stop):
        for argument in range(means.shape[1]):
            # Measured from the anchor, so that full stubbornness holds it exactly.
            anchor = initial[agent, argument]
            means[agent, argument] = anchor + (1 - stubbornness) * (means[agent, argument] - anchor)
