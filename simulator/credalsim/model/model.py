"""The Mesa model: events, revision, repair, assessment, log."""

from collections import defaultdict
from functools import partial
from typing import Any, Literal

import mesa

from credalsim._kernels.arrays import Floats
from credalsim._kernels.memory import gc_paused
from credalsim.argumentation.framework import Framework
from credalsim.credal.assessment import Assessment
from credalsim.engine.analyst import Analyst
from credalsim.engine.floor import Floor
from credalsim.engine.happenings import apply_event
from credalsim.engine.revision import Reviser
from credalsim.engine.shelf import Shelf
from credalsim.engine.state import State
from credalsim.errors import CredalsimError
from credalsim.model.agents import Deliberator, agent_class
from credalsim.results.run import Run
from credalsim.results.tables import SCHEMAS
from credalsim.scenario.dynamics.events import Event
from credalsim.scenario.dynamics.rule_keys import CUSTOM
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import ScenarioSource, load_scenario
from credalsim.scenario.streams import stream_seed


class DeliberationModel(mesa.Model):  # type: ignore[misc]
    """Agents who revise their opinions on a framework's arguments. Making the model records step 0.

    `rng` replaces the scenario's seed. `datacollector` is collected at step 0 and after each step; by default
    it gathers the summary measures, and None turns that off.

    The last two are for sweeps. A `shelf` shares prepared graphs between models. With `only_the_end`, earlier steps
    may go unlogged, so nothing can be read from the model until it has stopped.
    """

    @gc_paused()
    def __init__(
        self,
        spec: ScenarioSource,
        *,
        rng: int | None = None,
        datacollector: mesa.DataCollector | Literal["summary"] | None = "summary",
        shelf: Shelf | None = None,
        only_the_end: bool = False,
    ) -> None:
        self.spec = spec = load_scenario(spec, None if rng is None else {"seed": rng}).seeded()
        self.state = state = State(spec)
        super().__init__(rng=stream_seed(state.seed, "mesa"))
        self._floor, self._step_count = Floor(state), 0
        self._first_logged = _first_needed(spec) if only_the_end else 0
        self._analyst = Analyst(state, "simulation", shelf, self._first_logged)
        self._analyst.observe(0)
        self.recorder, self.reviser = self._analyst.recorder, Reviser(state)
        self._events: dict[int, list[Event]] = defaultdict(list)
        for event in spec.events:
            self._events[event.step].append(event)

        self.roster: list[Deliberator] = []
        """The agent in each row of the opinions."""
        self._seated: Any = None
        self._leavers: list[int] = []
        self.catch_up()
        self._quiet_steps, self._stepping = 0, False
        self.running = not self._is_over()

        self._summary: dict[str, float] = {}
        if datacollector == "summary":
            datacollector = mesa.DataCollector({name: partial(_measure, name) for name in SCHEMAS["summary"].names})
        # Only this one is collected here, so one that a subclass sets and collects is not collected twice.
        self._collector: Any = datacollector
        self.datacollector = self._collector
        self._collect()

    def step(self) -> None:
        """Apply this step's events and debate; revise every agent at once; then repair and log."""
        if self._stepping:
            raise CredalsimError("a step was stopped halfway, so the model cannot go on; to_run() has those before it")
        self.catch_up()
        step, self._stepping = self.step_count + 1, True
        happenings = []
        for event in self._events.pop(step, ()):
            apply_event(event, self.state)
            happenings.append((event.kind, event.description))
        if statement := self._floor.take_turn(step, self.state):
            happenings.append(("debate", statement))
        if happenings:
            self.catch_up()
        self.reviser.revise(step)
        self._analyst.observe(step, happenings)
        self._step_count, self._stepping = step, False

        tolerance = self.spec.settings.stop.tolerance
        eventful = bool(happenings) or self.reviser.is_spreading
        quiet = tolerance is not None and not eventful and self.recorder.latest.shape.change.max() <= tolerance
        self._quiet_steps = self._quiet_steps + 1 if quiet else 0
        self.running = self.running and not self._is_over()
        self.recorder.flush_if_due()
        self._collect()

    def to_run(self) -> Run:
        """The run so far, with this step as its last."""
        return self.recorder.snapshot()

    @property
    def step_count(self) -> int:
        """The number of the latest step done."""
        return self._step_count

    @property
    def framework(self) -> Framework:
        """As it is now, without the arguments that are still private."""
        return self.state.framework

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.state.framework.arguments

    @property
    def opinions(self) -> Floats:
        """A copy of all opinions, agents x arguments."""
        self.catch_up()
        return self.state.opinions.copy()

    @property
    def assessment(self) -> Assessment:
        """The latest step's intervals, scores and ranks, as arrays."""
        return self.recorder.latest.assessment

    @property
    def summary(self) -> dict[str, float]:
        """The latest step's row of the summary table."""
        if self._summary.get("step") != self.step_count:
            latest = self.recorder.latest
            self._summary = {name: column[0] for name, column in latest.segment.summary([latest]).items()}
        return dict(self._summary)

    def note_edit(self) -> None:
        """For agents, before they change anything by hand."""
        if self._stepping:
            raise CredalsimError("agents cannot be changed in the middle of a step; revise() returns the new opinion")
        self.recorder.edited = True

    def note_removal(self, agent: Deliberator) -> None:
        """For agents. Rows are closed up later, so that removing many agents costs one copy."""
        self.note_edit()
        self._leavers.append(agent.number)

    def catch_up(self) -> None:
        """Make the Mesa agents and the rules match the state."""
        state = self.state
        if self._leavers:
            state.dismiss(self._leavers)
            self._leavers = []
        # Where steps go unlogged there is no code that could look at an agent, so none is made.
        if state.present is not self._seated and not self._first_logged:
            self._seat_agents()
            self._seated = state.present
        self.reviser.prepare(self.roster)

    def _seat_agents(self) -> None:
        state, names = self.state, self.spec.everyone.names
        earlier = {agent.number: agent for agent in self.roster}
        self.roster = []
        for group, rows in state.groups().items():
            make = agent_class(state.rules[group.name])
            for row, number in enumerate(state.present[rows].tolist(), rows.start):
                agent = (
                    earlier.pop(number)
                    if number in earlier
                    else make(self).introduce(names[number], group.name, number)
                )
                agent.row = row
                self.roster.append(agent)
        for agent in earlier.values():
            agent.row = None
            agent.remove()

    def _is_over(self) -> bool:
        stop = self.spec.settings.stop
        if self.step_count >= self.spec.steps or self.step_count == stop.at:
            return True
        return self._quiet_steps >= stop.patience and not self._events and not self._floor.has_more_to_hear(self.state)

    def _collect(self) -> None:
        if self._collector is not None:
            self._collector.collect(self)


def _first_needed(spec: Scenario) -> int:
    """The last step's measures compare it with the one before. A custom rule may read any step's results."""
    if spec.settings.stop.tolerance is not None or any(keys["kind"] == CUSTOM for keys in spec.every_rule):
        return 0
    return max(spec.last_step - 1, 0)


def _measure(name: str, model: DeliberationModel) -> float:
    return model.summary[name]
