"""The data behind a sweep's report: for each measure, its curves, surface, indices, course and table."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from credalsim.errors import QuestionError
from credalsim.experiments.sweeps.results import Sweep
from credalsim.experiments.sweeps.slices import labels_of
from credalsim.plots.parts import curves
from credalsim.plots.parts.palette import SERIES
from credalsim.results.opinions import evenly
from credalsim.viewer.report.values import numbers
from credalsim.words import cut

MOST_MEASURES, MOST_PATHS, MOST_ROWS, MOST_LEVELS = 32, 6, 200, 400
DIGITS = ".5g"


def content(sweep: Sweep, thinning: int) -> dict[str, Any]:
    """The template's variables. Each limit on size is divided by `thinning`."""
    results, points = sweep.results, sweep.planned_points()
    changing = [name for name in sweep.measures if results[name].nunique() > 1]
    wanted = list(dict.fromkeys([*sweep.main_measures, *changing]))
    paths = [path for path in points.columns if points[path].nunique(dropna=False) > 1]
    names, rows = wanted[: MOST_MEASURES // thinning], labels_of(points[: MOST_ROWS // thinning])
    most = MOST_LEVELS // thinning
    measures = []
    for name in names:
        charts = list(_charts(sweep, name, paths[:MOST_PATHS], most))
        measures.append({"name": cut(name), "charts": charts, "rows": _rows(sweep, name, rows)})
    thinned = []
    if len(wanted) > len(names):
        thinned.append(f"Of {len(wanted):,} measures that differ between runs, the first {len(names)} are shown.")
    if len(paths) > MOST_PATHS:
        thinned.append(f"There are curves for the first {MOST_PATHS} of {len(paths)} varied paths.")
    if len(points) > len(rows):
        thinned.append(f"The table has the first {len(rows)} of {len(points):,} points.")
    return {"data": {"measures": measures, "colours": SERIES}, "thinned": thinned}


def _charts(sweep: Sweep, measure: str, paths: list[str], most: int) -> Iterator[dict[str, Any]]:
    # A sweep may lack what each of these needs: a design with indices, two paths, or trajectories.
    with suppress(QuestionError):
        indices = sweep.sensitivity(measure)
        names = curves.index_names(indices)
        indices = indices.sort_values(list(names)[-1])
        bars = [
            {"name": words, "x": numbers(indices[kind], DIGITS), "margin": numbers(indices[f"{kind}_conf"], DIGITS)}
            for kind, words in names.items()
        ]
        note = "Whiskers are 95% confidence intervals."
        yield {"kind": "bars", "title": "Sensitivity", "note": note, "paths": list(indices.index), "bars": bars}
    for path in paths:
        found = sweep.response(measure, path)
        drawn, choice = curves.choose_curves(found.table, curves.MOST_CURVES)
        places = curves.levels(found.table["x"])
        scale = "category" if isinstance(places[0], str) else "log" if curves.is_logarithmic(places) else "linear"
        yield _curves(f"By {path}", f"{found.note} {choice.remark('Curves')}", path, scale, drawn, most)
    with suppress(QuestionError):
        found = sweep.surface(measure)
        grid = curves.as_grid(found.table)
        kept = grid.iloc[evenly(range(len(grid)), most // 4), evenly(range(grid.shape[1]), most // 4)]
        columns, rows = ([v if isinstance(v, str) else f"{v:.5g}" for v in side] for side in (kept.columns, kept.index))
        yield {
            "kind": "surface",
            "title": f"By {found.x} and {found.y}",
            "note": found.note + (f" Shown: {kept.size:,} of {grid.size:,} cells." if kept.size < grid.size else ""),
            **{"x": found.x, "y": found.y, "columns": columns, "rows": rows},
            "cells": [numbers(row, DIGITS) for row in kept.to_numpy()],
        }
    with suppress(QuestionError):
        found = sweep.course(measure, most=curves.MOST_COURSES)
        drawn = curves.choose_curves(found.table.rename(columns={"step": "x"}), curves.MOST_COURSES)[0]
        note = f"The mean of the runs, and the middle 90% of them. {found.note}"
        yield _curves("Over time", note, "step", "linear", drawn, most)


def _curves(title: str, note: str, x: str, scale: str, drawn: Mapping[str, pd.DataFrame], most: int) -> dict[str, Any]:
    longest = max(map(len, drawn.values()))
    kept = {name: rows.iloc[evenly(range(len(rows)), most)] for name, rows in drawn.items()}
    series = [
        {"name": cut(name), "x": rows["x"].tolist(), **{c: numbers(rows[c], DIGITS) for c in ("mean", "low", "high")}}
        for name, rows in kept.items()
    ]
    if longest > most:
        note += f" Shown: {most} of {longest:,} values across."
    return {"kind": "curves", "title": title, "note": note, "x": x, "scale": scale, "series": series}


def _rows(sweep: Sweep, measure: str, labels: "pd.Series[str]") -> list[list[str]]:
    means = sweep.means(measure).set_index("point").loc[labels.index, ["mean", "low", "high", "n", "missing"]]
    return [
        [cut(label, 300) or "the scenario", *("" if pd.isna(value) else f"{value:.5g}" for value in row)]
        for label, row in zip(labels, means.to_numpy(float), strict=True)
    ]
