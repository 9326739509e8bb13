"""A sweep's results, as users see them."""

import json
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credalsim.credal.tails import Bounding
from credalsim.errors import CredalsimWarning, QuestionError, StoreError, unknown
from credalsim.experiments.sweeps import slices, statistics
from credalsim.experiments.sweeps.designs import Grid, read_design
from credalsim.experiments.sweeps.folder import FAILED, OK, POINTS, RESULTS, Parts, joined, read_manifest
from credalsim.experiments.sweeps.identity import label
from credalsim.experiments.sweeps.outputs import MEASURES
from credalsim.experiments.sweeps.worker import LABELS
from credalsim.io import values
from credalsim.io.blocks import plain
from credalsim.io.opening import read_parquet
from credalsim.notebook import card
from credalsim.results.frames import cached_frame
from credalsim.words import counted

RUN = ["key", "replicate"]
USUAL_MEASURES = ("mean_width", "clusters", "polarisation")
TABLES = ("summary", "arguments", "extensions")

Held = Mapping[str, Any] | None


class Sweep:
    """Each table is read when it is first used. Rows come in the order of the plan, whenever they were run."""

    def __init__(self, folder: Path) -> None:
        self.path, self.manifest = folder, read_manifest(folder)
        self._parts, self._points = Parts(folder.absolute()), read_parquet(folder / POINTS)
        try:
            facts = json.loads(self._points.schema.metadata[b"plan"])
            self.paths: list[str] = facts["paths"]
            self.replicates: int = facts["replicates"]
            self.design = read_design(facts["design"])
            self._given, self._seconds_per_run = facts.get("given"), facts.get("seconds_per_run")
        except (KeyError, TypeError, ValueError) as error:
            raise StoreError(f"{folder / POINTS} is damaged: {error}") from None

    def __repr__(self) -> str:
        return f"<Sweep {self.manifest.name!r}: {self.progress}>"

    def _repr_html_(self) -> str:
        table = self.means(self.main_measures).drop(columns="point")
        lines = [
            self.bounds_remark,
            f"{self.progress}, seed {self.manifest.seed}. Means at the last step, with 95% intervals:",
        ]
        return card(
            f"Sweep {self.manifest.name}", lines, list(table.columns), table.itertuples(index=False), len(table)
        )

    def to_dict(self) -> dict[str, Any]:
        """The keys of a sweep file that gives these runs again. Files that it names are not included."""
        planned = self._points.filter(self._points["planned"])["values"].unique().to_pylist()
        listed = {"set": self.manifest.set, "points": [json.loads(text) for text in planned]}
        plan = listed if self._given is None else {**self._given, "design": plain(self.design)}
        plan["seconds_per_run"] = self._seconds_per_run
        keys = {key: getattr(self.manifest, key) for key in ("name", "seed", "scenario", "keep")}
        return {**keys, **{key: value for key, value in plan.items() if value}, "replicates": self.replicates}

    @cached_property
    def _counts(self) -> tuple[int, int, int]:
        """Of the present plan's runs: how many there are, how many succeeded, and how many failed."""
        planned = self._points.filter(self._points["planned"])["key"].unique()
        statuses = self._parts.statuses(planned.to_pylist(), self.replicates)
        return statuses.size, int(np.count_nonzero(statuses == OK)), int(np.count_nonzero(statuses == FAILED))

    @property
    def complete(self) -> bool:
        """Whether every planned run has a row, even a failed one."""
        return self._counts[0] == sum(self._counts[1:])

    @property
    def failed(self) -> int:
        return self._counts[2]

    @property
    def progress(self) -> str:
        planned, succeeded, failed = self._counts
        done = (
            counted(planned, "run") if self.complete else f"incomplete, with {succeeded + failed:,} of {planned:,} runs"
        )
        return done + (f", of which {failed:,} failed" if failed else "")

    @property
    def bounds_remark(self) -> str:
        """What its runs' bounds are, or nothing if they are the least and the greatest value."""
        keys = {**self.manifest.scenario, **self.manifest.set}
        if varied := [key for key in Bounding._fields if key in self.paths]:
            return f"Bounds and widths depend on the {' and '.join(varied)} at each point."
        return Bounding(*(values.number(keys.get(key, 0)) for key in Bounding._fields)).sentence

    @cached_frame
    def points(self) -> pd.DataFrame:
        """A row for each `point`, with a column per varied path. Those of earlier plans come last."""
        table = self._points.select(["key", "values"]).to_pandas().drop_duplicates("key")
        given = [json.loads(text) for text in table["values"]]
        paths = dict.fromkeys([*self.paths, *(path for point in given for path in point)])
        columns = {path: _column([point.get(path) for point in given]) for path in paths}
        return pd.DataFrame({"point": range(len(given)), **columns, "key": table["key"].to_numpy()})

    @cached_frame
    def results(self) -> pd.DataFrame:
        """One row per run: the varied paths, `replicate`, `seed`, `status`, `error` and the last step's measures."""
        fixed = pa.unify_schemas([LABELS, MEASURES])
        table = joined([fixed.empty_table(), *self._parts.read(RESULTS)])
        own = sorted(set(table.column_names) - set(fixed.names))
        # A run that was retried has a later row.
        return self._labelled(table.select([*fixed.names, *own]).to_pandas().drop_duplicates(RUN, keep="last"))

    def table(self, name: str, **among: Sequence[Any]) -> pd.DataFrame:
        """The kept `summary`, `arguments` or `extensions` of every run, or only some rows, as in `step=[50]`."""
        if name not in TABLES:
            raise QuestionError(unknown("table", name, TABLES))
        if "point" in among:
            among["key"] = self.points["key"][self.points["point"].isin(among.pop("point"))].tolist()
        tables = []
        for table in self._parts.read(name):
            for column, allowed in among.items():
                if column not in table.column_names:
                    raise QuestionError(unknown("column", column, ["point", *table.column_names]))
                table = table.filter(pc.is_in(table[column], pa.array(allowed).cast(table[column].type)))
            tables.append(table)
        if not tables:
            raise QuestionError(f"this sweep has no {name} table; ask for it under `keep`, and run it in a new folder")
        return self._labelled(joined(tables).to_pandas())

    @property
    def measures(self) -> list[str]:
        """The columns of `results` that are outcomes."""
        return [name for name in self.results.columns[len(self.points.columns) + 3 :] if name != "partial"]

    @property
    def main_measures(self) -> list[str]:
        """What is shown unless others are asked for: the sweep's own outcomes, if it has any."""
        own = [name for name in self.measures if name not in MEASURES.names and "[" not in name]
        return own[: len(USUAL_MEASURES)] or list(USUAL_MEASURES)

    def means(self, measures: str | Sequence[str] | None = None, confidence: float = 0.95) -> pd.DataFrame:
        """Per point and measure: the `mean` of `n` replicates, its interval `low` to `high`, and the `missing`."""
        names = self.measures if measures is None else self._checked(measures)
        found = statistics.means(self.results, names, _checked_confidence(confidence))
        return self.points.drop(columns="key").merge(found, on="point")

    def response(self, measure: str, x: str | None = None, *, at: Held = None) -> slices.Slice:
        """A measure against one varied path, with a `series` for each setting of the others that `at` leaves free."""
        return slices.response(self._outcomes(measure), self._setting(at), x)

    def surface(self, measure: str, x: str | None = None, y: str | None = None, *, at: Held = None) -> slices.Slice:
        """A measure's mean over two varied paths."""
        return slices.surface(self._outcomes(measure), self._setting(at), x, y)

    def course(
        self, measure: str | None = None, *, argument: str | None = None, at: Held = None, most: int | None = None
    ) -> slices.Slice:
        """A summary measure, or an argument's opinions, at each step across the replicates of up to `most` points."""
        if not self.manifest.keep["trajectories"]:
            raise QuestionError("this sweep kept only the last step; run it with `keep: {trajectories: true}`")
        setting = self._setting(at)
        labels, note = slices.spread_out(setting, most)
        if argument is None:
            if measure not in MEASURES.names:
                raise QuestionError(unknown("measure of every step", measure, MEASURES.names))
            rows, columns = self.table("summary", point=list(labels.index)), [str(measure)]
        else:
            rows = self.table("arguments", point=list(labels.index), argument=[argument])
            if rows.empty:
                raise QuestionError(unknown("kept argument", argument, self.table("arguments")["argument"].unique()))
            columns = ["lower", "mean", "upper"]
        table, carried = slices.course(rows, columns, labels, self.results)
        return slices.Slice(table, "step", "", " ".join(filter(None, [setting.note, note, carried])))

    def _outcomes(self, measure: str) -> pd.DataFrame:
        return self.means(measure).set_index("point")[["mean", "low", "high", "n", "missing"]]

    def planned_points(self) -> pd.DataFrame:
        """The present plan's points that have run, by `point`, with a column for each varied path."""
        planned = self._points.filter(self._points["planned"])["key"].to_pylist()
        points = self.points[self.points["key"].isin(planned) & self.points["point"].isin(self.results["point"])]
        if points.empty:
            raise QuestionError("no run of this sweep has finished yet")
        return points.set_index("point")[self.paths]

    def _setting(self, at: Held) -> slices.Setting:
        return slices.held(self.planned_points(), isinstance(self.design, Grid), at or {})

    def sensitivity(self, measure: str, confidence: float = 0.95) -> pd.DataFrame:
        """Sobol or Morris indices of a measure's mean over the replicates, with a row per varied path."""
        self._checked(measure)
        if isinstance(self.design, Grid):
            raise QuestionError("sensitivity indices need a sobol or morris design, and this one is a grid")
        rows = self._points.filter(self._points["planned"])
        points = self.points.set_index("key")["point"][rows["key"].to_pylist()]
        planned = self.results[self.results["replicate"] < self.replicates]
        by_point = planned.groupby("point")[measure].agg(["mean", "count"]).reindex(points)
        if lacking := int((by_point["count"] != self.replicates).sum()):
            raise QuestionError(f"the indices need {measure} from every run, and {counted(lacking, 'point')} lack it")
        if by_point["mean"].nunique() == 1 or not np.isfinite(by_point["mean"]).all():
            raise QuestionError(f"{measure} is the same at every point, or infinite at some, so it has no indices")
        shares = np.array(rows["shares"].to_pylist())
        indices = self.design.indices(shares, by_point["mean"].to_numpy(float), _checked_confidence(confidence))
        indices = indices.set_axis(pd.Index(self.paths, name="path"))
        if sentence := self.design.doubt(indices):
            warnings.warn(f"{measure}: {sentence}", CredalsimWarning, stacklevel=2)
        return indices

    def _checked(self, measures: str | Sequence[str]) -> list[str]:
        names = [measures] if isinstance(measures, str) else list(measures)
        for name in set(names) - set(self.measures):
            raise QuestionError(unknown("measure", name, self.measures))
        return names

    def _labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        points = self.points.rename(columns={path: f"{path} (varied)" for path in self.paths if path in rows.columns})
        labelled = points.merge(rows.assign(_order=range(len(rows))), on="key")
        return labelled.sort_values(["point", "replicate", "_order"], ignore_index=True).drop(columns=["key", "_order"])


def _column(cells: Sequence[Any]) -> "pd.Series[Any]":
    """Numbers if they all are, and otherwise as they would be typed. None is where a point leaves the key alone."""
    kinds = {type(cell) for cell in cells} - {type(None)}
    if kinds <= {int, float} or kinds == {bool}:
        return pd.Series(cells)
    return pd.Series([None if cell is None else label(cell) for cell in cells])


def _checked_confidence(confidence: float) -> float:
    if not 0 < confidence < 1:
        raise QuestionError(f"the confidence is a share such as 0.95, not {confidence}")
    return confidence


def open_sweep(folder: str | PathLike[str]) -> Sweep:
    """Open a sweep, even one that is still running. It warns if runs are missing or have failed."""
    found = Sweep(Path(folder).expanduser())
    if found.failed or not found.complete:
        warnings.warn(f"{folder}: {found.progress}", CredalsimWarning, stacklevel=2)
    return found
