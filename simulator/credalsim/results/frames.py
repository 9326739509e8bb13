"""Tables that are read once, and that no caller's edits can change."""

from collections.abc import Callable
from typing import Any

import pandas as pd


class cached_frame:  # noqa: N801
    """As `functools.cached_property`, but each use gives a copy of the frame."""

    def __init__(self, read: Callable[[Any], pd.DataFrame]) -> None:
        self._read, self._name, self.__doc__ = read, f"_{read.__name__}_frame", read.__doc__

    def __get__(self, owner: Any, _: type | None = None) -> pd.DataFrame:
        if owner is None:
            return self  # type: ignore[return-value]
        if self._name not in vars(owner):
            setattr(owner, self._name, self._read(owner))
        frame: pd.DataFrame = getattr(owner, self._name)
        return frame.copy(deep=False)  # which takes its own data when it is written to
