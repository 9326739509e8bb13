"""The `rule` of a scenario or a group, checked against what each rule declares."""

import inspect
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from credalsim.errors import unknown
from credalsim.io import values
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.rules import RULES
from credalsim.rules.base import Option
from credalsim.scenario.agents.distributions import DISTRIBUTIONS
from credalsim.scenario.agents.per_agent import read_per_agent
from credalsim.scenario.agents.population import Group
from credalsim.scenario.code import load_code, read_code

CUSTOM = "custom"
FIXED = {"kind": "fixed"}
ANY_NUMBER = -1e100, 1e100

# A rule's kind and all its keys, or a list of such rules to run in order.
RuleKeys = dict[str, Any]
Rules = RuleKeys | list[RuleKeys]


def in_order(rules: Rules) -> list[RuleKeys]:
    return rules if isinstance(rules, list) else [rules]


def agent_classes(rules: Rules) -> set[type]:
    found = (load_code(rule["code"]) for rule in in_order(rules) if rule["kind"] == CUSTOM)
    return {code for code in found if isinstance(code, type)}


def read_rules(data: Any, groups: Sequence[Group], path: KeyPath, checker: Checker) -> Rules:
    """The rules that `groups` follow. A faulty one stands as `fixed`."""
    if not isinstance(data, list | tuple):
        return _read_rule(data, groups, path, checker)
    rules = [_read_rule(item, groups, (*path, position), checker) for position, item in enumerate(data)]
    if not rules:
        checker.fault(path, "the list of rules is empty; `fixed` is the rule that does nothing")
    elif len(agent_classes(rules)) > 1:
        checker.fault(path, "an agent has one class, so a list of rules can name only one")
    return rules


def varies_by_agent(value: Any) -> bool:
    """Whether a checked key of a custom rule is a value per agent, rather than one to pass on as it is."""
    return isinstance(value, (dict, *DISTRIBUTIONS.values()))


def _read_rule(data: Any, groups: Sequence[Group], path: KeyPath, checker: Checker) -> RuleKeys:
    if callable(data) or (isinstance(data, str) and ":" in data):
        data = {"code": data}
    elif isinstance(data, str):
        data = {"kind": data}
    if not isinstance(data, Mapping) or not data.keys() & {"kind", "code"}:
        checker.fault(path, f"a rule needs a `kind`: {', '.join(RULES)} or {CUSTOM}")
        return FIXED
    read_kind = partial(values.keyword, kind="rule", options=[*RULES, CUSTOM])
    kind = checker.read(read_kind, data.get("kind", CUSTOM), (*path, "kind"))
    if kind is None:
        return FIXED
    if kind == CUSTOM:
        return _read_custom(data, groups, path, checker)

    declared = RULES[kind].declarations()
    for key in data.keys() - {"kind", *declared}:
        checker.fault((*path, str(key)), unknown("key", key, ["kind", *declared]))
    if RULES[kind].needs_truth:
        checker.truth_needed.append(path)
    rule: RuleKeys = {"kind": kind}
    for key, declaration in declared.items():
        given = data.get(key, declaration.default)
        if key not in data and given is None:
            checker.fault((*path, key), "this key is required")
        elif isinstance(declaration, Option):
            rule[key] = checker.read(
                partial(values.keyword, kind=key, options=declaration.choices), given, (*path, key)
            )
        else:
            low, high = declaration.low, declaration.high
            rule[key] = read_per_agent(given, low, high, groups, (*path, key), checker)
    return rule


def _read_custom(data: Mapping[str, Any], groups: Sequence[Group], path: KeyPath, checker: Checker) -> RuleKeys:
    parameters = {
        key: read_per_agent(value, *ANY_NUMBER, groups, (*path, key), checker)
        if isinstance(value, Mapping)
        else _as_typed(value)
        for key, value in data.items()
        if key not in ("kind", "code")
    }
    with checker.collecting():
        code = read_code(data.get("code"), (*path, "code"), checker)
        if checker.read(lambda found: _check_call(load_code(found), parameters), code, path):
            return {"kind": CUSTOM, "code": code, **parameters}
    return FIXED


def _as_typed(value: Any) -> Any:
    """Scenario text as the number or truth value that it spells, if it spells one."""
    if isinstance(value, list | tuple):
        return [_as_typed(item) for item in value]
    if isinstance(value, str):
        if value.lower() in ("true", "false") or value.removeprefix("-").isdecimal():
            with suppress(ValueError):
                return json.loads(value.lower())
        else:
            with suppress(ValueError):
                return values.number(value)
    return value


def _check_call(code: Any, parameters: Mapping[str, Any]) -> bool:
    if isinstance(code, type):
        if not callable(getattr(code, "revise", None)):
            raise ValueError(f"the class {code.__name__} must have a method `revise`")
        code = code.revise  # type: ignore[attr-defined]
    try:
        inspect.signature(code).bind(None, **parameters)
    except TypeError as error:
        raise ValueError(f"the rule's keys do not fit its code: {error}") from None
    return True
