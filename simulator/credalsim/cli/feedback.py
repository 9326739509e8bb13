"""What a command says on standard error while it works."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

SECONDS_PER_LOG_LINE = 10


@contextmanager
def progress(steps: int) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, and a line now and then in a log."""
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Preparing", total=steps)
        next_line = monotonic()

        def on_step(step: int) -> None:
            nonlocal next_line
            if console.is_terminal:
                bar.update(task, completed=step, description="Simulating")
            elif monotonic() >= next_line or step == steps:
                next_line = monotonic() + SECONDS_PER_LOG_LINE
                print(f"step {step} of {steps}", file=sys.stderr)

        yield on_step
