"""A framework's extensions, as a product over the parts that do not interact."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from math import prod

from credalsim.argumentation.extensions.part import Part
from credalsim.argumentation.extensions.search import Row
from credalsim.deadline import Deadline
from credalsim.errors import QuestionError, unknown


class Extensions:
    """Each extension is the common arguments plus one choice from every part.

    Nothing is searched for until it is asked, and no question but iteration goes through the combinations.
    """

    def __init__(
        self, ids: Sequence[str], split: Callable[[], tuple[list[str], list[Part]]], deadline: Deadline
    ) -> None:
        self._ids, self._split, self._deadline = ids, split, deadline

    def __repr__(self) -> str:
        return f"<Extensions over {len(self._ids):,} arguments>"

    @cached_property
    def _factors(self) -> tuple[frozenset[str], list[Part]]:
        common, parts = self._split()
        # Small parts come first: they are cheap, and one with no extension settles every question.
        return frozenset(common), sorted(parts, key=lambda part: len(part.ids))

    @property
    def _common(self) -> frozenset[str]:
        return self._factors[0]

    @property
    def _parts(self) -> list[Part]:
        return self._factors[1]

    def __bool__(self) -> bool:
        self._deadline.restart()
        return self._exist()

    def __len__(self) -> int:
        return self.count

    @property
    def count(self) -> int:
        """As `len`, but not limited to a machine word."""
        self._deadline.restart()
        return 0 if len(self._parts) > 1 and not self._exist() else prod(part.choices.count for part in self._parts)

    def exceeds(self, limit: int) -> bool:
        """Whether there are more than `limit`, found without counting far past it."""
        self._deadline.restart()
        for part in self._parts:
            count = part.choices.count_up_to(limit)
            if not count:
                return count is None and self._exist()
            limit //= count
        return limit < 1

    def __iter__(self) -> Iterator[frozenset[str]]:
        self._deadline.restart()
        if not self._parts:
            yield self._common
        elif len(self._parts) == 1 or self._exist():
            # The largest part is streamed, so its first sets come before its last is found.
            *small, largest = self._parts
            choices = [[list(part.named(row)) for row in part.choices.rows()] for part in small]
            for row in largest.choices.rows():
                shared = self._common.union(largest.named(row))
                for chosen in product(*choices):
                    self._deadline.check()
                    yield shared.union(*chosen)

    def some(self) -> frozenset[str] | None:
        """One extension, or None if there is none."""
        self._deadline.restart()
        return self._completed()

    def holding(self, argument: str) -> frozenset[str] | None:
        """An extension with the argument. There is one exactly if it is credulously accepted."""
        return self._witness(argument, held=True)

    def lacking(self, argument: str) -> frozenset[str] | None:
        """An extension without the argument. There is none exactly if it is sceptically accepted."""
        return self._witness(argument, held=False)

    @property
    def credulous(self) -> frozenset[str]:
        """The arguments in at least one extension."""
        return (
            self._common.union(*(part.named(part.choices.credulous) for part in self._parts)) if self else frozenset()
        )

    @property
    def sceptical(self) -> frozenset[str]:
        """The arguments in every extension, which is all of them if there is no extension."""
        return (
            self._common.union(*(part.named(part.choices.sceptical) for part in self._parts))
            if self
            else frozenset(self._ids)
        )

    def sample(self, size: int) -> list[frozenset[str]]:
        """That many different extensions, or all. They mix the parts' first choices, so they are not uniform."""
        self._deadline.restart()
        choices = [list(islice(part.choices.rows(), size)) for part in self._parts]
        total, rng = prod(map(len, choices)), random.Random(0)
        picks: dict[tuple[Row, ...], None] = dict.fromkeys(product(*choices)) if total <= size else {}
        while len(picks) < min(size, total):
            picks[tuple(rows[int(rng.random() * len(rows))] for rows in choices)] = None
        return [self._union(rows) for rows in picks]

    def _exist(self) -> bool:
        return all(part.choices.first is not None for part in self._parts)

    def _witness(self, argument: str, held: bool) -> frozenset[str] | None:
        if argument not in self._ids:
            raise QuestionError(unknown("argument", argument, self._ids))
        self._deadline.restart()
        home = next((part for part in self._parts if argument in part.ids), None)
        if home is None:
            return self._completed() if held == (argument in self._common) else None
        reasoner, own = home.choices.reasoner, home.ids.index(argument)
        answer = reasoner.holding_any(frozenset([own])) if held else reasoner.lacking(own)
        return None if answer is None else self._completed(home, answer)

    def _completed(self, home: Part | None = None, answer: Row | None = None) -> frozenset[str] | None:
        """One part's answer, with any choice from each of the others."""
        rows = []
        for part in self._parts:
            if (row := answer if part is home else part.choices.first) is None:
                return None
            rows.append(row)
        return self._union(rows)

    def _union(self, rows: Sequence[Row]) -> frozenset[str]:
        return self._common.union(*(part.named(row) for part, row in zip(self._parts, rows, strict=True)))
