"""A sweep's results reduced to means, curves and surfaces: the numbers behind its figures."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from credalsim.errors import QuestionError, unknown
from credalsim.experiments.statistics import mean_with_interval
from credalsim.experiments.sweeps.identity import canonical, label, respelled
from credalsim.words import counted, listed, rounded_apart

UNSET = "as in the scenario"
ONE_RUN = "One run at each point, so there is no confidence interval."
MOST_BINS, POINTS_PER_BIN = 10, 8


class Slice(NamedTuple):
    """The numbers behind a figure of a sweep, from `Sweep.response`, `Sweep.surface` or `Sweep.course`.

    Attributes
    ----------
    table
        The numbers. The method that made it lists the columns.
    x, y
        What runs across and what runs up: a varied path, `step`, or nothing.
    note
        Sentences on how to read the table, and on what it leaves out.

    Examples
    --------
    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from tempfile import TemporaryDirectory
    >>> import credalsim
    >>> plan = {"scenario": {"arguments": ["a"], "agents": {"all": {"count": 2}}}, "vary": {"steps": [1, 2]}}
    >>> with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
    ...     curve = credalsim.sweep(plan, folder, executor=thread).response("mean_width")
    >>> curve.x, curve.note
    ('steps', 'One run at each point, so there is no confidence interval.')
    """

    table: pd.DataFrame
    x: str
    y: str
    note: str


class Selection(NamedTuple):
    """Some points, with a column for each path that differs among them."""

    points: pd.DataFrame
    is_grid: bool
    note: str


def means(results: pd.DataFrame, measures: Sequence[str], confidence: float) -> pd.DataFrame:
    """Per point and measure, with Student's t interval. A failed run or a NaN counts as missing."""
    long = results.melt("point", list(measures), var_name="measure", value_name="_value").astype({"_value": float})
    groups = long.groupby(["point", "measure"], sort=False)["_value"]
    table = mean_with_interval(groups, confidence)
    return table.assign(missing=groups.size() - table["n"]).reset_index()


def contrasts(
    results: pd.DataFrame, points: pd.DataFrame, against: Mapping[str, Any], measures: Sequence[str], confidence: float
) -> pd.DataFrame:
    """Each point less its `reference`, which has the values in `against` and is otherwise the same, by replicate."""
    if not against:
        raise QuestionError("name the setting to compare with, such as {'rationality': 'report'}")
    is_reference = points.index.isin(select(points, True, against).points.index)
    others = _independent_paths(points, list(against))
    settings = points[others].apply(_as_typed).assign(_all="").reset_index()
    pairs = settings[~is_reference].merge(settings[is_reference].rename(columns={"point": "reference"}))
    if pairs.empty:
        raise QuestionError(f"no two points differ in {listed(list(against))} alone")
    long = results.melt(["point", "replicate"], list(measures), "measure", "_value").astype({"_value": float})
    references = long.rename(columns={"point": "reference", "_value": "_reference"})
    paired = pairs[["point", "reference"]].merge(long).merge(references)
    differences = paired["_value"] - paired["_reference"]
    groups = differences.groupby([paired[key] for key in ("point", "reference", "measure")], sort=False)
    return mean_with_interval(groups, confidence).rename(columns={"mean": "difference"}).reset_index()


def select(points: pd.DataFrame, is_grid: bool, at: Mapping[str, Any]) -> Selection:
    """The points whose paths have the values in `at`."""
    chosen = []
    for path, value in at.items():
        typed, wanted = _as_typed(points[_checked_path(path, points)]), label(canonical(value))
        # As it was typed, it may be an id.
        wanted = wanted if (typed == wanted).any() else label(canonical(respelled(value)))
        if not (typed == wanted).any():
            raise QuestionError(f"no point has {path} = {wanted}; its values are {listed(list(typed.unique()))}")
        points = points[typed == wanted]
        chosen.append(f"{path} = {wanted}")
    note = f"At {', '.join(chosen)}." if chosen else ""
    return Selection(points[[path for path in points if points[path].nunique(dropna=False) > 1]], is_grid, note)


