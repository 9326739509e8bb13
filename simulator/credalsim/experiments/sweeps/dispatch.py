"""Feeding tasks to a pool, a few batches at a time, until each task has a row."""

import secrets
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from itertools import islice
from math import ceil

import cloudpickle
import numpy as np
import pyarrow as pa

from credalsim.errors import SweepError
from credalsim.experiments.sweeps.folder import NOT_RUN, OK, SweepStore
from credalsim.experiments.sweeps.plan import Plan
from credalsim.experiments.sweeps.pools import Pool
from credalsim.experiments.sweeps.worker import Batch, SweepJob, Task, failure, tabulate, work

TARGET_SECONDS, MOST_PER_BATCH, BATCHES_PER_WORKER = 0.25, 500, 2
SMALL_JOB_BYTES = 200_000
DEATHS_ALONE = 2
DEATH = "the worker died each time that it ran this, perhaps for want of memory"


class PendingRuns:
    """The runs of a plan that are still to do, as tasks. It takes one byte for each run."""

    def __init__(self, plan: Plan, store: SweepStore, retry_failed: bool) -> None:
        self.plan = plan
        statuses = store.statuses(list(plan.points), plan.file.replicates)
        self._is_pending = statuses != OK if retry_failed else statuses == NOT_RUN

    def __len__(self) -> int:
        return int(np.count_nonzero(self._is_pending))

    def __iter__(self) -> Iterator[Task]:
        for (key, point), is_pending in zip(self.plan.points.items(), self._is_pending, strict=True):
            yield from (Task(key, point, int(replicate)) for replicate in np.flatnonzero(is_pending))


class Dispatcher:
    """Sizes the batches by how long they take, and finds the run to blame when a worker dies."""

    def __init__(self, pool: Pool, job: SweepJob, pending: PendingRuns) -> None:
        self._pool, self._job = pool, job
        self._job_id, self._pickled_job = secrets.token_hex(8), cloudpickle.dumps(job)
        self._fresh, self._unsent = iter(pending), len(pending)
        self._returned: deque[Task] = deque()
        self._suspects: deque[Task] = deque()
        """Submitted when a worker died. Each is run with nothing else going on, to find the one to blame."""
        self._submitted: dict[Future[Batch | None], list[Task]] = {}
        self._deaths: Counter[tuple[str, int]] = Counter()
        self._batch_size = 1
        self._is_broken = self._is_trying_suspect = False

    def results(self) -> Iterator[dict[str, pa.Table] | None]:
        """Each batch's tables as they come, and None for each second without any."""
        while self._submitted or self._suspects or self._unsent:
            self._fill()
            finished = wait(self._submitted, 1, FIRST_COMPLETED).done
            # Good results first, so that an error which ends the sweep loses none of them.
            for future in sorted(finished, key=lambda future: future.cancelled() or future.exception() is not None):
                yield self._collect(future, self._submitted.pop(future))
            if not finished:
                self._pool.check()
                yield None

    def _fill(self) -> None:
        if self._submitted and (self._is_broken or self._suspects or self._is_trying_suspect):
            return
        if self._is_broken:
            self._pool.restart()
            self._is_broken = False
        self._is_trying_suspect = bool(self._suspects)
        if self._is_trying_suspect:
            self._submit([self._suspects.popleft()])
            return
        room = BATCHES_PER_WORKER * max(self._pool.workers, 1)
        while self._unsent and len(self._submitted) < room:
            # Smaller toward the end, so that the workers finish together.
            size = min(self._batch_size, ceil(self._unsent / room))
            tasks = [self._returned.popleft() for _ in range(min(size, len(self._returned)))]
            self._unsent -= size
            self._submit([*tasks, *islice(self._fresh, size - len(tasks))])

    def _submit(self, tasks: list[Task], with_job: bool = False) -> None:
        job = self._pickled_job if with_job or len(self._pickled_job) <= SMALL_JOB_BYTES else None
        try:
            future = self._pool.executor.submit(work, self._job_id, job, cloudpickle.dumps(tasks), self._pool.threads)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        self._submitted[future] = tasks

    def _collect(self, future: Future[Batch | None], tasks: list[Task]) -> dict[str, pa.Table] | None:
        try:
            batch = future.result()
        except SweepError:
            raise
        except CancelledError:
            raise SweepError("the work was cancelled, as happens when the scheduler is lost") from None
        except self._pool.death_errors:
            return self._after_death(tasks)
        except Exception as error:
            raise SweepError(f"the workers cannot go on: {type(error).__name__}: {error}") from error
        if batch is None:
            self._submit(tasks, with_job=True)
            return None
        self._is_broken |= batch.gave_up
        self._returned.extend(tasks[batch.done :])
        self._unsent += len(tasks) - batch.done
        self._batch_size = max(1, min(int(TARGET_SECONDS * batch.done / (batch.seconds + 1e-9)), MOST_PER_BATCH))
        return batch.tables

    def _after_death(self, tasks: list[Task]) -> dict[str, pa.Table] | None:
        self._is_broken = True
        if self._is_trying_suspect:
            run = tasks[0].key, tasks[0].replicate
            self._deaths[run] += 1
            if self._deaths[run] == DEATHS_ALONE:
                frozen = "" if self._job.seconds_per_run is None else ", or by freezing past `seconds_per_run`"
                return tabulate(tasks, [failure(DEATH + frozen)], self._job.seed)
        self._suspects.extend(tasks)
        return None
