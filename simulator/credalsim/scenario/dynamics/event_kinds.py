"""The kinds of event, each with its keys and its checks. To add one, subclass `EventKeys` and list it in `EVENTS`."""

from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import Annotated, Any

import numpy as np

from credalsim import words
from credalsim._kernels.arrays import Ints
from credalsim.argumentation.framework import Framework, Link
from credalsim.io.blocks import ByKind, Name, by_kind
from credalsim.io.document import KeyPath
from credalsim.io.forms import AgentNames, ByName, or_else
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.scenario.agents.groups import GroupKeys
from credalsim.scenario.agents.per_agent import PerAgent, PerAgentKey, per_agent, read_per_agent
from credalsim.scenario.dynamics.events import Arrival, Departure, Event, Evidence, GraphChange, NewSettings, Persuasion
from credalsim.scenario.dynamics.network_changes import is_under
from credalsim.scenario.dynamics.tie_events import AddTiesKeys, CutTiesKeys
from credalsim.scenario.dynamics.timeline import EventKeys, Timeline
from credalsim.scenario.framework_keys import LinkKeys, add_links
from credalsim.scenario.strength.elicitation import Conditional, NewConditionals, entries_of, read_conditionals

LARGEST_RATIO = 1e100


class _WithConditionals(EventKeys):
    conditionals: NewConditionals = {}
    """New `likelihood` and `otherwise` by argument, or `none` to drop an argument's; or a table of them."""

    def _conditionals(self, timeline: Timeline, agent_ids: Ints, path: KeyPath) -> dict[str, Conditional | None]:
        """By argument, with None for those that are dropped or faulty."""
        checker, framework = timeline.checker, timeline.framework
        path = (*path, "conditionals")
        entries = entries_of(self.conditionals, framework, path, checker)
        given = {argument: keys for argument, keys in entries.items() if keys is not None}
        for argument in sorted(entries.keys() - given.keys() - timeline.elicited):
            checker.fault((*path, argument), f"{argument} has no conditionals to drop at step {self.step}")
        read = read_conditionals(given, framework, timeline.private, timeline.everyone, checker, path, agent_ids)
        return read | {argument: None for argument in entries if argument not in read}


class _GraphEvent(_WithConditionals):
    def _change_graph(
        self, timeline: Timeline, path: KeyPath, description: str, new: Framework, keys: Mapping[str, Any]
    ) -> Event:
        """`keys` are the event's, as checked. An `opinion` among them is the first on its `argument`."""
        old = timeline.framework
        timeline.frameworks.append(new)
        brought = self._conditionals(timeline, timeline.present, path)
        conditionals = dict(brought)
        is_valid = timeline.checker.is_valid((*path, "conditionals"))
        for argument in sorted(timeline.elicited - brought.keys()):
            if argument not in new.causality.caused:
                conditionals[argument] = None
            elif new.supporters(argument) != old.supporters(argument) and is_valid:
                cause = f"this changes the supporters of {argument}, so it must bring new `conditionals` for it"
                timeline.checker.fault(path, f"{cause}, or `none`")
        timeline.elicited -= conditionals.keys()
        timeline.elicited |= {argument for argument, held in conditionals.items() if held}
        outcome = GraphChange(new, {keys["argument"]: keys["opinion"]} if "opinion" in keys else {}, conditionals)
        return self._event(description, outcome, {**keys, "conditionals": _as_data(brought)})


class AddArgument(LinkKeys, _GraphEvent):
    """A new argument enters, with any links to and from it."""

    kind: str = "add-argument"
    argument: Name
    """Its id."""
    text: str = ""
    """What it says."""
    opinion: Annotated[PerAgentKey, per_agent(0, 1)] = 0.5
    """The agents' first opinion on it, which may differ by agent."""

    def play(self, timeline: Timeline, path: KeyPath) -> Event | None:
        old = timeline.framework
        if self.argument in old.index:
            timeline.checker.fault((*path, "argument"), f"{self.argument} is already there at step {self.step}")
            return None
        groups = timeline.everyone.groups_of(timeline.present)
        opinion = read_per_agent(self.opinion, groups, (*path, "opinion"), timeline.checker)
        new = add_links({**old.texts, self.argument: self.text}, old, self, path, timeline.checker)
        keys = {"argument": self.argument, "text": self.text, "opinion": opinion, **_links_beyond(new, old)}
        return self._change_graph(timeline, path, f"{self.argument} is added", new, keys)


