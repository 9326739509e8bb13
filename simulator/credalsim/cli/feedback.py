"""What a command says on standard error while it works: a bar on a terminal, and a line now and then in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from credalsim.words import counted

SECONDS_PER_LOG_LINE, SECONDS_PER_REDRAW = 10, 0.1


@contextmanager
def progress(steps: int) -> Iterator[Callable[[int], None]]:
    with _reporter("step") as report:
        yield lambda step: report(step, steps, "")


@contextmanager
def sweep_progress() -> Iterator[Callable[[int, int, int], None]]:
    with _reporter("run") as report:
        yield lambda done, total, workers: report(done, total, f"on {counted(workers, 'worker')}")


@contextmanager
def _reporter(unit: str) -> Iterator[Callable[[int, int, str], None]]:
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # It has no thread of its own, which could be holding a lock when a sweep forks its workers.
    with Progress(
        *columns, console=console, transient=True, auto_refresh=False, disable=not console.is_terminal
    ) as bar:
        task, due = bar.add_task("Preparing", total=None), monotonic()

        def report(done: int, total: int, activity: str) -> None:
            nonlocal due
            if monotonic() >= due or done == total:
                due = monotonic() + (SECONDS_PER_REDRAW if console.is_terminal else SECONDS_PER_LOG_LINE)
                bar.update(task, completed=done, total=total, description=f"Simulating {activity}", refresh=True)
                if not console.is_terminal:
                    print(f"{unit} {done} of {total}{activity and ', '}{activity}", file=sys.stderr)

        yield report
