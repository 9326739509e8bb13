"""A run, step by step: stages change the state, and then observers log it."""

import copy
from dataclasses import replace
from typing import Any, Self

import pyarrow as pa

from credalsim._kernels.memory import gc_paused
from credalsim.argumentation.catalogue import Catalogue
from credalsim.engine.observers import OBSERVERS
from credalsim.engine.options import RunOptions
from credalsim.engine.recorder import Recorder
from credalsim.engine.stages.assessment import AssessmentStage
from credalsim.engine.stages.base import Stage
from credalsim.engine.stages.debate import DebateStage
from credalsim.engine.stages.events import EventStage
from credalsim.engine.stages.extensions import ExtensionStage
from credalsim.engine.stages.measures import MeasureStage
from credalsim.engine.stages.network import NetworkStage
from credalsim.engine.stages.repair import RepairStage
from credalsim.engine.stages.revision import RevisionStage
from credalsim.engine.stages.stopping import StoppingStage, is_over
from credalsim.engine.state import State
from credalsim.errors import CredalsimError
from credalsim.io.manifest import Manifest
from credalsim.results.run import Run
from credalsim.results.tables import SCHEMAS
from credalsim.scenario.fingerprints import fingerprints
from credalsim.scenario.scenario import Scenario

STAGES: list[type[Stage]] = [
    EventStage,  # The timeline's events for this step happen.
    NetworkStage,  # Tables are seated, or ties are rewired.
    DebateStage,  # An agent may put forward a private argument.
    RevisionStage,  # Every agent revises its opinions by its rules.
    ExtensionStage,  # If the graph has changed, its extensions are found again.
    RepairStage,  # The opinions are made rational, and assembled into credal sets.
    AssessmentStage,  # Those give the intervals, the strengths and the bounds of extensions, and so the rankings.
    MeasureStage,  # Spread, clusters and change are measured.
    StoppingStage,  # The run ends if this is its last step, or the opinions have settled.
]


class Simulation:
    """One run of a scenario. Making it runs and logs step 0, in which nobody revises.

    Parameters
    ----------
    spec
        A scenario with a seed.
    options
        How to run it.

    Examples
    --------
    >>> from credalsim import load_scenario
    >>> simulation = Simulation(load_scenario("diagnosis"))
    >>> simulation.step()
    >>> simulation.last_step, simulation.state.opinions.shape
    (1, (4, 8))
    """

    @gc_paused()
    def __init__(self, spec: Scenario, options: RunOptions | None = None) -> None:
        self.options = options = options or RunOptions()
        self.state = state = State(spec)
        self.stages = [stage(spec, options) for stage in STAGES]
        # An experiment, which has a cache, takes its code's fingerprints once for all its runs.
        code = fingerprints(spec.code) if options.cache is None else {}
        # Any step may be the last of a run that stops once it has settled.
        self._first_logged = spec.last_step if options.only_last_step and spec.settings.stop.tolerance is None else 0
        observers = [observer(spec, options) for observer in OBSERVERS]
        self.recorder = Recorder(spec, Manifest(kind=options.kind, seed=state.seed, code=code), observers)

        self._run([stage for stage in self.stages if stage.runs_at_step_zero])
        if options.kind == "simulation":
            state.start_memories()

    def step(self) -> None:
        """Run each of `STAGES` in order, and then let each observer log the state."""
        if self.is_stepping:
            raise CredalsimError("a step was stopped halfway, so the model cannot go on; to_run() has those before it")
        self.state.step += 1
        self.state.events = []
        self._run(self.stages)
        self.recorder.flush_if_due()

    def run(self) -> None:
        """Step to the end."""
        while self.state.running:
            self.step()

    def to_run(self) -> Run:
        """The run so far, which later steps leave alone."""
        return self.recorder.to_run()

    def summary(self) -> dict[str, Any]:
        """The latest step's row of the summary table."""
        return {name: column[0] for name, column in self.recorder.latest_columns("summary").items()}

    def latest_table(self, name: str) -> pa.Table:
        """The latest step's rows of `arguments`, `extensions` or `positions`."""
        return pa.table(self.recorder.latest_columns(name), SCHEMAS[name])

    @property
    def catalogue(self) -> Catalogue:
        """The sets that are followed now."""
        return self.state.segment.catalogue

    def revise_one(self, row: int) -> None:
        """Run one agent's rules now, between steps."""
        (revision,) = (stage for stage in self.stages if isinstance(stage, RevisionStage))
        revision.revise_one(self.state, row)

    @property
    def is_stepping(self) -> bool:
        """Whether a step has begun and not ended."""
        return self.state.step > self.last_step

    def copy(self, spec: Scenario | None = None) -> Self:
        """A simulation with the same past, which goes on by itself.

        `spec` replaces its scenario, and may differ in later events that bring no new agents or memories.
        """
        if self.is_stepping:
            raise CredalsimError("a model cannot be copied in the middle of a step")
        spec = spec or self.state.spec
        other = copy.copy(self)
        other.options = replace(self.options, mesa_agents=tuple)
        other.state = self.state.copy(spec)
        other.state.running = not is_over(other.state)
        other.stages = [stage(spec, other.options) for stage in STAGES]
        other.recorder = self.recorder.copy(spec)
        return other

    def _run(self, stages: list[Stage]) -> None:
        state = self.state
        steps_to_log = self._first_logged - state.step
        for stage in stages:
            if steps_to_log <= stage.steps_before_log:
                stage.apply(state)
        if steps_to_log <= 0:
            self.recorder.observe(state)
        self.last_step: int = state.step
