"""Reading the groups of a scenario: given opinions, distributions and camps."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np

from credalsim import words
from credalsim.core.arrays import Floats
from credalsim.core.catalogue import in_label_order
from credalsim.core.extensions import SEMANTICS
from credalsim.core.framework import Framework
from credalsim.errors import InputError, Problem, TooManyExtensionsError, unknown
from credalsim.scenario.agents.distributions import Normal, Source, Uniform, read_source
from credalsim.scenario.agents.opinions import read_opinions
from credalsim.scenario.agents.population import Group
from credalsim.scenario.reading import values
from credalsim.scenario.reading.blocks import Block, Probability, one_of
from credalsim.scenario.reading.checker import Checker
from credalsim.scenario.reading.document import KeyPath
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

    def read(
        self, name: str, keys: GroupKeys, failed: set[str], framework: Framework | None, path: KeyPath
    ) -> Group | None:
        checker, group = self._checker, None
        if (keys.opinions is None) == (keys.count is None):
            if not failed:
                checker.fault(path, "give either `opinions` or a `count` of agents to draw")
        elif framework is not None:
            with checker.collecting():
                group = self._build(name, keys, framework, path)
        if keys.zealots and keys.rule is not None:
            checker.fault((*path, "rule"), "zealots never revise, so they take no rule")
        if group is None:
            self.complete = False
            return None
        self._check_names(group, path)
        self.groups.append(group)
        return group

    def _build(self, name: str, keys: GroupKeys, framework: Framework, path: KeyPath) -> Group:
        checker, start = self._checker, self.groups[-1].rows.stop if self.groups else 0
        if keys.count is None:
            if keys.distribution is not None or keys.by_argument:
                checker.fault(path, "a group with `opinions` draws nothing, so it takes no distribution")
            make_room = partial(self._blank_opinions, start, len(framework.arguments), path)
            given = read_opinions(keys.opinions, (*path, "opinions"), framework, self._private, make_room, checker)
            return Group(name, range(start, start + len(given.opinions)), keys.zealots, given)

        self._check_room(start + keys.count, len(framework.arguments), path)
        described: dict[str, Any] = {}
        sources: dict[str, Source] = {}
        default: Source = Uniform()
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
        return Group(name, range(start, start + keys.count), keys.zealots, None, sources, default, described)

    def _source(self, data: Any, path: KeyPath) -> Source:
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
        self._names.update(self.groups[-1].agent_names)
        if repeated := sorted(self._names.intersection(group.agent_names)):
            self._checker.fault(path, f"an earlier group also has an agent called {words.listed(repeated)}")
