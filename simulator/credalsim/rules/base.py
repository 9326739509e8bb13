"""What a rule is given, and what it must do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple

from credalsim.core.arrays import Floats
from credalsim.rules.circles import Circles


class Between(NamedTuple):
    """The closed range of a parameter, which the scenario loader enforces."""

    low: float
    high: float


Share = Annotated[float, Between(0, 1)]


class Situation(NamedTuple):
    """What agents can see when they revise. Both arrays are agents x arguments."""

    opinions: Floats
    initial: Floats
    circles: Circles


@dataclass(frozen=True)
class Rule(ABC):
    """A rule's fields are its parameters in a scenario."""

    kind: ClassVar[str]

    @abstractmethod
    def revise(self, situation: Situation, agents: range, out: Floats) -> None:
        """Write the new opinions of `agents` into `out`, which has one row for each of them."""
