from dataclasses import dataclass

from credalsim.core.arrays import Floats, Ints
from credalsim.core.machine.compiled import kernel
from credalsim.rules.base import Rule, Situation


@dataclass(frozen=True, eq=False)
class Fixed(Rule):
    """Never move."""

    kind = "fixed"
    chance = "none"

    def revise(self, situation: Situation, agents: Ints, out: Floats) -> None:
        copy_rows(situation.opinions, agents, out)


@kernel
def copy_rows(opinions: Floats, agents: Ints, out: Floats) -> None:
    for agent in agents:
        for argument in range(opinions.shape[1]):
            out[agent, argument] = opinions[agent, argument]
