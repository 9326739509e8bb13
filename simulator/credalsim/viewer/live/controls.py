"""The settings in effect at a step, as controls, made from what each rule declares about its parameters."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, get_args

from credalsim.credal.rationality import Policy
from credalsim.engine.state import State
from credalsim.io.blocks import plain
from credalsim.results.rule_wording import rules_in_words
from credalsim.rules import RULES
from credalsim.rules.base import Option
from credalsim.scenario.dynamics.rule_keys import Rules, in_order
from credalsim.scenario.scenario import Scenario
from credalsim.viewer.meanings import of_parameter

# Some parameters may be a million, but all that happens is at the low end.
USUAL_REACH = 10
RATIONALITY = {
    "path": "rationality",
    "label": "rationality",
    "meaning": "If an agent believes both ends of an attack: keep the strongest, keep the attacker, or only report it.",
}


def settings(state: State) -> dict[str, Any]:
    """The rules and the policy in words, and a control for each setting. One that differs by agent has none."""
    owners = list(_owners(state))
    # Under `strict` most runs stop at once.
    policies = [name for name in get_args(Policy) if name != "strict" or name == state.policy]
    controls = [control for owner in owners for control in _controls(*owner)]
    controls.append({**RATIONALITY, "value": state.policy, "choices": policies})
    in_effect = [f"{owner}{rules_in_words(plain(rules))}" for _, owner, rules in owners]
    return {"controls": controls, "inEffect": "; ".join([*in_effect, f"rationality {state.policy}"])}


def _owners(state: State) -> Iterator[tuple[str, str, Rules]]:
    """The path at which each list of rules is set, the words that go before its name, and the rules."""
    groups = [name for name in state.rules if not state.spec.everyone.group_called[name].zealots]
    own = [name for name in groups if _has_own_rules(name, state.spec, state.step)]
    if followers := [name for name in groups if name not in own]:
        yield "rule", "", state.rules[followers[0]]
    for name in own:
        yield f"agents.{name}.rule", f"{name}: ", state.rules[name]


def _has_own_rules(group: str, spec: Scenario, step: int) -> bool:
    past = [event.keys for event in spec.events if event.step <= step]
    joined_with = any(keys.get("group") == group and "rule" in keys for keys in past)
    was_set = any(f"{path}.".startswith(f"agents.{group}.rule.") for keys in past for path in keys.get("values", ()))
    return group in spec.own_rules or joined_with or was_set


def _controls(path: str, owner: str, rules: Rules) -> Iterator[dict[str, Any]]:
    for position, rule in enumerate(in_order(rules)):
        prefix = f"{path}.{position}" if isinstance(rules, list) else path
        for name, declared in RULES[rule["kind"]].declarations().items() if rule["kind"] in RULES else ():
            control = {"path": f"{prefix}.{name}", "label": f"{owner}{rule['kind']} {name}", "value": rule[name]}
            control["meaning"] = of_parameter(rule["kind"], name)
            if isinstance(declared, Option):
                yield control | {"choices": list(declared.choices)}
            elif isinstance(rule[name], int | float):
                yield control | _slider(rule[name], declared.low, declared.high)


def _slider(value: float, low: float, high: float) -> dict[str, float]:
    """The step is fine enough for the present value, which the slider would otherwise round."""
    high = min(high, max(USUAL_REACH, value))
    decimals = max(2 if high <= 1 else 1, -int(Decimal(repr(float(value))).as_tuple().exponent))
    return {"min": float(low), "max": float(high), "step": 10.0**-decimals}
