"""The Mesa model: revise, repair, assess, log."""

from functools import partial
from itertools import groupby
from types import MappingProxyType
from typing import Any, Literal

import mesa
import numpy as np

from credalsim.core.arrays import Floats
from credalsim.core.assessment import Assessment
from credalsim.errors import CredalsimError
from credalsim.model.agents import Deliberator
from credalsim.model.analyst import Analyst
from credalsim.model.records import summary_columns
from credalsim.rules.base import Rule, Situation
from credalsim.scenario.network import build_circles
from credalsim.scenario.streams import stream_seed
from credalsim.store.run import Run
from credalsim.store.sources import Source, load_scenario
from credalsim.store.tables import SCHEMAS


class DeliberationModel(mesa.Model):  # type: ignore[misc]
    """Agents who revise their opinions on a framework's arguments. Making the model records step 0.

    `rng` replaces the scenario's seed. `datacollector` is collected at step 0 and after each step; by default
    it gathers the summary measures, and None turns that off.
    """

    def __init__(
        self,
        spec: Source,
        *,
        rng: int | None = None,
        datacollector: mesa.DataCollector | Literal["summary"] | None = "summary",
    ) -> None:
        spec = load_scenario(spec, None if rng is None else {"seed": rng}).seeded()
        assert spec.seed is not None
        super().__init__(rng=stream_seed(spec.seed, "mesa"))
        self.spec = spec
        self.arguments = spec.framework.arguments
        self.running = spec.steps > 0

        opinions = spec.population.opinions(self.arguments, spec.seed)
        self._analyst = Analyst(spec, opinions, "simulation")
        self._analyst.observe(0, opinions)
        self.recorder = self._analyst.recorder
        self._circles = build_circles(spec.network, len(opinions), spec.seed)
        self._initial = opinions.copy()
        # A step reads one and writes the other, so a step that fails changes nothing.
        self._opinions = [opinions, np.empty_like(opinions)]

        groups = spec.population.groups
        self._rules = {group.name: group.rule or spec.settings.rule for group in groups}
        self._roster = [
            Deliberator(self, name, group.name, row)
            for group in groups
            for name, row in zip(group.agent_names, group.rows, strict=True)
        ]
        self._leavers: list[int] = []
        self._cohorts = self._find_cohorts()

        self._summary: dict[str, float] = {}
        if datacollector == "summary":
            measures = SCHEMAS["summary"].names
            datacollector = mesa.DataCollector({name: partial(_measure, name) for name in measures})
        # Only this one is collected here, so one that a subclass sets and collects is not collected twice.
        self._collector: Any = datacollector
        self.datacollector = self._collector
        self._collect()

    def step(self) -> None:
        """Every agent revises from the previous step's opinions; then the step is repaired and logged."""
        self.drop_removed_agents()
        situation, revised = self.situation, self._opinions[1 - self.step_count % 2]
        for rule, rows in self._cohorts:
            rule.revise(situation, rows, revised[rows.start : rows.stop])
        self._analyst.observe(self.step_count + 1, revised)
        self.running = self.running and self.step_count < self.spec.steps
        self.recorder.flush_if_due()
        self._collect()

    def to_run(self) -> Run:
        """The run so far, with this step as its last."""
        return self.recorder.snapshot()

    @property
    def step_count(self) -> int:
        """The number of the latest step logged."""
        return self.recorder.latest.step

    @property
    def situation(self) -> Situation:
        """What rules read. These are the model's own arrays, which later steps reuse."""
        return Situation(self._opinions[self.step_count % 2], self._initial, self._circles)

    @property
    def rules(self) -> MappingProxyType[str, Rule]:
        """Each group's rule."""
        return MappingProxyType(self._rules)

    @property
    def opinions(self) -> Floats:
        """A copy of all opinions, agents x arguments."""
        return np.delete(self.situation.opinions, self._leavers, axis=0)

    @property
    def assessment(self) -> Assessment:
        """The latest step's intervals, scores and ranks, as arrays."""
        return self.recorder.latest.assessment

    @property
    def summary(self) -> dict[str, float]:
        """The latest step's row of the summary table."""
        if self._summary.get("step") != self.step_count:
            self._summary = {name: column[0] for name, column in summary_columns([self.recorder.latest]).items()}
        return dict(self._summary)

    def set_opinion(self, row: int, opinion: Floats) -> None:
        """For agents, which check the values first."""
        self.situation.opinions[row] = opinion
        self.recorder.edited = True

    def mark_removed(self, row: int) -> None:
        """For agents. Rows are closed up later, so that removing many agents costs one copy."""
        self._leavers.append(row)
        self.recorder.edited = True

    def drop_removed_agents(self) -> None:
        if not self._leavers:
            return
        if len(self._leavers) == len(self._roster):
            raise CredalsimError("every agent has been removed, so there is nobody left to deliberate")
        present = np.array([agent.row is not None for agent in self._roster])
        self._opinions = [opinions[present] for opinions in self._opinions]
        self._initial, self._circles = self._initial[present], self._circles.among(present)
        self._analyst.keep_only(present)
        self._roster, self._leavers = [agent for agent in self._roster if agent.row is not None], []
        for row, agent in enumerate(self._roster):
            agent.row = row
        self._cohorts = self._find_cohorts()

    def _find_cohorts(self) -> list[tuple[Rule, range]]:
        """Runs of rows that follow one rule, each revised by one call."""
        cohorts, start = [], 0
        for rule, agents in groupby(self._roster, key=lambda agent: self._rules[agent.group]):
            stop = start + sum(1 for _ in agents)
            cohorts.append((rule, range(start, stop)))
            start = stop
        return cohorts

    def _collect(self) -> None:
        if self._collector is not None:
            self._collector.collect(self)


def _measure(name: str, model: DeliberationModel) -> float:
    return model.summary[name]
