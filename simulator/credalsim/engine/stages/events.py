"""The timeline's events."""

from collections import defaultdict
from dataclasses import replace
from typing import assert_never

import numpy as np

from credalsim.engine.options import RunOptions
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import State
from credalsim.rules.odds import multiply_odds
from credalsim.scenario.dynamics.events import (
    Arrival,
    CutTies,
    Departure,
    Event,
    Evidence,
    GraphChange,
    NewNetwork,
    NewRewiring,
    NewSettings,
    NewTies,
    Outcome,
    Persuasion,
)
from credalsim.scenario.scenario import Scenario


class EventStage(Stage):
    """Applies a step's events, in the file's order. They were checked when the scenario was loaded."""

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self._by_step: dict[int, list[Event]] = defaultdict(list)
        for event in spec.events:
            self._by_step[event.step].append(event)

    def apply(self, state: State) -> None:
        for event in self._by_step.get(state.step, ()):
            _apply(event.outcome, state)
            state.events.append((event.kind, event.description))


def _apply(outcome: Outcome, state: State) -> None:
    match outcome:
        case GraphChange():
            firsts = outcome.first_beliefs.items()
            beliefs = {a: state.per_agent(given, state.agent_ids, "first belief", a) for a, given in firsts}
            state.set_framework(outcome.framework, beliefs)
            state.set_likelihoods(outcome.conditionals, state.agent_ids)
        case Evidence():
            _give_evidence(outcome, state)
        case Persuasion():
            _persuade(outcome, state)
        case Arrival():
            state.add_group(outcome.group)
            state.set_rules({outcome.group.name: outcome.rules})
            state.set_likelihoods(outcome.conditionals, np.array(outcome.group.agent_ids, np.int64))
        case Departure():
            state.remove_agents(outcome.agent_ids)
        case NewSettings():
            state.set_rules(outcome.rules)
            state.set_policy(outcome.policy)
            if outcome.network is not None:
                _change_ties(outcome.network, state)
        case NewTies() | CutTies():
            _change_ties(outcome, state)
        case _:
            assert_never(outcome)


def _change_ties(change: NewNetwork | NewRewiring | NewTies | CutTies, state: State) -> None:
    ties = state.ties
    if isinstance(change, NewNetwork):
        ties = ties.with_network(change.network, change.population, state.seed)
    elif isinstance(change, NewRewiring):
        ties = replace(ties, rewire=change.rewire)
    elif isinstance(change, NewTies):
        assert ties.listed is not None
        ties = replace(ties, listed=ties.listed.with_ties(change.pairs, change.weights))
    else:
        assert ties.listed is not None
        ties = replace(ties, listed=ties.listed.without(change.ends))
    state.set_ties(ties)


def _give_evidence(evidence: Evidence, state: State) -> None:
    rows = state.movable_rows()
    rows = rows[np.isin(state.agent_ids[rows], evidence.agent_ids)]
    purpose = "evidence", evidence.argument, str(state.step)
    ratios = state.per_agent(evidence.likelihood_ratio, state.agent_ids[rows], *purpose)
    column = state.framework.index[evidence.argument]
    multiply_odds(state.opinions, rows, column, ratios)
    # Evidence is knowledge at first hand, which an agent can then pass on in an exchange.
    if "heard" in state.memories:
        multiply_odds(state.memories["heard"], rows, column, ratios)


def _persuade(persuasion: Persuasion, state: State) -> None:
    rows = np.flatnonzero(np.isin(state.agent_ids, persuasion.agent_ids))
    purpose = "persuasion", persuasion.argument, str(state.step)
    opinions = state.per_agent(persuasion.opinion, state.agent_ids[rows], *purpose)
    column = state.framework.index[persuasion.argument]
    is_first = np.isnan(state.opinions[rows, column])
    state.opinions[rows, column] = opinions
    for name, memory in state.memories.items():
        # As with evidence, it counts as first-hand knowledge, and moves no anchor that was there.
        changes = is_first | (name == "heard")
        memory[rows[changes], column] = opinions[changes]
