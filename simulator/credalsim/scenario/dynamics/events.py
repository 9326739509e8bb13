"""What can happen during a run. Each event holds its outcome, worked out and checked before the run starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.credal.rationality import Policy
from credalsim.scenario.agents.network import NetworkSpec
from credalsim.scenario.agents.per_agent import PerAgent
from credalsim.scenario.agents.population import Group, Population
from credalsim.scenario.agents.topologies import Rewire
from credalsim.scenario.dynamics.rule_keys import Rules
from credalsim.scenario.strength.elicitation import Conditional


@dataclass(frozen=True)
class GraphChange:
    """Arguments or links are added or withdrawn."""

    framework: Framework
    """With the private arguments."""
    first_beliefs: Mapping[str, PerAgent]
    conditionals: Mapping[str, Conditional | None]
    """None where an argument stops having any."""


@dataclass(frozen=True)
class Evidence:
    """Some agents update their opinion on an argument by a likelihood ratio."""

    argument: str
    likelihood_ratio: PerAgent
    agent_ids: Ints


@dataclass(frozen=True)
class Persuasion:
    """Some agents take a given opinion on an argument."""

    argument: str
    opinion: PerAgent
    agent_ids: Ints


@dataclass(frozen=True)
class Arrival:
    """A new group joins."""

    group: Group
    rules: Rules
    conditionals: Mapping[str, Conditional | None]


@dataclass(frozen=True)
class Departure:
    """Some agents leave."""

    agent_ids: Ints


@dataclass(frozen=True)
class NewNetwork:
    """Another network takes the place of the one in force."""

    network: NetworkSpec
    population: Population
    """All who have joined so far, on whom it is generated."""


@dataclass(frozen=True)
class NewRewiring:
    """The ties stay as they are, and move differently from now on."""

    rewire: Rewire | None


@dataclass(frozen=True)
class NewTies:
    """Ties are added, as rows of a source's id and a target's."""

    pairs: Ints
    weights: Floats


@dataclass(frozen=True)
class CutTies:
    """Ties are cut: those from any id in the first of two ranges to any in the second."""

    ends: list[tuple[range, range]]


@dataclass(frozen=True)
class NewSettings:
    """The rules, the rationality policy or the network change."""

    rules: Mapping[str, Rules]
    """Of the groups whose rules change."""
    policy: Policy
    network: NewNetwork | NewRewiring | None = None


Outcome = GraphChange | Evidence | Persuasion | Arrival | Departure | NewSettings | NewTies | CutTies


@dataclass(frozen=True)
class Event:
    """One checked entry of a scenario's `events`."""

    step: int
    kind: str
    description: str
    outcome: Outcome
    keys: Mapping[str, Any]
    """Its other keys, checked and needing no file."""


def in_time_order(events: Sequence[Event]) -> list[Event]:
    """By step, and within a step in the order of the file."""
    return sorted(events, key=lambda event: event.step)
