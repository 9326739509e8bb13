"""One connected part of a framework, and what has been found out about its extensions."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, islice
from typing import NamedTuple

from credalsim.argumentation.extensions.crowding import exceeds_locally
from credalsim.argumentation.extensions.search import Row, members
from credalsim.argumentation.extensions.semantics import Reasoner

BYTES_REMEMBERED = 200_000_000
BYTES_PER_ROW = 41
SAMPLE = 50
SLOW_SECONDS = 0.5


class Part(NamedTuple):
    """Parts of the same shape share their choices."""

    ids: Sequence[str]
    choices: "Choices"

    def named(self, row: Row) -> Iterator[str]:
        return compress(self.ids, row)


class Choices:
    """A reasoner with a memory."""

    def __init__(self, reasoner: Reasoner) -> None:
        self.reasoner, self._size = reasoner, len(reasoner.attacks.nodes)
        self._rows: list[Row] | None = None

    def rows(self) -> Iterable[Row]:
        return self._remembering() if self._rows is None else self._rows

    @cached_property
    def first(self) -> Row | None:
        return next(iter(self.rows()), None)

    @cached_property
    def count(self) -> int:
        return sum(1 for _ in self.rows()) if self._rows is None else len(self._rows)

    def count_up_to(self, most: int) -> int | None:
        """The count, or None if it is more than `most`."""
        found, probed, deadline = 0, False, self.reasoner.deadline
        sample: list[Row] = []
        for found, row in enumerate(islice(self.rows(), most + 1), 1):
            if found <= SAMPLE:
                sample.append(row)
            elif not probed and deadline.elapsed > SLOW_SECONDS:
                probed = True
                if exceeds_locally(self.reasoner, sample, most):
                    return None
        return found if found <= most else None

    @cached_property
    def credulous(self) -> Row:
        return self._row(self.reasoner.credulous()) if self._rows is None else bytes(map(any, self._columns()))

    @cached_property
    def sceptical(self) -> Row:
        """There must be an extension."""
        if self._rows is not None:
            return bytes(map(all, self._columns()))
        assert self.first is not None
        held = set(members(self.first))
        for argument in sorted(held):
            if argument in held and (row := self.reasoner.lacking(argument)) is not None:
                held.intersection_update(members(row))
        return self._row(held)

    def _row(self, held: Container[int]) -> Row:
        return bytes(argument in held for argument in range(self._size))

    def _columns(self) -> Iterator[bytes]:
        grid = b"".join(self.rows())
        return (grid[argument :: self._size] for argument in range(self._size))

    def _remembering(self) -> Iterator[Row]:
        """Only a whole list is kept, so a search that is stopped leaves nothing that could pass for one."""
        sets, kept = self.reasoner.sets(), []
        room = BYTES_REMEMBERED // (self._size + BYTES_PER_ROW)
        for row in islice(sets, room):
            kept.append(row)
            yield row
        if len(kept) < room:
            self._rows = kept
        else:
            kept.clear()
            yield from sets
