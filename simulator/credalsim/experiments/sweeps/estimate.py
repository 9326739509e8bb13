"""What a sweep would take, from short trials of a few of its points."""

import io
import warnings
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from time import perf_counter

import numpy as np
import pyarrow.parquet as pq

from credalsim._kernels.arrays import Floats
from credalsim.engine.options import new_cache
from credalsim.errors import CredalsimError, CredalsimWarning
from credalsim.experiments.sweeps.dispatch import PendingRuns
from credalsim.experiments.sweeps.folder import SweepStore
from credalsim.experiments.sweeps.outputs import run_and_keep
from credalsim.experiments.sweeps.plan import Plan, SweepSource
from credalsim.experiments.sweeps.resume import manifest_for, plan_for
from credalsim.experiments.sweeps.template import Point
from credalsim.experiments.sweeps.time_limit import OverdueError, within
from credalsim.scenario.streams import replicate_seed
from credalsim.words import counted

POINTS_TRIED, STEPS_TRIED, LONGEST_TRIAL_SECONDS = 5, 20, 0.25
TIME_UNITS = ("hours", 3600), ("minutes", 60)


@dataclass(frozen=True)
class Estimate:
    """What a sweep would take, as `estimate_sweep` finds it. `str()` gives it in words.

    Attributes
    ----------
    points, replicates
        The size of the sweep, which has `points * replicates` runs.
    to_run
        How many of those runs are still to do.
    seconds
        The time that they would take on one worker, without any function under `keep`.
    bytes
        The disk space that they would take.
    failures
        The distinct errors that trial runs ended in.

    Examples
    --------
    >>> import credalsim
    >>> scenario = {"arguments": ["a"], "agents": {"all": {"count": 2}}, "steps": 2}
    >>> print(credalsim.estimate_sweep({"scenario": scenario, "replicates": 3}))  # doctest: +ELLIPSIS
    1 point x 3 replicates = 3 runs, of which 3 are still to run. Every point is valid.
    They would take about ...
    """

    points: int
    replicates: int
    to_run: int
    seconds: float
    bytes: float
    failures: list[str]

    def __str__(self) -> str:
        unit, scale = next((unit for unit in TIME_UNITS if self.seconds > 2 * unit[1]), ("seconds", 1))
        lines = [
            f"{counted(self.points, 'point')} x {counted(self.replicates, 'replicate')} = "
            f"{counted(self.points * self.replicates, 'run')}, of which {self.to_run:,} are still to run. "
            "Every point is valid.",
            *(f"A trial run failed: {cause}" for cause in self.failures),
        ]
        if self.seconds:
            size = f"{max(self.bytes / 1e6, 0.1):,.1f} MB"
            lines.append(f"They would take about {self.seconds / scale:,.1f} {unit} on one worker, and {size} on disk.")
        return "\n".join(lines)


def estimate_sweep(
    source: SweepSource, out: str | PathLike[str] | None = None, *, retry_failed: bool = False
) -> Estimate:
    """Check every point of a sweep, and estimate its time and its disk space. Nothing is written.

    Up to five evenly spaced points are run for a few steps, and the cost per step is extended to the whole run.

    Parameters
    ----------
    source
        A sweep file, a bundled sweep's name, or a mapping with a sweep file's keys.
    out
        The sweep's folder. Runs that it already has are not counted.
    retry_failed
        Whether the runs that failed in `out` count as still to do.

    Returns
    -------
    Estimate
        The numbers of points and runs, the seconds and the bytes.

    Raises
    ------
    InputError
        If the sweep, or the scenario at any point, has a mistake.
    StoreError
        If `out` holds results that cannot be mixed with this sweep's.

    Examples
    --------
    >>> import credalsim
    >>> scenario = {"arguments": ["a"], "agents": {"all": {"count": 2}}}
    >>> estimate = credalsim.estimate_sweep({"scenario": scenario, "vary": {"steps": [1, 2]}, "replicates": 50})
    >>> estimate.points, estimate.to_run, estimate.failures
    (2, 100, [])
    """
    folder = None if out is None else Path(out).expanduser()
    plan = plan_for(source, folder)
    to_run = plan.runs
    if folder is not None:
        manifest_for(plan, folder)
        to_run = len(PendingRuns(plan, SweepStore(folder), retry_failed))
    if not to_run:
        return Estimate(len(plan.points), plan.file.replicates, to_run=0, seconds=0.0, bytes=0.0, failures=[])
    points = list(plan.points.values())
    trials, failures = [], []
    places = {(len(points) - 1) * trial // (POINTS_TRIED - 1) for trial in range(POINTS_TRIED)}
    for place in sorted(places):
        try:
            with warnings.catch_warnings(action="ignore", category=CredalsimWarning):
                trials.append(_trial(plan, points[place]))
        except OverdueError:
            failures.append("its first steps alone took longer than `seconds_per_run`")
        except CredalsimError as error:
            failures.append(str(error))
    seconds, size = (to_run * np.mean(trials, axis=0)).tolist() if trials else (0.0, 0.0)
    return Estimate(len(plan.points), plan.file.replicates, to_run, seconds, size, list(dict.fromkeys(failures)))


def _trial(plan: Plan, point: Point) -> Floats:
    """One run's seconds and bytes, scaled up from a short one if it is long."""
    scenario, cache = plan.template.at(point, replicate_seed(plan.seed, 0), plan.files), new_cache()
    # A user's function may well need the steps that a trial leaves out.
    keep = plan.keep if plan.keep.function is None else plan.keep.model_copy(update={"function": lambda run: 0})

    def timed(steps: int) -> Floats:
        start = perf_counter()
        shortened = scenario.with_settings(stop={**dict(scenario.settings.stop), "at": steps})
        row, tables = within(plan.file.seconds_per_run, lambda: run_and_keep(shortened, keep, cache))
        seconds, file = perf_counter() - start, io.BytesIO()
        for table in tables.values():
            pq.write_table(table, file)
        # A small table's file is mostly overhead, which a part pays only once.
        return np.array([seconds, 8 * len(row) + min(file.tell(), sum(table.nbytes for table in tables.values()))])

    whole = scenario.last_step
    steps = [min(whole, 2), min(whole, STEPS_TRIED)]
    timed(steps[0])  # loads the compiled code
    found = [timed(count) for count in steps]
    while steps[-1] < whole and found[-1][0] < LONGEST_TRIAL_SECONDS:
        steps.append(min(whole, 4 * steps[-1]))
        found.append(timed(steps[-1]))
    onward = (whole - steps[-1]) / max(steps[-1] - steps[0], 1)
    return found[-1] + onward * np.maximum(found[-1] - found[0], 0)
