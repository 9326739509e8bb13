"""From the groups' rules to cohorts: the agents whom one kernel revises together."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.engine.options import RunOptions
from credalsim.engine.state import State
from credalsim.rules import RULES
from credalsim.rules.base import Rule
from credalsim.rules.custom import Custom
from credalsim.scenario.agents.per_agent import group_values
from credalsim.scenario.agents.population import Group
from credalsim.scenario.code import code_name, load_code
from credalsim.scenario.dynamics.rule_keys import CUSTOM, FIXED, RuleKeys, Rules, in_order, varies_by_agent
from credalsim.scenario.streams import stream_seed


class Cohort(NamedTuple):
    """A rule, the rows that follow it, and the seed of its draws."""

    rule: Rule
    rows: Ints
    seed: int


class _CohortKey(NamedTuple):
    """What the groups of a cohort have in common: the rule's place in their lists, its stream's name, its options."""

    position: int
    name: tuple[str, ...]
    keywords: tuple[str, ...]


class _Followers:
    """By id, who follows a rule, and their parameters. Others have NaN."""

    def __init__(self, ids: int) -> None:
        self.follows = np.zeros(ids, bool)
        self.parameters: dict[str, Floats] = defaultdict(partial(np.full, ids, np.nan))

    def add(self, group: Group, keys: RuleKeys, name: tuple[str, ...], seed: int) -> None:
        self.keys = keys
        self.follows[group.span] = True
        for key in _by_agent(keys):
            self.parameters[key][group.span] = group_values(keys[key], group, seed, "parameter", *name, key)

    def remove(self, group: Group) -> None:
        self.follows[group.span] = False
        for values in self.parameters.values():
            values[group.span] = np.nan


class Cohorts:
    """Who follows what. A group's rules are read again only when they change, however others come and go."""

    def __init__(self, ids: int, options: RunOptions) -> None:
        self._options = options
        self._rules: dict[str, Rules] = {}
        self._followers: dict[_CohortKey, _Followers] = defaultdict(partial(_Followers, ids))

    def in_order(self, state: State) -> list[list[Cohort]]:
        """Item k runs the kth rule of every group. Those who have no kth rule keep their opinions there."""
        for group in [group for group, rules in state.rules.items() if rules is not self._rules.get(group)]:
            self._read(state.spec.everyone.group_called[group], state.rules[group], state.seed)
        by_position: dict[int, list[Cohort]] = defaultdict(list)
        for (position, name, _), followers in self._followers.items():
            if len(rows := np.flatnonzero(followers.follows[state.agent_ids])):
                seed = stream_seed(state.seed, "rule", *name)
                by_position[position].append(Cohort(self._build_rule(followers, name, state), rows, seed))
        return [_for_everyone(by_position[position], len(state.agent_ids)) for position in sorted(by_position)]

    def _read(self, group: Group, rules: Rules, seed: int) -> None:
        for cohort, _ in _cohort_keys(group, self._rules[group.name]) if group.name in self._rules else ():
            self._followers[cohort].remove(group)
        for cohort, keys in _cohort_keys(group, rules):
            self._followers[cohort].add(group, keys, cohort.name, seed)
        self._rules[group.name] = rules

    def _build_rule(self, followers: _Followers, name: tuple[str, ...], state: State) -> Rule:
        keys = followers.keys
        by_row = {key: followers.parameters[key][state.agent_ids] for key in _by_agent(keys)}
        if keys["kind"] != CUSTOM:
            rule = RULES[keys["kind"]]
            return rule(**{key: keys[key] for key in rule.options()}, **by_row)
        return Custom(
            name=code_name(keys["code"]),
            code=load_code(keys["code"]),
            constants={key: value for key, value in keys.items() if key not in ("kind", "code", *by_row)},
            per_agent=by_row,
            memory=state.function_memories.setdefault((*name, code_name(keys["code"])), {}),
            name_of=state.name_of,
            mesa_agents=self._options.mesa_agents,
        )


def _cohort_keys(group: Group, given: Rules) -> Iterator[tuple[_CohortKey, RuleKeys]]:
    rules = in_order(given)
    for position, keys in enumerate(rules):
        # A stream is named by its rule's kind, so another kind in the list does not shift it.
        repeats = sum(rule["kind"] == keys["kind"] for rule in rules[:position])
        name: tuple[str, ...] = (keys["kind"], str(repeats))
        if keys["kind"] == CUSTOM:
            name += (group.name,)
        yield _CohortKey(position, name, tuple(value for value in keys.values() if isinstance(value, str))), keys


def _by_agent(keys: RuleKeys) -> list[str]:
    """The keys for which the rule takes an array."""
    if keys["kind"] != CUSTOM:
        return list(RULES[keys["kind"]].parameters())
    return [key for key, value in keys.items() if key not in ("kind", "code") and varies_by_agent(value)]


def _for_everyone(cohorts: list[Cohort], agents: int) -> list[Cohort]:
    """In order of their first rows, and then one that leaves the rest as they are."""
    is_left = np.ones(agents, bool)
    for cohort in cohorts:
        is_left[cohort.rows] = False
    rest = [Cohort(RULES[FIXED["kind"]](), np.flatnonzero(is_left), 0)] if is_left.any() else []
    return sorted(cohorts, key=lambda cohort: cohort.rows[0]) + rest
