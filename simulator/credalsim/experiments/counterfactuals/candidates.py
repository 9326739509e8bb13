"""The agents and arguments that a search may act on, and the events that do so."""

from collections.abc import Iterable, Mapping
from typing import Any

from credalsim.errors import QuestionError, unknown
from credalsim.rules import RULES
from credalsim.scenario.dynamics.events import Arrival, Departure, GraphChange, in_time_order
from credalsim.scenario.scenario import Scenario

KINDS = ("agents", "arguments")


def agents_from(scenario: Scenario, step: int) -> dict[str, int]:
    """Each agent who is there once a step's events are over, or joins later, with the first such step."""
    first_steps = dict.fromkeys(range(len(scenario.population)), step)
    for event in in_time_order(scenario.events):
        if isinstance(event.outcome, Arrival) and event.step <= scenario.last_step:
            first_steps |= dict.fromkeys(event.outcome.group.agent_ids, max(step, event.step))
        elif isinstance(event.outcome, Departure):
            for agent in event.outcome.agent_ids.tolist():
                if event.step <= first_steps.get(agent, -1):
                    del first_steps[agent]
    return {scenario.everyone.names[agent]: first for agent, first in first_steps.items()}


def arguments_from(scenario: Scenario, step: int) -> dict[str, int]:
    """Each argument that is there once a step's events are over, or is added later, with the first such step."""
    graphs = {step: scenario.framework}
    for event in in_time_order(scenario.events):
        if isinstance(event.outcome, GraphChange) and event.step <= scenario.last_step:
            graphs[max(step, event.step)] = event.outcome.framework
    first_steps: dict[str, int] = {}
    for first, framework in graphs.items():
        first_steps |= {argument: first for argument in framework.arguments if argument not in first_steps}
    return first_steps


def candidates(scenario: Scenario, argument: str, of: str, among: Any, step: int) -> dict[str, int]:
    """Those that a search tries, each with the first step from `step` on at which it is there.

    `among` is None for all, or some names. A group's name stands for its agents.
    """
    if of not in KINDS:
        raise QuestionError(unknown("kind of candidate", of, KINDS))
    if not scenario.last_step:
        raise QuestionError("this scenario has no step in which anything could have gone otherwise")
    found = agents_from(scenario, step) if of == "agents" else arguments_from(scenario, step)
    if of == "arguments":
        found.pop(argument, None)
    if among is None:
        return found
    chosen = []
    for name in map(str, [among] if isinstance(among, str | int) else among):
        if of == "agents" and name in scenario.everyone.group_called:
            chosen += scenario.everyone.group_called[name].agent_names
        elif name in found:
            chosen.append(name)
        else:
            raise QuestionError(f"from step {step} on, this is an {unknown('candidate', name, found)}")
    return {name: found[name] for name in chosen if name in found}


def check_argument(scenario: Scenario, argument: str) -> None:
    """Refuse an argument that is not there at the last step."""
    at_the_end = arguments_from(scenario, scenario.last_step)
    if argument in arguments_from(scenario, 0).keys() - at_the_end.keys():
        raise QuestionError(f"{argument} is withdrawn before the last step; `stop.at` ends the run sooner")
    if argument not in at_the_end:
        raise QuestionError(unknown("argument", argument, at_the_end))


def withdrawals(scenario: Scenario, steps: Mapping[str, int]) -> list[dict[str, Any]]:
    """Events that withdraw each argument at its step. What it supported loses its conditionals."""
    elicited = set(scenario.conditionals)
    events = []
    for argument, step in sorted(steps.items(), key=lambda item: item[1]):
        elicited.discard(argument)
        dropped = sorted(a for a in elicited if argument in scenario.framework.supporters(a))
        elicited.difference_update(dropped)
        conditionals = {"conditionals": dict.fromkeys(dropped, "none")} if dropped else {}
        events.append({"step": step, "kind": "withdraw-argument", "argument": argument, **conditionals})
    return events


def note_on_links(scenario: Scenario) -> Iterable[str]:
    """A sentence, if nothing in the scenario lets an opinion on one argument move those on its targets."""
    may_follow = (keys["kind"] not in RULES or RULES[keys["kind"]].follows_links for keys in scenario.every_rule)
    if any(may_follow) or (scenario.debate.private and scenario.debate.evidence > 1):
        return []
    return [
        "No rule in force carries news along the links, so withdrawing an argument moves other opinions only through "
        "repair, or by changing who is close to whom. The rule `reflection` carries it."
    ]
