"""The interface that both searches have. Every semantics is written once, on top of it."""

from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import Literal, NamedTuple, Protocol

from credalsim.deadline import Deadline

Base = Literal["conflict-free", "admissible", "complete", "stable"]
# A set of arguments as one byte each: 1 for a member, and otherwise 0.
Row = bytes


class Query(NamedTuple):
    demands: Sequence[frozenset[int]] = ()
    """A set must hold at least one argument from each."""
    banned: frozenset[int] = frozenset()
    maximal: bool = False
    """Leave out the sets that lie in a larger one with the same properties."""


class Spell(NamedTuple):
    """A short stretch of work. Compiled code cannot be interrupted, so Ctrl-C is heard between spells."""

    rows: list[Row]
    microseconds: float
    """Estimated from counts of work rather than timed, so that results come in one order on every machine."""


class Search(Protocol):
    """Over the sets of one base semantics, on one attack graph."""

    def spells(self, query: Query) -> Iterator[Spell]:
        """Together they give each set once."""


def sets(search: Search, query: Query, deadline: Deadline) -> Iterator[Row]:
    deadline.check()
    for spell in search.spells(query):
        deadline.found += len(spell.rows)
        yield from spell.rows
        deadline.check()


def members(row: Row) -> list[int]:
    return list(compress(count(), row))
