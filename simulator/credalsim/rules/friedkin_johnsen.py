"""Friedkin and Johnsen's averaging, anchored to each agent's first opinion."""

from dataclasses import dataclass

from credalsim._kernels.arrays import Floats, Ints
from credalsim.rules.averaging import blend_toward
from credalsim.rules.base import Rule, RuleContext, parameter


@dataclass(frozen=True, eq=False)
class FriedkinJohnsen(Rule):
    """Take the circle's mean, then go the share `stubbornness` of the way back to the opinion at step 0.

        new x = m + stubbornness * (x0 - m)

    x is an agent's opinion on one argument, and m the weighted mean of its circle: itself and those who influence it.
    x0 is its repaired opinion at step 0, or its first one if it or the argument came later. After Friedkin and Johnsen.

    Parameters
    ----------
    stubbornness
        The weight of the first opinion. In [0, 1]; required.

    Examples
    --------
    The mean is 0.4, and each keeps a quarter of its distance from that.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.0}, "bob": {"a": 0.3}, "cy": {"a": 0.9}}}}
    >>> rule = {"kind": "friedkin-johnsen", "stubbornness": 0.25}
    >>> run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "steps": 1})
    >>> run.opinions()["a"].round(4).tolist()
    [0.3, 0.375, 0.525]
    """

    kind = "friedkin-johnsen"
    randomness = "none"
    remembers = ("initial",)
    stubbornness: Floats = parameter(0, 1)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        context.network.average_neighbours(context.opinions, agents, out)
        blend_toward(context.memories["initial"], self.stubbornness, agents, out)
