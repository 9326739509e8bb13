"""How a scenario is run. None of this changes a number."""

from collections.abc import Callable, Hashable, MutableMapping, Sequence
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

from credalsim.io.manifest import Kind

Cache = MutableMapping[Hashable, Any]


def new_cache() -> Cache:
    """For what depends only on a graph and some settings. It serves one thread, since it holds scratch arrays."""
    return LRUCache(maxsize=16)


@dataclass
class RunOptions:
    """What a simulation's stages and observers are made with.

    Attributes
    ----------
    kind
        An evaluation has step 0 only, and reports violations without repairing them.
    cache
        Shares prepared graphs between the runs of an experiment.
    only_last_step
        Whether the other steps may go unmeasured and unlogged.
    mesa_agents
        Gives the Mesa agent in each row, for rules that are agent classes. The Mesa model sets it.
    """

    kind: Kind = "simulation"
    cache: Cache | None = None
    only_last_step: bool = False
    mesa_agents: Callable[[], Sequence[Any]] = tuple

    def cached[Item](self, key: Hashable, make: Callable[[], Item]) -> Item:
        """What an earlier run made under this key, or else what `make` gives."""
        if self.cache is None:
            return make()
        if key not in self.cache:
            self.cache[key] = make()
        item: Item = self.cache[key]
        return item
