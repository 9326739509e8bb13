"""Generated frameworks. Their arguments are a1, a2 and so on."""

import random
from abc import abstractmethod
from math import isqrt
from typing import Self

import networkx as nx
from pydantic import model_validator

from credalsim.argumentation.framework import Framework, Link
from credalsim.io.blocks import Block, Count, Positive, Probability, by_kind
from credalsim.io.limits import DECLARED
from credalsim.scenario.streams import stream_seed

Pairs = list[tuple[int, int]]


class FrameworkGenerator(Block):
    """The keys of a generated framework. To add a kind, subclass this and list it in `GENERATORS`."""

    mutual: Probability = 0.0
    """The chance that an attack is returned."""
    seed: Count | None = None
    """Holds the framework still while the scenario's seed varies."""

    @abstractmethod
    def _size(self) -> tuple[int, int]:
        """The numbers of arguments and of links."""

    @abstractmethod
    def _links(self, rng: random.Random) -> tuple[Pairs, Pairs]:
        """Attacks and supports, with no pair in both."""

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if cause := DECLARED.fault(max(self._size()), "this would generate"):
            raise ValueError(cause)
        return self

    def generate(self, scenario_seed: int) -> Framework:
        """Draw the framework, with its own seed if it has one."""
        rng = random.Random(stream_seed(scenario_seed if self.seed is None else self.seed, "framework"))
        attacks, supports = self._links(rng)
        attacks += [(b, a) for a, b in attacks if rng.random() < self.mutual]
        ids = [f"a{number}" for number in range(1, self._size()[0] + 1)]
        return Framework(ids, [Link(ids[a], ids[b]) for a, b in attacks], [Link(ids[a], ids[b]) for a, b in supports])


class RandomFramework(FrameworkGenerator):
    """Links on pairs chosen uniformly, each in a random direction."""

    kind: str = "random"
    arguments: Positive
    """How many arguments."""
    attacks: Count = 0
    """How many attacks, before any is returned."""
    supports: Count = 0
    """How many supports."""

    @model_validator(mode="after")
    def _check_room(self) -> Self:
        if self.attacks + self.supports > (pairs := self.arguments * (self.arguments - 1) // 2):
            raise ValueError(f"{self.arguments} arguments have room for only {pairs} links")
        return self

    def _size(self) -> tuple[int, int]:
        return self.arguments, self.attacks + self.supports

    def _links(self, rng: random.Random) -> tuple[Pairs, Pairs]:
        pairs = []
        for number in rng.sample(range(self.arguments * (self.arguments - 1) // 2), self.attacks + self.supports):
            larger = (1 + isqrt(1 + 8 * number)) // 2
            smaller = number - larger * (larger - 1) // 2
            pairs.append((larger, smaller) if rng.random() < 0.5 else (smaller, larger))
        return pairs[: self.attacks], pairs[self.attacks :]


class _Replies(FrameworkGenerator):
    """Each link runs from a later argument to an earlier one, and is a support with chance `support_share`."""

    support_share: Probability = 0.3
    """The chance that a link is a support."""

    def _split(self, graph: nx.Graph, rng: random.Random) -> tuple[Pairs, Pairs]:
        attacks: Pairs = []
        supports: Pairs = []
        for pair in sorted((max(edge), min(edge)) for edge in graph.edges):
            (supports if rng.random() < self.support_share else attacks).append(pair)
        return attacks, supports


class ScaleFree(_Replies):
    """Preferential attachment: each new argument bears on `links` earlier ones."""

    kind: str = "scale-free"
    arguments: Positive
    """How many arguments."""
    links: Positive = 2
    """On how many earlier arguments each one bears."""

    @model_validator(mode="after")
    def _check_room(self) -> Self:
        if self.links >= self.arguments:
            raise ValueError("`links` must be below `arguments`")
        return self

    def _size(self) -> tuple[int, int]:
        return self.arguments, self.arguments * self.links

    def _links(self, rng: random.Random) -> tuple[Pairs, Pairs]:
        return self._split(nx.barabasi_albert_graph(self.arguments, self.links, rng), rng)


class DebateTree(_Replies):
    """a1 is the thesis, and every argument above `depth` gets `branching` replies."""

    kind: str = "tree"
    depth: Count = 3
    """The levels of replies."""
    branching: Positive = 2
    """The replies to each argument."""

    def _size(self) -> tuple[int, int]:
        if self.branching == 1:
            return self.depth + 1, self.depth
        levels = min(self.depth, 64) + 1  # already far past the limit
        arguments = (self.branching**levels - 1) // (self.branching - 1)
        return arguments, arguments - 1

    def _links(self, rng: random.Random) -> tuple[Pairs, Pairs]:
        return self._split(nx.full_rary_tree(self.branching, self._size()[0]), rng)


GENERATORS = by_kind(RandomFramework, ScaleFree, DebateTree)
