"""Keeping people's names, and the opinions that go with them, out of a report."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from credalsim.scenario.agents.population import Population
from credalsim.scenario.code import is_code

# The figures of a smaller group would tell too much about each member.
SMALLEST_GROUP = 5
# The scenario's keys under which an agent can be named.
PERSONAL_KEYS = ("agents", "rule", "strength", "network", "conditionals", "debate", "events")
SOMEONE = "an agent"
# As in "Left out: 2 agents with a blank: p1, p2."
NOTE_WITH_LIST = re.compile(r"(?P<head>(?:Assumed|Left out): .*?): (?P<names>.*)", re.DOTALL)
NUMBERED = re.compile(r"(?P<group>.*)-\d+", re.DOTALL)


class Privacy:
    """Knows who the people are. With no `people`, nothing is hidden.

    Parameters
    ----------
    people
        The agents' names as given, and the names of groups of one.
    numbered
        The groups whose agents are called GROUP-1, GROUP-2 and so on.
    small_groups
        Those whose own figures are not shown.
    """

    def __init__(
        self, people: Collection[str] = (), numbered: Collection[str] = (), small_groups: Collection[str] = ()
    ) -> None:
        self._people, self._numbered, self.small_groups = set(people), set(numbered), set(small_groups)
        self.hides = bool(people or numbered)
        self.fewest = SMALLEST_GROUP if self.hides else 0
        """The fewest agents whose opinions may be broken down."""

    @classmethod
    def of(cls, everyone: Population) -> Privacy:
        """For a run's agents."""
        named = [group for group in everyone.groups if group.given is not None and group.given.names is not None]
        people = [name for group in named for name in group.agent_names]
        people += [group.name for group in everyone.groups if len(group.agent_ids) == 1]
        numbered = [group.name for group in everyone.groups if group not in named]
        return cls(people, numbered, [group.name for group in everyone.groups if len(group.agent_ids) < SMALLEST_GROUP])

    def is_person(self, name: str) -> bool:
        """Whether a name stands for one agent."""
        return name in self._people or bool((match := NUMBERED.fullmatch(name)) and match["group"] in self._numbered)

    def alias(self, name: str) -> str:
        """What to call an agent or a group."""
        return SOMEONE if self.is_person(name) else name

    def masked(self, text: str) -> str:
        """Free text without the names in it. A number or a single letter is too likely to mean something else."""
        names = sorted((name for name in self._people if name in text and _is_distinctive(name)), key=len, reverse=True)
        patterns = [*map(re.escape, names), *(rf"{re.escape(group)}-\d+" for group in self._numbered if group in text)]
        return re.sub(rf"(?a:(?<!\w))({'|'.join(patterns)})(?a:(?!\w))", f"[{SOMEONE}]", text) if patterns else text

    def note(self, note: str) -> str:
        """One of a run's notes. Those that it lists may have been left out of the run, and so be unknown here."""
        match = NOTE_WITH_LIST.fullmatch(note)
        if self.hides and match and re.search(r"\b(agents?|participants?|respondents?|names)\b", match["head"]):
            return f"{self.masked(match['head'])}."
        return self.masked(note)

    def is_personal(self, value: Any) -> bool:
        """Whether part of a scenario names a person, or holds opinions or code, which may."""
        if isinstance(value, Mapping):
            typed_in = "opinions" in value and not isinstance(value["opinions"], str | pd.DataFrame)
            return self.hides and (typed_in or is_code(value) or self.is_personal([*value, *value.values()]))
        if isinstance(value, list | tuple):
            return any(map(self.is_personal, value))
        return isinstance(value, str) and (self.is_person(value) or self.masked(value) != value)


def _is_distinctive(name: str) -> bool:
    return len(name) > 1 and any(map(str.isalpha, name))
