"""The public debate: agents put forward the private arguments that they believe, one at a time."""

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats
from credalsim.argumentation.framework import natural_key
from credalsim.engine.happenings import weigh_column
from credalsim.engine.state import State
from credalsim.scenario.streams import stream


class Floor:
    def __init__(self, state: State) -> None:
        self._debate, everyone = state.spec.debate, state.spec.everyone
        self._last_speaker = -1
        self._knows = {}
        for argument, names in self._debate.private.items():
            knows = self._knows[argument] = np.zeros(len(everyone), bool)
            for rows in map(everyone.ids_of, names):
                knows[rows.start : rows.stop] = True
            for group in everyone.groups:
                if group.given is None:
                    # A draw for someone who does not know the argument is not an opinion.
                    own = slice(group.agent_ids.start, group.agent_ids.stop)
                    state.private[argument][own][~knows[own]] = np.nan

    def has_more_to_hear(self, state: State) -> bool:
        return bool(state.private) and bool(self._convictions(state)[1].any())

    def take_turn(self, step: int, state: State) -> str | None:
        """Let one agent speak, if it is time and anyone has something to say. Return what happened, in words."""
        debate = self._debate
        if not state.private or step < debate.start or (step - debate.start) % debate.every:
            return None
        arguments, convictions = self._convictions(state)
        if not convictions.any():
            return None
        row, column = self._choose(convictions, step, state)
        self._last_speaker = int(state.present[row])
        self._put_forward(arguments[column], convictions[row, column], state)
        return f"{state.spec.everyone.names[self._last_speaker]} puts forward {arguments[column]}"

    def _convictions(self, state: State) -> tuple[list[str], Floats]:
        """Agents x private arguments: the belief of those who know and believe one, and otherwise 0."""
        arguments = sorted(state.private, key=natural_key)
        beliefs = np.column_stack([np.where(self._knows[a], state.private[a], 0)[state.present] for a in arguments])
        return arguments, np.where(beliefs - 0.5 > TOLERANCE, beliefs, 0.0)

    def _choose(self, convictions: Floats, step: int, state: State) -> tuple[int, int]:
        if self._debate.protocol == "in-turn":
            willing = np.flatnonzero(convictions.any(axis=1))
            row = int(willing[state.present[willing].searchsorted(self._last_speaker, side="right") % len(willing)])
            return row, int(convictions[row].argmax())
        if self._debate.protocol == "random":
            cell = stream(state.seed, "debate", str(step)).choice(np.flatnonzero(convictions))
        else:
            cell = convictions.argmax()
        return divmod(int(cell), len(state.private))

    def _put_forward(self, argument: str, conviction: float, state: State) -> None:
        debate = self._debate
        held, knows = state.private[argument][state.present], self._knows[argument][state.present]
        beliefs = np.where(np.isnan(held), debate.prior, held)
        hearers = state.movable()
        hearers = hearers[~knows[hearers]]
        beliefs[hearers] += debate.trust * (conviction - beliefs[hearers])
        state.set_framework(state.whole_framework, {argument: beliefs})
        framework = state.framework
        for sign, links in ((1, framework.supports), (-1, framework.attacks)):
            for source, target, weight in links:
                if source == argument != target:
                    ratios = debate.evidence ** (sign * weight * beliefs[hearers])
                    weigh_column(state.opinions, hearers, framework.index[target], ratios)
