"""What a rule is given, and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, NamedTuple

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.rules.last_found import LastFound
from credalsim.rules.network import Network
from credalsim.rules.rng import RandomKeys


class RuleContext(NamedTuple):
    """What agents can see when they revise. Arrays of opinions are agents x arguments, with NaN for no opinion."""

    step: int
    opinions: Floats
    memories: Mapping[str, Floats]
    """Arrays that start as the opinions at step 0, and that rules ask for by name in `remembers`."""
    network: Network
    framework: Framework
    truth: Floats
    """Per argument; NaN where the scenario gives none."""
    keys: RandomKeys
    has_blanks: bool = False
    """Whether any agent may lack an opinion."""
    last_found: LastFound | None = None
    """Kept if a rule has `LAST_FOUND` in `remembers`."""


class Parameter(NamedTuple):
    """A rule's number in a closed range, which may differ by agent. With no default it is required."""

    low: float
    high: float
    default: float | None


class Option(NamedTuple):
    """A rule's choice among keywords."""

    choices: tuple[str, ...]
    default: str


def parameter(low: float, high: float, default: float | None = None) -> Any:
    """Declare a field as a `Parameter`. The rule gets an array with a value for every agent."""
    return field(metadata={"declaration": Parameter(low, high, default)})


def option(*choices: str) -> Any:
    """Declare a field as an `Option`, whose first choice is the default."""
    return field(metadata={"declaration": Option(choices, choices[0])})


@dataclass(frozen=True, eq=False)
class Rule(ABC):
    """A rule's fields are its keys in a scenario."""

    kind: ClassVar[str]
    remembers: ClassVar[tuple[str, ...]] = ()
    needs_truth: ClassVar[bool] = False
    follows_links: ClassVar[bool | None] = False
    """Whether it carries news about an argument to those that it supports or attacks. None is unknown."""
    randomness: ClassVar[Literal["none", "per-argument", "per-step"]] = "per-step"
    """Whether it draws nothing, or draws for each argument apart, or may share a step's draws among them."""

    @classmethod
    def declarations(cls) -> dict[str, Parameter | Option]:
        """The rule's keys, in the order of its fields."""
        return {own.name: own.metadata["declaration"] for own in fields(cls) if own.metadata}

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """Those of its keys that are numbers."""
        return {name: own for name, own in cls.declarations().items() if isinstance(own, Parameter)}

    @classmethod
    def options(cls) -> dict[str, Option]:
        """Those of its keys that are keywords."""
        return {name: own for name, own in cls.declarations().items() if isinstance(own, Option)}

    @abstractmethod
    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        """Write the new opinions of `agents` into their rows of `out`, and touch no other row.

        An agent is not heard where it has no opinion, and gains none there.
        """
