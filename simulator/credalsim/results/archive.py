"""Where a run's tables are kept: a sequence of parts, each covering some steps."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from credalsim.argumentation.strength.constellation.sampled import Sampling
from credalsim.credal.bounding import Bounding
from credalsim.errors import QuestionError, unknown
from credalsim.io.manifest import Manifest, PartEntry
from credalsim.results.tables import SCHEMAS
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.strength.keys import StrengthBlock, sampling_of


class Part(NamedTuple):
    """The rows of some consecutive steps, by table. Each table has a `step` column."""

    first_step: int
    last_step: int
    tables: Mapping[str, pa.Table]


class Archive(ABC):
    """A run's manifest, scenario and tables.

    A part counts only once the manifest lists it, so a run stopped at any moment is whole up to there.
    """

    manifest: Manifest
    scenario: Scenario
    resolved: Mapping[str, Any]
    """The scenario as plain keys, which is cheaper to consult than the scenario is to load."""

    @abstractmethod
    def load(self, name: str, number: int) -> pa.Table:
        """One table of one part."""

    def load_start(self, name: str, number: int) -> pa.Table:
        """As many of its first rows as are cheap to get."""
        return self.load(name, number)

    @abstractmethod
    def _store(self, name: str, number: int, table: pa.Table) -> None: ...

    def strength(self) -> StrengthBlock:
        """The strength semantics, for explanations."""
        return self.scenario.settings.strength

    @property
    def bounding(self) -> Bounding:
        """How the run's bounds were taken."""
        return Bounding(self.resolved["trim"], self.resolved["coalition"])

    @property
    def sampling(self) -> Sampling:
        """Whether the run's strengths are estimates."""
        return sampling_of(self.resolved["strength"])

    def schema(self, name: str) -> pa.Schema:
        """The columns of a standard table, or of any other that was appended."""
        if name in SCHEMAS:
            return SCHEMAS[name]
        if name not in self.manifest.tables:
            raise QuestionError(unknown("table", name, [*SCHEMAS, *self.manifest.tables]))
        return next(self.pieces(name)).schema.remove_metadata()

    def update(self, **changes: Any) -> None:
        """Change fields of the manifest."""
        self.manifest = self.manifest.model_copy(update=changes)

    def append(self, part: Part) -> None:
        """Add the next steps. A table that is not in `SCHEMAS` has the columns and types of its first part."""
        tables = {}
        for name, table in part.tables.items():
            if name not in SCHEMAS and name not in self.manifest.tables:
                if "step" not in table.column_names:
                    raise ValueError(f"the table {name!r} has no `step` column")
                tables[name] = table  # even if empty, since nothing else records its columns
            elif len(table):
                tables[name] = table if name in SCHEMAS else table.cast(self.schema(name))
        rows = {name: len(table) for name, table in tables.items()}
        entry = PartEntry(first_step=part.first_step, last_step=part.last_step, rows=rows)
        for name, table in tables.items():
            self._store(name, len(self.manifest.parts), table)
        kept = tables["opinions"]["step"].unique().to_pylist() if "opinions" in tables else []
        opinion_steps = tuple(sorted([*self.manifest.opinion_steps, *kept]))
        self.update(parts=(*self.manifest.parts, entry), opinion_steps=opinion_steps)

    def copy_into(self, other: Archive) -> None:
        """Append every part to another archive."""
        for number, entry in enumerate(self.manifest.parts):
            other.append(Part(entry.first_step, entry.last_step, {n: self.load(n, number) for n in entry.rows}))

    def read(self, name: str, steps: Iterable[int] | None = None, **among: Sequence[str]) -> pa.Table:
        """A table's rows at some steps, and with some values in its text columns. Only those are held."""
        return pa.concat_tables([self.schema(name).empty_table(), *self.pieces(name, steps, **among)])

    def pieces(self, name: str, steps: Iterable[int] | None = None, **among: Sequence[str]) -> Iterator[pa.Table]:
        """The same rows, a part at a time."""
        wanted = None if steps is None else sorted(steps)
        filters = {column: pa.array(allowed, pa.string()) for column, allowed in among.items()}
        if wanted is not None:
            filters["step"] = pa.array(wanted, pa.int64())
        for number in self.parts_with(name, wanted):
            table = self.load(name, number)
            for column, allowed in filters.items():
                matches = pc.is_in(table[column], allowed)
                table = table if pc.all(matches).as_py() else table.filter(matches)
            yield table

    def parts_with(self, name: str, steps: list[int] | None) -> Iterator[int]:
        """The numbers of the parts in which a table may have rows of some ascending steps."""
        for number, entry in enumerate(self.manifest.parts):
            if name in entry.rows and (steps is None or _overlaps(entry, steps)):
                yield number


def _overlaps(entry: PartEntry, steps: list[int]) -> bool:
    return bisect_left(steps, entry.first_step) < bisect_left(steps, entry.last_step + 1)


class MemoryArchive(Archive):
    """The archive of a run that has no folder."""

    def __init__(self, scenario: Scenario, manifest: Manifest) -> None:
        self.scenario, self.manifest = scenario, manifest
        self._tables: dict[tuple[str, int], pa.Table] = {}

    @cached_property
    def resolved(self) -> Mapping[str, Any]:  # type: ignore[override]
        return self.scenario.to_dict()

    def load(self, name: str, number: int) -> pa.Table:
        return self._tables[name, number]

    def _store(self, name: str, number: int, table: pa.Table) -> None:
        self._tables[name, number] = table
