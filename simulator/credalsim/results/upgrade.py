"""Runs saved in an earlier format, brought up to the present one as they are read."""

from collections.abc import Callable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from credalsim.argumentation.catalogue import acceptance
from credalsim.io.manifest import Manifest
from credalsim.results.rebuild import framework_of
from credalsim.results.tables import SCHEMAS


def listing_acceptance(manifest: Manifest) -> Manifest:
    """Format 1 had no such table. It follows from the frameworks, so it is in the parts that they are in."""
    parts = (
        part.model_copy(update={"rows": {**part.rows, "acceptance": 0}}) if "frameworks" in part.rows else part
        for part in manifest.parts
    )
    return manifest.model_copy(update={"parts": tuple(parts)})


def acceptance_from(frameworks: pa.Table, semantics: Sequence[str]) -> pa.Table:
    """Solve the frameworks of a run in format 1 for its acceptance table."""
    rows = []
    for segment in frameworks.to_pylist():
        framework = framework_of(segment)
        for name in semantics:
            for row in acceptance(framework, name, framework.extensions(name)):
                rows.append({"step": segment["step"], **row._asdict()})
    return pa.Table.from_pylist(rows, SCHEMAS["acceptance"])


def with_new_columns(name: str, table: pa.Table, summary: Callable[[], pa.Table]) -> pa.Table:
    """Add the columns that formats 1 and 2 lack. One that does not follow from what they logged is missing.

    `summary` gives the summary table of the same part.
    """
    columns = dict(zip(table.column_names, table.columns, strict=True))
    # Format 1 never cut a list of extensions short.
    columns.setdefault("partial", pa.repeat(False, len(table)))
    if name in ("arguments", "extensions"):
        # Every agent had an opinion on everything.
        sizes = summary()
        columns["holders"] = sizes["agents"].take(pc.index_in(table["step"], sizes["step"]))
    if name in ("arguments", "group_arguments"):
        # One agent who reached no limit left a strength missing, and was not counted.
        columns["score"] = table["strength_mean"]
        columns["unconverged"] = pc.if_else(pc.is_nan(table["strength_mean"]), None, 0)
    schema = SCHEMAS[name]
    return pa.table([columns.get(field.name, pa.nulls(len(table), field.type)) for field in schema], schema=schema)
