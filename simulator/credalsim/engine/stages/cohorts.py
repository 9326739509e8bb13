"""From the groups' rules to cohorts: the agents whom one kernel revises together."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.engine.options import RunOptions
from credalsim.engine.state import State
from credalsim.rules import RULES
from credalsim.rules.base import Rule
from credalsim.rules.custom import Custom
from credalsim.scenario.agents.population import Group
from credalsim.scenario.code import code_name, load_code
from credalsim.scenario.dynamics.rule_keys import CUSTOM, FIXED, RuleKeys, in_order, varies_by_agent
from credalsim.scenario.streams import stream_seed


class Cohort(NamedTuple):
    """A rule, the rows that follow it, and the seed of its draws."""

    rule: Rule
    rows: Ints
    seed: int


def cohorts_in_order(state: State, options: RunOptions) -> list[list[Cohort]]:
    """Item k runs the kth rule of every group. Groups with the same kind of rule and options are one cohort."""
    longest = max(len(in_order(state.rules[group.name])) for group in state.groups)
    return [_cohorts_at(position, state, options) for position in range(longest)]


def _cohorts_at(position: int, state: State, options: RunOptions) -> list[Cohort]:
    alike: dict[tuple[tuple[str, ...], Hashable], dict[Group, RuleKeys]] = defaultdict(dict)
    for group in state.groups:
        rules = in_order(state.rules[group.name])
        keys = rules[position] if position < len(rules) else FIXED
        # A stream is named by its rule's kind, so another kind in the list does not shift it.
        repeats = sum(rule["kind"] == keys["kind"] for rule in rules[:position])
        name: tuple[str, ...] = (keys["kind"], str(repeats))
        if keys["kind"] == CUSTOM:
            name += (group.name,)
        keywords = tuple(value for value in keys.values() if isinstance(value, str))
        alike[name, keywords][group] = keys

    cohorts = []
    for (name, _), members in alike.items():
        rows = np.concatenate([np.arange(state.groups[group].start, state.groups[group].stop) for group in members])
        cohorts.append(Cohort(_build_rule(members, name, state, options), rows, stream_seed(state.seed, "rule", *name)))
    return cohorts


def _build_rule(members: Mapping[Group, RuleKeys], name: tuple[str, ...], state: State, options: RunOptions) -> Rule:
    def by_row(key: str) -> Floats:
        return state.per_group({group: keys[key] for group, keys in members.items()}, "parameter", *name, key)

    keys = next(iter(members.values()))
    if keys["kind"] != CUSTOM:
        rule = RULES[keys["kind"]]
        return rule(**{key: keys[key] for key in rule.options()}, **{key: by_row(key) for key in rule.parameters()})
    given = {key: value for key, value in keys.items() if key not in ("kind", "code")}
    return Custom(
        name=code_name(keys["code"]),
        code=load_code(keys["code"]),
        constants={key: value for key, value in given.items() if not varies_by_agent(value)},
        per_agent={key: by_row(key) for key, value in given.items() if varies_by_agent(value)},
        memory=state.function_memories.setdefault((*name, code_name(keys["code"])), {}),
        name_of=state.name_of,
        mesa_agents=options.mesa_agents,
    )
