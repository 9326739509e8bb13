"""Reading `events`: the timeline is played through once, so that what could not happen is refused in advance."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from credalsim import words
from credalsim._kernels.arrays import Ints
from credalsim.argumentation.framework import Framework, Link
from credalsim.errors import unknown
from credalsim.io.blocks import pick_by_kind
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.files import names_a_file
from credalsim.scenario.agents.groups import GroupReader
from credalsim.scenario.agents.per_agent import read_per_agent
from credalsim.scenario.agents.population import Population
from credalsim.scenario.dynamics.event_keys import (
    KINDS,
    AddArgumentKeys,
    EvidenceKeys,
    JoinKeys,
    LeaveKeys,
    LinkKeys,
    SetKeys,
    WithdrawArgumentKeys,
)
from credalsim.scenario.dynamics.events import Arrival, Departure, Event, Evidence, GraphChange, NewSettings, Outcome
from credalsim.scenario.dynamics.rulebook import Rulebook
from credalsim.scenario.framework_keys import add_links
from credalsim.scenario.strength.elicitation import Conditional, read_conditionals

LARGEST_RATIO = 1e100


Reading = tuple[str, Outcome, dict[str, Any]] | None


class TimelineReader:
    """Holds the scenario as it stands after the events read so far."""

    def __init__(
        self,
        framework: Framework,
        private: Collection[str],
        elicited: Collection[str],
        groups: GroupReader,
        rulebook: Rulebook,
        checker: Checker,
    ) -> None:
        self.frameworks = [framework]
        self.everyone = Population(tuple(groups.groups))
        self._private, self._elicited = set(private), set(elicited)
        self._present = np.ones(len(self.everyone), bool)
        self._groups, self._rulebook, self._checker = groups, rulebook, checker

    def read(self, listed: Sequence[Any], steps: int | None) -> list[Event]:
        """In the file's order. `steps` is None if it is not known."""
        checker, events = self._checker, {}
        read_keys = partial(pick_by_kind, what="event", blocks=KINDS)
        timed = {at: keys for at, item in enumerate(listed) if (keys := checker.read(read_keys, item, ("events", at)))}
        for at, keys in sorted(timed.items(), key=lambda item: item[1].step):
            if keys.step < 1 or (steps is not None and keys.step > steps):
                checker.fault(
                    ("events", at, "step"),
                    f"step {keys.step} is outside the run, whose steps are 1 to {steps}; `stop.at` ends a run early",
                )
            reader: Callable[[Any, KeyPath], Reading] = getattr(self, f"_{keys.kind.replace('-', '_')}")
            if reading := reader(keys, ("events", at)):
                events[at] = Event(keys.step, keys.kind, *reading)
        return [events[at] for at in sorted(events)]

    def _add_argument(self, keys: AddArgumentKeys, path: KeyPath) -> Reading:
        old = self.frameworks[-1]
        if keys.argument in old.index:
            self._checker.fault((*path, "argument"), f"{keys.argument} is already there at step {keys.step}")
            return None
        groups = [
            group for group in self.everyone.groups if self._present[group.agent_ids.start : group.agent_ids.stop].any()
        ]
        opinion = read_per_agent(keys.opinion, 0, 1, groups, (*path, "opinion"), self._checker)
        new = add_links({**old.texts, keys.argument: keys.text}, old, keys.attacks, keys.supports, path, self._checker)
        data = {"argument": keys.argument, "text": keys.text, "opinion": opinion, **_links_beyond(new, old)}
        return self._change_graph(f"{keys.argument} is added", new, {keys.argument: opinion}, keys, data, path)

    def _withdraw_argument(self, keys: WithdrawArgumentKeys, path: KeyPath) -> Reading:
        if not self._is_there(keys.argument, keys.step, path):
            return None
        new = self.frameworks[-1].without([keys.argument])
        if set(new.arguments) <= self._private:
            self._checker.fault(path, "this leaves no public argument")
            return None
        self._private.discard(keys.argument)
        return self._change_graph(f"{keys.argument} is withdrawn", new, {}, keys, {"argument": keys.argument}, path)

    def _add_links(self, keys: LinkKeys, path: KeyPath) -> Reading:
        old, reported = self.frameworks[-1], len(self._checker.problems)
        new = add_links(old.texts, old, keys.attacks, keys.supports, path, self._checker)
        added = _links_beyond(new, old)
        if not any(added.values()) and len(self._checker.problems) == reported:
            self._checker.fault(path, f"this adds no link that is not already there at step {keys.step}")
        return self._change_graph(f"now {_in_words(added)}", new, {}, keys, added, path)

    def _withdraw_links(self, keys: LinkKeys, path: KeyPath) -> Reading:
        old = self.frameworks[-1]
        named = add_links(old.texts, None, keys.attacks, keys.supports, path, self._checker)
        kept = []
        for key, before, leaving in (
            ("attacks", old.attacks, named.attacks),
            ("supports", old.supports, named.supports),
        ):
            pairs = {link[:2] for link in leaving}
            for source, target in sorted(pairs - {link[:2] for link in before}):
                self._checker.fault((*path, key), f"at step {keys.step} it is not so that {source} {key} {target}")
            kept.append([link for link in before if link[:2] not in pairs])
        if not keys.attacks and not keys.supports:
            self._checker.fault(path, "give the `attacks` or `supports` to withdraw")
        new = Framework(old.texts, *kept)
        gone = _links_beyond(old, new)
        return self._change_graph(f"no longer: {_in_words(gone)}", new, {}, keys, gone, path)

    def _evidence(self, keys: EvidenceKeys, path: KeyPath) -> Reading:
        checker = self._checker
        if self._is_there(keys.argument, keys.step, path) and keys.argument in self._private:
            checker.fault(
                (*path, "argument"), f"{keys.argument} starts private, so it may be absent at step {keys.step}"
            )
        names, rows = self._named_rows(keys.agents, keys.step, path)
        reached = [
            group
            for group in self.everyone.groups
            if np.any((rows >= group.agent_ids.start) & (rows < group.agent_ids.stop))
        ]
        whole = [group for group in reached if not names or group.name in names]
        ratio = read_per_agent(keys.likelihood_ratio, 0, LARGEST_RATIO, whole, (*path, "likelihood_ratio"), checker)
        if isinstance(ratio, dict):
            covered = {name for group in reached if group in whole or group.name in ratio for name in group.agent_names}
            if uncovered := [name for name in names if name not in {*ratio, *covered, *self.everyone.group_called}]:
                checker.fault((*path, "likelihood_ratio"), f"there is no value for {words.listed(uncovered)}")
        data = {"argument": keys.argument, "likelihood_ratio": ratio, "agents": names or None}
        description = f"evidence on {keys.argument} reaches {words.listed(names) or 'everyone'}"
        return description, Evidence(keys.argument, ratio, rows), data

    def _join(self, keys: JoinKeys, path: KeyPath) -> Reading:
        if keys.group in self.everyone.group_called:
            self._checker.fault((*path, "group"), f"there is already a group {keys.group!r}; newcomers need a new one")
            return None
        if isinstance(keys.opinions, Mapping) and names_a_file(keys.opinions) and keys.opinions.get("groups"):
            self._checker.fault((*path, "opinions", "groups"), "newcomers are one group; give each its own event")
            return None
        group = next(iter(self._groups.read(keys.group, keys, set(), self.frameworks[-1], path)), None)
        if group is None:
            return None
        self.everyone = Population(tuple(self._groups.groups))
        self._present = np.concatenate([self._present, np.ones(len(group.agent_ids), bool)])
        rules = self._rulebook.enrol(group, keys.rule, path)
        conditionals = self._conditionals(keys.conditionals, np.array(group.agent_ids, np.int64), path)
        if conditionals.keys() != self._elicited or None in conditionals.values():
            needed = words.listed(sorted(self._elicited)) or "no argument"
            self._checker.fault(path, f"newcomers must bring `conditionals` for exactly those that have them: {needed}")
        data = {"group": group.name, **self._rulebook.group_data(group), "conditionals": _as_data(conditionals)}
        return f"{group.name} join ({len(group.agent_ids):,})", Arrival(group, rules, conditionals), data

    def _leave(self, keys: LeaveKeys, path: KeyPath) -> Reading:
        if keys.agents is None:
            self._checker.fault((*path, "agents"), "name the groups or agents who leave")
            return None
        names, rows = self._named_rows(keys.agents, keys.step, path)
        if len(rows) == self._present.sum():
            self._checker.fault(path, f"this leaves no agent at step {keys.step}; if others join then, list that first")
            return None
        self._present[rows] = False
        return f"{words.listed(names)} leave ({len(rows):,})", Departure(rows), {"agents": names}

    def _set(self, keys: SetKeys, path: KeyPath) -> Reading:
        changed = self._rulebook.change(keys.values, (*path, "values"))
        said = (
            f"{key} = {value}" if isinstance(value, str | float) else f"a new {key}" for key, value in changed.items()
        )
        return ", ".join(said), NewSettings(self._rulebook.by_group(), self._rulebook.policy), {"values": changed}

    def _change_graph(
        self,
        description: str,
        new: Framework,
        first_beliefs: Mapping[str, Any],
        keys: LinkKeys | WithdrawArgumentKeys,
        data: dict[str, Any],
        path: KeyPath,
    ) -> Reading:
        old = self.frameworks[-1]
        self.frameworks.append(new)
        brought = self._conditionals(keys.conditionals, np.flatnonzero(self._present), path)
        conditionals = dict(brought)
        for argument in sorted(self._elicited - set(map(str, keys.conditionals))):
            if argument not in new.causality.caused:
                conditionals[argument] = None
            elif new.supporters(argument) != old.supporters(argument):
                cause = (
                    f"this changes the supporters of {argument}, so it must bring new `conditionals` for it, or `none`"
                )
                self._checker.fault(path, cause)
        self._elicited = {
            argument for argument in self._elicited | conditionals.keys() if conditionals.get(argument, True)
        }
        return description, GraphChange(new, first_beliefs, conditionals), {**data, "conditionals": _as_data(brought)}

    def _conditionals(self, given: Mapping[Any, Any], rows: Ints, path: KeyPath) -> dict[str, Conditional | None]:
        path, framework = (*path, "conditionals"), self.frameworks[-1]
        named = self._checker.named(given, path)
        dropped = [
            argument for argument, data in named.items() if str(data).lower() == "none" and argument in self._elicited
        ]
        rest = {argument: data for argument, data in named.items() if argument not in dropped}
        read = read_conditionals(rest, framework, self._private, self.everyone, self._checker, path, rows)
        return {**read, **dict.fromkeys(dropped)}

    def _is_there(self, argument: str, step: int, path: KeyPath) -> bool:
        framework = self.frameworks[-1]
        if argument not in framework.index:
            was_there = any(argument in earlier.index for earlier in self.frameworks)
            cause = (
                f"{argument} has been withdrawn" if was_there else unknown("argument", argument, framework.arguments)
            )
            self._checker.fault((*path, "argument"), f"at step {step}: {cause}")
        return argument in framework.index

    def _named_rows(self, given: Any, step: int, path: KeyPath) -> tuple[list[str], Ints]:
        """The names of groups and agents, and those of their rows that are present. None means everyone."""
        if given is None:
            return [], np.flatnonzero(self._present)
        chosen = np.zeros_like(self._present)
        names = self._checker.agents(given, self.everyone.name_fault, (*path, "agents"))
        for name in names:
            rows = self.everyone.ids_of(name)
            if rows and not self._present[rows.start : rows.stop].any():
                self._checker.fault((*path, "agents"), f"{name} has left by step {step}")
            chosen[rows.start : rows.stop] = True
        return names, np.flatnonzero(chosen & self._present)


def _links_beyond(larger: Framework, smaller: Framework) -> dict[str, list[Link]]:
    known = {*smaller.attacks, *smaller.supports}
    return {key: [link for link in getattr(larger, key) if link not in known] for key in ("attacks", "supports")}


def _in_words(links: Mapping[str, Sequence[Link]]) -> str:
    return words.listed([f"{link.source} {verb} {link.target}" for verb, listed in links.items() for link in listed])


def _as_data(conditionals: Mapping[str, Conditional | None]) -> dict[str, Any]:
    return {argument: held.given if held else "none" for argument, held in conditionals.items()}
