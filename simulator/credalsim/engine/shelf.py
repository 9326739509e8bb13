"""What depends only on a graph and some settings, kept from one run for the next."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Item = TypeVar("Item")

MOST_ITEMS = 16


class Shelf:
    """For one thread, since prepared objects hold scratch arrays. The item unused for longest makes room."""

    def __init__(self) -> None:
        self._items: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], Item]) -> Item:
        item: Item = self._items.pop(key) if key in self._items else make()
        self._items[key] = item
        if len(self._items) > MOST_ITEMS:
            del self._items[next(iter(self._items))]
        return item
