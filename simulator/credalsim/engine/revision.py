"""Running every group's rules. Groups with the same kind of rule are revised together, by one kernel."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints, Words
from credalsim.engine.society import Society
from credalsim.engine.state import State
from credalsim.rules import RULES
from credalsim.rules.adoption import adoptions, take_adopted
from credalsim.rules.base import Rule, RuleContext
from credalsim.rules.custom import Custom
from credalsim.rules.rng import GOLDEN, RandomKeys
from credalsim.scenario.agents.population import Group
from credalsim.scenario.code import code_name, load_code
from credalsim.scenario.dynamics.rule_keys import CUSTOM, FIXED, RuleKeys, in_order, varies_by_agent
from credalsim.scenario.streams import stream_seed

KEYS, NO_TURN = 2**64, np.uint64(0)


class Cohort(NamedTuple):
    rule: Rule
    rows: Ints
    key: int


@lru_cache(maxsize=4096)
def _argument_key(argument: str) -> int:
    return stream_seed(0, argument) % KEYS


class Reviser:
    """Stage k runs the kth rule of every group, on what stage k - 1 left."""

    def __init__(self, state: State) -> None:
        self._state, self._society = state, Society(state.spec, state.seed)
        self._present: Any = None
        self._framework: Any = None
        self._rules: Any = None
        self._unused: Floats = np.empty((0, 0))
        self._adopted: Floats = np.empty((0, 0))
        self.is_spreading = False
        """Whether anyone could have adopted an argument in the latest step."""
        # Taken now, even for a rule that an event brings in later: memories start at step 0.
        needed = {name for keys in state.spec.every_rule for name in RULES.get(keys["kind"], Custom).remembers}
        state.memories = {name: state.opinions.copy() for name in needed}

    def prepare(self, roster: Sequence[Any]) -> None:
        """Catch up with whatever has changed in the state."""
        state = self._state
        if state.framework is not self._framework:
            arguments = state.framework.arguments
            self._truth = np.array([state.spec.truth.get(argument, np.nan) for argument in arguments])
            self._argument_keys = np.array(list(map(_argument_key, arguments)), np.uint64)
        if state.present is not self._present:
            self.network = self._society.network(state.present)
            self._agent_keys = np.concatenate([self._keys_of(group, rows) for group, rows in state.groups().items()])
        if state.present is not self._present or state.rules is not self._rules:
            stages = max(len(in_order(state.rules[group.name])) for group in state.groups())
            self._stages = [list(self._cohorts(stage, roster)) for stage in range(stages)]
        self._present, self._framework, self._rules = state.present, state.framework, state.rules

    def revise(self, step: int) -> None:
        """Every agent's rules. What is adopted is drawn before them, and is heard from the next step on."""
        state = self._state
        self.is_spreading = bool(state.spec.settings.adopt) and state.has_blanks and self._draw_adoptions(step)
        for cohorts in self._stages:
            old, new = state.opinions, self._spare()
            self._run(cohorts, step, new)
            state.opinions, self._unused = new, old
        for values in (state.opinions, *state.memories.values()) if self.is_spreading else ():
            take_adopted(self._adopted, values)

    def revise_one(self, step: int, row: int) -> None:
        """One agent's rules, at once."""
        for cohorts in self._stages:
            new = self._spare()
            self._run([cohort._replace(rows=np.array([row])) for cohort in cohorts if row in cohort.rows], step, new)
            self._state.opinions[row] = new[row]

    def _spare(self) -> Floats:
        """Fresh memory at each step would cost more than the arithmetic."""
        if self._unused.shape != self._state.opinions.shape:
            self._unused = np.empty(self._state.opinions.shape)
        return self._unused

    def _draw_adoptions(self, step: int) -> bool:
        state = self._state
        if self._adopted.shape != state.opinions.shape:
            self._adopted = np.empty(state.opinions.shape)
        context = self._context(step, np.uint64(stream_seed(state.seed, "adopt", str(step)) % KEYS))
        return adoptions(context, state.movable(), state.spec.settings.adopt, self._adopted)

    def _run(self, cohorts: Sequence[Cohort], step: int, out: Floats) -> None:
        for rule, rows, key in cohorts:
            turn = NO_TURN if rule.randomness == "none" else np.uint64(stream_seed(key, str(step)) % KEYS)
            rule.revise(self._context(step, turn), rows, out)

    def _context(self, step: int, turn: np.uint64) -> RuleContext:
        state, keys = self._state, RandomKeys(turn, self._agent_keys, self._argument_keys)
        return RuleContext(
            step, state.opinions, state.memories, self.network, state.framework, self._truth, keys, state.has_blanks
        )

    def _keys_of(self, group: Group, rows: slice) -> Words:
        places = (self._state.present[rows] - group.agent_ids.start).astype(np.uint64)
        return np.uint64(stream_seed(0, group.name) % KEYS) + places * GOLDEN

    def _cohorts(self, stage: int, roster: Sequence[Any]) -> Iterator[Cohort]:
        state, spans = self._state, self._state.groups()
        alike: dict[Hashable, dict[Group, tuple[RuleKeys, tuple[str, ...]]]] = {}
        for group in spans:
            rules = in_order(state.rules[group.name])
            keys = rules[stage] if stage < len(rules) else FIXED
            # A stream is named by its rule's kind, so another kind in the list does not shift it.
            name: tuple[str, ...] = keys["kind"], str([rule["kind"] for rule in rules[:stage]].count(keys["kind"]))
            if keys["kind"] == CUSTOM:
                name += (group.name,)
            options = tuple(value for value in keys.values() if isinstance(value, str))
            alike.setdefault((name, options), {})[group] = keys, name
        for members in alike.values():
            rows = np.concatenate([np.arange(spans[group].start, spans[group].stop) for group in members])
            name = next(iter(members.values()))[1]
            rule = self._build({group: keys for group, (keys, _) in members.items()}, name, roster)
            yield Cohort(rule, rows, stream_seed(state.seed, "rule", *name))

    def _build(self, members: dict[Group, RuleKeys], name: tuple[str, ...], roster: Sequence[Any]) -> Rule:
        def values(key: str) -> Floats:
            return self._state.per_group({group: keys[key] for group, keys in members.items()}, "parameter", *name, key)

        keys = next(iter(members.values()))
        if keys["kind"] != CUSTOM:
            rule = RULES[keys["kind"]]
            return rule(**{key: keys[key] for key in rule.options()}, **{key: values(key) for key in rule.parameters()})
        given = {key: value for key, value in keys.items() if key not in ("kind", "code")}
        per_agent = {key: values(key) for key, value in given.items() if varies_by_agent(value)}
        constants = {key: value for key, value in given.items() if key not in per_agent}
        return Custom(code_name(keys["code"]), load_code(keys["code"]), constants, per_agent, roster)
