"""What goes with a run's `constellation` strengths: their notes, and their standard errors."""

import json

import pyarrow as pa

from credalsim.results.archive import Archive
from credalsim.scenario.notes import SUPPORTS_IGNORED

STRENGTH_COLUMNS = ("strength_lower", "strength_upper", "strength_mean")


def strength_notes(archive: Archive) -> list[str]:
    """What a reader must know of a run's strengths: that they are estimates, or that its supports play no part."""
    if archive.resolved["strength"].get("kind") != "constellation":
        return []
    notes = list(filter(None, [archive.sampling.sentence]))
    if any(json.loads(text)["supports"] for text in archive.read("frameworks")["framework"].to_pylist()):
        notes.append(f"{SUPPORTS_IGNORED.capitalize()}.")
    return notes


def with_standard_errors(archive: Archive, table: pa.Table) -> pa.Table:
    """Add a column such as `strength_mean_se` for each column of strengths, if those are estimates."""
    if archive.sampling.samples:
        for name in filter(table.column_names.__contains__, STRENGTH_COLUMNS):
            errors = archive.sampling.standard_error(table[name].to_numpy())
            table = table.append_column(f"{name}_se", pa.array(errors))
    return table
