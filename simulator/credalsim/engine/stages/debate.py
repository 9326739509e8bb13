"""The debate: agents put forward the private arguments that they believe, to those who have not heard them."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Flags, Floats, Ints
from credalsim.argumentation.framework import natural_key
from credalsim.engine.options import RunOptions
from credalsim.engine.stages.audiences import NOBODY, Audiences, audiences_along, everyone
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import ChangeDetector, State
from credalsim.rules.odds import multiply_odds
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.streams import stream
from credalsim.words import counted

SPEAKERS_NAMED = 3


class _Agenda(NamedTuple):
    """The arguments that someone present has yet to hear, in order of id. Arrays are rows x those arguments."""

    arguments: list[str]
    unheard: Flags
    """Who has neither stated nor heard it."""
    knows: Flags
    """Who has, or knew it at the start."""
    convictions: Floats
    """The belief of those who know and believe it, or else 0."""


class DebateStage(Stage):
    """Lets agents speak, if it is time: one in all, or one in each circle."""

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self._listeners = ChangeDetector("agents", "ties")
        self._places = _places_in_order(spec)

    def apply(self, state: State) -> None:
        if not state.debate.opinions:
            return
        debate = state.spec.debate
        is_turn = state.step >= debate.start and (state.step - debate.start) % debate.every == 0
        if not is_turn or (agenda := _agenda(state)) is None:
            return
        if self._listeners.changed(state):
            self._audiences = _audiences(state)
        convictions = _worth_saying(agenda, self._audiences, state)
        if not convictions.any():
            return
        candidates, choices = self._candidates(agenda._replace(convictions=convictions), state)
        speaker_of = self._audiences.choose_speakers(candidates)
        stated = np.where(speaker_of == NOBODY, NOBODY, choices[speaker_of])
        columns = np.unique(stated[stated != NOBODY])

        no_opinions = np.full(len(stated), np.nan)
        if new := state.private.intersection(agenda.arguments[column] for column in columns):
            state.set_framework(state.whole_framework, dict.fromkeys(new, no_opinions))
        for column in columns:
            argument, reached = agenda.arguments[column], np.flatnonzero(stated == column)
            speakers, rows = reached[speaker_of[reached] == reached], reached[agenda.unheard[reached, column]]
            _hear(argument, rows, convictions[speaker_of[rows], column], state)
            state.debate.last_spoke[state.agent_ids[speakers]] = state.step
            learners = np.count_nonzero(~agenda.knows[rows, column])
            state.events.append(("debate", _describe(argument, speakers, int(learners), state)))

    def _candidates(self, agenda: _Agenda, state: State) -> tuple[Ints, Ints]:
        """The rows with something to say, in the order in which they get the chance; and what each row would say."""
        debate, convictions = state.spec.debate, agenda.convictions
        priorities = convictions
        if debate.protocol == "random":
            priorities = np.where(convictions > 0, _random_priorities(agenda, state), 0)
        elif debate.protocol == "facilitator":
            known_to = self._audiences.count(agenda.knows)
            fewest = np.where(convictions > 0, known_to, len(known_to)).min(axis=1)
            priorities = np.where(known_to == fewest[:, None], convictions, 0)

        rows = np.flatnonzero(convictions.any(axis=1))
        # The last key comes first, and ties go by row.
        keys: list[Floats | Ints] = [-priorities[rows].max(axis=1)]
        if debate.protocol == "facilitator":
            keys.append(fewest[rows])
        elif debate.protocol == "in-turn":
            ids = state.agent_ids[rows]
            keys = [self._places[ids], state.debate.last_spoke[ids]]
        return rows[np.lexsort(keys)], priorities.argmax(axis=1)


def has_more_to_hear(state: State) -> bool:
    """Whether anyone present believes an argument that it could still bring to another."""
    agenda = _agenda(state)
    if agenda is None:
        return False
    tables, rewire = state.ties.tables, state.ties.rewire
    may_meet_anyone = (tables and tables.every) or (rewire and rewire.rate)
    audiences = everyone(len(state.agent_ids)) if may_meet_anyone else _audiences(state)
    return bool(_worth_saying(agenda, audiences, state).any())


def _audiences(state: State) -> Audiences:
    return audiences_along(state.network) if state.spec.debate.is_local else everyone(len(state.agent_ids))


def _agenda(state: State) -> _Agenda | None:
    """None if there is nothing on it."""
    debate, ids = state.debate, state.agent_ids
    arguments, unheard, beliefs = [], [], []
    for argument, opinions in debate.opinions.items():
        if argument in debate.private:
            held = np.full(len(ids), np.nan)
        elif state.spec.debate.is_local:
            held = state.opinions[:, state.framework.index[argument]]
        else:
            continue
        if (is_blank := np.isnan(held)).any():
            arguments.append(argument)
            unheard.append(is_blank)
            beliefs.append(np.where(is_blank & debate.knowers[argument][ids], opinions[ids], held))
    if not arguments:
        return None
    table = np.column_stack(beliefs)
    return _Agenda(arguments, np.column_stack(unheard), ~np.isnan(table), np.where(table - 0.5 > TOLERANCE, table, 0.0))


def _worth_saying(agenda: _Agenda, audiences: Audiences, state: State) -> Floats:
    """The convictions, without those that a speaker's whole audience has heard."""
    if not state.spec.debate.is_local:
        return agenda.convictions
    return np.where(audiences.count(agenda.unheard) > 0, agenda.convictions, 0.0)


