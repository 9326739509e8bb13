"""Spreading a kernel's work over threads.

Kernels release the GIL and run on plain threads: unlike numba's own, these survive a fork and add nothing to
the compile time. A kernel works on a range of items and no result depends on where the ranges are cut, so
any number of threads gives the same bits.
"""

import os
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import Any

import numba

from credalsim._kernels.compiled import JIT_IS_DISABLED

THREADS: int = numba.config.NUMBA_NUM_THREADS
THREADS_ALLOWED = ContextVar("threads", default=1 if JIT_IS_DISABLED else THREADS)
"""A sweep lowers this in its workers, which already keep the cores busy."""
# Below this many simple operations, waking a thread costs more than it saves.
WORK_PER_THREAD = 200_000

_Call = tuple[Callable[..., None], tuple[Any, ...], SimpleQueue[BaseException | None]]


@cache
def _jobs(process: int) -> SimpleQueue[_Call]:
    """One pool per process, because a forked child inherits no threads. An executor's futures cost too much here."""
    jobs: SimpleQueue[_Call] = SimpleQueue()
    for _ in range(max(THREADS - 1, 1)):
        Thread(target=_work, args=(jobs,), name=f"credalsim-{process}", daemon=True).start()
    return jobs


def _work(jobs: SimpleQueue[_Call]) -> None:
    while True:
        task, arguments, outcomes = jobs.get()
        try:
            outcome = None
            task(*arguments)
        except BaseException as error:
            outcome = error
        del task, arguments  # or the last job's arrays would outlive their run
        outcomes.put(outcome)


def parallel_for(task: Callable[..., None], items: range, work: int, *arguments: Any) -> None:
    """Call `task(start, stop, *arguments)` on pieces of `items`; `work` is the rough cost of them all."""
    pieces = min(THREADS_ALLOWED.get(), len(items), work // WORK_PER_THREAD)
    if pieces <= 1:
        task(items.start, items.stop, *arguments)
        return
    cuts = [items.start + len(items) * piece // pieces for piece in range(pieces + 1)]
    jobs, outcomes = _jobs(os.getpid()), SimpleQueue[BaseException | None]()
    for piece in range(1, pieces):
        jobs.put((task, (cuts[piece], cuts[piece + 1], *arguments), outcomes))
    try:
        task(cuts[0], cuts[1], *arguments)
    finally:
        # Even on Ctrl-C, so that no thread goes on writing to arrays that will be used again.
        errors = [outcomes.get() for _ in range(1, pieces)]
    for error in filter(None, errors):
        raise error
