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

from credalsim._kernels.threads import THREADS
from credalsim.errors import CredalsimWarning, SweepError
from credalsim.experiments.sweeps.time_limit import IS_OWN_WORKER

CONNECTION_SECONDS, RECOUNT_SECONDS = 15, 2
MOST_ON_WINDOWS = 61
# Forked workers start at once, where fresh ones spend seconds on imports. Only Linux forks safely. The process's own
# setting says nothing of the user's wishes, since importing Mesa sets it to spawn.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
NO_GUARD = (
    ". Here each imports your script again, so it must be a file that calls credalsim.sweep under "
    '`if __name__ == "__main__":`'
)


class Pool:
    """An executor that the caller made, and will close."""

    threads = 1
    """That each run may use."""
    death_errors: tuple[type[BaseException], ...] = ()
    """What a batch raises if its worker died, and the pool can go on."""

    def __init__(self, executor: Executor, workers: int) -> None:
        self.executor, self._workers = executor, workers

    @property
    def workers(self) -> int:
        """How many there are now."""
        return self._workers

    def check(self) -> None:
        """Called when nothing has come back for a while."""

    def restart(self) -> None:
        """After a death or a run that was given up, once no batch is outstanding."""

    def close(self) -> None:
        """Stop at once; whatever was wanted has been collected."""


class LocalPool(Pool):
    """Processes on this machine, which are replaced if one dies."""

    death_errors = (BrokenExecutor,)

    def __init__(self, workers: int) -> None:
        self._workers = min(workers, MOST_ON_WINDOWS) if sys.platform == "win32" else workers
        self.threads = max(1, THREADS // self._workers)
        self._other_children = set(multiprocessing.active_children())
        self._start()

    def _start(self) -> None:
        self.executor = ProcessPoolExecutor(self._workers, multiprocessing.get_context(START_METHOD), _set_up_worker)
        self._result_pipe = self.executor._result_queue._writer  # type: ignore[attr-defined]
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of idle threads at the fork
                probes = [self.executor.submit(int) for _ in range(self._workers)]
            self._started = self._processes()
            for probe in probes:
                probe.result()
        except BaseException as error:
            self.close()
            if isinstance(error, BrokenExecutor):
                advice = "" if START_METHOD == "fork" else NO_GUARD
                raise SweepError(f"the workers died as they started{advice}") from None
            raise

    def restart(self) -> None:
        self.close()
        self._start()

    def check(self) -> None:
        if not all(process.is_alive() for process in self._started):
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
        return set(multiprocessing.active_children()) - self._other_children


def leave_if_imported_by_a_worker() -> None:
    """End a fresh worker that has met a sweep in importing a script with no main guard. Its parent says why."""
    imported = sys.modules.get("__mp_main__")
    # Once the import is done, the script becomes the worker's main module.
    if getattr(imported, "__name__", "") == "__mp_main__" and imported is not sys.modules["__main__"]:
        raise SystemExit(1)


def _set_up_worker() -> None:
    """Leave Ctrl-C and the notes to the sweep, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", CredalsimWarning)
    IS_OWN_WORKER.set()
    gc.freeze()  # or each collection would walk, and copy, all that the imports made
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)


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
        self.death_errors = (KilledWorker,)
        self._workers, self._counted_at = 0, -float("inf")
        self.executor = self._client.get_executor(pure=False)

    @property
    def workers(self) -> int:
        if monotonic() - self._counted_at > RECOUNT_SECONDS:
            try:
                self._workers, self._counted_at = sum(self._client.nthreads().values()), monotonic()
            except Exception as error:
                raise SweepError(f"the connection to the scheduler is lost: {error}") from None
        return self._workers

    def close(self) -> None:
        self._client.close()
