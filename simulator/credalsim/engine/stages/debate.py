"""The public debate: agents put forward the private arguments that they believe, one at a time."""

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats
from credalsim.argumentation.framework import natural_key
from credalsim.engine.stages.base import Stage
from credalsim.engine.stages.events import update_column
from credalsim.engine.state import State
from credalsim.scenario.streams import stream


class DebateStage(Stage):
    """Lets one agent speak, if it is time and anyone has something to say."""

    def apply(self, state: State) -> None:
        debate = state.spec.debate
        if not state.private or state.step < debate.start or (state.step - debate.start) % debate.every:
            return
        arguments, convictions = _convictions(state)
        if convictions.any():
            row, column = _choose_statement(convictions, state)
            state.last_speaker = int(state.agent_ids[row])
            _put_forward(arguments[column], convictions[row, column], state)
            state.events.append(("debate", f"{state.name_of(row)} puts forward {arguments[column]}"))


def has_more_to_hear(state: State) -> bool:
    """Whether anyone present believes an argument that is still private."""
    return bool(state.private) and bool(_convictions(state)[1].any())


def _convictions(state: State) -> tuple[list[str], Floats]:
    """The private arguments, and by row the belief of those who know and believe each, or else 0."""
    arguments = sorted(state.private, key=natural_key)
    beliefs = np.column_stack([np.where(state.knowers[a], state.private[a], 0)[state.agent_ids] for a in arguments])
    return arguments, np.where(beliefs - 0.5 > TOLERANCE, beliefs, 0.0)


def _choose_statement(convictions: Floats, state: State) -> tuple[int, int]:
    protocol = state.spec.debate.protocol
    if protocol == "in-turn":
        willing = np.flatnonzero(convictions.any(axis=1))
        following = state.agent_ids[willing].searchsorted(state.last_speaker, side="right")
        row = int(willing[following % len(willing)])
        return row, int(convictions[row].argmax())
    if protocol == "random":
        cell = stream(state.seed, "debate", str(state.step)).choice(np.flatnonzero(convictions))
    else:
        cell = convictions.argmax()
    return divmod(int(cell), len(state.private))


def _put_forward(argument: str, conviction: float, state: State) -> None:
    debate = state.spec.debate
    held = state.private[argument][state.agent_ids]
    beliefs = np.where(np.isnan(held), debate.prior, held)
    hearers = state.movable_rows()
    hearers = hearers[~state.knowers[argument][state.agent_ids[hearers]]]
    beliefs[hearers] += debate.trust * (conviction - beliefs[hearers])
    state.set_framework(state.whole_framework, {argument: beliefs})

    framework = state.framework
    for sign, links in ((1, framework.supports), (-1, framework.attacks)):
        for source, target, weight in links:
            if source == argument != target:
                ratios = debate.evidence ** (sign * weight * beliefs[hearers])
                update_column(state.opinions, hearers, framework.index[target], ratios)
