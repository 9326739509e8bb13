"""A sweep on disk. Batches go to a journal as they come, which is sealed into Parquet parts when it has grown."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from credalsim.errors import StoreError
from credalsim.experiments.sweeps import journal
from credalsim.io.disk import write_atomically, writing_to
from credalsim.io.reading import read_parquet, reading_manifest
from credalsim.results.folder import PART_PATTERN, part_name

FORMAT, FORMAT_VERSION = "credalsim-sweep", 2
MANIFEST, POINTS, RESULTS = "sweep.json", "points.parquet", "results"
NOT_RUN, OK, FAILED = range(3)
# A column by which each table is known.
IDENTIFYING_COLUMNS = {
    "extensions": "semantics",
    "arguments": "argument",
    RESULTS: "seed",
    "summary": "mean_width",
    "positions": "dispute",
}
JOURNAL_BYTES = 16_000_000


class SweepManifest(BaseModel):
    """A sweep's name and description, and all that must be the same for two runs to belong in one folder."""

    model_config = ConfigDict(frozen=True)

    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    name: str
    description: str = ""
    seed: int
    versions: dict[str, str]
    scenario: Any
    set: dict[str, Any]
    keep: dict[str, Any]
    inputs: dict[str, str]
    code: dict[str, str] = {}


def read_manifest(folder: Path) -> SweepManifest:
    """Read a sweep's manifest, in any format up to the present one."""
    with reading_manifest(folder / MANIFEST, "sweep", FORMAT_VERSION) as data:
        if data["format_version"] == 1:
            # Its runs followed the papers, which its scenario had no need to say.
            data["scenario"] = {**data["scenario"], "preset": "papers"}
        return SweepManifest.model_validate(data)


def write_parquet(path: Path, table: pa.Table) -> None:
    """Write a table atomically, with checksums."""
    write_atomically(path, lambda draft: pq.write_table(table, draft, write_page_checksum=True))


def concat(tables: Sequence[pa.Table]) -> pa.Table:
    """Tables end to end. They may differ in columns, since a batch has only those that its own runs gave."""
    return pa.concat_tables(tables, promote_options="permissive")


class SweepStore:
    """A sweep's tables, in numbered parts. Part n counts once `results` has it; until then, journal n has its rows."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._number = self._count_parts()

    def read(self, name: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """One table, a part at a time. It may be read while a sweep is writing."""
        number = 0
        while True:
            content = b""
            with suppress(FileNotFoundError):
                # Read first, because a writer deletes a journal only after it has sealed it.
                content = self._journal(number).read_bytes()
            if not self._part(RESULTS, number).exists():
                break
            if name == RESULTS or name in self._others(number):
                yield self._checked(name, number, columns)
            number += 1
        if number < self._number:
            raise StoreError(f"{self._part(RESULTS, number)} is missing")
        if tables := [batch[name] for batch in journal.batches(content) if name in batch]:
            yield concat(tables) if columns is None else concat(tables).select(columns)

    def statuses(self, keys: Sequence[str], replicates: int) -> NDArray[np.int8]:
        """Some points x their first replicates: NOT_RUN, OK or FAILED, by each run's latest row."""
        wanted, found = pa.array(keys, pa.string()), np.full((len(keys), replicates), NOT_RUN, np.int8)
        for table in self.read(RESULTS, ["key", "seed", "replicate", "status"]):
            table = table.filter(pc.and_(pc.is_in(table["key"], wanted), pc.less(table["replicate"], replicates)))
            cells = pc.index_in(table["key"], wanted).to_numpy(), table["replicate"].to_numpy()
            found[cells] = np.where(pc.equal(table["status"], "ok").to_numpy(), OK, FAILED)
        return found

    def append(self, tables: Mapping[str, pa.Table]) -> None:
        """Add a batch to the journal."""
        with writing_to(self.folder):
            size = journal.append(self._journal(self._number), tables)
        if size > JOURNAL_BYTES:
            self.seal()

    def seal(self) -> None:
        """Turn the journal into the next part."""
        path = self._journal(self._number)
        with writing_to(self.folder):
            batches = list(journal.batches(path.read_bytes())) if path.exists() else []
            others = sorted({name for batch in batches for name in batch} - {RESULTS})
            names = [*others, RESULTS] if batches else []
            for name in names:
                table = concat([batch[name] for batch in batches if name in batch])
                table = table.replace_schema_metadata({"tables": json.dumps(others)})
                write_parquet(self._part(name, self._number), table)
            self._number = self._count_parts()
            for left in self.folder.glob("journal-*.bin"):
                left.unlink()

    def _checked(self, name: str, number: int, columns: Sequence[str] | None) -> pa.Table:
        table = read_parquet(self._part(name, number), columns)
        has = set(table.column_names)
        if not has >= {"key", IDENTIFYING_COLUMNS[name]} or (name == "summary" and "status" in has):
            raise StoreError(f"{self._part(name, number)} is not the file that this sweep wrote; it has been replaced")
        return table

    def _others(self, number: int) -> list[str]:
        """The tables that a part has beside its results."""
        return list(json.loads(self._checked(RESULTS, number, ["key", "seed"]).schema.metadata[b"tables"]))

    def _count_parts(self) -> int:
        paths = (self.folder / RESULTS).glob(PART_PATTERN)
        return 1 + max((int(path.stem.removeprefix("part-")) for path in paths), default=-1)

    def _part(self, name: str, number: int) -> Path:
        return self.folder / part_name(name, number)

    def _journal(self, number: int) -> Path:
        return self.folder / f"journal-{number:06}.bin"
