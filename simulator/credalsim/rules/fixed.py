from dataclasses import dataclass

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import kernel
from credalsim.rules.base import Rule, RuleContext


@dataclass(frozen=True, eq=False)
class Fixed(Rule):
    """Never move."""

    kind = "fixed"
    randomness = "none"

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        copy_rows(context.opinions, agents, out)


@kernel
def copy_rows(opinions: Floats, agents: Ints, out: Floats) -> None:
    for agent in agents:
        for argument in range(opinions.shape[1]):
            out[agent, argument] = opinions[agent, argument]
