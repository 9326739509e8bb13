"""The agents of a scenario, in groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from credalsim.core.arrays import Floats
from credalsim.core.framework import Framework
from credalsim.rules.base import Rule
from credalsim.scenario import values
from credalsim.scenario.checker import Checker
from credalsim.scenario.opinions import Given, read_opinions
from credalsim.scenario.schema import GroupKeys, rule_as_data
from credalsim.scenario.streams import stream


@dataclass(frozen=True, eq=False)
class Group:
    """Agents on consecutive rows. With nothing `given`, their opinions are drawn."""

    name: str
    rows: range
    rule: Rule | None
    given: Given | None
    inline: bool

    @cached_property
    def agent_names(self) -> list[str]:
        if self.given is not None and self.given.names is not None:
            return self.given.names
        return [f"{self.name}-{number}" for number in range(1, len(self.rows) + 1)]

    def as_data(self, arguments: Sequence[str]) -> dict[str, Any]:
        data: dict[str, Any] = {"count": len(self.rows)}
        if self.given is not None:
            names = pd.Index(self.agent_names, name=None)
            table = pd.DataFrame(self.given.opinions, names, list(arguments), copy=False)
            data = {"opinions": table.to_dict("index") if self.inline else table}
        return data if self.rule is None else {**data, "rule": rule_as_data(self.rule)}


@dataclass(frozen=True, eq=False)
class Population:
    groups: tuple[Group, ...]

    def __len__(self) -> int:
        return self.groups[-1].rows.stop

    @cached_property
    def names(self) -> list[str]:
        return [name for group in self.groups for name in group.agent_names]

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def opinions(self, arguments: Sequence[str], seed: int | None) -> Floats:
        """Agents x arguments, before any repair. With no seed, the opinions to be drawn are NaN."""
        opinions = np.full((len(self), len(arguments)), np.nan)
        for group in self.groups:
            rows = opinions[group.rows.start : group.rows.stop]
            if group.given is not None:
                rows[:] = group.given.opinions
            elif seed is not None:
                for column, argument in enumerate(arguments):
                    rows[:, column] = stream(seed, "opinions", group.name, argument).random(len(rows))
        return opinions


def build_population(
    agents: Mapping[Any, Any], framework: Framework | None, limit: int, checker: Checker
) -> Population | None:
    """The population, or None if it is not known who is in it."""
    named = checker.named(agents, ("agents",))
    groups: list[Group] = []
    for name, data in named.items():
        path = ("agents", name)
        keys, failed = checker.block(GroupKeys, data, path)
        start = groups[-1].rows.stop if groups else 0
        if (keys.opinions is None) == (keys.count is None):
            if not failed - {"rule"}:
                checker.fault(path, "give either `opinions` or a `count` of agents to draw")
        elif keys.count is not None:
            groups.append(Group(name, range(start, start + keys.count), keys.rule, None, inline=False))
        elif framework is not None:
            with checker.collecting():
                given = read_opinions(keys.opinions, (*path, "opinions"), framework, checker)
                rows = range(start, start + len(given.opinions))
                groups.append(Group(name, rows, keys.rule, given, isinstance(keys.opinions, Mapping)))
    if len(groups) < len(named):
        return None
    size = groups[-1].rows.stop if groups else 0
    if not size:
        checker.fault(("agents",), "a scenario needs at least one agent")
        return None
    if (total := size * len(framework.arguments if framework else "?")) > limit:
        cause = f"{size:,} agents would hold {total:,} opinions, and the limit is {limit:,}"
        checker.fault(("agents",), f"{cause}; each takes about 80 bytes, and `limits.opinions` raises it")
        return None
    _check_names(groups, checker)
    return Population(tuple(groups))


def _check_names(groups: Sequence[Group], checker: Checker) -> None:
    """Witnesses, ties and conditionals name agents, so a name must mean one agent."""
    seen: set[str] = set()
    for group in groups if len(groups) > 1 else []:
        if repeated := sorted(seen.intersection(group.agent_names)):
            checker.fault(
                ("agents", group.name), f"an earlier group also has an agent called {values.listed(repeated)}"
            )
        seen.update(group.agent_names)
