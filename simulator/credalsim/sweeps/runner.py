"""Running a sweep, or saying what that would take."""

import io
import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from time import perf_counter

import pyarrow.parquet as pq

from credalsim.core.compiled import THREADS
from credalsim.errors import CredalsimError, CredalsimWarning, StoreError, SweepError
from credalsim.model.shelf import Shelf
from credalsim.store.manifest import installed_versions
from credalsim.sweeps.dispatch import Dispatcher
from credalsim.sweeps.folder import RESULTS, Parts
from credalsim.sweeps.keeping import run_and_keep
from credalsim.sweeps.ledger import Backlog, claimed, earlier_manifest, manifest_for, record_plan
from credalsim.sweeps.plan import Plan, SweepSource, read_plan, replicate_seed
from credalsim.sweeps.pools import DaskPool, LocalPool, Pool
from credalsim.sweeps.results import Sweep, open_sweep
from credalsim.sweeps.worker import Job
from credalsim.words import counted

POINTS_TRIED, STEPS_TRIED, SECONDS_TRIED = 5, 20, 1.0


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
    plan = _plan_for(source, folder)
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


def _plan_for(source: SweepSource, folder: Path | None) -> Plan:
    earlier = None if folder is None else earlier_manifest(folder)
    return read_plan(source, None if earlier is None else earlier.seed)


@dataclass(frozen=True)
class Estimate:
    points: int
    replicates: int
    to_run: int
    seconds: float
    """On one worker."""
    bytes: float

    def __str__(self) -> str:
        planned = self.points * self.replicates
        units = next(
            (scale, name)
            for scale, name in ((3600, "hours"), (60, "minutes"), (1, "seconds"))
            if self.seconds > 2 * scale or scale == 1
        )
        return (
            f"{counted(self.points, 'point')} x {counted(self.replicates, 'replicate')} = {counted(planned, 'run')}, "
            f"of which {self.to_run:,} are still to run. Every point is valid.\n"
            f"They would take about {self.seconds / units[0]:,.1f} {units[1]} on one worker, "
            f"and {self.bytes / 1e6:,.1f} MB on disk."
        )


def estimate_sweep(
    source: SweepSource, out: str | PathLike[str] | None = None, *, retry_failed: bool = False
) -> Estimate:
    """Check a sweep, and try a few of its points for a few steps. Nothing is written."""
    folder = None if out is None else Path(out).expanduser()
    plan = _plan_for(source, folder)
    to_run = plan.runs
    if folder is not None:
        manifest_for(plan, folder)
        to_run = len(Backlog(plan, folder, retry_failed))
    points = list(plan.points.values())
    chosen = (
        sorted({(len(points) - 1) * place // (POINTS_TRIED - 1) for place in range(POINTS_TRIED)}) if to_run else []
    )
    trials = []
    for place in chosen:
        # A run that fails would be a failed row, and is no reason to withhold the estimate.
        with suppress(CredalsimError), warnings.catch_warnings(action="ignore", category=CredalsimWarning):
            trials.append(_trial(plan, points[place]))
    seconds, size = (to_run * sum(trial[side] for trial in trials) / max(len(trials), 1) for side in (0, 1))
    return Estimate(len(points), plan.replicates, to_run, seconds, size)


def _trial(plan: Plan, point: dict[str, object]) -> tuple[float, float]:
    """One run's seconds and bytes, scaled up from a short one if it is long."""
    scenario, shelf = plan.template.at(point, replicate_seed(plan.seed, 0), plan.files), Shelf()
    whole = min(scenario.steps, scenario.steps if scenario.settings.stop.at is None else scenario.settings.stop.at)

    def timed(steps: int) -> tuple[float, float]:
        start = perf_counter()
        kept = run_and_keep(
            scenario.with_settings(stop={**dict(scenario.settings.stop), "at": steps}), plan.keep, shelf
        )
        seconds, file = perf_counter() - start, io.BytesIO()
        for table in kept.tables.values() if plan.keep.trajectories else ():
            pq.write_table(table, file)
        small_tables = 0 if plan.keep.trajectories else sum(table.nbytes for table in kept.tables.values())
        return seconds, 8 * len(kept.row) + file.tell() + small_tables

    timed(min(whole, 2))  # loads the compiled code
    steps = [min(whole, 2), min(whole, STEPS_TRIED)]
    found = [timed(count) for count in steps]
    while steps[-1] < whole and found[-1][0] < SECONDS_TRIED / 4:
        steps.append(min(whole, 4 * steps[-1]))
        found.append(timed(steps[-1]))
    onward = (whole - steps[-1]) / max(steps[-1] - steps[0], 1)
    seconds, size = (last + onward * max(last - first, 0) for first, last in zip(found[0], found[-1], strict=True))
    return seconds, size
