"""A sweep's results, as users see them."""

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
from numpy.typing import NDArray

from credalsim.credal.bounding import Bounding
from credalsim.errors import CredalsimWarning, QuestionError, unknown
from credalsim.experiments.sweeps import courses, slices
from credalsim.experiments.sweeps.designs import Grid
from credalsim.experiments.sweeps.folder import FAILED, NOT_RUN, RESULTS, SweepStore, concat, read_manifest
from credalsim.experiments.sweeps.outputs import MEASURES
from credalsim.experiments.sweeps.saved_plan import SavedPlan
from credalsim.experiments.sweeps.sensitivity import sensitivity_indices
from credalsim.experiments.sweeps.slices import Slice
from credalsim.experiments.sweeps.worker import LABELS
from credalsim.io import values
from credalsim.notebook import card
from credalsim.results.frames import cached_frame
from credalsim.results.tables import SWEEP_TABLES
from credalsim.scenario.notes import note_on_strengths
from credalsim.words import counted

RUN_COLUMNS = ["key", "replicate"]
USUAL_MEASURES = ("mean_width", "clusters", "polarisation")

PathValues = Mapping[str, Any] | None


class Sweep:
    """The results of a sweep, as `sweep` and `open_sweep` return them.

    Each table is read from the folder when it is first used. Rows come in the order of the plan, whenever they were
    run.

    Parameters
    ----------
    folder
        The sweep's folder.

    Attributes
    ----------
    path
        That folder.
    manifest
        Its `name`, `description`, `seed`, library `versions`, `scenario`, `set` and `keep`.
    paths
        The dotted paths that the present plan varies.
    replicates
        How many runs the present plan has at each point.
    design
        How the points were chosen. Its `kind` is `grid`, `latin-hypercube`, `sobol` or `morris`.

    Examples
    --------
    Two agents at 0 and 1 who each move `rate` of the way to their mean are `(1 - rate) ** steps` apart.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from tempfile import TemporaryDirectory
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> scenario = {"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot"}}
    >>> plan = {"scenario": scenario, "vary": {"rule.rate": [0.25, 0.5], "steps": [1, 2]}, "keep": "trajectories"}
    >>> folder = TemporaryDirectory()
    >>> with ThreadPoolExecutor(1) as thread:
    ...     sweep = credalsim.sweep(plan, folder.name, executor=thread)
    >>> sweep.means("mean_width")[["rule.rate", "steps", "mean"]]
       rule.rate  steps    mean
    0       0.25      1  0.7500
    1       0.25      2  0.5625
    2       0.50      1  0.5000
    3       0.50      2  0.2500
    >>> sweep.response("mean_width", "rule.rate", at={"steps": 2}).table["mean"].tolist()
    [0.5625, 0.25]
    >>> sweep.course("mean_width", at={"rule.rate": 0.5, "steps": 2}).table["mean"].tolist()
    [1.0, 0.5, 0.25]
    >>> sweep.table("arguments", point=[3], step=[2])["lower"].tolist()
    [0.375]
    >>> folder.cleanup()
    """

    def __init__(self, folder: Path) -> None:
        self.path, self.manifest = folder, read_manifest(folder)
        self._store, self._plan = SweepStore(folder.absolute()), SavedPlan(folder)
        self.paths, self.replicates, self.design = self._plan.paths, self._plan.replicates, self._plan.design

    def __repr__(self) -> str:
        return f"<Sweep {self.manifest.name!r}: {self.progress}>"

    def _repr_html_(self) -> str:
        table = self.means(self.main_measures).drop(columns="point")
        progress = f"{self.progress}, seed {self.manifest.seed}. Means at the last step, with 95% intervals:"
        title, lines = f"Sweep {self.manifest.name}", [self.manifest.description, self.bounds_remark, progress]
        return card(title, lines, list(table.columns), table.itertuples(index=False), len(table))

    def to_dict(self) -> dict[str, Any]:
        """The keys of a sweep file that gives these runs again.

        Returns
        -------
        dict
            To pass to `sweep`. Files that it names are not included.
        """
        return self._plan.as_file(self.manifest)

    @cached_property
    def _statuses(self) -> NDArray[np.int8]:
        """The present plan's points x replicates."""
        return self._store.statuses(self._plan.rows["key"].unique().to_pylist(), self.replicates)

    @property
    def complete(self) -> bool:
        """Whether every planned run has a row, even a failed one."""
        return NOT_RUN not in self._statuses

    @property
    def failed(self) -> int:
        """How many of the planned runs have failed."""
        return int(np.count_nonzero(self._statuses == FAILED))

    @property
    def progress(self) -> str:
        """How far the sweep has got, in words."""
        planned, finished = self._statuses.size, np.count_nonzero(self._statuses != NOT_RUN)
        done = counted(planned, "run") if self.complete else f"incomplete, with {finished:,} of {planned:,} runs"
        return f"{done}, of which {self.failed:,} failed" if self.failed else done

    @property
    def bounds_remark(self) -> str:
        """What its runs' bounds are, unless the least and the greatest value, and any caveat on their strengths."""
        keys = {**self.manifest.scenario, **self.manifest.set}
        strengths = note_on_strengths(keys, self._plan.every_point().values())
        if varied := [key for key in Bounding._fields if key in self.paths]:
            bounds = f"Bounds and widths depend on the {' and '.join(varied)} at each point."
        else:
            bounds = Bounding(*(values.number(keys.get(key, 0)) for key in Bounding._fields)).sentence
        return f"{bounds} {strengths}".strip()

    @cached_frame
    def points(self) -> pd.DataFrame:
        """A row for each `point`, with a column per varied path. Those of earlier plans come last."""
        return self._plan.points_table()

    @cached_frame
    def results(self) -> pd.DataFrame:
        """One row per run: the varied paths, `replicate`, `seed`, `status`, `error` and the last step's measures."""
        fixed = pa.unify_schemas([LABELS, MEASURES])
        table = concat([fixed.empty_table(), *self._store.read(RESULTS)])
        own = sorted(set(table.column_names) - set(fixed.names))
        # A run that was retried has a later row.
        return self._labelled(table.select([*fixed.names, *own]).to_pandas().drop_duplicates(RUN_COLUMNS, keep="last"))

    def table(self, name: str, **among: Sequence[Any]) -> pd.DataFrame:
        """A table that the sweep kept of every run, or some of its rows.

        Parameters
        ----------
        name
            `summary`, `arguments`, `extensions` or `positions`.
        **among
            For any column, or for `point`, the values to keep, as in `step=[50]`. Only those rows are held in memory.

        Returns
        -------
        pandas.DataFrame
            The columns of a run's table of that name, after `point`, the varied paths and `replicate`.

        Raises
        ------
        QuestionError
            If the table was not asked for under `keep`, or has no such column.
        """
        if name not in SWEEP_TABLES:
            raise QuestionError(unknown("table", name, SWEEP_TABLES))
        among = {column: [allowed] if np.isscalar(allowed) else allowed for column, allowed in among.items()}
        if "point" in among:
            among["key"] = self.points["key"][self.points["point"].isin(among.pop("point"))].tolist()
        tables = []
        for table in self._store.read(name):
            for column, allowed in among.items():
                if column not in table.column_names:
                    raise QuestionError(unknown("column", column, ["point", *table.column_names]))
                table = table.filter(pc.is_in(table[column], pa.array(allowed).cast(table[column].type)))
            tables.append(table)
        if not tables:
            raise QuestionError(f"this sweep has no {name} table; ask for it under `keep`, and run it in a new folder")
        return self._labelled(concat(tables).to_pandas())

    @property
    def measures(self) -> list[str]:
        """The columns of `results` that are outcomes."""
        after_labels = self.results.columns[list(self.results.columns).index(LABELS.names[-1]) + 1 :]
        return [name for name in after_labels if name != "partial"]

    @property
    def main_measures(self) -> list[str]:
        """What is shown unless others are asked for: those under `show`, or else its own outcomes, or else shares."""
        if chosen := [name for name in self._plan.show if name in self.measures]:
            return chosen
        own = [name for name in self.measures if name not in MEASURES.names and "[" not in name]
        shares = [name for name in self.measures if name.startswith("share[")]
        return (own or shares)[: len(USUAL_MEASURES)] or list(USUAL_MEASURES)

    def means(self, measures: str | Sequence[str] | None = None, confidence: float = 0.95) -> pd.DataFrame:
        """The mean of each measure over the replicates at each point, with Student's t interval.

        The interval is `mean ± t * s / sqrt(n)`, where `s` is the sample standard deviation, and `t` is the
        `(1 + confidence) / 2` quantile with `n - 1` degrees of freedom. With one replicate it is NaN.

        Parameters
        ----------
        measures
            One or more of `measures`. By default, all.
        confidence
            The level of the interval.

        Returns
        -------
        pandas.DataFrame
            A row per `point` and `measure`, with the varied paths, the `mean` of `n` replicates, the interval from
            `low` to `high`, and how many runs are `missing` because they failed or gave NaN.

        Raises
        ------
        QuestionError
            If a measure is unknown, or `confidence` is not between 0 and 1.
        """
        names = self.measures if measures is None else self._checked(measures)
        found = slices.means(self.results, names, confidence)
        return self.points.drop(columns="key").merge(found, on="point")

    def contrast(
        self, against: Mapping[str, Any], measures: str | Sequence[str] | None = None, confidence: float = 0.95
    ) -> pd.DataFrame:
        """The paired difference between each point and a reference point, with Student's t interval.

        A replicate has the same seed at every point, so this is often far sharper than comparing two `means`.

        Parameters
        ----------
        against
            Values of some varied paths, such as `{"rationality": "report"}`. A point's reference has those values,
            and is otherwise the same.
        measures
            One or more of `measures`. By default, all.
        confidence
            The level of the interval.

        Returns
        -------
        pandas.DataFrame
            A row per `point` and `measure`, with the varied paths, the `reference` point, the mean `difference` from
            it over `n` pairs of runs, and the interval from `low` to `high`.

        Raises
        ------
        QuestionError
            If a measure or a path is unknown, or no two points differ in those paths alone.
        """
        names = self.measures if measures is None else self._checked(measures)
        found = slices.contrasts(self.results, self.planned_points(), against, names, confidence)
        return self.points.drop(columns="key").merge(found, on="point")

    def response(self, measure: str, x: str | None = None, *, at: PathValues = None) -> Slice:
        """A measure against one varied path: the numbers that `plot_response` draws.

        Parameters
        ----------
        measure
            One of `measures`.
        x
            The path. By default, the numeric one with the most values.
        at
            Values at which to hold some of the varied paths.

        Returns
        -------
        Slice
            Its table has `series`, `x`, `mean`, `low`, `high` and `n`. On a grid there is a series for each setting of
            the other paths, and `low` to `high` is the 95% confidence interval. Sampled points are put in bins, and
            `low` to `high` is the middle 90% of a bin's points.

        Raises
        ------
        QuestionError
            If the measure or a path is unknown, no point has the values in `at`, or no path is left to vary.
        """
        return slices.response(self._outcomes(measure), self._select(at), x)

    def surface(self, measure: str, x: str | None = None, y: str | None = None, *, at: PathValues = None) -> Slice:
        """A measure's mean over two varied paths: the numbers that `plot_heatmap` draws.

        Parameters
        ----------
        measure
            One of `measures`.
        x, y
            The paths. By default, the numeric ones with the most values.
        at
            Values at which to hold other paths. On a grid, any that are still free are held at their first values.

        Returns
        -------
        Slice
            Its table has `x`, `y`, the `mean` of `n` runs, and its 95% confidence interval from `low` to `high`.
            Sampled points are put in bins, which have no interval.

        Raises
        ------
        QuestionError
            If the measure or a path is unknown, no point has the values in `at`, or fewer than two paths vary.
        """
        return slices.surface(self._outcomes(measure), self._select(at), x, y)

    def course(
        self, measure: str | None = None, *, argument: str | None = None, at: PathValues = None, most: int | None = None
    ) -> Slice:
        """A measure at each step, across the replicates: the numbers that `plot_replicates` draws.

        A run that stops early keeps its last value.

        Parameters
        ----------
        measure
            A column of a run's `summary`, or a measure of a kept argument, such as `polarisation[A]`.
        argument
            An argument whose `lower`, `mean` and `upper` opinion to give instead.
        at
            Values at which to hold some of the varied paths.
        most
            On a grid, the most points to give, evenly spaced. Sampled points are pooled.

        Returns
        -------
        Slice
            Its table has a row per `series`, `column` and `step`, with the `mean` of `n` runs, and the middle 90% of
            them from `low` to `high`.

        Raises
        ------
        QuestionError
            If the sweep kept no trajectories, or not this measure or argument.
        """
        if not self.manifest.keep["trajectories"]:
            raise QuestionError("this sweep kept only the last step; run it with `keep: {trajectories: true}`")
        return courses.course(self.table, self.results, self._select(at), measure, argument, most)

    def _outcomes(self, measure: str) -> pd.DataFrame:
        return self.means(measure).set_index("point")[["mean", "low", "high", "n", "missing"]]

    def planned_points(self) -> pd.DataFrame:
        """The present plan's points that have run.

        Returns
        -------
        pandas.DataFrame
            Indexed by `point`, with a column for each varied path.

        Raises
        ------
        QuestionError
            If no run has finished.
        """
        is_planned = self.points["key"].isin(self._plan.rows["key"].to_pylist())
        points = self.points[is_planned & self.points["point"].isin(self.results["point"])]
        if points.empty:
            raise QuestionError("no run of this sweep has finished yet")
        return points.set_index("point")[self.paths]

    def _select(self, at: PathValues) -> slices.Selection:
        return slices.select(self.planned_points(), isinstance(self.design, Grid), at or {})

    def sensitivity(self, measure: str, confidence: float = 0.95) -> pd.DataFrame:
        """How much each varied path moves a measure's mean over the replicates, as SALib computes it.

        It warns if a Sobol index's margin is above both 0.1 and half the index.

        Parameters
        ----------
        measure
            One of `measures`.
        confidence
            The level of the margins, which are in the columns that end in `_conf`.

        Returns
        -------
        pandas.DataFrame
            A row per path. A Sobol design gives shares of the variance: `S1` for the path alone, and `ST` with its
            interactions. A Morris design gives the elementary effects' mean `mu`, mean size `mu_star` and standard
            deviation `sigma`, per whole range of the path.

        Raises
        ------
        QuestionError
            If the design is neither of those, any run lacks the measure, or it is constant or infinite.
        """
        self._checked(measure)
        indices = sensitivity_indices(self._plan, self.points, self.results, measure, confidence)
        if sentence := self.design.warning_about(indices):
            warnings.warn(f"{measure}: {sentence}", CredalsimWarning, stacklevel=2)
        return indices

    def _checked(self, measures: str | Sequence[str]) -> list[str]:
        names = [measures] if isinstance(measures, str) else list(measures)
        if absent := [name for name in names if name not in self.measures]:
            raise QuestionError(unknown("measure", absent[0], self.measures))
        return names

    def _labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        points = self.points.rename(columns={path: f"{path} (varied)" for path in self.paths if path in rows.columns})
        labelled = points.merge(rows.assign(_order=range(len(rows))), on="key")
        return labelled.sort_values(["point", "replicate", "_order"], ignore_index=True).drop(columns=["key", "_order"])


def open_sweep(folder: str | PathLike[str]) -> Sweep:
    """Open a saved sweep, even one that is still running. It warns if runs are missing or have failed.

    None of the sweep's code is run.

    Parameters
    ----------
    folder
        The folder that `sweep` wrote.

    Returns
    -------
    Sweep
        Its results.

    Raises
    ------
    StoreError
        If the folder holds no sweep, a damaged one, or one in a newer format.

    Examples
    --------
    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from tempfile import TemporaryDirectory
    >>> import credalsim
    >>> plan = {"scenario": {"arguments": ["a"], "agents": {"all": {"count": 2}}, "steps": 1}, "replicates": 3}
    >>> with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
    ...     _ = credalsim.sweep(plan, folder, executor=thread)
    ...     print(credalsim.open_sweep(folder).progress)
    3 runs
    """
    found = Sweep(Path(folder).expanduser())
    if found.failed or not found.complete:
        warnings.warn(f"{folder}: {found.progress}", CredalsimWarning, stacklevel=2)
    return found
