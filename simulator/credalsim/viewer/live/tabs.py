"""The models behind the open tabs.

A tab keeps its own frames and its own list of changes, and sends that list with each request. So a model that is
dropped to save memory is simply made again.
"""

from collections.abc import Sequence
from typing import Any

from cachetools import LRUCache

from credalsim.errors import QuestionError
from credalsim.scenario.interventions import EventData
from credalsim.scenario.scenario import Scenario
from credalsim.viewer.live.branch import Branch
from credalsim.viewer.live.scenario_file import scenario_file
from credalsim.viewer.privacy import Privacy
from credalsim.viewer.runs.assumptions import about
from credalsim.viewer.runs.graph import graph_of
from credalsim.viewer.runs.influences import influences_at

# A tab with a fork has two models, and needs both to play.
MOST_MODELS, FEWEST_MODELS, OPINIONS_HELD = 8, 2, 8_000_000
MOST_NAMES_OFFERED = 500

Changes = Sequence[EventData]


class Tabs:
    """Answers the page's requests, one at a time. Making it runs step 0, so a scenario that cannot start is refused."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario = scenario.seeded()
        size = len(scenario.everyone) * len(scenario.framework.arguments)
        most = min(MOST_MODELS, max(FEWEST_MODELS, OPINIONS_HELD // size))
        self.branches: LRUCache[tuple[str, bool], Branch] = LRUCache(most)
        branch = Branch(scenario, [])
        self.opening = {
            **self._about(branch),
            **branch.frames(0, 1),
            "steps": scenario.last_step,
            "names": [*scenario.everyone.group_called, *scenario.everyone.names[:MOST_NAMES_OFFERED]],
            "private": list(scenario.debate.private),
        }

    def frames(self, tab: str, changes: Changes, first: int, count: int) -> dict[str, Any]:
        """The next frames of a tab's original run, or with `changes` those of its fork."""
        return self._branch(tab, changes).frames(first, count)

    def change(self, tab: str, changes: Changes) -> dict[str, Any]:
        """Check a tab's new list of changes, and give what the page says of the run that has them."""
        return self._about(self._branch(tab, changes))

    def explain(self, tab: str, changes: Changes, step: int, argument: str, other: str | None) -> dict[str, Any]:
        """What the argument's neighbours do to it, and all that `explain` says of it and another."""
        run = self._branch(tab, changes).run_through(step)
        try:
            sentences = run.why(argument, than=other, step=step).sentences if other is not None else []
        except QuestionError as error:
            sentences = [str(error)]
        is_there = argument in run.framework_at(step).index
        return {"influences": influences_at(run, step, [argument] * is_there), "sentences": sentences}

    def graph(self, tab: str, changes: Changes, step: int) -> dict[str, Any]:
        """The map of the arguments up to a step."""
        return {"graph": graph_of(self._branch(tab, changes).run_through(step))}

    def scenario(self, tab: str, changes: Changes, step: int) -> tuple[str, bytes]:
        """The file that repeats a tab's run up to a step."""
        return scenario_file(self._branch(tab, changes).spec, step)

    def _branch(self, tab: str, changes: Changes) -> Branch:
        key = tab, bool(changes)
        if key in self.branches and self.branches[key].changes == changes:
            return self.branches[key]
        parent = self.branches.get((tab, len(changes) > 1)) if changes else None
        if parent is not None and parent.changes == changes[:-1] and parent.step < changes[-1]["step"]:
            branch = parent.fork(changes[-1])
        else:
            branch = Branch(self._scenario, changes)
        self.branches[key] = branch
        return branch

    @staticmethod
    def _about(branch: Branch) -> dict[str, Any]:
        return about(branch.run_through(0), branch.spec.last_step, Privacy())
