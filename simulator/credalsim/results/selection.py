"""The rows of a table that a user asks for, from the shorter form in which some are stored."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import overload

import numpy as np
import pandas as pd
import pyarrow as pa

from credalsim.errors import QuestionError, unknown
from credalsim.results.archive import Archive
from credalsim.results.tables import GROUP_TABLES


@overload
def as_names(given: Sequence[str]) -> Sequence[str]: ...
@overload
def as_names(given: None) -> None: ...
def as_names(given: Sequence[str] | None) -> Sequence[str] | None:
    """A lone name as a list of one, so that it is not taken letter by letter."""
    return [given] if isinstance(given, str) else given


def selected_pieces(
    archive: Archive, name: str, steps: Iterable[int] | None, among: Mapping[str, Sequence[str]]
) -> Iterator[pa.Table]:
    """The rows at some steps and with some values in their text columns, a part at a time."""
    columns, allowed = archive.schema(name).names, {column: as_names(names) for column, names in among.items()}
    for column in allowed:
        if column not in columns:
            raise QuestionError(unknown("column", column, columns))
    if name in GROUP_TABLES and not archive.resolved["by_group"]:
        raise QuestionError("this run has `by_group: false`, so it has no bounds per group")
    if name not in GROUP_TABLES or "group_arguments" in archive.manifest.tables:
        yield from archive.pieces(name, steps, **allowed)
        return
    # A run with one group does not store the same numbers twice.
    group = next(iter(archive.resolved["agents"]))
    if group in allowed.pop("group", [group]):
        for table in archive.pieces(name.removeprefix("group_"), steps, **allowed):
            yield table.append_column("group", pa.repeat(group, len(table))).select(columns)


def at_every_step(by_segment: pd.DataFrame, last_step: int) -> pd.DataFrame:
    """Rows that are stored once for a segment, repeated for each of its steps."""
    steps, starts = np.arange(last_step + 1), by_segment["step"].unique()
    start_of_each = starts[starts.searchsorted(steps, side="right") - 1] if len(starts) else -1
    segments = pd.DataFrame({"step": steps, "segment": start_of_each})
    return segments.merge(by_segment.rename(columns={"step": "segment"})).drop(columns="segment")
