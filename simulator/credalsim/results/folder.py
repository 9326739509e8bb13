"""A run as a folder of Parquet files and a manifest."""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from credalsim.errors import QuestionError, StoreError
from credalsim.io.disk import write_atomically
from credalsim.io.files import Files
from credalsim.io.manifest import MANIFEST, Manifest
from credalsim.io.reading import read_parquet
from credalsim.io.staging import current
from credalsim.results import upgrade
from credalsim.results.archive import Archive
from credalsim.results.tables import SCHEMAS, TEXT
from credalsim.scenario.code import code_name
from credalsim.scenario.loader import build_scenario
from credalsim.scenario.saved import read_manifest, saved_document
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.strength.keys import Composed, StrengthBlock, read_strength

PLOT = "bounds.png"
INPUTS = "inputs"
PART_PATTERN = f"part-{'[0-9]' * 6}.parquet"
# Bounds the memory that the Parquet writer takes for a crowd's opinions.
ROWS_PER_GROUP = 20_000
# A run this small also stays in memory, so its tables outlive its folder.
BYTES_IN_MEMORY = 16_000_000
# Our own stamp on a part, so that one run's files are never read as another's.
STAMP = b"credalsim.created"


class FolderArchive(Archive):
    """Each table has a folder, with a file for each part."""

    def __init__(self, folder: Path, manifest: Manifest, resolved: Mapping[str, Any]) -> None:
        self.folder, self.manifest, self.resolved = folder.absolute(), manifest, resolved
        self._in_memory: dict[tuple[str, int], pa.Table] = {}
        self._bytes_written = 0
        self.may_run_code = False

    @classmethod
    def create(cls, folder: Path, scenario: Scenario, manifest: Manifest) -> FolderArchive:
        """Start a run in an empty folder."""
        manifest = manifest.model_copy(update={"implied": scenario.implied})
        resolved, inputs = with_tables_apart(scenario.to_dict())
        for path, table in inputs.items():
            write_atomically(folder / path, table.to_parquet)
        archive = cls(folder, manifest, resolved)
        archive.scenario = scenario
        archive.update()
        return archive

    @classmethod
    def open(cls, folder: Path) -> FolderArchive:
        """Read a saved run's manifest, and none of its tables yet."""
        manifest, resolved = read_manifest(folder)
        return cls(folder, upgrade.listing_acceptance(manifest) if manifest.format_version == 1 else manifest, resolved)

    @cached_property
    def scenario(self) -> Scenario:  # type: ignore[override]
        return build_scenario(saved_document(self.folder, self.manifest, self.resolved), Files(self.folder), {})

    def strength(self) -> StrengthBlock:
        if "scenario" in vars(self):  # already loaded, so its code has been run
            return super().strength()
        block = read_strength(self.resolved["strength"])
        if isinstance(block, Composed) and block.own_code and not self.may_run_code:
            cause = "the strength is code saved with the run, which runs only with --run-code or run_code=True"
            raise QuestionError(cause)
        return block

    def update(self, **changes: Any) -> None:
        manifest = self.manifest.model_copy(update=changes)
        data = {**manifest.model_dump(), "scenario": self.resolved}
        text = json.dumps(data, indent=1, ensure_ascii=False, default=as_json)
        write_atomically(self.folder / MANIFEST, lambda draft: draft.write_text(text, encoding="utf-8"))
        self.manifest = manifest

    def load(self, name: str, number: int) -> pa.Table:
        return self._load(name, number, only_start=False)

    def load_start(self, name: str, number: int) -> pa.Table:
        return self._load(name, number, only_start=True)

    def _load(self, name: str, number: int, only_start: bool) -> pa.Table:
        if (name, number) in self._in_memory:
            return self._in_memory[name, number]
        if self.manifest.format_version == 1 and name == "acceptance":
            return upgrade.acceptance_from(self.load("frameworks", number), self.resolved["semantics"])
        path = current(self.folder, part_name(name, number))
        table = read_parquet(path, only_start=only_start)
        stamp, entry = (table.schema.metadata or {}).get(STAMP), self.manifest.parts[number]
        if (
            stamp != self.manifest.created.encode()
            or "step" not in table.column_names
            or (name in SCHEMAS and not set(table.column_names) <= set(SCHEMAS[name].names))
            or (len(table) != entry.rows[name] and not only_start)
            or (len(table) and not entry.first_step <= table["step"][0].as_py() <= entry.last_step)
        ):
            raise StoreError(f"{path} is not the file that this run wrote; it has been changed or replaced")
        if self.manifest.format_version < 3:
            return upgrade.with_new_columns(name, table, lambda: self.load("summary", number))
        return table

    def _store(self, name: str, number: int, table: pa.Table) -> None:
        stamped = table.replace_schema_metadata({STAMP: self.manifest.created})
        options = {
            "use_dictionary": [field.name for field in table.schema if field.type == TEXT],
            "write_statistics": ["step"],
            "row_group_size": ROWS_PER_GROUP if name == "opinions" else None,
            "write_page_checksum": True,
        }
        path = self.folder / part_name(name, number)
        write_atomically(path, lambda draft: pq.write_table(stamped, draft, **options))
        self._bytes_written += table.nbytes
        self._in_memory[name, number] = table
        if self._bytes_written > BYTES_IN_MEMORY:
            self._in_memory.clear()


def part_name(name: str, number: int) -> str:
    """The path of one part of a table, inside a run's or a sweep's folder."""
    return f"{name}/part-{number:06}.parquet"


def files_of_run(folder: Path, tables: Iterable[str]) -> list[Path]:
    """What a run with these tables writes, and nothing that the user put beside it."""
    patterns = [MANIFEST, PLOT, f"{INPUTS}/table-[0-9]*.parquet", *(f"{name}/{PART_PATTERN}" for name in tables)]
    return [path for pattern in patterns for path in folder.glob(pattern)]


def as_json(value: Any) -> Any:
    """The `default` for `json.dumps`: NumPy's values as Python's."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise StoreError(f"a rule's parameter cannot be saved, because it is a {type(value).__name__}; use numbers or text")


def with_tables_apart(resolved: Mapping[str, Any]) -> tuple[Any, dict[str, pd.DataFrame]]:
    """A resolved scenario with a path in place of each table, and a name in place of any code; and those tables."""
    tables: dict[str, pd.DataFrame] = {}

    def replaced(data: Any) -> Any:
        if isinstance(data, pd.DataFrame):
            path = f"{INPUTS}/table-{len(tables) + 1}.parquet"
            tables[path] = data
            return path
        if isinstance(data, Mapping):
            return {key: replaced(value) for key, value in data.items()}
        if isinstance(data, list):
            return [replaced(item) for item in data]
        return code_name(data) if callable(data) else data

    return replaced(resolved), tables
