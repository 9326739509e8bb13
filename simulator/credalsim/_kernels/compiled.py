"""How kernels are compiled.

Under `NUMBA_DISABLE_JIT=1` kernels are plain Python on the calling thread, so a debugger can step through them.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from credalsim.deadline import PROGRESS

JIT_IS_DISABLED = bool(numba.config.DISABLE_JIT)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    given = False

    def on_start(self, _: Any) -> None:
        if not self.given:
            self.given = True
            PROGRESS.info("Compiling numerical code for this machine. It takes a few seconds, and is kept.")

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Keeps each piece of code with its key, and uses it only if that is the key asked for.

    numba numbers these files without a lock. Two workers that compile one kernel for different strengths can take the
    same number, and the one strength would then run the other's code from there on.
    """

    def save(self, key: Any, data: Any) -> None:
        super().save(key, ((key, self._source_stamp), data))

    def load(self, key: Any) -> Any:
        found = super().load(key)
        return found[1] if found and found[0] == (key, self._source_stamp) else None


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's own imports the whole compiler before it loads anything, and with that SciPy: half a second in all.

    Compiled code needs only the runtime. The compiler sets itself up when there is something to compile.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def _compile[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    if JIT_IS_DISABLED:
        # Compiled code wraps its integers, divides by zero and meets NaN in silence, and kernels rely on that.
        return np.errstate(all="ignore")(function)
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """Compile a function on its first call, and keep the result on disk if there is anywhere to write it."""
    compiled = _compile(function, nogil=True, no_cfunc_wrapper=True, **options)
    if not JIT_IS_DISABLED:
        with suppress(RuntimeError):  # neither beside the package nor in the home folder
            cast(Any, compiled)._cache = _Cache(function)
    return compiled


def borrowing_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """For a kernel that makes no array, and so need not count references to those that it is given.

    numba otherwise counts them around each helper in the innermost loops, which can take most of the time.
    """
    return kernel(function, _nrt=False)


def uncached_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """For a kernel that calls a user's code, whose changes the cache would miss."""
    return _compile(function, nogil=True)


def subroutine[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """As `borrowing_kernel`, for one that only kernels call.

    It is quicker to compile: it needs no entry from Python, and no second copy where an argument is a constant.
    """
    return cast(Function, register_jitable(error_model="numpy", no_cfunc_wrapper=True, _nrt=False, **options)(function))


def inlined_subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """Unlike an `inlined` helper, this is typed once however often it is called, and can be passed to another."""
    return subroutine(function, forceinline=True)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a helper into each kernel that calls it."""
    return _compile(function, inline="always")


def compiled_as[Function: Callable[..., Any]](intrinsic: Any) -> Callable[[Function], Function]:
    """Put an intrinsic, which only kernels can call, in a plain function's place, unless nothing is compiled."""
    return lambda function: function if JIT_IS_DISABLED else intrinsic