class WithdrawArgument(_GraphEvent):
    """An argument leaves, with its links."""

    kind: str = "withdraw-argument"
    argument: Name
    """Its id."""

    def play(self, timeline: Timeline, path: KeyPath) -> Event | None:
        if not timeline.check_argument(self.argument, self.step, path):
            return None
        new = timeline.framework.without([self.argument])
        if set(new.arguments) <= timeline.private:
            timeline.checker.fault(path, "this leaves no public argument")
            return None
        timeline.private.discard(self.argument)
        return self._change_graph(timeline, path, f"{self.argument} is withdrawn", new, {"argument": self.argument})


class AddLinks(LinkKeys, _GraphEvent):
    """New attacks or supports enter."""

    kind: str = "add-links"

    def play(self, timeline: Timeline, path: KeyPath) -> Event:
        checker, old = timeline.checker, timeline.framework
        reported = len(checker.problems)
        new = add_links(old.texts, old, self, path, checker)
        added = _links_beyond(new, old)
        if not any(added.values()) and len(checker.problems) == reported and checker.is_valid(path):
            checker.fault(path, f"this adds no link that is not already there at step {self.step}")
        return self._change_graph(timeline, path, f"now {_in_words(added)}", new, added)


class WithdrawLinks(LinkKeys, _GraphEvent):
    """Attacks or supports leave."""

    kind: str = "withdraw-links"

    def play(self, timeline: Timeline, path: KeyPath) -> Event:
        checker, old = timeline.checker, timeline.framework
        named = add_links(old.texts, None, self, path, checker)
        kept = {}
        for key in LinkKeys.model_fields:
            pairs = {link[:2] for link in getattr(named, key)}
            for source, target in sorted(pairs - {link[:2] for link in getattr(old, key)}):
                checker.fault((*path, key), f"at step {self.step} it is not so that {source} {key} {target}")
            kept[key] = [link for link in getattr(old, key) if link[:2] not in pairs]
        if not self.attacks and not self.supports and checker.is_valid(path):
            checker.fault(path, "give the `attacks` or `supports` to withdraw")
        new = Framework(old.texts, kept["attacks"], kept["supports"])
        gone = _links_beyond(old, new)
        return self._change_graph(timeline, path, f"no longer: {_in_words(gone)}", new, gone)


class _OpinionEvent(EventKeys):
    argument: Name
    """The argument that it bears on."""
    agents: AgentNames | None = None
    """The groups and agents that it reaches. By default, everyone."""

    def _reach(self, key: str, timeline: Timeline, path: KeyPath) -> tuple[str, Ints, PerAgent, dict[str, Any]]:
        """Whom it reaches, in words and by id; their values of `key`; and the event's keys as checked."""
        checker = timeline.checker
        if timeline.check_argument(self.argument, self.step, path) and self.argument in timeline.private:
            cause = f"{self.argument} starts private, so it may be absent at step {self.step}"
            checker.fault((*path, "argument"), cause)
        names, agent_ids = timeline.named_agents(self.agents, self.step, path)
        reached = timeline.everyone.groups_of(agent_ids)
        whole = [group for group in reached if not names or group.name in names]
        given = read_per_agent(getattr(self, key), whole, (*path, key), checker)
        if isinstance(given, dict) and names:
            valued = [group for group in reached if group.name in names or group.name in given]
            covered = {name for group in valued for name in group.agent_names}
            covered.update(given, timeline.everyone.group_called)
            if uncovered := [name for name in names if name not in covered]:
                checker.fault((*path, key), f"there is no value for {words.listed(uncovered)}")
        keys = {"argument": self.argument, key: given, "agents": names or None}
        return words.listed(names) or "everyone", agent_ids, given, keys


class GiveEvidence(_OpinionEvent):
    """Agents update their opinion on an argument by Bayes' rule."""

    kind: str = "evidence"
    likelihood_ratio: Annotated[PerAgentKey, per_agent(0, LARGEST_RATIO)]
    """What the odds are multiplied by, which may differ by agent."""

    def play(self, timeline: Timeline, path: KeyPath) -> Event:
        who, agent_ids, ratio, keys = self._reach("likelihood_ratio", timeline, path)
        return self._event(
            f"evidence on {self.argument} reaches {who}", Evidence(self.argument, ratio, agent_ids), keys
        )


class Persuade(_OpinionEvent):
    """Agents take a given opinion on an argument, whether or not they had one. So do zealots."""

    kind: str = "persuade"
    opinion: Annotated[PerAgentKey, per_agent(0, 1)]
    """Their new opinion, which may differ by agent."""

    def play(self, timeline: Timeline, path: KeyPath) -> Event:
        who, agent_ids, opinion, keys = self._reach("opinion", timeline, path)
        level = f" to {opinion:g}" if isinstance(opinion, float) else ""
        description = f"persuasion on {self.argument} moves {who}{level}"
        return self._event(description, Persuasion(self.argument, opinion, agent_ids), keys)


