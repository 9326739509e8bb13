"""The agents of a scenario, in groups."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from math import isnan
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from credalsim._kernels.arrays import VALUES_PER_CHUNK, Flags, Floats, Ints, chunks
from credalsim.credal.intervals import NO_OPINION
from credalsim.errors import unknown
from credalsim.scenario.agents.distributions import Uniform, ValueSource
from credalsim.scenario.agents.many_streams import generators, stream_seeds
from credalsim.scenario.agents.opinions import GivenOpinions
from credalsim.scenario.streams import stream

# Fewer would write only a part of each cache line.
ARGUMENTS_AT_ONCE = 8


def draw(source: ValueSource, count: int, seed: int, *name: str) -> Floats:
    """`count` values, from the random stream with that name."""
    return np.full(count, source) if isinstance(source, float) else source.draw(stream(seed, *name), count)


@dataclass(frozen=True, eq=False)
class Group:
    """Agents with consecutive ids. With nothing `given`, their opinions are drawn."""

    name: str
    agent_ids: range
    zealots: bool = False
    given: GivenOpinions | None = None
    sources: Mapping[str, ValueSource] = field(default_factory=dict)
    """What each argument's opinions are drawn from, where it is not `default_source`."""
    default_source: ValueSource = field(default_factory=Uniform)
    keys: Mapping[str, Any] = field(default_factory=dict)
    """How the scenario described the draws."""
    holds: Mapping[str, float] = field(default_factory=dict)
    """The chance that an agent draws any opinion on an argument, where that is below 1."""

    @property
    def span(self) -> slice:
        """Its part of an array by id."""
        return slice(self.agent_ids.start, self.agent_ids.stop)

    @cached_property
    def agent_names(self) -> list[str]:
        """As given, or else GROUP-1, GROUP-2 and so on."""
        if self.given is not None and self.given.names is not None:
            return self.given.names
        return [f"{self.name}-{number}" for number in range(1, len(self.agent_ids) + 1)]

    def opinions(self, arguments: Sequence[str], seed: int | None) -> Floats:
        """Agents x arguments. With no seed nothing is drawn yet, so a drawn group has no opinions."""
        opinions = np.empty((len(self.agent_ids), len(arguments)))
        self.fill(opinions, arguments, seed)
        return opinions

    def fill(self, opinions: Floats, arguments: Sequence[str], seed: int | None) -> None:
        """Write those opinions into an array, with no second one as large."""
        if self.given is not None:
            column = {argument: position for position, argument in enumerate(self.given.arguments)}
            self.given.opinions.take([column[argument] for argument in arguments], axis=1, out=opinions, mode="clip")
        elif seed is None or not opinions.size:
            opinions[:] = NO_OPINION
        else:
            at_once = min(len(arguments), max(ARGUMENTS_AT_ONCE, VALUES_PER_CHUNK // len(opinions)))
            drawn = np.empty((at_once, len(opinions)))
            streams = generators(stream_seeds(seed, "opinions", self.name, endings=arguments))
            for columns in chunks(0, len(arguments), at_once):
                for row, argument in zip(drawn, arguments[columns], strict=False):
                    self._draw_into(row, argument, next(streams), seed)
                opinions[:, columns] = drawn[: columns.stop - columns.start].T

    def _draw_into(self, row: Floats, argument: str, rng: np.random.Generator, seed: int) -> None:
        source = self.sources.get(argument, self.default_source)
        row[:] = source if isinstance(source, float) else source.draw(rng, len(row))
        if argument in self.holds:
            row[stream(seed, "holds", self.name, argument).random(len(row)) >= self.holds[argument]] = NO_OPINION

    def has_blanks(self, private: Collection[str]) -> bool:
        """Whether any agent may start with no opinion on an argument that is not among the `private` ones."""
        if self.given is None:
            return bool(self.holds)
        columns = np.flatnonzero(np.isnan(self.given.opinions).any(axis=0))
        return any(self.given.arguments[column] not in private for column in columns)

    def as_data(self) -> dict[str, Any]:
        """The group's keys, in a form that loads again."""
        zealots = {"zealots": True} if self.zealots else {}
        if self.given is None:
            return {"count": len(self.agent_ids), **self.keys, **zealots}
        table = pd.DataFrame(self.given.opinions, self.agent_names, list(self.given.arguments), copy=False)
        if not self.given.inline:
            return {"opinions": table, **zealots}
        rows = table.to_dict("index").items()
        opinions = {agent: {a: None if isnan(p) else p for a, p in row.items()} for agent, row in rows}
        return {"opinions": opinions, **zealots}


@dataclass(frozen=True, eq=False)
class Population:
    """Groups in order, whose agents are numbered from 0."""

    groups: tuple[Group, ...]

    def __len__(self) -> int:
        return self.groups[-1].agent_ids.stop

    @cached_property
    def names(self) -> list[str]:
        """The agents' names, by id."""
        return [name for group in self.groups for name in group.agent_names]

    @cached_property
    def name_column(self) -> pa.Array:
        """The same, as Arrow."""
        return pa.array(self.names, pa.string())

    @cached_property
    def id_of(self) -> dict[str, int]:
        """The agents' ids, by name."""
        return {name: row for row, name in enumerate(self.names)}

    @cached_property
    def group_called(self) -> dict[str, Group]:
        """The groups, by name."""
        return {group.name: group for group in self.groups}

    @cached_property
    def first_ids(self) -> Ints:
        """Where each group starts."""
        return np.array([group.agent_ids.start for group in self.groups], np.int64)

    @cached_property
    def is_zealot(self) -> Flags:
        """By id."""
        return np.repeat([group.zealots for group in self.groups], np.diff(self.first_ids, append=len(self)))

    def groups_of(self, agent_ids: Ints) -> list[Group]:
        """The groups to which any of some ascending ids belongs."""
        members = np.diff(agent_ids.searchsorted(self.first_ids), append=len(agent_ids))
        return [self.groups[place] for place in np.flatnonzero(members).tolist()]

    def with_group(self, group: Group) -> Population:
        """With one more group at the end."""
        larger = Population((*self.groups, group))
        if "id_of" in vars(self):  # copying it is many times quicker than making it again
            vars(larger)["id_of"] = self.id_of | dict(zip(group.agent_names, group.agent_ids, strict=True))
        return larger

    def ids_of(self, name: str) -> range:
        """The ids of a group's agents, or that of one agent."""
        if name in self.group_called:
            return self.group_called[name].agent_ids
        return range(self.id_of[name], self.id_of[name] + 1)

    def name_fault(self, name: str) -> str | None:
        """Why a name does not stand for one group or one agent."""
        if name in self.group_called:
            ambiguous = name in self.id_of and self.group_called[name].agent_names != [name]
            return f"{name!r} is both a group and an agent; rename one" if ambiguous else None
        return None if name in self.id_of else unknown("agent or group", name, chain(self.group_called, self.names))

    def has_blanks(self, private: Collection[str]) -> bool:
        """Whether any agent may start with no opinion on an argument that is not among the `private` ones."""
        return any(group.has_blanks(private) for group in self.groups)

    def opinions(self, arguments: Sequence[str], seed: int | None) -> Floats:
        """Agents x arguments, before any repair."""
        opinions = np.empty((len(self), len(arguments)))
        for group in self.groups:
            group.fill(opinions[group.span], arguments, seed)
        return opinions
