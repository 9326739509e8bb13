"""Giving up a run that takes too long, on any kind of worker.

The run has a thread of its own, which the worker can stop waiting for. Time spent compiling does not count.
"""

import ctypes
import faulthandler
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from functools import cache
from time import monotonic
from typing import Any

from numba.core import event

POLL_SECONDS, SHORTEST_FREEZE = 0.05, 2.0
IS_OWN_WORKER = threading.Event()
"""Set in the processes that a sweep starts, which it can start again."""


class OverdueError(BaseException):
    """A run is past its limit. It is no `Exception`, so that a rule's own `except` cannot swallow it."""


class _Compiling(event.Listener):  # type: ignore[misc]
    """The lock is held, and waited for, around all compiling and loading of compiled code."""

    depth = 0

    def on_start(self, _: Any) -> None:
        self.depth += 1

    def on_end(self, _: Any) -> None:
        self.depth -= 1


_COMPILING = _Compiling()
event.register("numba:compiler_lock", _COMPILING)


def within[Result](seconds: float | None, work: Callable[[], Result]) -> Result:
    """Call a function, but wait for it only so long.

    Parameters
    ----------
    seconds
        The limit, or None for a plain call.
    work
        The function. If it is overdue, it gets an exception as soon as it is back in Python code.

    Returns
    -------
    Any
        What it returned.

    Raises
    ------
    OverdueError
        Past the limit.
    """
    if seconds is None:
        return work()
    outcome: Future[Result] = Future()
    thread = threading.Thread(target=copy_context().run, args=(_call, work, outcome), daemon=True)
    spent, polled_at = 0.0, monotonic()
    try:
        _end_process_if_frozen(seconds)
        thread.start()
        while not wait([outcome], POLL_SECONDS).done:
            _end_process_if_frozen(seconds)
            if not _COMPILING.depth:
                spent += monotonic() - polled_at
            polled_at = monotonic()
            if spent > seconds:
                assert thread.ident is not None
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(OverdueError))
                raise OverdueError
    finally:
        if IS_OWN_WORKER.is_set():
            faulthandler.cancel_dump_traceback_later()
    return outcome.result()


def _call[Result](work: Callable[[], Result], outcome: Future[Result]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:
        outcome.set_exception(error)


def _end_process_if_frozen(seconds: float) -> None:
    """Compiled code that keeps Python's lock stops the waiting thread too, but not this timer."""
    if IS_OWN_WORKER.is_set():
        faulthandler.dump_traceback_later(seconds + SHORTEST_FREEZE, file=_nowhere(), exit=True)


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)