def _places_in_order(spec: Scenario) -> Ints:
    """By id: the place of the first name in `order` that covers the agent, or else the place after them all."""
    order = spec.debate.order or []
    places = np.full(len(spec.everyone), len(order))
    for place, name in reversed(list(enumerate(order))):
        ids = spec.everyone.ids_of(name)
        places[ids.start : ids.stop] = place
    return places


def _random_priorities(agenda: _Agenda, state: State) -> Floats:
    """Rows x arguments. The highest in any audience falls evenly on the statements that could be made there."""
    rng = stream(state.seed, "debate", str(state.step))
    if not state.spec.debate.is_local:
        draws = np.zeros(agenda.convictions.shape)
        draws.flat[rng.choice(np.flatnonzero(agenda.convictions))] = 1
        return draws
    # Drawn by id and for every argument, so that what happens at one table leaves the draws at another alone.
    columns = {argument: column for column, argument in enumerate(sorted(state.debate.knowers, key=natural_key))}
    draws = 1 - rng.random((len(state.spec.everyone), len(columns)))
    return draws[state.agent_ids].take([columns[argument] for argument in agenda.arguments], axis=1)


def _hear(argument: str, rows: Ints, convictions: Floats, state: State) -> None:
    """Give some rows their first opinion on an argument, from a speaker with that conviction."""
    debate, framework, ids = state.spec.debate, state.framework, state.agent_ids[rows]
    held = state.debate.opinions[argument][ids]
    beliefs = np.where(np.isnan(held), debate.prior, held)
    moves = np.isin(rows, state.movable_rows()) & ~state.debate.knowers[argument][ids]
    beliefs[moves] += debate.trust * (convictions[moves] - beliefs[moves])
    for values in (state.opinions, *state.memories.values()):
        values[rows, framework.index[argument]] = beliefs

    for sign, links in ((1, framework.supports), (-1, framework.attacks)):
        for source, target, weight in links:
            if source == argument != target:
                ratios = debate.evidence ** (sign * weight * beliefs[moves])
                multiply_odds(state.opinions, rows[moves], framework.index[target], ratios)


def _describe(argument: str, speakers: Ints, learners: int, state: State) -> str:
    """One line for all who state an argument in a step, however many tables there are."""
    if len(speakers) <= SPEAKERS_NAMED:
        who = ", ".join(map(state.name_of, speakers.tolist()))
    else:
        who = f"{state.name_of(speakers[0])} and {counted(len(speakers) - 1, 'other')}"
    statement = f"{who} {'puts' if len(speakers) == 1 else 'put'} forward {argument}"
    return f"{statement}, which is new to {counted(learners, 'agent')}" if state.spec.debate.is_local else statement
