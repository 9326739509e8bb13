"""Kernels on the shape of a network alone: sorting its ties by listener, and finding its components."""

from typing import Any

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import borrowing_kernel, inlined


def sort_by_listener(agents: int, pairs: Ints, directed: bool) -> tuple[Ints, Ints, Ints]:
    """Where each listener's stretch starts, its speakers in ascending order, and those ties' rows in `pairs`.

    Ties to oneself are left out. Two counting sorts, by speaker and then by listener, have no branch to mispredict.
    """
    starts = np.zeros((2, agents + 1), np.int64)
    _count_ends(pairs, directed, starts)
    narrowest: Any = np.uint32 if starts[0, -1] + agents < 2**32 else np.int64
    by_speaker = np.empty((starts[0, -1], 2), narrowest)
    speakers, places = np.empty((2, len(by_speaker)), np.int64)
    _place_ties(pairs, directed, starts.astype(narrowest), by_speaker, speakers, places)
    return starts[1], speakers, places


@borrowing_kernel
def _count_ends(pairs: Ints, directed: bool, starts: Ints) -> None:
    """The two rows of `starts` become running totals of the ties from each agent, and of those to it."""
    for place in range(len(pairs)):
        speaker, listener = np.uint64(pairs[place, 0] + 1), np.uint64(pairs[place, 1] + 1)
        starts[0, speaker] += speaker != listener
        starts[1, listener] += speaker != listener
    for agent in range(1, starts.shape[1]):
        spoken, heard = starts[0, agent], starts[1, agent]
        starts[0, agent] = starts[0, agent - 1] + (spoken if directed else spoken + heard)
        starts[1, agent] = starts[1, agent - 1] + (heard if directed else spoken + heard)


@borrowing_kernel
def _place_ties(pairs: Ints, directed: bool, free: Ints, by_speaker: Ints, speakers: Ints, places: Ints) -> None:
    """`free` starts as `starts`, and has the next free place in each stretch."""
    for place in range(len(pairs)):
        for end in range(1 if directed else 2):
            speaker, listener = np.uint64(pairs[place, end]), np.uint64(pairs[place, 1 - end])
            if speaker != listener:
                tie = free[0, speaker]
                by_speaker[tie, 0], by_speaker[tie, 1], free[0, speaker] = listener, place, tie + 1
    for agent in range(free.shape[1] - 1):
        for earlier in range(free[0, agent - 1] if agent else 0, free[0, agent]):
            listener = by_speaker[earlier, 0]
            tie = free[1, listener]
            speakers[tie], places[tie], free[1, listener] = agent, by_speaker[earlier, 1], tie + 1


@borrowing_kernel
def label_components(starts: Ints, speakers: Ints, weights: Floats, directed: bool, labels: Ints) -> None:
    """Number the components in order of their first agents. `labels` starts as 0, 1, 2 and so on."""
    for agent in range(len(labels)):
        own = _first_of(labels, agent)
        for tie in range(starts[agent], starts[agent + 1]):
            if speakers[tie] > agent and not directed:
                break
            if weights[tie] > 0 and labels[speakers[tie]] != own:
                other = _first_of(labels, speakers[tie])
                labels[max(own, other)] = min(own, other)
                own = min(own, other)
    count = 0
    for agent in range(len(labels)):
        is_first = labels[agent] == agent
        labels[agent] = count if is_first else labels[labels[agent]]
        count += is_first


@inlined
def _first_of(parents: Ints, agent: int) -> int:
    """Union-find, in which a parent always comes before its child."""
    while parents[agent] != agent:
        parents[agent] = parents[parents[agent]]
        agent = parents[agent]
    return agent


def pairs_at_tables(tables: Ints) -> Ints:
    """(speaker, listener) for every two rows with the same label, in order of listener and then of speaker."""
    members, sizes = tables.argsort(kind="stable"), np.bincount(tables)
    heard = sizes[tables]
    listeners = np.arange(len(tables)).repeat(heard)
    shifts = (sizes.cumsum() - sizes)[tables] - (heard.cumsum() - heard)
    speakers = members[np.arange(len(listeners)) + shifts[listeners]]
    return np.column_stack([speakers, listeners]).compress(speakers != listeners, axis=0)
