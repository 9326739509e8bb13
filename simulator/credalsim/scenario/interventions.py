"""Adding events to a scenario that already has a timeline."""

from collections.abc import Mapping, Sequence
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.blocks import checked, plain
from credalsim.scenario.dynamics.event_kinds import EVENTS, Leave, WithdrawArgument
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import load_scenario

EventData = Mapping[str, Any]
LINKS = ("attacks", "supports")


def with_events(scenario: Scenario, events: Sequence[EventData]) -> Scenario:
    """The scenario with more events, each after its own events of the same step.

    Its own later events pass over any agent who now leaves, and any argument that is now withdrawn.
    """
    if not isinstance(events, list | tuple):
        raise InputError(Problem("events", f"expected a list of events, but found {values.describe(events)}"))
    if not events:
        return scenario
    own = [plain({"step": event.step, "kind": event.kind, **event.keys}) for event in scenario.events]
    for position, event in enumerate(events):
        kind = EVENTS.get(str(event.get("kind")).strip().lower()) if isinstance(event, Mapping) else None
        if kind is Leave:
            own = _after_leaving(own, checked(Leave, event, f"events.{position}"), scenario)
        elif kind is WithdrawArgument:
            own = _after_withdrawal(own, checked(WithdrawArgument, event, f"events.{position}"))
    return load_scenario(scenario, {"events": [*own, *events]})


def _after_leaving(events: list[dict[str, Any]], leave: Leave, scenario: Scenario) -> list[dict[str, Any]]:
    everyone = scenario.everyone
    gone = {agent for name in leave.agents or () if not everyone.name_fault(name) for agent in everyone.ids_of(name)}
    kept = []
    for event in events:
        if event["step"] <= leave.step or not event.get("agents"):
            kept.append(event)
        elif names := [name for name in event["agents"] if not gone.issuperset(everyone.ids_of(name))]:
            kept.append(event | {"agents": names})
    return kept


def _after_withdrawal(events: list[dict[str, Any]], withdrawal: WithdrawArgument) -> list[dict[str, Any]]:
    argument = withdrawal.argument
    later = [event for event in events if event["step"] > withdrawal.step]
    kept = [event for event in events if event["step"] <= withdrawal.step]
    for event in later:
        if event.get("argument") == argument:
            continue
        changed = event | {
            key: [link for link in event[key] if argument not in link[:2]] for key in LINKS if key in event
        }
        if "conditionals" in event:
            changed["conditionals"] = {name: keys for name, keys in event["conditionals"].items() if name != argument}
        if not event["kind"].endswith("-links") or any(changed[key] for key in LINKS):
            kept.append(changed)
    return kept
