"""One connected component of a framework, and what has been found out about its extensions."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, islice
from typing import NamedTuple

from credalsim.argumentation.extensions.local_count import SMALLEST_PROBED, exceeds_locally
from credalsim.argumentation.extensions.search import Mask
from credalsim.argumentation.extensions.semantics import Reasoner

BYTES_CACHED = 200_000_000
BYTES_PER_MASK = 41
SAMPLE = 50
SLOW_SECONDS = 0.5


class Component(NamedTuple):
    """The ids of a component's arguments, and its extensions, which components of the same shape share."""

    ids: Sequence[str]
    extensions: ComponentExtensions

    def named(self, mask: Mask) -> Iterator[str]:
        """The ids of the arguments in a set."""
        return compress(self.ids, mask)


class ComponentExtensions:
    """Puts questions to a reasoner, and caches the answers."""

    def __init__(self, reasoner: Reasoner) -> None:
        self.reasoner, self._size = reasoner, len(reasoner.attacks.nodes)
        self._masks: list[Mask] | None = None
        self.earliest: list[Mask] = []
        """The first extensions met, which may or may not be all."""

    def masks(self) -> Iterable[Mask]:
        """Every extension, from the cache if they have all been listed before."""
        return self._caching() if self._masks is None else self._masks

    @cached_property
    def first(self) -> Mask | None:
        """One extension, or None if there is none."""
        return next(iter(self.masks()), None)

    def leading(self, size: int) -> list[Mask]:
        """The first `size` extensions, which are the same on every machine."""
        if self._masks is not None or self._size < SMALLEST_PROBED:
            return list(islice(self.masks(), size))
        # The clock decided where `count_up_to` stopped, and so what the SAT solver has learnt. A new one is needed.
        fresh = type(self.reasoner)(self.reasoner.attacks, self.reasoner.deadline)
        return list(islice(fresh.sets(), size))

    @cached_property
    def count(self) -> int:
        """How many extensions there are."""
        return sum(1 for _ in self.masks()) if self._masks is None else len(self._masks)

    def count_up_to(self, most: int) -> int | None:
        """The count, or None if it is more than `most`."""
        found, probed = 0, False
        sample: list[Mask] = []
        for found, mask in enumerate(islice(self.masks(), most + 1), 1):
            if found <= SAMPLE:
                sample.append(mask)
            elif not probed and self.reasoner.deadline.elapsed > SLOW_SECONDS:
                probed = True
                if exceeds_locally(self.reasoner, sample, most):
                    return None
        return found if found <= most else None

    @cached_property
    def credulous(self) -> Mask:
        """The arguments in some extension."""
        return self._mask(self.reasoner.credulous()) if self._masks is None else bytes(map(any, self._columns()))

    @cached_property
    def sceptical(self) -> Mask:
        """The arguments in every extension. There must be one."""
        if self._masks is not None:
            return bytes(map(all, self._columns()))
        assert self.first is not None
        return self._mask(self.reasoner.sceptical(self.first))

    def settled(self) -> dict[int, tuple[bool, bool]]:
        """Whether in some extension and whether in all, for the arguments of which both are known without a search."""
        if not self.earliest:
            return {}
        if self._masks is not None or {"credulous", "sceptical"} <= vars(self).keys():
            return dict(enumerate(zip(map(bool, self.credulous), map(bool, self.sceptical), strict=True)))
        reasoner = self.reasoner
        for mask in self.earliest[:SAMPLE]:
            reasoner.learn_from(mask)
        known = dict.fromkeys(reasoner.in_some & reasoner.not_in_all, (True, False))
        known |= dict.fromkeys(reasoner.in_all, (True, True))
        if "credulous" in vars(self):
            known |= {argument: (False, False) for argument, is_held in enumerate(self.credulous) if not is_held}
        return known

    def _mask(self, held: Container[int]) -> Mask:
        return bytes(argument in held for argument in range(self._size))

    def _columns(self) -> Iterator[bytes]:
        grid = b"".join(self.masks())
        return (grid[argument :: self._size] for argument in range(self._size))

    def _caching(self) -> Iterator[Mask]:
        """Only a whole list is kept, so a search that is stopped leaves nothing that could pass for one."""
        sets, kept = self.reasoner.sets(), []
        room = max(1, BYTES_CACHED // (self._size + BYTES_PER_MASK))
        for mask in islice(sets, room):
            kept.append(mask)
            if not self.earliest:
                self.earliest = kept
            yield mask
        if len(kept) < room:
            self._masks = kept
        else:
            del kept[SAMPLE:]
            yield from sets
