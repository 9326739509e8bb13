"""Reading the groups of a scenario: given opinions, distributions and camps."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import ConfigDict

from credalsim import words
from credalsim._kernels.arrays import Floats
from credalsim.argumentation.catalogue import in_label_order
from credalsim.argumentation.framework import Framework
from credalsim.errors import InputError, Problem, TooManyExtensionsError
from credalsim.io.blocks import Block, ByKind, Count, Positive, Probability, by_kind
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.forms import ByName, Chance, Either, IfList, IfMapping, ListedName, When, or_else
from credalsim.io.opinions.tables import OpinionLayout
from credalsim.scenario.agents.distributions import Normal, OpinionSource, Uniform, ValueSource
from credalsim.scenario.agents.opinions import OpinionsKey, read_opinions
from credalsim.scenario.agents.population import Group
from credalsim.scenario.dynamics.rule_keys import RulesKey
from credalsim.scenario.settings import Limits, SemanticsName


class Camp(Block):
    """Opinions near `high` on the members of a set, and near `low` on the rest."""

    kind: str = "camp"
    around: Either[IfList[list[ListedName]] | Positive]
    """The members, or N for the Nth extension, largest first."""
    semantics: SemanticsName = "preferred"
    """The semantics whose extensions `around` counts."""
    high: Probability = 0.85
    """The mean opinion on a member."""
    low: Probability = 0.15
    """The mean opinion on any other argument."""
    sd: Probability = 0.1
    """The standard deviation about either mean."""


def _is_camp(given: Any) -> bool:
    return isinstance(given, Mapping) and str(given.get("kind")).strip().lower() == "camp"


CampKey = Annotated[Camp, ByKind("camp", by_kind(Camp)), or_else(0.0), When(_is_camp)]


class GroupKeys(Block):
    """A group of agents, with their `opinions` or a `count` of them to draw."""

    model_config = ConfigDict(json_schema_extra={"oneOf": [{"required": ["opinions"]}, {"required": ["count"]}]})

    opinions: OpinionsKey | None = None
    """A mapping of agents to their opinions, in which null is no opinion; or a table."""
    count: Count | None = None
    """How many agents to draw."""
    distribution: Either[CampKey | OpinionSource] | None = None
    """What their opinions are drawn from. By default, it is uniform."""
    by_argument: ByName[OpinionSource] = {}
    """The arguments that have a distribution of their own."""
    holds: Either[IfMapping[ByName[Chance]] | Chance] | None = None
    """The chance that an agent has an opinion at all: one number, or numbers by argument."""
    zealots: bool = False
    """Whether they never revise, and ignore evidence."""
    rule: RulesKey | None = None
    """Their own rule, or list of rules."""


class GroupReader:
    """Reads groups one after another, as they first appear or join. `complete` is false if any was unreadable."""

    def __init__(self, private: Collection[str], limits: Limits, checker: Checker) -> None:
        self.groups: list[Group] = []
        self.complete = True
        self.private = private
        self._limits = limits
        self.checker = checker
        self._names: set[str] = set()
        self._group_names: set[str] = set()

    def read(self, name: str, keys: GroupKeys, framework: Framework | None, path: KeyPath) -> list[Group]:
        """One entry's group, or those into which a column of its table splits it. After a fault there may be none."""
        checker = self.checker
        groups = []
        if (keys.opinions is None) == (keys.count is None):
            if checker.is_valid(path):
                checker.fault(path, "give either `opinions` or a `count` of agents to draw")
        elif framework is not None:
            start = self.groups[-1].agent_ids.stop if self.groups else 0
            with checker.collecting():
                if keys.count is None:
                    groups = self._given(name, keys, start, framework, path)
                else:
                    groups = [self._drawn(name, keys, range(start, start + keys.count), framework, path)]
        if keys.zealots and keys.rule is not None:
            checker.fault((*path, "rule"), "zealots never revise, so they take no rule")
        self.complete &= bool(groups)
        for group in groups:
            self._check_names(group, path)
            self.groups.append(group)
        return groups

    def _given(self, name: str, keys: GroupKeys, start: int, framework: Framework, path: KeyPath) -> list[Group]:
        if keys.distribution is not None or keys.by_argument or keys.holds is not None:
            self.checker.fault(path, "a group with `opinions` draws nothing, so it takes no distribution or `holds`")
        assert keys.opinions is not None
        required = np.array([argument not in self.private for argument in framework.arguments])
        layout = OpinionLayout(framework, required, partial(self._blank_opinions, start, len(required), path))
        given = read_opinions(keys.opinions, (*path, "opinions"), layout, self.checker)
        groups = []
        for group_name, members in given.by_group(name).items():
            groups.append(Group(group_name, range(start, start + len(members.opinions)), keys.zealots, members))
            start += len(members.opinions)
        return groups

    def _drawn(self, name: str, keys: GroupKeys, agent_ids: range, framework: Framework, path: KeyPath) -> Group:
        self._check_room(agent_ids.stop, len(framework.arguments), path)
        sources: dict[str, ValueSource] = {}
        default: ValueSource = Uniform()
        if isinstance(keys.distribution, Camp):
            camp = keys.distribution
            members = self._members(camp, framework, (*path, "distribution", "around"))
            sources = dict.fromkeys(members, Normal(mean=camp.high, sd=camp.sd).within(0, 1))
            default = Normal(mean=camp.low, sd=camp.sd).within(0, 1)
        elif keys.distribution is not None:
            default = keys.distribution
        self.checker.keyed_by_argument(keys.by_argument, framework.index, (*path, "by_argument"))
        holds = self._holds(keys.holds, framework, (*path, "holds"))
        written = {"distribution": keys.distribution, "by_argument": keys.by_argument or None, "holds": keys.holds}
        written = {key: value for key, value in written.items() if value is not None}
        return Group(name, agent_ids, keys.zealots, None, sources | keys.by_argument, default, written, holds)

    def _holds(self, given: dict[str, float] | float | None, framework: Framework, path: KeyPath) -> dict[str, float]:
        """The chances that are below 1, by argument. Who holds a private argument is the debate's to say."""
        if not isinstance(given, dict):
            public = [argument for argument in framework.arguments if argument not in self.private]
            return {} if given is None or given == 1 else dict.fromkeys(public, given)
        for argument in self.checker.keyed_by_argument(given, framework.index, path):
            if argument in self.private:
                cause = f"{argument} starts private, so `debate.private` says who holds it"
                self.checker.fault((*path, argument), cause)
        return {argument: chance for argument, chance in given.items() if chance < 1}

    def _members(self, camp: Camp, framework: Framework, path: KeyPath) -> Collection[str]:
        checker = self.checker
        if isinstance(camp.around, list):
            return checker.arguments(camp.around, framework.index, path)
        try:
            found = framework.extensions(camp.semantics, self._limits.extensions, time_limit=self._limits.seconds)
            ordered = in_label_order(framework, found)
        except TooManyExtensionsError as error:
            checker.fault(path, f"{error}; list the camp's arguments instead")
            return ()
        if camp.around > len(ordered):
            cause = f"there is no {camp.semantics} extension number {camp.around}: there are {len(ordered)}"
            checker.fault(path, cause)
            return ()
        return ordered[camp.around - 1]

    def _blank_opinions(self, earlier: int, arguments: int, path: KeyPath, agents: int) -> Floats:
        self._check_room(earlier + agents, arguments, path)
        return np.full((agents, arguments), np.nan)

    def _check_room(self, agents: int, arguments: int, path: KeyPath) -> None:
        limits, place = self._limits, self.checker.place(path)
        if (opinions := agents * arguments) > limits.opinions:
            cause = f"{agents:,} agents would hold {opinions:,} opinions, and the limit is {limits.opinions:,}"
            raise InputError(Problem(place, f"{cause}; each takes about 80 bytes, and `limits.opinions` raises it"))
        if agents > limits.agents:
            cause = f"that makes {agents:,} agents, and the limit is {limits.agents:,}; `limits.agents` raises it"
            raise InputError(Problem(place, cause))

    def _check_names(self, group: Group, path: KeyPath) -> None:
        """Witnesses, ties and events name agents, so a name must mean one agent."""
        if not self.groups:
            return
        self._group_names.add(self.groups[-1].name)
        if group.name in self._group_names:
            self.checker.fault(path, f"there is already a group {group.name!r}; rename one")
        self._names.update(self.groups[-1].agent_names)
        if repeated := sorted(self._names.intersection(group.agent_names)):
            self.checker.fault(path, f"an earlier group also has an agent called {words.listed(repeated)}")
