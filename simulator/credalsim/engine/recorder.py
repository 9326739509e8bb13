"""Buffers the steps of a run and hands them to its archive."""

from time import monotonic
from typing import Any

import pyarrow as pa

from credalsim._kernels.arrays import Floats
from credalsim.credal.density import BINS, density
from credalsim.credal.intervals import transposed
from credalsim.engine.records import Record, Segment, tabulate
from credalsim.engine.thinning import VALUES_KEPT, Thinning
from credalsim.io.manifest import Manifest
from credalsim.results.archive import Archive, MemoryArchive, Part
from credalsim.results.run import Run
from credalsim.scenario.scenario import Scenario

MOST_DENSITIES = 200
ROWS_PER_PART = 50_000
SHORTEST_WAIT, LONGEST_WAIT = 1.0, 30.0


class Recorder:
    def __init__(self, scenario: Scenario, manifest: Manifest, size: int, first_step: int = 0) -> None:
        """`size` is the number of opinions at the start."""
        self.archive: Archive = MemoryArchive(scenario, manifest)
        self.edited = False
        self._scenario, self._first_step = scenario, first_step
        self._buffer: dict[int, Record] = {}
        self._rows = 0
        self._started = self._flushed = monotonic()
        may_converge = scenario.settings.stop.tolerance is not None
        self._opinions, self._densities = (Thinning(scenario.last_step, may_converge) for _ in range(2))

    def add(self, record: Record, credal: Floats) -> None:
        """Log a step. Any step may turn out to be the last, so `credal` must stay as it is until the next."""
        step, every = record.step, self._scenario.settings.keep_opinions
        if every != "auto":
            keeps_opinions = every == "all" or step % every == 0
        else:
            keeps_opinions = self._opinions.keeps(record, credal.size, lambda: transposed(credal))
        # As often as fits in as many bytes as the kept opinions take. A count is half as large as an opinion.
        density_size = max(len(credal) * BINS // 2, VALUES_KEPT // MOST_DENSITIES)
        if keeps_opinions:
            record = record._replace(opinions=transposed(credal))
        elif not self._first_step and self._densities.keeps(record, density_size, lambda: density(credal)):
            record = record._replace(density=density(credal))
        self._buffer[step] = record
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
        kind, code = self.archive.manifest.kind, self.archive.manifest.code
        manifest = Manifest(kind=kind, seed=scenario.seed, code=code, complete=True, edited=self.edited)
        archive = MemoryArchive(scenario, manifest)
        self.archive.copy_into(archive)
        self._hand_over(archive, final=True)
        return Run(archive)

    def _hand_over(self, archive: Archive, final: bool) -> None:
        latest, credal = self._latest
        first = max(archive.manifest.last_step + 1, self._first_step)
        records = [self._buffer[step] for step in range(first, latest.step + 1)]
        if records:
            if final and latest.opinions is None:
                records[-1] = latest._replace(opinions=transposed(credal))
            archive.append(Part(records[0].step, latest.step, tabulate(records)))
        # Ctrl-C can bring this round twice, and only the reserves' own part starts before the one ahead of it ends.
        parts = archive.manifest.parts
        if final and not (len(parts) > 1 and parts[-1].first_step <= parts[-2].last_step):
            self._hand_over_reserves(archive)

    def _hand_over_reserves(self, archive: Archive) -> None:
        """What was held back in case the run ended early, and the last opinions if they are not there yet."""
        (latest, credal), stored = self._latest, set(archive.manifest.opinion_steps)
        opinions = {step: own for step, own in self._opinions.reserve(latest.step).items() if step not in stored}
        if latest.step not in stored:
            opinions[latest.step] = latest.segment, transposed(credal)
        known = stored | opinions.keys()
        densities = {step: own for step, own in self._densities.reserve(latest.step).items() if step not in known}
        tables = {}
        for name, held in (("opinions", opinions), ("densities", densities)):
            by_segment: dict[Segment, dict[int, Any]] = {}
            for step, (segment, values) in held.items():
                by_segment.setdefault(segment, {})[step] = values
            if by_segment:
                tables[name] = pa.concat_tables(getattr(segment, name)(own) for segment, own in by_segment.items())
        if tables:
            archive.append(Part(min([*opinions, *densities]), latest.step, tables))
