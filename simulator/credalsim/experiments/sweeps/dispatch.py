"""Feeding tasks to a pool in batches, with little in flight, until each has a row."""

import secrets
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from itertools import islice
from typing import NamedTuple

import cloudpickle
import pyarrow as pa

from credalsim.errors import SweepError
from credalsim.experiments.sweeps.pools import Pool
from credalsim.experiments.sweeps.worker import Batch, Job, Task, failure, tabulate, work

TARGET_SECONDS, MOST_PER_BATCH, BATCHES_PER_WORKER = 0.25, 500, 2
SMALL_JOB_BYTES = 200_000
DEATHS_ALONE = 2
DEATH = "the worker died each time that it ran this, perhaps for want of memory"


class _Flight(NamedTuple):
    tasks: list[Task]
    is_alone: bool


class Dispatcher:
    def __init__(self, pool: Pool, job: Job, tasks: Iterator[Task], count: int) -> None:
        self._pool, self._fresh, self._unsent, self._seed = pool, tasks, count, job.seed
        self._job_id, self._job = secrets.token_hex(8), cloudpickle.dumps(job)
        self._returned: deque[Task] = deque()
        self._suspects: deque[Task] = deque()
        """In flight when a worker died. Each is run with nothing else going on, to find the one to blame."""
        self._flying: dict[Future[Batch | None], _Flight] = {}
        self._deaths: Counter[tuple[str, int]] = Counter()
        self._size, self._is_broken = 1, False
        self._death = DEATH if job.seconds_per_run is None else f"{DEATH}, or by freezing past `seconds_per_run`"

    def results(self) -> Iterator[dict[str, pa.Table] | None]:
        """Each batch's tables as they come, and None for each second without any."""
        while self._flying or self._suspects or self._unsent:
            self._fill()
            finished = wait(self._flying, 1, FIRST_COMPLETED).done
            # Good results first, so that an error which ends the sweep loses none of them.
            for future in sorted(finished, key=lambda future: future.cancelled() or future.exception() is not None):
                yield self._collect(future, self._flying.pop(future))
            if not finished:
                self._pool.check()
                yield None

    def _fill(self) -> None:
        if self._is_broken or self._suspects:
            if self._flying:
                return
            if self._is_broken:
                self._pool.revive()
            self._is_broken = False
            if self._suspects:
                self._send(_Flight([self._suspects.popleft()], is_alone=True))
                return
        if any(flight.is_alone for flight in self._flying.values()):
            return
        room = BATCHES_PER_WORKER * max(self._pool.workers, 1)
        while self._unsent and len(self._flying) < room:
            # Smaller toward the end, so that the workers finish together.
            size = min(self._size, -(-self._unsent // room))
            tasks = [self._returned.popleft() for _ in range(min(size, len(self._returned)))]
            self._unsent -= size
            self._send(_Flight([*tasks, *islice(self._fresh, size - len(tasks))], is_alone=False))

    def _send(self, flight: _Flight, with_job: bool = False) -> None:
        job = self._job if with_job or len(self._job) <= SMALL_JOB_BYTES else None
        try:
            future = self._pool.executor.submit(
                work, self._job_id, job, cloudpickle.dumps(flight.tasks), self._pool.threads
            )
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        self._flying[future] = flight

    def _collect(self, future: Future[Batch | None], flight: _Flight) -> dict[str, pa.Table] | None:
        try:
            batch = future.result()
        except SweepError:
            raise
        except CancelledError:
            raise SweepError("the work was cancelled, as happens when the scheduler is lost") from None
        except Exception as error:
            if not self._pool.is_death(error):
                raise SweepError(f"the workers cannot go on: {type(error).__name__}: {error}") from error
            return self._after_death(flight)
        if batch is None:
            self._send(flight, with_job=True)
            return None
        self._is_broken |= batch.gave_up
        self._returned.extend(flight.tasks[batch.done :])
        self._unsent += len(flight.tasks) - batch.done
        self._size = max(1, min(int(TARGET_SECONDS * batch.done / (batch.seconds + 1e-9)), MOST_PER_BATCH))
        return batch.tables

    def _after_death(self, flight: _Flight) -> dict[str, pa.Table] | None:
        self._is_broken, run = True, (flight.tasks[0].key, flight.tasks[0].replicate)
        self._deaths[run] += flight.is_alone
        if self._deaths[run] == DEATHS_ALONE:
            return tabulate(flight.tasks, [failure(self._death)], self._seed)
        self._suspects.extend(flight.tasks)
        return None
