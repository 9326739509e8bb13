"""Reading the groups of a scenario: given opinions, distributions and camps."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np

from credalsim import words
from credalsim._kernels.arrays import Floats
from credalsim.argumentation.catalogue import in_label_order
from credalsim.argumentation.extensions import SEMANTICS
from credalsim.argumentation.framework import Framework
from credalsim.errors import InputError, Problem, TooManyExtensionsError, unknown
from credalsim.io import values
from credalsim.io.blocks import Block, Probability, one_of
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.scenario.agents.distributions import Normal, Uniform, ValueSource, read_source
from credalsim.scenario.agents.opinions import read_opinions
from credalsim.scenario.agents.population import Group
from credalsim.scenario.schema import GroupKeys, Limits


class Camp(Block):
    """Opinions near `high` on the members of a set, and near `low` on the rest."""

    kind: str = "camp"
    around: Any
    semantics: Annotated[str, one_of("semantics", SEMANTICS)] = "preferred"
    high: Probability = 0.85
    low: Probability = 0.15
    sd: Probability = 0.1


class GroupReader:
    """Reads groups one after another, as they first appear or join. `complete` is false if any was unreadable."""

    def __init__(self, private: Collection[str], limits: Limits, checker: Checker) -> None:
        self.groups: list[Group] = []
        self.complete = True
        self._private, self._limits, self._checker = private, limits, checker
        self._names: set[str] = set()
        self._group_names: set[str] = set()

    def read(
        self, name: str, keys: GroupKeys, failed: set[str], framework: Framework | None, path: KeyPath
    ) -> list[Group]:
        """One entry's group, or those into which a column of its table splits it. After a fault there may be none."""
        checker, groups = self._checker, []
        if (keys.opinions is None) == (keys.count is None):
            if not failed:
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
            self._checker.fault(path, "a group with `opinions` draws nothing, so it takes no distribution or `holds`")
        make_room = partial(self._blank_opinions, start, len(framework.arguments), path)
        given = read_opinions(keys.opinions, (*path, "opinions"), framework, self._private, make_room, self._checker)
        groups = []
        for own_name, own in given.by_group(name).items():
            groups.append(Group(own_name, range(start, start := start + len(own.opinions)), keys.zealots, own))
        return groups

    def _drawn(self, name: str, keys: GroupKeys, rows: range, framework: Framework, path: KeyPath) -> Group:
        checker = self._checker
        self._check_room(rows.stop, len(framework.arguments), path)
        described: dict[str, Any] = {}
        sources: dict[str, ValueSource] = {}
        default: ValueSource = Uniform()
        if isinstance(keys.distribution, Mapping) and str(keys.distribution.get("kind")).strip().lower() == "camp":
            if camp := checker.read(Camp.model_validate, keys.distribution, (*path, "distribution")):
                default, believed = (Normal(mean=mean, sd=camp.sd).within(0, 1) for mean in (camp.low, camp.high))
                sources = dict.fromkeys(self._members(camp, framework, (*path, "distribution", "around")), believed)
                described["distribution"] = camp
        elif keys.distribution is not None:
            default = described["distribution"] = self._source(keys.distribution, (*path, "distribution"))
        for argument, data in checker.named(keys.by_argument, (*path, "by_argument")).items():
            if argument not in framework.index:
                checker.fault((*path, "by_argument", argument), unknown("argument", argument, framework.arguments))
            sources[argument] = self._source(data, (*path, "by_argument", argument))
            described.setdefault("by_argument", {})[argument] = sources[argument]
        holds: dict[str, float] = {}
        if keys.holds is not None:
            described["holds"] = chances = self._chances(keys.holds, framework, (*path, "holds"))
            holds = chances if isinstance(chances, dict) else dict.fromkeys(framework.arguments, chances)
            # Who holds a private argument is the debate's to say.
            holds = {a: chance for a, chance in holds.items() if chance < 1 and a not in self._private}
        return Group(name, rows, keys.zealots, None, sources, default, described, holds)

    def _chances(self, given: Any, framework: Framework, path: KeyPath) -> float | dict[str, float]:
        """One for all arguments, or some by argument."""
        checker = self._checker
        if not isinstance(given, Mapping):
            return checker.read(values.probability, given, path) or 0.0
        chances = {}
        for argument, chance in checker.named(given, path).items():
            if argument not in framework.index:
                checker.fault((*path, argument), unknown("argument", argument, framework.arguments))
            elif argument in self._private:
                checker.fault((*path, argument), f"{argument} starts private, so `debate.private` says who holds it")
            chances[argument] = checker.read(values.probability, chance, (*path, argument)) or 0.0
        return chances

    def _source(self, data: Any, path: KeyPath) -> ValueSource:
        return self._checker.read(lambda value: read_source(value, 0, 1), data, path) or 0.0

    def _members(self, camp: Camp, framework: Framework, path: KeyPath) -> Collection[str]:
        checker = self._checker
        if isinstance(camp.around, list | tuple):
            return checker.arguments(camp.around, framework.index, path)
        number = checker.read(lambda value: values.whole(value, low=1), camp.around, path)
        try:
            found: Sequence[frozenset[str]] = in_label_order(
                framework,
                framework.extensions(camp.semantics, self._limits.extensions, time_limit=self._limits.seconds),
            )
        except TooManyExtensionsError as error:
            checker.fault(path, f"{error}; list the camp's arguments instead")
            return ()
        if number is not None and number > len(found):
            checker.fault(path, f"there is no {camp.semantics} extension number {number}: there are {len(found)}")
            return ()
        return found[number - 1] if number else ()

    def _blank_opinions(self, earlier: int, arguments: int, path: KeyPath, agents: int) -> Floats:
        self._check_room(earlier + agents, arguments, path)
        return np.full((agents, arguments), np.nan)

    def _check_room(self, agents: int, arguments: int, path: KeyPath) -> None:
        limits, place = self._limits, self._checker.place(path)
        if agents * arguments > limits.opinions:
            cause = (
                f"{agents:,} agents would hold {agents * arguments:,} opinions, and the limit is {limits.opinions:,}"
            )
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
            self._checker.fault(path, f"there is already a group {group.name!r}; rename one")
        self._names.update(self.groups[-1].agent_names)
        if repeated := sorted(self._names.intersection(group.agent_names)):
            self._checker.fault(path, f"an earlier group also has an agent called {words.listed(repeated)}")
