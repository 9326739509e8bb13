"""The keys of each kind of event."""

from typing import Any

from credalsim.io.blocks import Block, Count, Name
from credalsim.scenario.schema import GroupKeys


class Timed(Block):
    kind: str
    step: Count


class LinkKeys(Timed):
    attacks: list[Any] = []
    supports: list[Any] = []
    conditionals: dict[Any, Any] = {}


class AddArgumentKeys(LinkKeys):
    argument: Name
    text: str = ""
    opinion: Any = 0.5


class WithdrawArgumentKeys(Timed):
    argument: Name
    conditionals: dict[Any, Any] = {}


class EvidenceKeys(Timed):
    argument: Name
    likelihood_ratio: Any
    agents: Any = None


class JoinKeys(Timed, GroupKeys):
    group: Name
    conditionals: dict[Any, Any] = {}


class LeaveKeys(Timed):
    agents: Any


class SetKeys(Timed):
    values: dict[Any, Any]


KINDS: dict[str, type[Timed]] = {
    "add-argument": AddArgumentKeys,
    "withdraw-argument": WithdrawArgumentKeys,
    "add-links": LinkKeys,
    "withdraw-links": LinkKeys,
    "evidence": EvidenceKeys,
    "join": JoinKeys,
    "leave": LeaveKeys,
    "set": SetKeys,
}
