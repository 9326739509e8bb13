"""Whom a statement reaches, and so who can speak at the same time."""

from abc import ABC, abstractmethod

import numpy as np

from credalsim._kernels.arrays import Flags, Ints
from credalsim._kernels.compiled import kernel
from credalsim.rules.network import CompleteNetwork, Network, TableNetwork

NOBODY = -1


class Audiences(ABC):
    """For each row, the others who hear it."""

    @abstractmethod
    def count(self, flags: Flags) -> Ints:
        """Rows x columns: how many of each row's audience have the flag in that column."""

    @abstractmethod
    def choose_speakers(self, candidates: Ints) -> Ints:
        """Let the candidates speak in order, but none who, or any of whose audience, already speaks or listens.

        The result has, for each row, the speaker whom it hears or is, or else `NOBODY`.
        """


class TableAudiences(Audiences):
    """All at a table hear each other, so each has one speaker at a time. Their pairs are never listed."""

    def __init__(self, table_of: Ints) -> None:
        self._table_of = table_of

    def count(self, flags: Flags) -> Ints:
        totals = np.column_stack([np.bincount(self._table_of, column) for column in flags.T]).astype(np.int64)
        return totals[self._table_of] - flags

    def choose_speakers(self, candidates: Ints) -> Ints:
        tables, firsts = np.unique(self._table_of[candidates], return_index=True)
        speakers = np.full(len(self._table_of), NOBODY)
        speakers[tables] = candidates[firsts]
        return speakers[self._table_of]


class NeighbourAudiences(Audiences):
    """Those with a tie from the speaker hear it, unless the tie has no weight."""

    def __init__(self, network: Network) -> None:
        starts, speakers, weights = network.lists[:3]
        listeners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        speakers, listeners = speakers[weights > 0], listeners[weights > 0]
        if network.directed:
            order = speakers.argsort(kind="stable")
            speakers, listeners = speakers[order], listeners[order]
        else:
            speakers, listeners = listeners, speakers
        self._starts, self._listeners = speakers.searchsorted(np.arange(len(starts))), listeners

    def count(self, flags: Flags) -> Ints:
        return _count(self._starts, self._listeners, np.ascontiguousarray(flags))

    def choose_speakers(self, candidates: Ints) -> Ints:
        return _choose_speakers(self._starts, self._listeners, candidates)


def everyone(agents: int) -> Audiences:
    """All at one table."""
    return TableAudiences(np.zeros(agents, np.int64))


def audiences_along(network: Network) -> Audiences:
    """Those of a debate among neighbours."""
    if isinstance(network, CompleteNetwork | TableNetwork):
        return TableAudiences(network.components)
    return NeighbourAudiences(network)


@kernel
def _count(starts: Ints, listeners: Ints, flags: Flags) -> Ints:
    counts = np.zeros(flags.shape, np.int64)
    for speaker in range(len(flags)):
        for tie in range(starts[speaker], starts[speaker + 1]):
            listener = listeners[tie]
            for column in range(flags.shape[1]):
                counts[speaker, column] += flags[listener, column]
    return counts


@kernel
def _choose_speakers(starts: Ints, listeners: Ints, candidates: Ints) -> Ints:
    speaker_of = np.full(len(starts) - 1, NOBODY)
    for speaker in candidates:
        is_free = speaker_of[speaker] == NOBODY
        for tie in range(starts[speaker], starts[speaker + 1]):
            is_free &= speaker_of[listeners[tie]] == NOBODY
        if is_free:
            speaker_of[speaker] = speaker
            for tie in range(starts[speaker], starts[speaker + 1]):
                speaker_of[listeners[tie]] = speaker
    return speaker_of
