"""Buffers what the observers log, and writes it to the run's archive many steps at a time."""

import copy
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from time import monotonic
from typing import Self

import pyarrow as pa

from credalsim.engine.observers.base import Columns, Observer, Record
from credalsim.engine.state import State
from credalsim.io.manifest import Manifest
from credalsim.results.archive import Archive, MemoryArchive, Part
from credalsim.results.run import Run
from credalsim.results.tables import SCHEMAS
from credalsim.scenario.scenario import Scenario

ROWS_PER_PART = 50_000
SHORTEST_WAIT, LONGEST_WAIT = 1.0, 30.0


class Recorder:
    """The log of one run.

    Attributes
    ----------
    archive
        In memory, unless it is replaced before the first flush.
    edited
        Whether agents were changed by hand, which a rerun would not repeat.
    """

    def __init__(self, spec: Scenario, manifest: Manifest, observers: Sequence[Observer]) -> None:
        self.archive: Archive = MemoryArchive(spec, manifest)
        self.edited = False
        self._spec = spec
        self._observers = {observer.name: observer for observer in observers if observer.is_needed}
        self._buffer: list[Record] = []
        self._rows = 0
        self._started = self._flushed = monotonic()
        self._parts_before_closing: int | None = None

    def observe(self, state: State) -> None:
        """Log a step."""
        found = {}
        for name, observer in self._observers.items():
            if (observation := observer.observe(state)) is not None:
                found[name] = observation
                self._rows += observer.size(observation)
        record = Record(state.step, state.segment, found)
        self._buffer.append(record)
        # This one assignment makes the step count, so Ctrl-C never leaves half of one.
        self.latest: Record = record

    def latest_columns(self, name: str) -> Columns:
        """The latest step's part of a table that has rows at every step, or none in a segment."""
        step, segment, observations = self.latest
        if name not in observations:
            return {column: [] for column in SCHEMAS[name].names}
        return self._observers[name].columns(segment, [step], [observations[name]])

    def flush_if_due(self) -> None:
        """A kill loses a second or so of a short run. A long run waits longer, so that its files stay few."""
        now = monotonic()
        wait = min(max(SHORTEST_WAIT, (now - self._started) / 20), LONGEST_WAIT)
        if self._buffer and (self._rows >= ROWS_PER_PART or now - self._flushed >= wait):
            self.flush()

    def flush(self) -> None:
        """Write the buffered steps."""
        self._write(self.archive, self._unwritten(self.archive))
        self._buffer, self._rows = [], 0
        self._flushed = monotonic()

    def close(self, stopped_by: str | None = None) -> None:
        """Write what is left, and say whether the run is complete. Ctrl-C can bring this round twice."""
        parts = len(self.archive.manifest.parts)
        if self._parts_before_closing in (None, parts):
            self._parts_before_closing = parts
            self._write_last_part(self.archive)
        self.archive.update(complete=stopped_by is None, stopped_by=stopped_by)

    def to_run(self) -> Run:
        """The run so far, as a complete run in memory that later steps leave alone."""
        step, earlier = self.latest.step, self.archive.manifest
        # Its scenario stops here too, and not before.
        spec = self._spec.with_settings(steps=max(step, self._spec.steps), stop={"at": step})
        manifest = Manifest(kind=earlier.kind, seed=earlier.seed, code=earlier.code, complete=True, edited=self.edited)
        archive = MemoryArchive(spec, manifest)
        self.archive.copy_into(archive)
        self._write_last_part(archive)
        return Run(archive)

    def copy(self, spec: Scenario) -> Self:
        """A log in memory with the same steps, which goes on by itself as that of `spec`."""
        other = copy.copy(self)
        other._spec = spec
        blank = self.archive.manifest.model_copy(update={"parts": (), "opinion_steps": ()})
        other.archive = MemoryArchive(spec, blank)
        self.archive.copy_into(other.archive)
        other._observers = copy.deepcopy(self._observers, {id(self._spec): spec})
        other._buffer = list(self._buffer)
        return other

    def _unwritten(self, archive: Archive) -> list[Record]:
        written = archive.manifest.last_step
        return [record for record in self._buffer if written < record.step <= self.latest.step]

    def _write_last_part(self, archive: Archive) -> None:
        held_back = [record for observer in self._observers.values() for record in observer.held_back(self.latest.step)]
        self._write(archive, sorted([*self._unwritten(archive), *held_back], key=attrgetter("step")))

    def _write(self, archive: Archive, records: Sequence[Record]) -> None:
        tables: Mapping[str, pa.Table] = {
            name: self._tabulate(name, own)
            for name in self._observers
            if (own := [record for record in records if name in record.observations])
        }
        if tables:
            archive.append(Part(records[0].step, self.latest.step, tables))

    def _tabulate(self, name: str, records: Sequence[Record]) -> pa.Table:
        observer, tables = self._observers[name], []
        for _, alike in groupby(records, key=lambda record: observer.alike(record.segment)):
            steps, segments, observations = zip(*alike, strict=True)
            tables.append(observer.table(segments[0], steps, [own[name] for own in observations]))
        return pa.concat_tables(tables)
