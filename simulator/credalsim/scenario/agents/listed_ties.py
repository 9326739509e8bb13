"""A list of ties between agents' ids, and the ways in which it changes."""

import zlib
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim.scenario.agents.population import Group
from credalsim.scenario.agents.topologies import Rewire
from credalsim.scenario.streams import stream

ID_BITS = 32


@dataclass(frozen=True, eq=False)
class ListedTies:
    """`pairs` holds the ids of a source and a target in each row, each tie once. The arrays never change."""

    pairs: Ints
    weights: Floats
    directed: bool
    rewire: Rewire | None = None
    newcomers_degree: int = 0
    """How many ties a newcomer gets: the mean of a generated network, and otherwise none."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    @property
    def checksum(self) -> int:
        """Of the pairs, to tell whether a generator still makes the same."""
        return zlib.crc32(np.ascontiguousarray(self.pairs, "<i8").data)

    def codes(self, pairs: Ints) -> Ints:
        """One number for each pair, which is the same either way round unless ties have a direction."""
        sources, targets = pairs.T
        if not self.directed:
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        codes: Ints = (sources << ID_BITS) + targets
        return codes

    def are_among(self, present: Ints, ids: int) -> Flags:
        """For each tie, whether both its ends are present."""
        is_present = np.zeros(ids, bool)
        is_present[present] = True
        return is_present[self.pairs[:, 0]] & is_present[self.pairs[:, 1]]

    def with_newcomers(self, group: Group, present: Ints, seed: int) -> Self:
        """With each newcomer tied to `newcomers_degree` random agents among those `present`."""
        if not self.newcomers_degree:
            return self
        rng, degree = stream(seed, "network", "newcomers", group.name), min(self.newcomers_degree, len(present))
        new = [(agent, other) for agent in group.agent_ids for other in rng.choice(present, degree, replace=False)]
        pairs = np.concatenate([self.pairs, np.array(new, np.int64).reshape(-1, 2)])
        return replace(self, pairs=pairs, weights=np.concatenate([self.weights, np.ones(len(new))]))

    def with_ties(self, pairs: Ints, weights: Floats) -> Self:
        """With more ties. Where one is there already, or comes twice, the last weight holds."""
        pairs, weights = np.concatenate([self.pairs, pairs]), np.concatenate([self.weights, weights])
        kept = last_of_each(self.codes(pairs))
        return replace(self, pairs=pairs[kept], weights=weights[kept])

    def without(self, ends: list[tuple[range, range]]) -> Self:
        """Without any tie from an id in the first of two ranges to one in the second."""
        single = [(one.start, other.start) for one, other in ends if len(one) == len(other) == 1]
        is_cut = np.isin(self.codes(self.pairs), self.codes(np.array(single, np.int64).reshape(-1, 2)))
        directions = [self.pairs.T] if self.directed else [self.pairs.T, self.pairs.T[::-1]]
        for one, other in ends:
            if len(one) > 1 or len(other) > 1:
                for sources, targets in directions:
                    is_cut |= _within(sources, one) & _within(targets, other) & (sources != targets)
        return replace(self, pairs=self.pairs[~is_cut], weights=self.weights[~is_cut])


def last_of_each(codes: Ints) -> Ints:
    """The place of each code's last occurrence, in order."""
    return np.sort(len(codes) - 1 - np.unique(codes[::-1], return_index=True)[1])


def _within(ids: Ints, span: range) -> Flags:
    return (ids >= span.start) & (ids < span.stop)
