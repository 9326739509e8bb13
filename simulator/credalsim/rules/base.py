"""What a rule is given, and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from credalsim.core.arrays import Floats, Ints
from credalsim.core.framework import Framework
from credalsim.rules.chance import Dice
from credalsim.rules.circles import Circles


class Situation(NamedTuple):
    """What agents can see when they revise. Arrays of opinions are agents x arguments, with NaN for no opinion."""

    step: int
    opinions: Floats
    memories: Mapping[str, Floats]
    """Arrays that start as the opinions at step 0, and that rules ask for by name in `remembers`."""
    circles: Circles
    framework: Framework
    truth: Floats
    """Per argument; NaN where the scenario gives none."""
    dice: Dice
    has_blanks: bool = False
    """Whether any agent may lack an opinion."""


def parameter(low: float, high: float, default: float | None = None) -> Any:
    """A number in a closed range, which may differ by agent. The rule gets an array with one for every agent."""
    return field(metadata={"range": (low, high), "default": default})


def option(*choices: str) -> Any:
    """One of some keywords; the first is the default."""
    return field(metadata={"choices": choices, "default": choices[0]})


@dataclass(frozen=True, eq=False)
class Rule(ABC):
    """A rule's fields are its keys in a scenario."""

    kind: ClassVar[str]
    remembers: ClassVar[tuple[str, ...]] = ()
    needs_truth: ClassVar[bool] = False
    chance: ClassVar[Literal["none", "per-argument", "per-step"]] = "per-step"
    """Whether it draws nothing, or draws for each argument apart, or may share a step's draws among them."""

    @abstractmethod
    def revise(self, situation: Situation, agents: Ints, out: Floats) -> None:
        """Write the new opinions of `agents` into their rows of `out`, and touch no other row.

        An agent is not heard where it has no opinion, and gains none there.
        """
