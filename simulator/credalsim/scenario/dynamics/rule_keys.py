"""The `rule` of a scenario or a group, checked against what each rule declares."""

import inspect
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, create_model

from credalsim.io import values
from credalsim.io.blocks import Block, ByKind, one_of
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.forms import Either, Forms, IfList, When, or_else, shorthand
from credalsim.rules import RULES
from credalsim.rules.base import Option, Rule
from credalsim.scenario.agents.distributions import Distribution
from credalsim.scenario.agents.per_agent import PerAgentKey, per_agent, read_per_agent
from credalsim.scenario.agents.population import Group
from credalsim.scenario.code import CodeKey, is_code, load_code, read_code

CUSTOM = "custom"
FIXED = {"kind": "fixed"}
DEFAULT_RULE = {"kind": "degroot", "rate": 0.1}

# A rule's kind and all its keys, or a list of such rules to run in order.
RuleKeys = dict[str, Any]
Rules = RuleKeys | list[RuleKeys]


def _block_of(rule: type[Rule]) -> type[Block]:
    """The keys of a built-in rule, from what it declares."""
    keys: dict[str, Any] = {"kind": (str, rule.kind)}
    for key, declared in rule.declarations().items():
        if isinstance(declared, Option):
            choices = Field(declared.default, description=f"One of {', '.join(declared.choices)}.")
            keys[key] = Annotated[str, one_of(key, declared.choices)], choices
        else:
            default = ... if declared.default is None else float(declared.default)
            number = Field(default, description=f"From {declared.low:g} to {declared.high:g}; it may differ by agent.")
            keys[key] = Annotated[PerAgentKey, per_agent(declared.low, declared.high)], number
    return create_model(f"{rule.__name__}Keys", __base__=Block, __doc__=rule.__doc__, **keys)


def _as_typed(value: Any) -> Any:
    """Scenario text as the number or truth value that it spells, if it spells one."""
    if isinstance(value, list | tuple):
        return [_as_typed(item) for item in value]
    if isinstance(value, str):
        with suppress(ValueError):
            is_exact = value.lower() in ("true", "false") or value.removeprefix("-").isdecimal()
            return json.loads(value.lower()) if is_exact else values.number(value)
    return value


CustomPerAgent = Annotated[PerAgentKey, per_agent(-1e100, 1e100), When(lambda given: isinstance(given, Mapping))]


class CustomRuleKeys(Block):
    """A user's function or agent class. Other keys are passed to it, and a mapping is a value per agent."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Either[CustomPerAgent | Annotated[Any, AfterValidator(_as_typed)]]]

    kind: str = CUSTOM
    code: CodeKey
    """FILE.py:NAME or MODULE:NAME."""


RULE_BLOCKS = {kind: _block_of(rule) for kind, rule in RULES.items()} | {CUSTOM: CustomRuleKeys}
RuleKey = Annotated[
    Either[
        Annotated[CustomRuleKeys, shorthand(CustomRuleKeys, "code"), When(is_code)]
        | Annotated[Block, ByKind("rule", RULE_BLOCKS, implied={CUSTOM: ["code"]})]
    ],
    AfterValidator(lambda block: dict(iter(block))),
    or_else(FIXED),
]
RulesKey = Annotated[Rules, Forms(IfList[list[RuleKey]], RuleKey)]
"""In recovery, a faulty rule stands as `fixed`."""


def in_order(rules: Rules) -> list[RuleKeys]:
    """One rule or several, as a list."""
    return rules if isinstance(rules, list) else [rules]


def agent_classes(rules: Rules) -> set[type]:
    """The user's agent classes among the rules."""
    found = (load_code(rule["code"]) for rule in in_order(rules) if rule["kind"] == CUSTOM)
    return {code for code in found if isinstance(code, type)}


def read_rules(given: Rules, groups: Sequence[Group], path: KeyPath, checker: Checker) -> Rules:
    """Read the files that validated rules name, and check that they have values for all the agents of `groups`."""
    if not isinstance(given, list):
        return _read_rule(given, groups, path, checker)
    rules = [_read_rule(rule, groups, (*path, position), checker) for position, rule in enumerate(given)]
    if not rules:
        checker.fault(path, "the list of rules is empty; `fixed` is the rule that does nothing")
    elif len(agent_classes(rules)) > 1:
        checker.fault(path, "an agent has one class, so a list of rules can name only one")
    return rules


def varies_by_agent(value: Any) -> bool:
    """Whether a checked key of a custom rule is a value per agent, rather than one to pass on as it is."""
    return isinstance(value, dict | Distribution)


def _read_rule(given: RuleKeys, groups: Sequence[Group], path: KeyPath, checker: Checker) -> RuleKeys:
    kind = given["kind"]
    parameters = {
        key: read_per_agent(value, groups, (*path, key), checker)
        for key, value in given.items()
        if key not in ("kind", "code")
    }
    if kind != CUSTOM:
        if RULES[kind].needs_truth:
            checker.truth_needed.append(path)
        return {"kind": kind, **parameters}
    with checker.collecting():
        code = read_code(given["code"], (*path, "code"), checker)
        if checker.read(lambda found: _check_call(load_code(found), parameters), code, path):
            return {"kind": CUSTOM, "code": code, **parameters}
    return FIXED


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
