"""Running a sweep."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing, suppress
from os import PathLike
from pathlib import Path

from credalsim.core.machine.compiled import THREADS
from credalsim.errors import StoreError, SweepError
from credalsim.store.manifest import installed_versions
from credalsim.sweeps.dispatch import Dispatcher
from credalsim.sweeps.folder import RESULTS, Parts
from credalsim.sweeps.ledger import Backlog, claimed, plan_for, record_plan
from credalsim.sweeps.plan import SweepSource
from credalsim.sweeps.pools import DaskPool, LocalPool, Pool
from credalsim.sweeps.results import Sweep, open_sweep
from credalsim.sweeps.worker import Job
from credalsim.words import counted


def sweep(
    source: SweepSource,
    out: str | PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    retry_failed: bool = False,
    on_progress: Callable[[int, int, int], object] | None = None,
) -> Sweep:
    """Run a sweep file, a bundled sweep or a mapping with the same keys. Runs that `out` already has are skipped.

    It uses local processes, or the Dask cluster at `scheduler`, or any `executor` with that many `workers`.
    `on_progress` is called with the numbers of runs done and planned, and of workers.
    """
    if scheduler is not None and (workers is not None or executor is not None):
        raise SweepError("a cluster has its own workers; give either a scheduler or workers")
    if workers is not None and workers < 1:
        raise SweepError(f"a sweep needs at least one worker, not {workers}")
    folder = Path(out).expanduser()
    plan = plan_for(source, folder)
    with claimed(folder):
        record_plan(plan, folder)
        parts, backlog = Parts(folder), Backlog(plan, folder, retry_failed)
        parts.seal()
        done = plan.runs - len(backlog)
        try:
            if backlog:
                count = min(workers or THREADS, len(backlog))
                pool = DaskPool(scheduler) if scheduler else Pool(executor, count) if executor else LocalPool(count)
                job = Job(
                    plan.template, plan.files.contents, plan.keep, plan.seed, installed_versions(), plan.files.modules
                )
                with closing(pool):
                    for tables in Dispatcher(pool, job, iter(backlog), len(backlog)).results():
                        if tables is not None:
                            parts.append(tables)
                            done += len(tables[RESULTS])
                        if on_progress is not None:
                            on_progress(done, plan.runs, pool.workers)
            parts.seal()
        except BaseException as error:
            with suppress(StoreError):
                parts.seal()
            error.add_note(f"{done:,} of {counted(plan.runs, 'run')} are saved in {folder}; the same command resumes.")
            raise
    return open_sweep(folder)
