"""The dashboard's sliders and lists, made from what each rule declares about its parameters."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, get_args

from credalsim.credal.rationality import Policy
from credalsim.rules import RULES
from credalsim.rules.base import Option
from credalsim.scenario.dynamics.rule_keys import RuleKeys, in_order
from credalsim.scenario.scenario import Scenario

# Some parameters may be a million, but all that happens is at the low end.
USUAL_REACH = 10


def controls(scenario: Scenario) -> dict[str, dict[str, Any]]:
    """In SolaraViz's terms, by dotted path. A parameter that differs by agent has no slider."""
    found = {}
    for path, owner, rule in _rules(scenario):
        if rule["kind"] not in RULES:
            continue
        for name, declared in RULES[rule["kind"]].declarations().items():
            common = {"label": f"{owner}{name}", "value": rule[name]}
            if isinstance(declared, Option):
                found[f"{path}.{name}"] = {"type": "Select", "values": list(declared.choices), **common}
            elif isinstance(rule[name], int | float):
                found[f"{path}.{name}"] = {**_slider(rule[name], declared.low, declared.high), **common}
    policy = scenario.settings.rationality
    # Under `strict` most scenarios cannot even start.
    policies = [name for name in get_args(Policy) if name != "strict" or name == policy]
    return found | {"rationality": {"type": "Select", "label": "rationality", "value": policy, "values": policies}}


def _rules(scenario: Scenario) -> Iterator[tuple[str, str, RuleKeys]]:
    owners = {f"agents.{name}.rule": (f"{name}: ", rules) for name, rules in scenario.own_rules.items()}
    if any(not group.zealots and group.name not in scenario.own_rules for group in scenario.population.groups):
        owners = {"rule": ("", scenario.rule), **owners}
    for path, (owner, rules) in owners.items():
        for position, rule in enumerate(in_order(rules)):
            if isinstance(rules, list):
                yield f"{path}.{position}", f"{owner}{rule['kind']} ", rule
            else:
                yield path, owner, rule


def _slider(value: float, low: float, high: float) -> dict[str, Any]:
    """The step is fine enough for the scenario's own value, which the slider would otherwise round."""
    high = min(high, max(USUAL_REACH, 2 * value))
    decimals = max(2 if high <= 1 else 1, -int(Decimal(repr(float(value))).as_tuple().exponent))
    return {"type": "SliderFloat", "min": float(low), "max": float(high), "step": 10.0**-decimals}
