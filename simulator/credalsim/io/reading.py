"""Reading a folder's manifest and tables, with errors that name the cause."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from credalsim.errors import StoreError


@contextmanager
def reading_manifest(path: Path, kind: str, newest: int) -> Iterator[dict[str, Any]]:
    """Its data, if it is that of a run or a sweep that we can read. Trouble in the body counts as damage too."""
    folder = path.parent
    if not folder.exists():
        raise StoreError(f"there is no folder {folder}")
    if not path.is_file():
        raise StoreError(f"{folder} is not a {kind}: it has no {path.name}")
    try:
        data = json.loads(path.read_bytes())
        if not isinstance(data, dict) or data.get("format") != f"credalsim-{kind}":
            raise StoreError(f"{folder} is not a {kind}: its {path.name} is not credalsim's")
        if data["format_version"] > newest:
            cause = f"{folder} has format version {data['format_version']}, and this credalsim reads up to {newest}"
            raise StoreError(f"{cause}; upgrade credalsim to open it")
        yield data
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StoreError(f"{path} is damaged: {error}") from None


def read_parquet(path: Path, columns: Sequence[str] | None = None, *, only_start: bool = False) -> pa.Table:
    """A file's table, or only its first row group, with its checksums verified; or StoreError."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            if file.num_row_groups <= 1:
                return file.read(columns, use_threads=False)
            # Read at once, a crowd's opinions would take three times their size in memory.
            groups = range(1 if only_start else file.num_row_groups)
            return pa.concat_tables(file.read_row_group(group, columns, use_threads=False) for group in groups)
    except (OSError, pa.ArrowException) as error:
        raise StoreError(f"{path} is missing or damaged: {error}") from None
