"""From the credal sets to intervals, strengths and the bounds of sets, from which the rankings follow."""

import warnings
from functools import partial
from typing import Any

from credalsim.argumentation.strength import Strength
from credalsim.credal.assessor import Assessor
from credalsim.credal.intervals import EVERYONE, as_spans
from credalsim.engine.options import RunOptions
from credalsim.engine.segment import Segment
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import ChangeDetector, State
from credalsim.errors import CredalsimWarning, InputError
from credalsim.scenario.notes import SUPPORTS_IGNORED
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.strength.keys import Constellation, sampling_of, semantics_of
from credalsim.words import counted, listed

UNCONVERGED = "unconverged"
# An assessor holds arrays as large as the opinions, and for a larger crowd its making is a trifle anyway.
MOST_OPINIONS_CACHED = 200_000


class AssessmentStage(Stage):
    """Sets `state.findings`, and notes each cycle on which a strength reaches no limit."""

    runs_at_step_zero = True
    steps_before_log = 1  # ranks are compared with those of the step before

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self._segment, self._graph = ChangeDetector("segment"), ChangeDetector("framework")
        self._crowd = 0
        self._warns_of_supports = isinstance(self.settings.strength, Constellation)

    def apply(self, state: State) -> None:
        if self._segment.changed(state):
            self._prepare(state)
        state.set_findings(self._assessor.assess(state.credal, self._strength, state.agent_ids, self._spans))
        if self._strength.unconverged or state.unconverged:
            self._note_unconverged(state)

    def _prepare(self, state: State) -> None:
        """Agents who come or go change little of it."""
        segment, agents = state.segment, len(state.segment.agent_ids)
        is_new_graph = self._graph.changed(state)
        if is_new_graph or segment.elicited:
            self._strength = self._prepare_strength(state)
            self._warn_of_supports(segment)
        if is_new_graph or agents > 2 * self._crowd:
            self._assessor, self._crowd = self._prepare_assessor(segment), agents
        self._spans = as_spans([EVERYONE, *segment.groups.values()], agents)

    def _prepare_strength(self, state: State) -> Strength:
        strength, segment = self.settings.strength, state.segment
        prepare = partial(semantics_of(strength, state.seed), segment.framework, segment.elicited)
        if segment.elicited:
            return prepare()
        seed = state.seed if sampling_of(strength).samples else None
        try:
            return self.options.cached((segment.framework.signature, repr(strength), seed), prepare)
        except InputError as error:
            if state.step:
                error.add_note(f"That is the graph at step {state.step}.")
            raise

    def _warn_of_supports(self, segment: Segment) -> None:
        if self._warns_of_supports and segment.framework.supports:
            self._warns_of_supports = False
            warnings.warn(SUPPORTS_IGNORED, CredalsimWarning, stacklevel=2)

    def _prepare_assessor(self, segment: Segment) -> Assessor:
        framework, catalogue, agents = segment.framework, segment.catalogue, len(segment.agent_ids)
        keys: dict[str, Any] = {key: getattr(self.settings, key) for key in ("dependence", "rank_by", "bounding")}
        prepare = partial(Assessor, framework, catalogue, agents, **keys)
        if agents * len(framework.arguments) > MOST_OPINIONS_CACHED:
            return prepare()
        sets = (
            tuple(catalogue.labels),
            tuple(catalogue.members.items()),
            repr(catalogue.rows),
            tuple(catalogue.positions),
        )
        return self.options.cached((framework.signature, sets, agents, *keys.values()), prepare)

    def _note_unconverged(self, state: State) -> None:
        cycles = self._strength.unconverged
        for cycle in sorted(cycles.keys() - state.unconverged):
            description = (
                f"the cycle {listed(cycle)} reaches no limit for {counted(cycles[cycle], 'agent')}, now left out "
                "of the strengths that depend on it"
            )
            state.events.append((UNCONVERGED, description))
            if cycle not in state.cycles_warned_of:
                state.cycles_warned_of.add(cycle)
                warnings.warn(f"at step {state.step}, {description}", CredalsimWarning, stacklevel=2)
        state.unconverged = set(cycles)
