"""Where the runs happen. Each place is a `concurrent.futures.Executor`, with what the sweep must know about it."""

import gc
import multiprocessing
import os
import re
import signal
import sys
import threading
import warnings
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from time import monotonic

from credalsim.core.machine.compiled import THREADS
from credalsim.errors import CredalsimWarning, SweepError

CONNECTION_SECONDS, RECOUNT_SECONDS = 15, 2


class Pool:
    """An executor that the caller made, and will close."""

    threads = 1
    """That each run may use."""

    def __init__(self, executor: Executor, workers: int) -> None:
        self.executor, self._workers = executor, workers

    @property
    def workers(self) -> int:
        return self._workers

    def is_death(self, error: BaseException) -> bool:
        """Whether a batch failed because its worker died, and the pool can go on."""
        return False

    def check(self) -> None:
        """Called when nothing has come back for a while."""

    def revive(self) -> None:
        """After a death, once nothing is in flight."""

    def close(self) -> None:
        """Stop at once; whatever was wanted has been collected."""


class LocalPool(Pool):
    def __init__(self, workers: int) -> None:
        self._workers, self.threads = workers, max(1, THREADS // workers)
        self._strangers = set(multiprocessing.active_children())
        self._start()

    def _start(self) -> None:
        # Forked workers start at once, where fresh ones would spend seconds on imports. Only Linux forks safely.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.executor = ProcessPoolExecutor(self._workers, context, _settle_in)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of idle threads at the fork
            self.executor.submit(int)
        self._started = self._processes()
        self._result_pipe = self.executor._result_queue._writer  # type: ignore[attr-defined]

    def is_death(self, error: BaseException) -> bool:
        return isinstance(error, BrokenExecutor)

    def revive(self) -> None:
        self.close()
        self._start()

    def check(self) -> None:
        if wait([process.sentinel for process in self._started], 0):
            self._kill()

    def close(self) -> None:
        self._kill()
        self.executor.shutdown(cancel_futures=True)

    def _kill(self) -> None:
        for process in self._processes():
            process.kill()
        # If a worker dies halfway through sending a result, the executor waits for the rest while this is open.
        self._result_pipe.close()

    def _processes(self) -> set[BaseProcess]:
        return set(multiprocessing.active_children()) - self._strangers


def _settle_in() -> None:
    """Leave Ctrl-C and the notes to the sweep, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", CredalsimWarning)
    gc.freeze()  # or each collection would walk, and copy, all that the imports made
    parent = multiprocessing.parent_process()
    assert parent is not None
    threading.Thread(target=lambda: wait([parent.sentinel]) and os._exit(1), daemon=True).start()


class DaskPool(Pool):
    """A cluster that is already running. Its workers may come and go."""

    def __init__(self, address: str) -> None:
        if not re.fullmatch(r"(\w+://)?[^\s/]+:\d{1,5}/?", address):
            raise SweepError(f"a scheduler's address is like tcp://127.0.0.1:8786, but this is {address!r}")
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise SweepError("a scheduler needs Dask; install it with: pip install 'credalsim[dask]'") from None
        try:
            self._client = Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SweepError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._killed, self._workers, self._counted = KilledWorker, 0, -float("inf")
        self.executor = self._client.get_executor(pure=False)

    @property
    def workers(self) -> int:
        if monotonic() - self._counted > RECOUNT_SECONDS:
            try:
                self._workers, self._counted = sum(self._client.nthreads().values()), monotonic()
            except Exception as error:
                raise SweepError(f"the connection to the scheduler is lost: {error}") from None
        return self._workers

    def is_death(self, error: BaseException) -> bool:
        return isinstance(error, self._killed)

    def close(self) -> None:
        self._client.close()
