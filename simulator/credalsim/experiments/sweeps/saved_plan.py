"""A sweep's latest plan and all its points, read back from its folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from credalsim.errors import StoreError
from credalsim.experiments.sweeps.designs import read_design
from credalsim.experiments.sweeps.folder import POINTS, SweepManifest
from credalsim.experiments.sweeps.identity import label
from credalsim.io.blocks import plain
from credalsim.io.reading import read_parquet


class SavedPlan:
    """What `resume.record_plan` wrote. `rows` has the design's rows, which may repeat a point."""

    def __init__(self, folder: Path) -> None:
        self._table = read_parquet(folder / POINTS)
        try:
            facts = json.loads(self._table.schema.metadata[b"plan"])
            self.rows = self._table.filter(self._table["planned"])
            self.paths: list[str] = facts["paths"]
            self.replicates: int = facts["replicates"]
            self.design = read_design(facts["design"])
            self.show: list[str] = facts.get("show", [])
            self._given, self._seconds_per_run = facts.get("given"), facts.get("seconds_per_run")
        except (KeyError, TypeError, ValueError) as error:
            raise StoreError(f"{folder / POINTS} is damaged: {error}") from None

    def every_point(self) -> dict[str, dict[str, Any]]:
        """Each point's values by its key, with those of earlier plans last."""
        return dict(
            zip(self._table["key"].to_pylist(), map(json.loads, self._table["values"].to_pylist()), strict=True)
        )

    def points_table(self) -> pd.DataFrame:
        """A row for each of those, with its number as `point`, a column per varied path, and its `key`."""
        points = self.every_point()
        paths = dict.fromkeys([*self.paths, *(path for point in points.values() for path in point)])
        columns = {path: _column([point.get(path) for point in points.values()]) for path in paths}
        return pd.DataFrame({"point": range(len(points)), **columns, "key": list(points)})

    def as_file(self, manifest: SweepManifest) -> dict[str, Any]:
        """The keys of a sweep file that has this plan."""
        if self._given is None:
            keys = {"set": manifest.set, "points": list(map(json.loads, self.rows["values"].unique().to_pylist()))}
        else:
            keys = {**self._given, "design": plain(self.design)}
        keys |= {"seconds_per_run": self._seconds_per_run, "show": self.show}
        return {
            "name": manifest.name,
            **({"description": manifest.description} if manifest.description else {}),
            **{key: getattr(manifest, key) for key in ("seed", "scenario", "keep")},
            **{key: value for key, value in keys.items() if value},
            "replicates": self.replicates,
        }


def _column(cells: Sequence[Any]) -> pd.Series[Any]:
    """Numbers if they all are, and otherwise as they would be typed. None is where a point leaves the key alone."""
    kinds = {type(cell) for cell in cells} - {type(None)}
    if kinds <= {int, float} or kinds == {bool}:
        return pd.Series(cells)
    return pd.Series([None if cell is None else label(cell) for cell in cells])
