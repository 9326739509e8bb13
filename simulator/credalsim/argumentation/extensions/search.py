"""The interface that both searches have. Every semantics is written once, on top of it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from typing import Literal, NamedTuple, Protocol

from credalsim.deadline import Deadline

Base = Literal["conflict-free", "admissible", "complete", "stable"]
# A set of arguments as one byte each: 1 for a member, and otherwise 0.
Mask = bytes
# From this many arguments on, both searches are set up for long work. Below it, the order in which they meet the sets
# must stay as it is, since that chooses the partial lists of saved runs.
LARGE_GRAPH = 256


class Query(NamedTuple):
    """Which of the sets of a base semantics are wanted."""

    required: Sequence[frozenset[int]] = ()
    """A set must hold at least one argument from each of these requirements."""
    banned: frozenset[int] = frozenset()
    maximal: bool = False
    """Leave out the sets that lie in a larger one with the same properties."""


class TimeSlice(NamedTuple):
    """The sets from a short stretch of work. Compiled code cannot be interrupted, so Ctrl-C is heard between slices."""

    masks: list[Mask]
    microseconds: float
    """Estimated from counts of work rather than timed, so that results come in one order on every machine."""


class SetSearch(Protocol):
    """A search over the sets of one base semantics, on one attack graph."""

    def time_slices(self, query: Query) -> Iterator[TimeSlice]:
        """Search a little at a time. Together the slices give each set once."""


def find_sets(search: SetSearch, query: Query, deadline: Deadline) -> Iterator[Mask]:
    """Yield the sets that a query asks for, and check the deadline between time slices."""
    deadline.check()
    for time_slice in search.time_slices(query):
        deadline.found += len(time_slice.masks)
        yield from time_slice.masks
        deadline.check()


def each_of(arguments: Iterable[int]) -> list[frozenset[int]]:
    """The requirements that a set hold all these arguments."""
    return [frozenset([argument]) for argument in arguments]


def members(mask: Mask) -> list[int]:
    """The arguments in a set, in rising order."""
    return list(compress(count(), mask))
