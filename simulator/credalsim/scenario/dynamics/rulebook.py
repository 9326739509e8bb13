"""Which rules each group follows, from the start and after each change."""

from collections.abc import Mapping, Sequence
from typing import Any

from credalsim.credal.rationality import Policy
from credalsim.io.blocks import plain
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.scenario.agents.population import Group
from credalsim.scenario.dynamics.rule_keys import FIXED, Rules, RulesKey, agent_classes, read_rules
from credalsim.scenario.overrides import assign
from credalsim.scenario.settings import Rationality


class Rulebook:
    """The rules and the rationality policy as they stand after the events read so far."""

    def __init__(self, rule: Rules, own: Mapping[Group, Rules | None], policy: Policy, checker: Checker) -> None:
        """`own` holds the `rule` key of each of the first groups."""
        self.policy = policy
        self._checker = checker
        followers = [group for group, rules in own.items() if rules is None and not group.zealots]
        self.default = read_rules(rule, followers, ("rule",), checker)
        self.default_is_used = bool(followers)
        self.own: dict[str, Rules] = {}
        """Of the groups that have rules of their own."""
        self._groups: dict[str, Group] = {}
        self._classes: dict[str, set[type]] = {}
        for group, rules in own.items():
            self._add(group, rules, ("agents", group.name))

    def enrol(self, group: Group, own: Rules | None, path: KeyPath) -> Rules:
        """Take in a group that joins, and give the rules that it follows."""
        if own is None and not group.zealots:
            # The default rule may give its parameters by name, and must then cover the newcomers.
            read_rules(self.default, [group], (*path, "rule"), self._checker)
            self.default_is_used = True
        self._add(group, own, path)
        return self._rules_of(group)

    def _add(self, group: Group, own: Rules | None, path: KeyPath) -> None:
        self._groups[group.name] = group
        if own is not None:
            self.own[group.name] = read_rules(own, [group], (*path, "rule"), self._checker)
        self._classes[group.name] = agent_classes(self._rules_of(group))

    def by_group(self) -> dict[str, Rules]:
        """What each group follows now."""
        return {name: self._rules_of(group) for name, group in self._groups.items()}

    def group_data(self, group: Group) -> dict[str, Any]:
        """A group's keys with its own rule, in a form that loads again."""
        return {**group.as_data(), **({"rule": self.own[group.name]} if group.name in self.own else {})}

    @property
    def followers(self) -> Sequence[Group]:
        """The groups that follow the scenario's own `rule`."""
        return [group for name, group in self._groups.items() if name not in self.own and not group.zealots]

    def change(self, assignments: Mapping[str, Any], path: KeyPath) -> tuple[dict[str, Rules], dict[str, Any]]:
        """Apply a `set` event. Return the rules of the groups that it reaches, and its values as checked."""
        checker = self._checker
        checked: dict[str, Any] = {}
        reached: list[Group] = []
        for dotted, value in assignments.items():
            at = (*path, dotted)
            group = self._group_under(dotted)
            if dotted == "rationality":
                self.policy = checked[dotted] = checker.validate(Rationality, value, at) or self.policy
            elif group is not None and not group.zealots:
                parts = dotted.removeprefix(f"agents.{group.name}.").split(".")
                self.own[group.name], checked[dotted] = self._edit(self._rules_of(group), parts, value, [group], at)
                reached.append(group)
            elif f"{dotted}.".startswith("rule.") and self.followers:
                self.default, checked[dotted] = self._edit(self.default, dotted.split("."), value, self.followers, at)
                reached += self.followers
            else:
                cause = "during a run, set `network`, `rationality`, a `rule` that is followed, or `agents.GROUP.rule`"
                checker.fault(at, cause)
        changed = {group.name: self._rules_of(group) for group in reached}
        for name, rules in changed.items():
            if not agent_classes(rules) <= self._classes[name]:
                checker.fault(path, f"the agents of {name} already exist, so they cannot take another class")
        return changed, checked

    def _group_under(self, dotted: str) -> Group | None:
        """The GROUP of a path under `agents.GROUP.rule`. Its name may have dots."""
        first, *parts = dotted.split(".")
        names = (".".join(parts[:place]) for place, part in enumerate(parts) if part == "rule" and first == "agents")
        return next((self._groups[name] for name in names if name in self._groups), None)

    def _rules_of(self, group: Group) -> Rules:
        return FIXED if group.zealots else self.own.get(group.name, self.default)

    def _edit(
        self, rules: Rules, parts: list[str], value: Any, groups: Sequence[Group], at: KeyPath
    ) -> tuple[Rules, Any]:
        """The rules with one key replaced, and that key's checked value."""
        edited = self._checker.read(lambda new: assign({"rule": plain(rules)}, parts, new), value, at)
        if edited is None:
            return rules, value
        data, keys = edited
        rules = read_rules(self._checker.validate(RulesKey, data["rule"], at), groups, at, self._checker)
        found: Any = {"rule": rules}
        try:
            for key in keys:
                found = found[key]
        except KeyError, TypeError:
            found = value
        return rules, found
