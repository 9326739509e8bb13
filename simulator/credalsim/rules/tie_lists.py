"""Kernels on the shape of a network alone: sorting its ties by listener, and finding its components."""

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import borrowing_kernel, inlined


@borrowing_kernel
def sort_by_listener(
    pairs: Ints, weights: Floats, directed: bool, ends: Ints, speakers: Ints, sorted_weights: Floats, places: Ints
) -> None:
    """Fill each listener's stretch of the last three arrays, in order of speaker. `places` are rows of `pairs`.

    `ends` has two rows, which start as the stretches' starts. The second ends as their stops.
    """
    for place in range(len(pairs)):
        for end in range(1 if directed else 2):
            speaker, listener = pairs[place, end], pairs[place, 1 - end]
            if speaker == listener:
                continue
            tie = ends[1, listener]
            ends[1, listener] += 1
            while tie > ends[0, listener] and speakers[tie - 1] > speaker:
                speakers[tie], places[tie] = speakers[tie - 1], places[tie - 1]
                tie -= 1
            speakers[tie], places[tie] = speaker, place
    for tie in range(len(places)):
        sorted_weights[tie] = weights[places[tie]]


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