def response(outcomes: pd.DataFrame, selection: Selection, x: str | None) -> Slice:
    """One measure's `outcomes` by point, as curves against a path."""
    points = selection.points
    (x,) = _axis_paths(points, x)
    rows = outcomes.loc[points.index].assign(x=_axis_values(points[x]))
    if selection.is_grid:
        table = rows.assign(series=labels_of(points[_independent_paths(points, [x])]))
        note = "Means over the replicates, with 95% confidence intervals."
        note = note if table["n"].max() > 1 else ONE_RUN
    else:
        groups = rows.assign(x=_binned(rows["x"], len(rows) // POINTS_PER_BIN)).groupby("x", sort=False)["mean"]
        spread = {"low": groups.quantile(0.05), "high": groups.quantile(0.95), "n": groups.count()}
        table = pd.DataFrame({"mean": groups.mean(), **spread}).reset_index().assign(series="")
        note = "Sampled points in bins, over all values of the other paths: their mean, and the middle 90% of them."
    table = table.sort_values("x", kind="stable") if _is_numeric(points[x]) else table
    columns = ["series", "x", "mean", "low", "high", "n"]
    return Slice(table[columns].reset_index(drop=True), x, "", sentences(note, selection.note, _missing_note(rows)))


def surface(outcomes: pd.DataFrame, selection: Selection, x: str | None, y: str | None) -> Slice:
    """One measure's `outcomes` by point, as cells over two paths."""
    points = selection.points
    x, y = _axis_paths(points, x, y)
    held = ""
    if selection.is_grid and (others := _independent_paths(points, [x, y])):
        labels = labels_of(points[others])
        points, held = points[labels == labels.iloc[0]], f"At {labels.iloc[0]}."
    rows = outcomes.loc[points.index].assign(x=_axis_values(points[x]), y=_axis_values(points[y]))
    if selection.is_grid:
        widest = (rows["high"] - rows["mean"]).max()
        margins = f", with 95% margins of up to {widest:.2g}" if widest > 0 else ""
        note = f"Means over the replicates{margins}." if rows["n"].max() > 1 else ONE_RUN
    else:
        bins = int(np.sqrt(len(rows) / POINTS_PER_BIN))
        # The points in a bin are not independent, so they give no interval.
        rows = rows.assign(x=_binned(rows["x"], bins), y=_binned(rows["y"], bins), low=np.nan, high=np.nan)
        note = "Means of the sampled points in each cell, over all values of the other paths."
    table = rows.groupby(["x", "y"], sort=False).agg({"mean": "mean", "n": "sum", "low": "first", "high": "first"})
    return Slice(table.reset_index(), x, y, sentences(note, held, selection.note, _missing_note(rows)))


def _checked_path(path: str, points: pd.DataFrame) -> str:
    if path not in points:
        raise QuestionError(unknown("varied path", path, points.columns))
    return path


def _axis_paths(points: pd.DataFrame, *given: str | None) -> list[str]:
    """By default, the paths of numbers that have the most values."""
    named = [_checked_path(path, points) for path in given if path is not None]
    spare: list[str] = [path for path in points.columns if path not in named]
    preference = {path: (not _is_numeric(column), -column.nunique()) for path, column in points.items()}
    spare.sort(key=preference.__getitem__)
    if len(set(named)) + len(spare) < len(given) or len(set(named)) < len(named):
        wanted = f"{len(given)} different varied paths" if len(given) > 1 else "a varied path"
        raise QuestionError(f"this needs {wanted}, and these points vary {listed(list(points.columns)) or 'none'}")
    return [spare.pop(0) if path is None else path for path in given]


def _independent_paths(points: pd.DataFrame, taken: list[str]) -> list[str]:
    """The other paths, less those that only move in step with the ones taken."""
    groups = points.groupby(taken, dropna=False)
    return [path for path in points.columns if path not in taken and groups[path].nunique(dropna=False).max() > 1]


def _is_numeric(column: pd.Series[Any]) -> bool:
    return column.dtype.kind in "if" and not column.isna().any()


def _axis_values(column: pd.Series[Any]) -> pd.Series[Any]:
    return column if _is_numeric(column) else _as_typed(column)


def _as_typed(column: pd.Series[Any]) -> pd.Series[str]:
    return column.map(lambda value: UNSET if pd.isna(value) else label(canonical(value)))


def labels_of(points: pd.DataFrame) -> pd.Series[str]:
    """As in "epsilon 0.2, count 50": a path is cut to its last key where that is enough."""
    ends = [path.rpartition(".")[2] for path in points.columns]
    parts = [
        _rounded(points[path]).map(partial(_with_key, end if ends.count(end) == 1 and not end.isdecimal() else path))
        for path, end in zip(points.columns, ends, strict=True)
    ]
    return pd.Series([", ".join(row) for row in zip(*parts, strict=True)] if parts else "", points.index)


def _rounded(column: pd.Series[Any]) -> pd.Series[str]:
    if column.dtype.kind != "f":
        return _as_typed(column)
    texts = rounded_apart(column.dropna())
    return column.map(lambda value: texts.get(value, UNSET))


def _with_key(key: str, value: str) -> str:
    """A keyword speaks for itself."""
    return value if value[:1].isalpha() and value not in ("true", "false", UNSET) else f"{key} {value}"


def _binned(values: pd.Series[Any], bins: int) -> pd.Series[Any]:
    """Each number as the mean of its bin. The bins hold about as many points each."""
    if not _is_numeric(values) or values.nunique() <= MOST_BINS:
        return values
    return values.groupby(pd.qcut(values, min(max(bins, 2), MOST_BINS), False, duplicates="drop")).transform("mean")


def _missing_note(rows: pd.DataFrame) -> str:
    missing = int(rows["missing"].sum())
    return f"Left out, as failed or without this measure: {counted(missing, 'run')}." if missing else ""


def sentences(*parts: str) -> str:
    """Join the sentences that are not empty."""
    return " ".join(filter(None, parts))
