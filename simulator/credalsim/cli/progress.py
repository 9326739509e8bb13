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
def reporter(unit: str) -> Iterator[Callable[..., None]]:
    """Give a function to call with how many steps or runs are done, their total and, for a sweep, its workers."""
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # It has no thread of its own, which could be holding a lock when a sweep forks its workers.
    bar = Progress(*columns, console=console, transient=True, auto_refresh=False, disable=not console.is_terminal)
    with bar:
        task, due = bar.add_task("Preparing", total=None), monotonic()

        def report(done: int, total: int, workers: int | None = None) -> None:
            nonlocal due
            if monotonic() >= due or done == total:
                due = monotonic() + (SECONDS_PER_REDRAW if console.is_terminal else SECONDS_PER_LOG_LINE)
                where = "" if workers is None else f"on {counted(workers, 'worker')}"
                bar.update(task, completed=done, total=total, description=f"Simulating {where}", refresh=True)
                if not console.is_terminal:
                    line = f"{unit} {done} of {total}"
                    print(f"{line}, {where}" if where else line, file=sys.stderr)

        yield report