class Join(GroupKeys, _WithConditionals):
    """A new group joins."""

    kind: str = "join"
    group: Name
    """Its name, which must be new."""

    def play(self, timeline: Timeline, path: KeyPath) -> Event | None:
        checker = timeline.checker
        if self.group in timeline.everyone.group_called:
            checker.fault((*path, "group"), f"there is already a group {self.group!r}; newcomers need a new one")
            return None
        if isinstance(self.opinions, OpinionsFile) and self.opinions.groups:
            checker.fault((*path, "opinions", "groups"), "newcomers are one group; give each its own event")
            return None
        group = next(iter(timeline.groups.read(self.group, self, timeline.framework, path)), None)
        if group is None:
            return None
        agent_ids = np.arange(group.agent_ids.start, group.agent_ids.stop)
        timeline.everyone = timeline.everyone.with_group(group)
        timeline.present = np.concatenate([timeline.present, agent_ids])
        rules = timeline.rulebook.enrol(group, self.rule, path)
        conditionals = self._conditionals(timeline, agent_ids, path)
        are_complete = conditionals.keys() == timeline.elicited and None not in conditionals.values()
        if not are_complete and checker.is_valid((*path, "conditionals")):
            needed = words.listed(sorted(timeline.elicited)) or "no argument"
            checker.fault(path, f"newcomers must bring `conditionals` for exactly those that have them: {needed}")
        keys = {"group": group.name, **timeline.rulebook.group_data(group), "conditionals": _as_data(conditionals)}
        return self._event(f"{group.name} join ({len(group.agent_ids):,})", Arrival(group, rules, conditionals), keys)


class Leave(EventKeys):
    """Agents leave for good."""

    kind: str = "leave"
    agents: AgentNames | None
    """The groups and agents who leave."""

    def play(self, timeline: Timeline, path: KeyPath) -> Event | None:
        if self.agents is None:
            if timeline.checker.is_valid(path):
                timeline.checker.fault((*path, "agents"), "name the groups or agents who leave")
            return None
        names, agent_ids = timeline.named_agents(self.agents, self.step, path)
        if len(agent_ids) == len(timeline.present):
            cause = f"this leaves no agent at step {self.step}; if others join then, list that first"
            timeline.checker.fault(path, cause)
            return None
        timeline.present = np.delete(timeline.present, timeline.present.searchsorted(agent_ids))
        return self._event(f"{words.listed(names)} leave ({len(agent_ids):,})", Departure(agent_ids), {"agents": names})


class SetValues(EventKeys):
    """Rules, the rationality policy or the network change."""

    kind: str = "set"
    values: ByName[Any]
    """New values by dotted path, under `network`, `rationality`, `rule` or `agents.GROUP.rule`."""

    def play(self, timeline: Timeline, path: KeyPath) -> Event:
        rulebook, path = timeline.rulebook, (*path, "values")
        if not self.values:
            timeline.checker.fault(path, "give the keys to change")
        of_network = {key: new for key, new in (self.values or {}).items() if is_under(key, "network")}
        others = {key: new for key, new in (self.values or {}).items() if key not in of_network}
        rules, changed = rulebook.change(others, path)
        network, checked = timeline.network.change(of_network, timeline.everyone, path)
        changed |= checked
        outcome = NewSettings(rules, rulebook.policy, network)
        return self._event(", ".join(starmap(_setting_in_words, changed.items())), outcome, {"values": changed})


def _setting_in_words(key: str, new: Any) -> str:
    if key == "network" and "kind" in new:
        return f"network = {new['kind']}" + (f" of {new['size']}" if "size" in new else "")
    return f"{key} = {new}" if isinstance(new, str | float | int) else f"a new {key}"


EVENTS = by_kind(AddArgument, WithdrawArgument, AddLinks, WithdrawLinks, GiveEvidence, Persuade, Join, Leave, SetValues)
EVENTS |= by_kind(AddTiesKeys, CutTiesKeys)
EventKey = Annotated[EventKeys | None, ByKind("event", EVENTS), or_else(None)]
"""In recovery, a faulty event is None."""


def _links_beyond(larger: Framework, smaller: Framework) -> dict[str, list[Link]]:
    known = {*smaller.attacks, *smaller.supports}
    return {key: [link for link in getattr(larger, key) if link not in known] for key in LinkKeys.model_fields}


def _in_words(links: Mapping[str, Sequence[Link]]) -> str:
    return words.listed([f"{link.source} {verb} {link.target}" for verb, listed in links.items() for link in listed])


def _as_data(conditionals: Mapping[str, Conditional | None]) -> dict[str, Any]:
    return {argument: held.given if held else "none" for argument, held in conditionals.items()}
