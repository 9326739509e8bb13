"""Applying a timeline's events to the state."""

from typing import assert_never

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.engine.state import State
from credalsim.rules.odds import weigh
from credalsim.scenario.dynamics.events import Arrival, Departure, Event, Evidence, GraphChange, NewSettings


def apply_event(event: Event, state: State) -> None:
    match outcome := event.outcome:
        case GraphChange():
            beliefs = {a: state.per_agent(given, "first belief", a) for a, given in outcome.first_beliefs.items()}
            state.set_framework(outcome.framework, beliefs)
            state.elicit(outcome.conditionals, state.present)
        case Evidence():
            rows = state.movable()
            rows = rows[np.isin(state.present[rows], outcome.agent_ids)]
            ratios = state.per_agent(outcome.likelihood_ratio, "evidence", outcome.argument, str(event.step))[rows]
            column = state.framework.index[outcome.argument]
            # Evidence is knowledge at first hand, which an agent can then pass on in an exchange.
            for values in (state.opinions, state.memories.get("heard")):
                if values is not None:
                    weigh_column(values, rows, column, ratios)
        case Arrival():
            state.admit(outcome.group)
            state.rules = {**state.rules, outcome.group.name: outcome.rules}
            state.elicit(outcome.conditionals, np.arange(outcome.group.agent_ids.start, outcome.group.agent_ids.stop))
        case Departure():
            state.dismiss(outcome.agent_ids)
        case NewSettings():
            state.rules, state.policy = outcome.rules, outcome.policy
        case _:
            assert_never(outcome)


def weigh_column(opinions: Floats, rows: Ints, column: int, ratios: Floats) -> None:
    """Multiply some agents' odds on one argument."""
    beliefs = opinions[rows, column]
    weigh(beliefs, ratios)
    opinions[rows, column] = beliefs
