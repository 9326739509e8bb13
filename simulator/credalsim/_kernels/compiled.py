"""How kernels are compiled, and how their work is spread over threads.

Kernels release the GIL and run on plain threads: unlike numba's own, these survive a fork and add nothing to
the compile time. A kernel works on a range of items and no result depends on where the ranges are cut, so
any number of threads gives the same bits.

Under `NUMBA_DISABLE_JIT=1` kernels are plain Python on the calling thread, so a debugger can step through them.
"""

import os
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from credalsim.deadline import PROGRESS

Function = TypeVar("Function", bound=Callable[..., Any])

JIT_IS_DISABLED = bool(numba.config.DISABLE_JIT)
THREADS: int = numba.config.NUMBA_NUM_THREADS
THREADS_ALLOWED = ContextVar("threads", default=1 if JIT_IS_DISABLED else THREADS)
"""A sweep lowers this in its workers, which already keep the cores busy."""
# Below this many simple operations, waking a thread costs more than it saves.
WORK_PER_THREAD = 200_000
# NumPy passes go over this much at a time, so that temporaries stay in cache and reuse their memory.
VALUES_PER_CHUNK = 250_000


class _CompileNotice(event.Listener):  # type: ignore[misc]
    given = False

    def on_start(self, _: Any) -> None:
        if not self.given:
            self.given = True
            PROGRESS.info("Compiling numerical code for this machine. It takes a few seconds, and is kept.")

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def _compile(function: Function, **options: Any) -> Function:
    if JIT_IS_DISABLED:
        # Compiled code wraps its integers, divides by zero and meets NaN in silence, and kernels rely on that.
        return np.errstate(all="ignore")(function)
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def kernel(function: Function, **options: Any) -> Function:
    """Compile a function on its first call, and keep the result on disk if there is anywhere to write it."""
    try:
        return _compile(function, nogil=True, no_cfunc_wrapper=True, cache=True, **options)
    except RuntimeError:  # neither beside the package nor in the home folder
        return _compile(function, nogil=True, no_cfunc_wrapper=True, **options)


def borrowing_kernel(function: Function) -> Function:
    """For a kernel that makes no array, and so need not count references to those that it is given.

    numba otherwise counts them around each helper in the innermost loops, which can take most of the time.
    """
    return kernel(function, _nrt=False)


def uncached_kernel(function: Function) -> Function:
    """For a kernel that calls a user's code, whose changes the cache would miss."""
    return _compile(function, nogil=True)


def inlined(function: Function) -> Function:
    """Compile a helper into each kernel that calls it."""
    return _compile(function, inline="always")


def compiled_as(intrinsic: Any) -> Callable[[Function], Function]:
    """Put an intrinsic, which only kernels can call, in a plain function's place, unless nothing is compiled."""
    return lambda function: function if JIT_IS_DISABLED else intrinsic


def chunks(start: int, stop: int, size: int) -> list[slice]:
    """Cut a range into slices of `size` items, or of one if that is less. The last may be shorter."""
    size = max(size, 1)
    return [slice(first, min(first + size, stop)) for first in range(start, stop, size)]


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
