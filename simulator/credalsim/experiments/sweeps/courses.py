"""A measure or an argument's bounds at each step, across the replicates of a sweep that kept its trajectories."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from credalsim.errors import QuestionError, unknown
from credalsim.experiments.sweeps.outputs import ARGUMENT_COLUMNS, MEASURES
from credalsim.experiments.sweeps.slices import Selection, Slice, labels_of, sentences
from credalsim.results.opinions import evenly

VERDICTS = ("accepted", "rejected")
OF_AN_ARGUMENT = re.compile(rf"(?P<column>{'|'.join([*ARGUMENT_COLUMNS, *VERDICTS])})\[(?P<argument>.+)\]")

TableReader = Callable[..., pd.DataFrame]
"""As `Sweep.table`."""


def has_course(measure: str) -> bool:
    """Whether a measure is of a kind that is known at every step."""
    return measure in MEASURES.names or OF_AN_ARGUMENT.fullmatch(measure) is not None


def course(
    read: TableReader,
    results: pd.DataFrame,
    selection: Selection,
    measure: str | None,
    argument: str | None,
    most: int | None,
) -> Slice:
    """An argument's lower, mean and upper opinion over time, or else a measure, at up to `most` points."""
    labels, note = _series_of_points(selection, most)
    points, columns = list(labels.index), [str(measure)]
    if argument is not None:
        rows, columns = _argument_rows(read, points, argument), ["lower", "mean", "upper"]
    elif measure in MEASURES.names:
        rows = read("summary", point=points)
    elif match := OF_AN_ARGUMENT.fullmatch(measure or ""):
        rows, column = _argument_rows(read, points, match["argument"]), match["column"]
        source = "verdict" if column in VERDICTS else column
        if source not in rows:
            raise QuestionError(f"this sweep was saved without the arguments' {source}; run it in a new folder")
        rows[measure] = (rows[source] == column if column in VERDICTS else rows[source]).astype(float)
    else:
        raise QuestionError(unknown("measure of every step", measure, MEASURES.names))
    table, carried = _over_runs(rows, columns, labels, results)
    return Slice(table, "step", "", sentences(selection.note, note, carried))


def _argument_rows(read: TableReader, points: list[int], argument: str) -> pd.DataFrame:
    rows = read("arguments", point=points, argument=[argument])
    if rows.empty:
        raise QuestionError(unknown("kept argument", argument, read("arguments")["argument"].unique()))
    return rows


def _series_of_points(selection: Selection, most: int | None) -> tuple[pd.Series[str], str]:
    """The series that each of some points belongs to. Sampled points are pooled."""
    if not selection.is_grid:
        return pd.Series("", selection.points.index), "All sampled points are pooled."
    labels = labels_of(selection.points)
    chosen = labels.iloc[evenly(range(len(labels)), most)]
    return chosen, f"Points: {len(chosen)} of {len(labels):,}, evenly spaced." if len(chosen) < len(labels) else ""


def _over_runs(
    rows: pd.DataFrame, columns: Sequence[str], labels: pd.Series[str], results: pd.DataFrame
) -> tuple[pd.DataFrame, str]:
    """Per `series`, `column` and `step`: the `mean` of `n` runs, and the middle 90% of them from `low` to `high`."""
    ends = results.set_index(["point", "replicate"])["step"]
    steps = np.arange(rows["step"].to_numpy().max(initial=0) + 1)
    tables, stops_early = [], False
    for series, own in rows.groupby(rows["point"].map(labels), sort=False):
        for column in columns:
            wide = own.pivot(index="step", columns=["point", "replicate"], values=column)
            last = ends[wide.columns].to_numpy(int)
            # Leaving a run out once it has converged would shift the mean toward those that go on.
            grid = wide.reindex(steps).to_numpy(float)[np.minimum(steps[:, None], last), np.arange(len(last))]
            runs = pd.DataFrame(grid)
            stops_early |= last.min() < steps[-1]
            low, high = (runs.quantile(share, axis=1) for share in (0.05, 0.95))
            table = {"mean": runs.mean(axis=1), "low": low, "high": high, "n": runs.count(axis=1)}
            tables.append(pd.DataFrame({"series": series, "column": column, "step": steps, **table}))
    if not tables:
        raise QuestionError("no run at these points has succeeded")
    return pd.concat(tables, ignore_index=True), "A run that stops early keeps its last value." if stops_early else ""
