"""The clock of a long computation: it reports progress, and enforces a time limit."""

import logging
from math import inf
from time import monotonic

from credalsim.errors import TimeLimitError

PROGRESS = logging.getLogger("credalsim.progress")
FIRST_REPORT, REPORT_EVERY = 2.0, 10.0


class Deadline:
    """Times one task, which messages name. The caller counts in `found` how many of `unit` it has met."""

    def __init__(self, task: str, time_limit: float | None = None, unit: str = "sets") -> None:
        self._task, self._unit = task, unit
        self._limit = inf if time_limit is None else time_limit
        self.restart()

    def restart(self) -> None:
        """Start the clock and the count again."""
        self._started, self._next_report = monotonic(), FIRST_REPORT
        self.found = 0

    @property
    def elapsed(self) -> float:
        """The seconds since the start."""
        return monotonic() - self._started

    def check(self) -> None:
        """Report progress if that is due, and raise `TimeLimitError` if the time is up."""
        elapsed = self.elapsed
        if elapsed > self._next_report:
            self._next_report = elapsed + REPORT_EVERY
            PROGRESS.info("Still at %s after %.0f s; %s met: %s", self._task, elapsed, self._unit, f"{self.found:,}")
        if elapsed > self._limit:
            raise TimeLimitError(f"{self._task} took longer than the time limit of {self._limit:g} s")
