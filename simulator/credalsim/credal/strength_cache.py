"""Strengths that stay prepared while one step after another is explained."""

from collections.abc import Hashable, Mapping
from typing import Any, Self

from cachetools import LRUCache

from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods, Semantics, Strength

# A question needs the whole graph, and that graph without each of up to 50 arguments.
MOST_GRAPHS, MOST_ITEMS = 128, 200_000


class StrengthCache:
    """A semantics that prepares each graph once, since that takes far longer than to work out a crowd's strengths.

    It keeps only what is prepared with likelihoods from `elicited`, and not with those of some of the agents.
    """

    def __init__(self, semantics: Semantics, elicited: Mapping[str, Likelihoods]) -> None:
        self._semantics, self._elicited = semantics, elicited
        self._prepared: LRUCache[Hashable, tuple[Strength, int]] = LRUCache(MOST_ITEMS, lambda entry: entry[1])

    def __call__(self, framework: Framework, elicited: Mapping[str, Likelihoods]) -> Strength:
        """The semantics, prepared for a graph."""
        if not self.has(elicited):
            return self._semantics(framework, elicited)
        key = framework.signature, tuple(elicited)
        if (entry := self._prepared.get(key)) is None:
            items = len(framework.arguments) + len(framework.attacks) + len(framework.supports)
            size = min(max(items, MOST_ITEMS // MOST_GRAPHS), MOST_ITEMS)
            entry = self._prepared[key] = self._semantics(framework, elicited), size
        return entry[0]

    def has(self, elicited: Mapping[str, Likelihoods]) -> bool:
        """Whether all these likelihoods are among its own."""
        return all(pair is self._elicited.get(argument) for argument, pair in elicited.items())

    def __deepcopy__(self, memo: Any) -> Self:
        # A prepared strength has scratch space, so a fork must not share it.
        return type(self)(self._semantics, self._elicited)
