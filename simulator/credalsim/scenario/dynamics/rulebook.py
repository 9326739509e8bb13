"""Which rules each group follows, from the start and after each change."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, cast, get_args

from credalsim.credal.rationality import Policy
from credalsim.io import values
from credalsim.io.blocks import plain
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.scenario.agents.population import Group
from credalsim.scenario.dynamics.rule_keys import FIXED, Rules, agent_classes, read_rules
from credalsim.scenario.overrides import assign


class Rulebook:
    def __init__(self, rule: Any, own: Mapping[Group, Any], policy: Policy, checker: Checker) -> None:
        """`own` holds the `rule` key of each of the first groups, or None."""
        self.policy, self._checker = policy, checker
        self.default = read_rules(
            rule, [g for g, data in own.items() if data is None and not g.zealots], ("rule",), checker
        )
        self.default_is_used = False
        self._groups: dict[str, Group] = {}
        self._own: dict[str, Rules] = {}
        self._classes: dict[str, set[type]] = {}
        for group, data in own.items():
            self.enrol(group, data, ("agents", group.name), checked=True)

    def enrol(self, group: Group, data: Any, path: KeyPath, checked: bool = False) -> Rules:
        self._groups[group.name] = group
        if data is not None:
            self._own[group.name] = read_rules(data, [group], (*path, "rule"), self._checker)
        elif not checked and not group.zealots:
            # The default rule may give its parameters by name, and must then cover the newcomers.
            read_rules(plain(self.default), [group], (*path, "rule"), self._checker)
        self.default_is_used |= data is None and not group.zealots
        rules = self._rules_of(group)
        self._classes[group.name] = agent_classes(rules)
        return rules

    @property
    def own(self) -> dict[str, Rules]:
        return dict(self._own)

    def by_group(self) -> dict[str, Rules]:
        return {name: self._rules_of(group) for name, group in self._groups.items()}

    def group_data(self, group: Group) -> dict[str, Any]:
        return {**group.as_data(), **({"rule": self._own[group.name]} if group.name in self._own else {})}

    @property
    def followers(self) -> Sequence[Group]:
        """The groups that follow the scenario's own `rule`."""
        return [group for name, group in self._groups.items() if name not in self._own and not group.zealots]

    def change(self, assignments: Mapping[Any, Any], path: KeyPath) -> dict[str, Any]:
        """Apply a `set` event, and return its values as checked."""
        checker, checked = self._checker, {}
        if not assignments:
            checker.fault(path, "give the keys to change")
        for dotted, value in checker.named(assignments, path).items():
            at = (*path, dotted)
            group = next(
                (g for name, g in self._groups.items() if f"{dotted}.".startswith(f"agents.{name}.rule.")), None
            )
            if dotted == "rationality":
                policy = checker.read(partial(values.keyword, kind="policy", options=get_args(Policy)), value, at)
                self.policy = checked[dotted] = cast(Policy, policy or self.policy)
            elif group is not None and not group.zealots:
                parts = dotted.removeprefix(f"agents.{group.name}.").split(".")
                self._own[group.name], checked[dotted] = self._edit(self._rules_of(group), parts, value, [group], at)
            elif f"{dotted}.".startswith("rule.") and self.followers:
                self.default, checked[dotted] = self._edit(self.default, dotted.split("."), value, self.followers, at)
            else:
                checker.fault(
                    at, "during a run, set `rationality`, a `rule` that some group follows, or `agents.GROUP.rule`"
                )
        for name, rules in self.by_group().items():
            if not agent_classes(rules) <= self._classes[name]:
                checker.fault(path, f"the agents of {name} already exist, so they cannot take another class")
        return checked

    def _rules_of(self, group: Group) -> Rules:
        return FIXED if group.zealots else self._own.get(group.name, self.default)

    def _edit(
        self, rules: Rules, parts: list[str], value: Any, groups: Sequence[Group], at: KeyPath
    ) -> tuple[Rules, Any]:
        """The rules with one key replaced, and that key's checked value."""
        edited = self._checker.read(lambda new: assign({"rule": plain(rules)}, parts, new), value, at)
        if edited is None:
            return rules, value
        rules = read_rules(edited[0]["rule"], groups, at, self._checker)
        found: Any = {"rule": rules}
        try:
            for key in edited[1]:
                found = found[key]
        except (KeyError, TypeError):
            found = value
        return rules, found
