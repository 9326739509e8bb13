"""An explanation, as records and as sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from credalsim.notebook import card


class Reason(NamedTuple):
    predicate: str
    a: str
    b: str


class Removal(NamedTuple):
    """How `target`'s strength would stand if one of its supporters or attackers were not in the framework."""

    target: str
    removed: str
    relation: str
    lower: float
    upper: float
    score_change: float
    mean_change: float


class Counterfactual(NamedTuple):
    """Without the `absent` agents, and with everyone else's opinions as they are, `ahead` would lead `behind`."""

    absent: list[str]
    ahead: str
    behind: str
    is_fewest: bool
    """Whether every smaller group was tried."""


class Bottleneck(NamedTuple):
    """What holds one bound of a set down: its witness's least believed group, and that group's weakest member.

    A coalition's bounds have no witness. There `agent` is None, and the beliefs are means over the set's holders.
    """

    extension: str
    bound: str
    agent: str | None
    group: list[str]
    argument: str
    belief: float


@dataclass(frozen=True)
class Explanation:
    """`reasons` holds (predicate, a, b) records; `str()` gives the sentences."""

    kind: str
    argument: str
    """The argument or the set that was asked about."""
    step: int
    reasons: list[Reason]
    sentences: list[str]
    comb_change: tuple[float, float] | None = None
    """For a T-contrast, the parts of the change in COMB due to precision and to location."""
    witnesses: Mapping[str, tuple[str | None, str | None]] = field(default_factory=dict)
    """Who sets the lower and the upper bound of each argument or set named."""
    removals: Sequence[Removal] = ()
    counterfactual: Counterfactual | None = None
    bottlenecks: Sequence[Bottleneck] = ()
    events: Sequence[tuple[int, str]] = ()
    repairs: int | None = None
    """For a T-contrast, how often repair lowered the argument in between."""

    def __str__(self) -> str:
        return "\n".join(self.sentences)

    def _repr_html_(self) -> str:
        return card(self.sentences[0], self.sentences[1:])

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))
