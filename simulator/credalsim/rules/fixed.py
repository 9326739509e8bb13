from dataclasses import dataclass

from credalsim.core.arrays import Floats
from credalsim.rules.base import Rule, Situation


@dataclass(frozen=True)
class Fixed(Rule):
    """Never move."""

    kind = "fixed"

    def revise(self, situation: Situation, agents: range, out: Floats) -> None:
        out[:] = situation.opinions[agents.start : agents.stop]
