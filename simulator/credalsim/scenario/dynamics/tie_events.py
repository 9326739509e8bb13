"""The events that add and cut ties."""

from typing import Annotated, Any

import numpy as np

from credalsim import words
from credalsim.io import values
from credalsim.io.blocks import Name, read_with
from credalsim.io.document import KeyPath
from credalsim.io.forms import Either, When, expecting
from credalsim.scenario.agents.network import HEAVIEST, check_count
from credalsim.scenario.dynamics.events import CutTies, Event, NewTies
from credalsim.scenario.dynamics.timeline import EventKeys, Timeline


def _has_length(given: Any, length: int) -> bool:
    return isinstance(given, list | tuple) and len(given) == length


Weight = Annotated[float, read_with(values.number, low=0, high=HEAVIEST)]
Pair = Annotated[tuple[Name, Name], expecting("[source, target]", lambda given: _has_length(given, 2))]
WeightedPair = Annotated[tuple[Name, Name, Weight], When(lambda given: _has_length(given, 3))]


class _TieEvent(EventKeys):
    def _ends(self, ties: list[Any], timeline: Timeline, path: KeyPath) -> list[tuple[range, range]] | None:
        """The ids at both ends of each entry, or None after a fault. Those who have left are still known."""
        checker, everyone = timeline.checker, timeline.everyone
        reported = len(checker.problems)
        if timeline.network.lacks_ties:
            cause = f"at step {self.step} the network is complete or of tables, which have no ties to add or cut"
            checker.fault(path, f"{cause}; to list a tie between every two agents, use {{kind: erdos-renyi, p: 1}}")
        if not ties and checker.is_valid(path):
            checker.fault((*path, "ties"), "give at least one [source, target]")
        for position, tie in enumerate(ties):
            checker.names(tie[:2], everyone.name_fault, (*path, "ties", position))
        if len(checker.problems) > reported or not ties:
            return None
        return [(everyone.ids_of(tie[0]), everyone.ids_of(tie[1])) for tie in ties]


def _in_words(ties: list[Any]) -> str:
    return words.listed([f"{tie[0]} to {tie[1]}" for tie in ties])


class AddTiesKeys(_TieEvent):
    """New ties enter the network. One that is there already takes the new weight."""

    kind: str = "add-ties"
    ties: list[Either[WeightedPair | Pair]] = []
    """Each is [source, target] or [source, target, weight]. A group stands for each of its agents."""

    def play(self, timeline: Timeline, path: KeyPath) -> Event | None:
        if (ends := self._ends(self.ties, timeline, path)) is None:
            return None
        checker, pairs, weights = timeline.checker, [], []
        with checker.collecting():
            check_count(sum(len(one) * len(other) for one, other in ends), timeline.network.limits, checker.place(path))
            for (one, other), tie in zip(ends, self.ties, strict=True):
                new = np.column_stack([np.repeat(one, len(other)), np.tile(other, len(one))]).astype(np.int64)
                # Only an agent that is named at both ends gets a weight on itself.
                pairs.append(new if len(new) == 1 else new[new[:, 0] != new[:, 1]])
                weights.append(np.full(len(pairs[-1]), tie[2] if len(tie) == 3 else 1.0))
            outcome = NewTies(np.concatenate(pairs), np.concatenate(weights))
            return self._event(f"new ties: {_in_words(self.ties)}", outcome, {"ties": self.ties})
        return None


class CutTiesKeys(_TieEvent):
    """Ties leave the network. One that is not there is passed over."""

    kind: str = "cut-ties"
    ties: list[Pair] = []
    """Each is [source, target]. A group stands for each of its agents."""

    def play(self, timeline: Timeline, path: KeyPath) -> Event | None:
        if (ends := self._ends(self.ties, timeline, path)) is None:
            return None
        return self._event(f"ties cut: {_in_words(self.ties)}", CutTies(ends), {"ties": self.ties})
