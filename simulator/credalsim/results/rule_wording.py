"""A scenario's rules and network, in words."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from credalsim.results.run import Run
from credalsim.scenario.code import code_name
from credalsim.scenario.dynamics.rule_keys import CUSTOM, FIXED, Rules, in_order
from credalsim.words import counted, listed

MOST_RULES_NAMED = 4


def rules_in_force(run: Run) -> str:
    """Which rules the first groups follow, who hears whom, and when events changed either. It runs no user's code."""
    return rules_of(run.resolved, run.last_step)


def rules_of(resolved: Mapping[str, Any], last_step: int, alias: Callable[[str], str] = str) -> str:
    """The same from a scenario's keys, with each group under its `alias`."""
    followers: dict[str, list[str]] = {}
    for name, group in resolved["agents"].items():
        rules = FIXED if group.get("zealots") else group.get("rule", resolved["rule"])
        followers.setdefault(rules_in_words(rules), []).append(alias(name))
    named = [f"{rules} for {listed(groups, 3)}" for rules, groups in followers.items()]
    if len(named) > MOST_RULES_NAMED:
        named[MOST_RULES_NAMED:] = [counted(len(named) - MOST_RULES_NAMED, "other")]
    sentence = f"Rule: {next(iter(followers))}." if len(followers) == 1 else f"Rules: {'; '.join(named)}."
    if changes := [str(event["step"]) for event in resolved["events"] if _changes_a_rule(event, last_step)]:
        sentence += f" Events bring another at step {listed(changes)}."
    if resolved["adopt"]:
        sentence += f" An argument that a circle holds is adopted with the chance {resolved['adopt']:g} at each step."
    return " ".join([sentence, *_network_in_words(resolved, last_step)])


def _network_in_words(resolved: Mapping[str, Any], last_step: int) -> Iterator[str]:
    network, debate = resolved["network"], resolved["debate"]
    if network.get("kind") == "tables":
        every = network.get("every")
        seated = f"anew every {counted(every, 'step')}" if every else "once"
        yield f"Agents sit at tables of up to {network['size']:,}, seated {seated} ({network['seating']})."
    if rate := (network.get("rewire") or {}).get("rate"):
        yield f"With the chance {rate:g} at each step, an agent rewires its most distant tie."
    changes = [event for event in resolved["events"] if event["step"] <= last_step and _changes_ties(event)]
    if changes:
        steps = sorted({event["step"] for event in changes})
        yield f"Events change the network at step {listed(list(map(str, steps)))}."
    if not debate["private"]:
        return
    if debate.get("audience") == "neighbours":
        yield "A statement in the debate reaches only those who hear the speaker."
    elif network.get("kind") != "complete" or not all(map(_sets_a_complete_network, changes)):
        yield (
            "A statement in the debate reaches everyone, even those with no tie to the speaker; "
            "`debate.audience: neighbours` keeps it to the network."
        )


def _keys_set(event: Mapping[str, Any]) -> set[str]:
    """The first part of each path that a `set` event changes."""
    return {path.partition(".")[0] for path in event["values"]} if event["kind"] == "set" else set()


def _changes_ties(event: Mapping[str, Any]) -> bool:
    return event["kind"] in ("add-ties", "cut-ties") or "network" in _keys_set(event)


def _sets_a_complete_network(event: Mapping[str, Any]) -> bool:
    values = event.get("values", {})
    return bool(values.get("network.kind", values.get("network", {}).get("kind")) == "complete")


def rules_in_words(rules: Rules) -> str:
    """Such as "degroot (rate 0.1) then reflection (evidence 2)"."""
    return " then ".join(map(_in_words, in_order(rules)))


def _in_words(rule: Mapping[str, Any]) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, Mapping):
            return "by agent"
        return f"{value:g}" if isinstance(value, float) else str(value)

    if rule["kind"] == CUSTOM:
        return code_name(rule["code"])
    settings = ", ".join(f"{key} {shown(value)}" for key, value in rule.items() if key != "kind")
    return f"{rule['kind']} ({settings})" if settings else str(rule["kind"])


def _changes_a_rule(event: Mapping[str, Any], last_step: int) -> bool:
    sets_one = _keys_set(event) & {"rule", "agents"}
    return bool(event["step"] <= last_step and (sets_one or "rule" in event))
