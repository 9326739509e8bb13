"""Running a sweep."""

import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path

from credalsim._kernels.threads import THREADS
from credalsim.errors import CredalsimWarning, StoreError, SweepError, unknown
from credalsim.experiments.sweeps.dispatch import Dispatcher, PendingRuns
from credalsim.experiments.sweeps.folder import RESULTS, SweepStore
from credalsim.experiments.sweeps.plan import SweepSource
from credalsim.experiments.sweeps.pools import DaskPool, LocalPool, Pool, leave_if_imported_by_a_worker
from credalsim.experiments.sweeps.results import Sweep, open_sweep
from credalsim.experiments.sweeps.resume import manifest_for, plan_for, record_plan
from credalsim.experiments.sweeps.worker import SweepJob
from credalsim.io.disk import claimed
from credalsim.io.manifest import installed_versions
from credalsim.words import counted

ProgressCallback = Callable[[int, int, int], object]


def sweep(
    source: SweepSource,
    out: str | PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    retry_failed: bool = False,
    on_progress: ProgressCallback | None = None,
) -> Sweep:
    """Run one scenario at many points, each with several replicates, and save the results as they come.

    Runs that `out` already has are skipped, so the same call resumes a sweep that was stopped, and extends one that
    has gained points or replicates. A run that fails is a row with its error. The rows are the same to the bit on any
    number of workers. On macOS and Windows, a script must make this call under `if __name__ == "__main__":`.

    Parameters
    ----------
    source
        A sweep file, a bundled sweep's name, or a mapping with a sweep file's keys: `scenario`, `set`, `vary`,
        `points`, `design`, `replicates`, `seed`, `keep`, `show` and `seconds_per_run`.
    out
        The folder for the results.
    workers
        How many local processes to use, or how many workers the `executor` has. By default, one for each core.
    scheduler
        The address of a running Dask scheduler to use instead, such as `tcp://127.0.0.1:8786`.
    executor
        Any other executor to use instead. It is left open.
    retry_failed
        Whether to run again what failed before.
    on_progress
        Called now and then with three numbers: the runs done, the runs planned, and the workers.

    Returns
    -------
    Sweep
        The saved results.

    Raises
    ------
    InputError
        If the sweep, or the scenario at any point, has a mistake. Nothing has been run.
    StoreError
        If `out` is in use, cannot be written, or holds results that cannot be mixed with these.
    SweepError
        If the workers cannot be reached, or cannot do the runs.

    Examples
    --------
    Two agents at 0 and 1 who each move `rate` of the way to their mean end `1 - rate` apart. One thread is enough
    here; without an `executor`, every core is used.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from tempfile import TemporaryDirectory
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> scenario = {"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot"}, "steps": 1}
    >>> plan = {"scenario": scenario, "vary": {"rule.rate": [0.25, 0.5]}}
    >>> with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
    ...     print(credalsim.sweep(plan, folder, executor=thread).results[["rule.rate", "status", "mean_width"]])
       rule.rate status  mean_width
    0       0.25     ok        0.75
    1       0.50     ok        0.50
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
        store = SweepStore(folder)
        pending = PendingRuns(plan, store, retry_failed)
        # The workers come first, so that nothing is written if they cannot start.
        pool = None
        if count := min(workers or THREADS, len(pending)):
            pool = _start_pool(count, scheduler, executor)
            stack.callback(pool.close)
        record_plan(plan, manifest, folder)
        store.seal()
        if pool is not None:
            _run_pending(pending, pool, store, on_progress)
    found = open_sweep(folder)
    # Only the runs can tell which measures there are, since a function gives its own.
    for name in plan.file.show:
        if name not in found.measures:
            warnings.warn(f"show: {unknown('measure', name, found.measures)}", CredalsimWarning, stacklevel=2)
    return found


def _start_pool(workers: int, scheduler: str | None, executor: Executor | None) -> Pool:
    if scheduler:
        return DaskPool(scheduler)
    return LocalPool(workers) if executor is None else Pool(executor, workers)


def _run_pending(pending: PendingRuns, pool: Pool, store: SweepStore, on_progress: ProgressCallback | None) -> None:
    plan, files = pending.plan, pending.plan.files
    done = plan.runs - len(pending)
    limit = plan.file.seconds_per_run
    job = SweepJob(plan.template, files.contents, plan.keep, plan.seed, installed_versions(), files.modules, limit)
    try:
        for tables in Dispatcher(pool, job, pending).results():
            if tables is not None:
                store.append(tables)
                done += len(tables[RESULTS])
            if on_progress is not None:
                on_progress(done, plan.runs, pool.workers)
        store.seal()
    except BaseException as error:
        with suppress(StoreError):
            store.seal()
        saved = f"{done:,} of {counted(plan.runs, 'run')} are saved in {store.folder}"
        error.add_note(f"{saved}; the same command resumes.")
        raise
