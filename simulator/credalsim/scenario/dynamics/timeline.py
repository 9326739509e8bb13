"""Reading `events`: the timeline is played through once, so that what could not happen is refused in advance."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim.argumentation.framework import Framework
from credalsim.errors import unknown
from credalsim.io.blocks import Block, Count
from credalsim.io.document import KeyPath
from credalsim.scenario.agents.groups import GroupReader
from credalsim.scenario.agents.population import Population
from credalsim.scenario.dynamics.events import Event, Outcome
from credalsim.scenario.dynamics.network_changes import NetworkChanges
from credalsim.scenario.dynamics.rulebook import Rulebook


class EventKeys(Block):
    """The keys that every event has. Each kind is a subclass in `event_kinds`."""

    kind: str
    step: Count
    """The step at whose start it happens."""

    @abstractmethod
    def play(self, timeline: Timeline, path: KeyPath) -> Event | None:
        """Check the event against the timeline, and move that on. None if the event cannot happen."""

    def _event(self, description: str, outcome: Outcome, keys: Mapping[str, Any]) -> Event:
        return Event(self.step, self.kind, description, outcome, keys)


class Timeline:
    """The scenario as it stands after the events played so far."""

    def __init__(
        self,
        framework: Framework,
        elicited: Iterable[str],
        groups: GroupReader,
        rulebook: Rulebook,
        network: NetworkChanges,
    ) -> None:
        self.frameworks = [framework]
        """Each that there has been."""
        self.everyone = Population(tuple(groups.groups))
        self.present = np.arange(len(self.everyone))
        """The ids of those who have not left. Events share it, so it is replaced and never changed."""
        self.private = set(groups.private)
        self.elicited = set(elicited)
        """The arguments that have conditionals."""
        self.groups = groups
        self.rulebook = rulebook
        self.network = network
        self.checker = groups.checker

    def play(self, listed: Sequence[EventKeys | None], steps: int | None) -> list[Event]:
        """Play the events in time order, and give them in the file's. `steps` is None if it is not known."""
        valid = {position: keys for position, keys in enumerate(listed) if keys is not None}
        events = {}
        for position, keys in sorted(valid.items(), key=lambda item: item[1].step):
            if keys.step < 1 or (steps is not None and keys.step > steps):
                cause = f"step {keys.step} is outside the run, whose steps are 1 to {steps}; `stop.at` ends a run early"
                self.checker.fault(("events", position, "step"), cause)
            if event := keys.play(self, ("events", position)):
                events[position] = event
        return [events[position] for position in sorted(events)]

    @property
    def framework(self) -> Framework:
        """The latest."""
        return self.frameworks[-1]

    def check_argument(self, argument: str, step: int, path: KeyPath) -> bool:
        """Whether the event's `argument` is there. If not, that is a fault."""
        if argument in self.framework.index:
            return True
        was_there = any(argument in earlier.index for earlier in self.frameworks)
        cause = f"{argument} has been withdrawn" if was_there else unknown("argument", argument, self.framework.index)
        self.checker.fault((*path, "argument"), f"at step {step}: {cause}")
        return False

    def named_agents(self, given: list[str] | None, step: int, path: KeyPath) -> tuple[list[str], Ints]:
        """The known names among an event's `agents`, and the ids of those present. None means everyone."""
        if given is None:
            return [], self.present
        names = self.checker.names(given, self.everyone.name_fault, (*path, "agents"))
        found = [self.present[:0]]
        for name in names:
            ids = self.everyone.ids_of(name)
            first, end = self.present.searchsorted([ids.start, ids.stop])
            if ids and first == end:
                self.checker.fault((*path, "agents"), f"{name} has left by step {step}")
            found.append(self.present[first:end])
        return names, np.unique(np.concatenate(found))
