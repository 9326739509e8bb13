"""A framework's extensions, as a product over the components that do not interact."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from credalsim.argumentation.extensions.component import Component
from credalsim.argumentation.extensions.disputes import SEMANTICS_WITH_POSITIONS, Disputes
from credalsim.argumentation.extensions.search import Mask
from credalsim.deadline import Deadline
from credalsim.errors import QuestionError, TimeLimitError, unknown


class Factors(NamedTuple):
    """Each extension is the common arguments plus one extension of every component."""

    common: frozenset[str]
    components: list[Component]

    def has_extension(self) -> bool:
        """Whether every component has one."""
        return all(component.extensions.first is not None for component in self.components)

    def union(self, masks: Iterable[Mask]) -> frozenset[str]:
        """The common arguments, with one set from each component."""
        return self.common.union(*map(Component.named, self.components, masks, strict=True))

    def mixtures(self, choices: Sequence[Sequence[Mask]], size: int) -> list[frozenset[str]]:
        """Up to `size` different extensions, from some choices for each component."""
        total, rng = prod(map(len, choices)), random.Random(0)
        picks: dict[tuple[Mask, ...], None] = dict.fromkeys(product(*choices)) if total <= size else {}
        while len(picks) < min(size, total):
            picks[tuple(masks[int(rng.random() * len(masks))] for masks in choices)] = None
        return [self.union(masks) for masks in picks]


class Extensions:
    """The extensions of a framework under one semantics, as `Framework.extensions` returns them.

    Iteration gives each as a frozenset of ids, `len` counts them, and the object is true if there is any. Having no
    extension, as can happen under `stable`, is not the same as having the empty one.

    Nothing is searched for until it is asked. The framework falls into components that do not interact, and only
    iteration goes through their combinations. So the other questions can be answered where the extensions are far
    too many to list. Any question but `acceptance` raises `TimeLimitError` if it outlasts the `time_limit`.

    Examples
    --------
    >>> from credalsim import Framework
    >>> found = Framework("abc", [("a", "b"), ("b", "a")]).extensions("preferred")
    >>> sorted(sorted(extension) for extension in found)
    [['a', 'c'], ['b', 'c']]
    >>> found.count, sorted(found.credulous), sorted(found.sceptical)
    (2, ['a', 'b', 'c'], ['c'])
    """

    def __init__(self, ids: Sequence[str], semantics: str, split: Callable[[], Factors], deadline: Deadline) -> None:
        self._ids, self._semantics, self._split, self._deadline = ids, semantics, split, deadline

    def __repr__(self) -> str:
        return f"<Extensions over {len(self._ids):,} arguments>"

    def __bool__(self) -> bool:
        return self._start_question().has_extension()

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[frozenset[str]]:
        factors = self._start_question()
        if not factors.components:
            yield factors.common
        elif len(factors.components) == 1 or factors.has_extension():
            # The largest component is streamed, so its first sets come before its last is found.
            *small, largest = factors.components
            choices = [[list(own.named(mask)) for mask in own.extensions.masks()] for own in small]
            for mask in largest.extensions.masks():
                shared = factors.common.union(largest.named(mask))
                for chosen in product(*choices):
                    self._deadline.check()
                    yield shared.union(*chosen)

    @property
    def count(self) -> int:
        """How many extensions there are. Unlike `len`, this is not limited to a machine word."""
        factors = self._start_question()
        if self._semantics == "stable" and len(factors.components) > 1 and not factors.has_extension():
            return 0
        return prod(component.extensions.count for component in factors.components)

    def exceeds(self, limit: int) -> bool:
        """Find whether there are more extensions than a limit, without counting far past it.

        Parameters
        ----------
        limit
            The greatest count that does not exceed it.

        Returns
        -------
        bool
            True if `count` would be greater than `limit`.

        Examples
        --------
        >>> from credalsim import Framework
        >>> found = Framework("abc", [("a", "b"), ("b", "a")]).extensions("preferred")
        >>> found.exceeds(1), found.exceeds(2)
        (True, False)
        """
        factors = self._start_question()
        for component in factors.components:
            count = component.extensions.count_up_to(limit)
            if not count:
                return count is None and factors.has_extension()
            limit //= count
        return limit < 1

    def some(self) -> frozenset[str] | None:
        """Find one extension.

        Returns
        -------
        frozenset of str or None
            None if there is no extension.

        Examples
        --------
        >>> from credalsim import Framework
        >>> Framework("ab", [("a", "b")]).extensions("stable").some()
        frozenset({'a'})
        >>> print(Framework("a", [("a", "a")]).extensions("stable").some())
        None
        """
        self._start_question()
        return self._completed()

    def holding(self, argument: str) -> frozenset[str] | None:
        """Find an extension with an argument, which shows that the argument is credulously accepted.

        Parameters
        ----------
        argument
            The argument's id.

        Returns
        -------
        frozenset of str or None
            None if no extension holds it.

        Raises
        ------
        QuestionError
            If the framework has no such argument.

        Examples
        --------
        >>> from credalsim import Framework
        >>> found = Framework("abc", [("a", "b"), ("b", "a")]).extensions("preferred")
        >>> sorted(found.holding("b"))
        ['b', 'c']
        """
        return self._witness(argument, held=True)

    def lacking(self, argument: str) -> frozenset[str] | None:
        """Find an extension without an argument, which shows that the argument is not sceptically accepted.

        Parameters
        ----------
        argument
            The argument's id.

        Returns
        -------
        frozenset of str or None
            None if no extension lacks it.

        Raises
        ------
        QuestionError
            If the framework has no such argument.

        Examples
        --------
        >>> from credalsim import Framework
        >>> found = Framework("abc", [("a", "b"), ("b", "a")]).extensions("preferred")
        >>> sorted(found.lacking("b")), found.lacking("c")
        (['a', 'c'], None)
        """
        return self._witness(argument, held=False)

    @property
    def credulous(self) -> frozenset[str]:
        """The arguments in at least one extension."""
        if not self:
            return frozenset()
        return self._factors.union(component.extensions.credulous for component in self._factors.components)

    @property
    def sceptical(self) -> frozenset[str]:
        """The arguments in every extension, which is all of them if there is no extension."""
        if not self:
            return frozenset(self._ids)
        return self._factors.union(component.extensions.sceptical for component in self._factors.components)

    def sample(self, size: int) -> list[frozenset[str]]:
        """Pick some extensions, the same ones every time.

        They mix the first extensions found in each component, so they are not a uniform sample.

        Parameters
        ----------
        size
            How many are wanted.

        Returns
        -------
        list of frozenset of str
            That many different extensions, or all if there are fewer.

        Examples
        --------
        >>> from credalsim import Framework
        >>> found = Framework("abc", [("a", "b"), ("b", "a")]).extensions("preferred")
        >>> len(found.sample(1)), len(found.sample(5))
        (1, 2)
        """
        factors = self._start_question()
        choices = [component.extensions.leading(size) for component in factors.components]
        return factors.mixtures(choices, size)

    def disputes(self) -> Disputes:
        """Give the extensions as the grounded one and a choice of position in each dispute.

        The positions are few where the extensions, which are their combinations, may be far too many to list.

        Returns
        -------
        Disputes
            It has `grounded`, `has_extension()` and `exceeds(limit)`, which is about the total of positions. Iteration
            gives each dispute, with its `arguments` and `positions()`.

        Raises
        ------
        QuestionError
            Unless the semantics is complete, preferred, stable or semi-stable.

        Examples
        --------
        >>> from credalsim import Framework
        >>> disputes = Framework("abc", [("a", "b"), ("b", "a")]).extensions("preferred").disputes()
        >>> disputes.grounded, disputes.exceeds(2)
        (frozenset({'c'}), False)
        >>> [(dispute.arguments, sorted(map(sorted, dispute.positions()))) for dispute in disputes]
        [(('a', 'b'), [['a'], ['b']])]
        """
        if self._semantics not in SEMANTICS_WITH_POSITIONS:
            names = ", ".join(SEMANTICS_WITH_POSITIONS)
            raise QuestionError(f"{self._semantics} semantics has no positions; those that do are {names}")
        common, components = self._start_question()
        place = {argument: column for column, argument in enumerate(self._ids)}
        return Disputes(common, sorted(components, key=lambda component: place[component.ids[0]]), self._deadline)

    def acceptance(self) -> dict[str, tuple[bool, bool] | None]:
        """Find as much of every argument's acceptance as the time limit allows, without raising `TimeLimitError`.

        Returns
        -------
        dict
            For each id, whether it is in some extension and whether in all. None if the time ran out first.

        Examples
        --------
        >>> from credalsim import Framework
        >>> Framework("abc", [("a", "b"), ("b", "a")]).extensions("preferred").acceptance()
        {'a': (True, False), 'b': (True, False), 'c': (True, True)}
        """
        with suppress(TimeLimitError):
            factors = self._start_question()
            if not factors.has_extension():
                return dict.fromkeys(self._ids, (False, True))
            credulous = factors.union(component.extensions.credulous for component in factors.components)
            sceptical = factors.union(component.extensions.sceptical for component in factors.components)
            return {argument: (argument in credulous, argument in sceptical) for argument in self._ids}
        return self._settled()

    def found_so_far(self, size: int) -> list[frozenset[str]]:
        """Give some extensions that earlier questions have met, with no more search.

        Parameters
        ----------
        size
            The most that are wanted.

        Returns
        -------
        list of frozenset of str
            A short or empty list does not mean that there are no others.

        Examples
        --------
        >>> from credalsim import Framework
        >>> found = Framework("ab", [("a", "b"), ("b", "a")]).extensions("preferred")
        >>> len(found.found_so_far(5)), found.count, len(found.found_so_far(5))
        (0, 2, 2)
        """
        if "_factors" not in vars(self):
            return []
        return self._factors.mixtures([own.extensions.earliest[:size] for own in self._factors.components], size)

    def _settled(self) -> dict[str, tuple[bool, bool] | None]:
        """The acceptance that needs no more search."""
        known: dict[str, tuple[bool, bool] | None] = dict.fromkeys(self._ids)
        # One component with no stable extension would change every answer.
        if "_factors" not in vars(self) or (self._semantics == "stable" and not self.found_so_far(1)):
            return known
        common, components = self._factors
        known = {argument: (argument in common, argument in common) for argument in self._ids}
        for ids, extensions in components:
            settled = extensions.settled()
            known |= {argument: settled.get(place) for place, argument in enumerate(ids)}
        return known

    @cached_property
    def _factors(self) -> Factors:
        return self._split()

    def _start_question(self) -> Factors:
        """Each question has the whole time limit, and the first also pays for splitting the framework."""
        self._deadline.restart()
        return self._factors

    def _witness(self, argument: str, held: bool) -> frozenset[str] | None:
        if argument not in self._ids:
            raise QuestionError(unknown("argument", argument, self._ids))
        common, components = self._start_question()
        home = next((component for component in components if argument in component.ids), None)
        if home is None:
            return self._completed() if held == (argument in common) else None
        reasoner, own = home.extensions.reasoner, home.ids.index(argument)
        answer = reasoner.holding_any(frozenset([own])) if held else reasoner.lacking(own)
        return None if answer is None else self._completed(home, answer)

    def _completed(self, home: Component | None = None, answer: Mask | None = None) -> frozenset[str] | None:
        """One component's answer, with any extension of each of the others."""
        masks = []
        for component in self._factors.components:
            mask = answer if component is home else component.extensions.first
            if mask is None:
                return None
            masks.append(mask)
        return self._factors.union(masks)
