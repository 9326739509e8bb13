"""What a sweep would take, from short trials of a few of its points."""

import io
import warnings
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from time import perf_counter

import pyarrow.parquet as pq

from credalsim.engine.shelf import Shelf
from credalsim.errors import CredalsimError, CredalsimWarning
from credalsim.experiments.sweeps.outputs import run_and_keep
from credalsim.experiments.sweeps.plan import Plan, SweepSource, replicate_seed
from credalsim.experiments.sweeps.resume import Backlog, manifest_for, plan_for
from credalsim.experiments.sweeps.template import Point
from credalsim.experiments.sweeps.time_limit import OverdueError, within
from credalsim.words import counted

POINTS_TRIED, STEPS_TRIED, LONGEST_TRIAL_SECONDS = 5, 20, 0.25
TIME_UNITS = {"hours": 3600, "minutes": 60}


@dataclass(frozen=True)
class Estimate:
    points: int
    replicates: int
    to_run: int
    seconds: float
    """On one worker, without any function under `keep`."""
    bytes: float
    failures: list[str]
    """Of the trials."""

    def __str__(self) -> str:
        unit, scale = next((item for item in TIME_UNITS.items() if self.seconds > 2 * item[1]), ("seconds", 1))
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
    """Check a sweep, and try a few of its points for a few steps. Nothing is written."""
    folder = None if out is None else Path(out).expanduser()
    plan = plan_for(source, folder)
    to_run = plan.runs
    if folder is not None:
        manifest_for(plan, folder)
        to_run = len(Backlog(plan, folder, retry_failed))
    points, trials, failures = list(plan.points.values()), [], []
    places = {(len(points) - 1) * place // (POINTS_TRIED - 1) for place in range(POINTS_TRIED if to_run else 0)}
    for place in sorted(places):
        try:
            with warnings.catch_warnings(action="ignore", category=CredalsimWarning):
                trials.append(_trial(plan, points[place]))
        except OverdueError:
            failures.append("its first steps alone took longer than `seconds_per_run`")
        except CredalsimError as error:
            failures.append(str(error))
    seconds, size = (to_run * sum(trial[side] for trial in trials) / max(len(trials), 1) for side in (0, 1))
    return Estimate(len(points), plan.replicates, to_run, seconds, size, list(dict.fromkeys(failures)))


def _trial(plan: Plan, point: Point) -> tuple[float, float]:
    """One run's seconds and bytes, scaled up from a short one if it is long."""
    scenario, shelf = plan.template.at(point, replicate_seed(plan.seed, 0), plan.files), Shelf()
    # A user's function may well need the steps that a trial leaves out.
    keep = plan.keep if plan.keep.function is None else plan.keep.model_copy(update={"function": lambda run: 0})

    def timed(steps: int) -> tuple[float, float]:
        start = perf_counter()
        shortened = scenario.with_settings(stop={**dict(scenario.settings.stop), "at": steps})
        row, tables = within(plan.seconds_per_run, lambda: run_and_keep(shortened, keep, shelf))
        seconds, file = perf_counter() - start, io.BytesIO()
        for table in tables.values():
            pq.write_table(table, file)
        # A small table's file is mostly overhead, which a part pays only once.
        return seconds, 8 * len(row) + min(file.tell(), sum(table.nbytes for table in tables.values()))

    whole = scenario.last_step
    steps = [min(whole, 2), min(whole, STEPS_TRIED)]
    timed(steps[0])  # loads the compiled code
    found = [timed(count) for count in steps]
    while steps[-1] < whole and found[-1][0] < LONGEST_TRIAL_SECONDS:
        steps.append(min(whole, 4 * steps[-1]))
        found.append(timed(steps[-1]))
    onward = (whole - steps[-1]) / max(steps[-1] - steps[0], 1)
    seconds, size = (last + onward * max(last - first, 0) for first, last in zip(found[0], found[-1], strict=True))
    return seconds, size
