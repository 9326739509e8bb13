"""Sparing a command the garbage collector while it loads its libraries."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def no_search_for_cycles() -> Iterator[None]:
    """For loading libraries, whose objects all stay. Searching them would take a tenth of a short command's time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This counts them as old, so that the next search passes them by as well.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()
