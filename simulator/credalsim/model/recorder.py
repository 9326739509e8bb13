"""Buffers the steps of a run and hands them to its archive."""

from time import monotonic

from credalsim.core.arrays import Floats
from credalsim.core.credal import transposed
from credalsim.core.density import BINS, density
from credalsim.core.machine.memory import Stock
from credalsim.model.records import Record, tabulate
from credalsim.scenario.scenario import Scenario
from credalsim.store.archive import Archive, MemoryArchive, Part
from credalsim.store.manifest import Kind, Manifest
from credalsim.store.run import Run

OPINIONS_KEPT = 1_000_000
MOST_DENSITIES = 200
ROWS_PER_PART = 50_000
SHORTEST_WAIT, LONGEST_WAIT = 1.0, 30.0


def opinion_stride(steps: int, values_per_step: int) -> int:
    """The smallest stride at which the kept opinions, the last step's included, stay within the budget.

    >>> opinion_stride(99, 10_000), opinion_stride(100, 10_000), opinion_stride(100, 10_000_000)
    (1, 2, 100)
    """
    gaps = max(1, OPINIONS_KEPT // values_per_step - 1)
    return max(1, -(-steps // gaps))


class Recorder:
    def __init__(self, scenario: Scenario, kind: Kind, size: int, first_step: int = 0) -> None:
        """`size` is the number of opinions at the start."""
        assert scenario.seed is not None
        self.archive: Archive = MemoryArchive(scenario, Manifest(kind=kind, seed=scenario.seed))
        self.edited = False
        self._scenario, self._first_step = scenario, first_step
        self._buffer: dict[int, Record] = {}
        self._rows = 0
        self._stock = Stock((scenario.last_step + 1 - first_step) * size)
        self._started = self._flushed = monotonic()

    def add(self, record: Record, credal: Floats) -> None:
        """Log a step. Any step may turn out to be the last, so `credal` must stay as it is until the next."""
        if self._keeps_opinions(record.step, credal):
            record = record._replace(opinions=transposed(credal, self._stock.empty))
        elif self._keeps_density(record.step, credal):
            record = record._replace(density=density(credal))
        self._buffer[record.step] = record
        self._rows += record.rows
        # This one assignment makes the step count, so Ctrl-C never leaves half of one.
        self._latest = record, credal

    @property
    def latest(self) -> Record:
        return self._latest[0]

    def flush_if_due(self) -> None:
        """A kill loses a second or so of a short run. A long run waits longer, so that its files stay few."""
        now = monotonic()
        wait = min(max(SHORTEST_WAIT, (now - self._started) / 20), LONGEST_WAIT)
        if self._buffer and (self._rows >= ROWS_PER_PART or now - self._flushed >= wait):
            self.flush()

    def flush(self) -> None:
        self._hand_over(self.archive, final=False)
        self._buffer, self._rows, self._flushed = {}, 0, monotonic()

    def close(self, stopped_by: str | None = None) -> None:
        """Write what is left, and say whether the run is complete."""
        self._hand_over(self.archive, final=True)
        self.archive.update(complete=stopped_by is None, stopped_by=stopped_by)

    def snapshot(self) -> Run:
        """The run so far, as a complete run in memory that later steps leave alone."""
        step = self.latest.step
        # Its scenario stops here too, and not before.
        scenario = self._scenario.with_settings(steps=max(step, self._scenario.steps), stop={"at": step})
        assert scenario.seed is not None
        manifest = Manifest(kind=self.archive.manifest.kind, seed=scenario.seed, complete=True, edited=self.edited)
        archive = MemoryArchive(scenario, manifest)
        self.archive.copy_into(archive)
        self._hand_over(archive, final=True)
        return Run(archive)

    def _hand_over(self, archive: Archive, final: bool) -> None:
        latest, credal = self._latest
        first = max(archive.manifest.last_step + 1, self._first_step)
        records = [self._buffer[step] for step in range(first, latest.step + 1)]
        lacks_opinions = final and latest.opinions is None and latest.step not in archive.manifest.opinion_steps
        if records:
            if lacks_opinions:
                records[-1] = latest._replace(opinions=transposed(credal))
            archive.append(Part(records[0].step, latest.step, tabulate(records)))
        elif lacks_opinions:
            opinions = latest.era.opinions({latest.step: transposed(credal)})
            archive.append(Part(latest.step, latest.step, {"opinions": opinions}))

    def _keeps_opinions(self, step: int, credal: Floats) -> bool:
        every = self._scenario.settings.keep_opinions
        if every == "auto":
            every = opinion_stride(max(step, self._scenario.steps), credal.size)
        return every == "all" or step % every == 0

    def _keeps_density(self, step: int, credal: Floats) -> bool:
        """As often as fits in as many bytes as the kept opinions take. A count is half as large as an opinion."""
        size = max(len(credal) * BINS // 2, OPINIONS_KEPT // MOST_DENSITIES)
        return not self._first_step and step % opinion_stride(max(step, self._scenario.steps), size) == 0
