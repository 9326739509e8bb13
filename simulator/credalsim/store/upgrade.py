"""Runs saved in an earlier format, brought up to the present one as they are read."""

import json
from collections.abc import Sequence

import pyarrow as pa

from credalsim.core.catalogue import acceptance
from credalsim.core.framework import Framework
from credalsim.store.manifest import Manifest
from credalsim.store.tables import SCHEMAS


def listing_acceptance(manifest: Manifest) -> Manifest:
    """Format 1 had no such table. It follows from the frameworks, so it is in the parts that they are in."""
    parts = (
        part.model_copy(update={"rows": {**part.rows, "acceptance": 0}}) if "frameworks" in part.rows else part
        for part in manifest.parts
    )
    return manifest.model_copy(update={"parts": tuple(parts)})


def acceptance_from(frameworks: pa.Table, semantics: Sequence[str]) -> pa.Table:
    rows = []
    for era in frameworks.to_pylist():
        framework = Framework(**json.loads(era["framework"]))
        for name in semantics:
            rows += [
                {"step": era["step"], **row._asdict()}
                for row in acceptance(framework, name, framework.extensions(name))
            ]
    return pa.Table.from_pylist(rows, SCHEMAS["acceptance"])


def with_new_columns(name: str, table: pa.Table) -> pa.Table:
    """Format 1 never cut a list of extensions short, and did not count repairs by argument."""
    for position, field in enumerate(SCHEMAS[name]):
        if field.name not in table.column_names:
            value = pa.scalar(False if field.name == "partial" else None, field.type)
            table = table.add_column(position, field, pa.repeat(value, len(table)))
    return table
