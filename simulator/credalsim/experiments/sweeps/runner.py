"""Running a sweep."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path

from credalsim._kernels.compiled import THREADS
from credalsim.errors import StoreError, SweepError
from credalsim.experiments.sweeps.dispatch import Dispatcher
from credalsim.experiments.sweeps.folder import RESULTS, Parts
from credalsim.experiments.sweeps.plan import Plan, SweepSource
from credalsim.experiments.sweeps.pools import DaskPool, LocalPool, Pool, leave_if_imported_by_a_worker
from credalsim.experiments.sweeps.results import Sweep, open_sweep
from credalsim.experiments.sweeps.resume import Backlog, manifest_for, plan_for, record_plan
from credalsim.experiments.sweeps.worker import Job
from credalsim.io.disk import claimed
from credalsim.io.manifest import installed_versions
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

    Parameters
    ----------
    source
        The sweep.
    out
        Its folder.
    workers
        How many local processes to use, or how many workers the `executor` has. By default, one for each core.
    scheduler
        The address of a Dask cluster to use instead.
    executor
        Any other executor to use instead.
    retry_failed
        Whether to run again what failed before.
    on_progress
        Called with the numbers of runs done and planned, and of workers.

    Returns
    -------
    Sweep
    """
    leave_if_imported_by_a_worker()
    if scheduler is not None and (workers is not None or executor is not None):
        raise SweepError("a cluster has its own workers; give either a scheduler or workers")
    if workers is not None and workers < 1:
        raise SweepError(f"a sweep needs at least one worker, not {workers}")
    folder = Path(out).expanduser()
    plan = plan_for(source, folder)
    with claimed(folder, "sweep"), ExitStack() as stack:
        manifest = manifest_for(plan, folder)
        parts, backlog = Parts(folder), Backlog(plan, folder, retry_failed)
        # The workers come first, so that nothing is written if they cannot start.
        pool = None
        if count := min(workers or THREADS, len(backlog)):
            pool = DaskPool(scheduler) if scheduler else Pool(executor, count) if executor else LocalPool(count)
            stack.callback(pool.close)
        record_plan(plan, manifest, folder)
        parts.seal()
        if pool is not None:
            _work_through(backlog, plan, pool, parts, folder, on_progress)
    return open_sweep(folder)


def _work_through(
    backlog: Backlog,
    plan: Plan,
    pool: Pool,
    parts: Parts,
    folder: Path,
    on_progress: Callable[[int, int, int], object] | None,
) -> None:
    files, done = plan.files, plan.runs - len(backlog)
    job = Job(
        plan.template, files.contents, plan.keep, plan.seed, installed_versions(), files.modules, plan.seconds_per_run
    )
    try:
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
