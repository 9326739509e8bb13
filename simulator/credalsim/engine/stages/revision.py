"""Every agent revises its opinions by its rules, and may adopt arguments that it does not hold."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from credalsim._kernels.arrays import Floats, Words
from credalsim._kernels.memory import reused
from credalsim.engine.options import RunOptions
from credalsim.engine.stages.base import Stage
from credalsim.engine.stages.cohorts import Cohort, Cohorts
from credalsim.engine.state import ChangeDetector, State
from credalsim.rules.adoption import adoptions, take_adopted
from credalsim.rules.base import RuleContext
from credalsim.rules.rng import GOLDEN, RandomKeys
from credalsim.scenario.agents.population import Population
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.streams import stream_seed

NO_KEY = np.uint64(0)


class RevisionStage(Stage):
    """Runs each group's rules in order, each on what the one before left."""

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self._graph = ChangeDetector("framework")
        self._followers = ChangeDetector("agents", "rules")
        self._following = Cohorts(len(spec.everyone), options)
        self._keys_by_id = _agent_keys(spec.everyone)
        self._spare: Floats = np.empty((0, 0))
        self._adopted: Floats = np.empty((0, 0))

    def apply(self, state: State) -> None:
        self._prepare(state)
        # What is adopted is drawn before the rules, and is heard from the next step on.
        state.is_spreading = bool(self.settings.adopt) and state.has_blanks and self._draw_adoptions(state)
        for cohorts in self._cohorts:
            revised = self._revised(cohorts, state, state.step)
            self._spare, state.opinions = state.opinions, revised
        if state.is_spreading:
            for values in (state.opinions, *state.memories.values()):
                take_adopted(self._adopted, values)

    def revise_one(self, state: State, row: int) -> None:
        """Run one agent's rules between steps, with the draws of the next."""
        self._prepare(state)
        for cohorts in self._cohorts:
            own = [cohort._replace(rows=np.array([row])) for cohort in cohorts if row in cohort.rows]
            state.opinions[row] = self._revised(own, state, state.step + 1)[row]

    def _prepare(self, state: State) -> None:
        if self._graph.changed(state):
            arguments = state.framework.arguments
            self._truth = np.array([state.spec.truth.get(argument, np.nan) for argument in arguments])
            self._argument_keys = np.array([_name_key(argument) for argument in arguments], np.uint64)
        if self._followers.changed(state):
            self._agent_keys = self._keys_by_id[state.agent_ids]
            self._cohorts = self._following.in_order(state)

    def _draw_adoptions(self, state: State) -> bool:
        self._adopted = reused(self._adopted, state.opinions.shape)
        context = self._context(state, state.step, _key(state.seed, "adopt", str(state.step)))
        could_adopt = adoptions(context, state.movable_rows(), self.settings.adopt, self._adopted)
        if state.spec.debate.is_local:
            _recall_own_opinions(self._adopted, state)
        return could_adopt

    def _revised(self, cohorts: Sequence[Cohort], state: State, step: int) -> Floats:
        self._spare = reused(self._spare, state.opinions.shape)
        for rule, rows, seed in cohorts:
            key = NO_KEY if rule.randomness == "none" else _key(seed, str(step))
            rule.revise(self._context(state, step, key), rows, self._spare)
        return self._spare

    def _context(self, state: State, step: int, key: np.uint64) -> RuleContext:
        keys = RandomKeys(key, self._agent_keys, self._argument_keys)
        return RuleContext(
            step,
            state.opinions,
            state.memories,
            state.network,
            state.framework,
            self._truth,
            keys,
            state.has_blanks,
            state.last_found,
        )


def _recall_own_opinions(adopted: Floats, state: State) -> None:
    """An agent who adopts an argument that it knew in private takes its own opinion, and not its circle's."""
    for argument in state.debate.opinions.keys() - state.private:
        column = adopted[:, state.framework.index[argument]]
        rows = np.flatnonzero(state.debate.knowers[argument][state.agent_ids] & ~np.isnan(column))
        column[rows] = state.debate.opinions[argument][state.agent_ids[rows]]


def _key(seed: int, *name: str) -> np.uint64:
    return np.uint64(stream_seed(seed, *name) % 2**64)


@lru_cache(maxsize=4096)
def _name_key(name: str) -> np.uint64:
    return _key(0, name)


def _agent_keys(everyone: Population) -> Words:
    """From each agent's group and its place there, so that others who come or go leave its draws alone."""
    keys = np.empty(len(everyone), np.uint64)
    for group in everyone.groups:
        keys[group.span] = _name_key(group.name) + np.arange(len(group.agent_ids), dtype=np.uint64) * GOLDEN
    return keys
