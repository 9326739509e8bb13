"""The figures of a sweep. The sweep itself works out their numbers."""

from collections.abc import Iterator, Mapping
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from credalsim.errors import QuestionError
from credalsim.plots.parts import marks
from credalsim.plots.parts.labels import Label, label_ends
from credalsim.plots.parts.palette import GREY, INK, SERIES, argument_colours, shaded
from credalsim.plots.parts.series import (
    MOST_COURSES,
    MOST_CURVES,
    as_grid,
    index_names,
    is_logarithmic,
    levels,
    some_curves,
)
from credalsim.plots.parts.style import SIZE, SMALL, caption, drawing, grid, inches, legend_below, name_axes, name_ticks
from credalsim.results.run import Run

if TYPE_CHECKING:
    from credalsim.experiments.sweeps.results import Sweep

MOST_CELLS_NUMBERED, MOST_TICKS = 120, 12

Held = Mapping[str, Any] | None


def plot_response(
    sweep: "Sweep", measure: str | None = None, x: str | None = None, *, at: Held = None, ax: Axes | None = None
) -> Axes:
    """A measure against one varied path, with a curve for each setting of the others. `at` holds some of those."""
    measure = _measure(sweep, measure)
    found = sweep.response(measure, x, at=at)
    curves, choice = some_curves(found.table, MOST_CURVES)
    places, labels = levels(found.table["x"]), []
    with drawing(ax) as axes:
        for (name, rows), colour, (offset, _) in zip(curves.items(), SERIES, marks.bars(len(curves)), strict=False):
            mean, low, high = (rows[column].to_numpy() for column in ("mean", "low", "high"))
            if isinstance(places[0], str):
                across = rows["x"].map(places.index).to_numpy() + offset / 2
                axes.errorbar(across, mean, [mean - low, high - mean], fmt="o", color=colour, capsize=3)
            else:
                across = rows["x"].to_numpy(float)
                axes.fill_between(across, low, high, color=colour, alpha=0.2, linewidth=0)
                axes.plot(across, mean, color=colour, marker="o", markersize=3.5)
            if name and np.isfinite(mean).any():
                labels.append(Label(name, across[np.isfinite(mean)][-1], mean[np.isfinite(mean)][-1], colour))
        if isinstance(places[0], str):
            _name_levels(axes, axes.xaxis, places)
            axes.set_xlim(-0.5, len(places) - 0.5)
        elif is_logarithmic(places):
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
        grid(axes, "y")
        label_ends(axes, labels)
        name_axes(axes, found.x, measure)
        _caption(axes, sweep, f"{measure} by {found.x}", found.note, choice.remark("Curves"))
    return axes


def plot_heatmap(
    sweep: "Sweep",
    measure: str | None = None,
    x: str | None = None,
    y: str | None = None,
    *,
    at: Held = None,
    ax: Axes | None = None,
) -> Axes:
    """A measure over two varied paths. Any others are held at their first values, or at those in `at`."""
    measure = _measure(sweep, measure)
    found = sweep.surface(measure, x, y, at=at)
    table = as_grid(found.table)
    columns, rows, cells = list(table.columns), list(table.index), table.to_numpy()
    with drawing(ax) as axes:
        image = axes.imshow(cells, "viridis", origin="lower", aspect="auto", interpolation="nearest")
        bar = axes.figure.colorbar(image, ax=axes, aspect=30, pad=0.02)
        bar.ax.spines[:].set_visible(False)
        bar.ax.tick_params(colors=GREY)
        if cells.size <= MOST_CELLS_NUMBERED and len(columns) <= MOST_TICKS:
            for (row, column), value in np.ndenumerate(cells):
                colour = "white" if np.asarray(image.norm(value)) < 0.55 else INK
                text = f"{value:.3g}" if value == value else "-"
                axes.text(column, row, text, color=colour, size=SMALL - 1, ha="center", va="center")
        _name_levels(axes, axes.xaxis, columns)
        _name_levels(axes, axes.yaxis, rows)
        name_axes(axes, found.x, found.y)
        _caption(axes, sweep, measure, found.note)
    return axes


def plot_sensitivity(sweep: "Sweep", measure: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The Sobol or Morris indices of a measure, with the path that matters most at the top."""
    measure = _measure(sweep, measure)
    indices = sweep.sensitivity(measure)
    kinds = index_names(indices)
    indices, places = indices.sort_values(list(kinds)[-1], ascending=False), np.arange(len(indices))
    colours = (shaded(SERIES[0], 0.6), SERIES[0])[-len(kinds) :]
    with drawing(ax, (SIZE[0], 2 + 0.45 * len(indices))) as axes:
        for kind, colour, (offset, half) in zip(kinds, colours, marks.bars(len(kinds)), strict=True):
            errors = {"ecolor": INK, "elinewidth": 0.8, "capsize": 2}
            axes.barh(
                places + offset, indices[kind], 2.4 * half, xerr=indices[f"{kind}_conf"], color=colour, error_kw=errors
            )
        axes.axvline(0, color=GREY, linewidth=0.8)
        name_ticks(axes.yaxis, list(indices.index), 0.35 * inches(axes)[0], color=INK)
        axes.set_ylim(len(indices) - 0.5, -0.5)
        axes.tick_params(left=False)
        grid(axes, "x")
        name_axes(axes, "share of the variance" if "ST" in kinds else f"change in {measure} over the path's range", "")
        legend_below(axes, [Patch(color=c, label=kinds[kind]) for kind, c in zip(kinds, colours, strict=True)])
        _caption(
            axes, sweep, f"What moves {measure}", "Whiskers are 95% confidence intervals.", sweep.design.doubt(indices)
        )
    return axes


def plot_replicates(
    sweep: "Sweep", measure: str | None = None, *, argument: str | None = None, at: Held = None, ax: Axes | None = None
) -> Axes:
    """A summary measure, or an argument's opinions, over time across the replicates of a few points."""
    if measure is not None and argument is not None:
        raise QuestionError("choose a measure or an argument, not both")
    _measure(sweep, measure)
    name = measure or "mean_width"
    found, labels = sweep.course(name, argument=argument, at=at, most=MOST_COURSES), []
    courses = dict(iter(found.table.groupby("series", sort=False)))
    with drawing(ax) as axes:
        marks.over_steps(axes, int(found.table["step"].max()), [])
        looks = _looks(sweep, argument, len(courses))
        for (series, rows), (colour, dashes), bar in zip(
            courses.items(), looks, marks.bars(len(courses)), strict=False
        ):
            if argument is None:
                table = rows.set_index("step")[["low", "mean", "high"]]
            else:
                table = rows.pivot(index="step", columns="column", values="mean")[["lower", "mean", "upper"]]
            steps, values = marks.span(table, *bar)
            marks.band(axes, steps, values[:, ::2], colour, 0.6 / (2 + len(courses) / 2), dashes, 0.7 * bool(argument))
            axes.plot(steps, values[:, 1], color=colour, linestyle=dashes, linewidth=1.6)
            if series and (known := np.isfinite(values[:, 1])).any():
                labels.append(Label(str(series), steps[known][-1], values[known, 1][-1], colour))
        label_ends(axes, labels)
        if argument is None:
            name_axes(axes, "step", name)
            _caption(axes, sweep, f"{name} over time", "The mean of the runs, and the middle 90% of them.", found.note)
        else:
            marks.probability_scale(axes)
            name_axes(axes, "step", "probability")
            legend = "The least, the mean and the greatest opinion, each averaged over the runs."
            _caption(axes, sweep, f"Opinions on {argument}", legend, found.note)
    return axes


def _looks(sweep: "Sweep", argument: str | None, count: int) -> Iterator[tuple[str, Any]]:
    if argument is None:
        return zip(SERIES, cycle("-"))
    listed = sweep.manifest.scenario.get("arguments") or ()
    colour = argument_colours([argument, *map(str, listed)])[argument]
    return (marks.group_look(colour, number, count) for number in range(count))


def _measure(sweep: "Sweep", measure: str | None) -> str:
    if isinstance(sweep, Run | pd.DataFrame | str):
        raise QuestionError(f"this figure draws a sweep, such as open_sweep gives, and not a {type(sweep).__name__}")
    return sweep.main_measures[0] if measure is None else measure


def _name_levels(axes: Axes, axis: Any, values: list[Any]) -> None:
    every, across = -(-len(values) // MOST_TICKS), inches(axes)[0]
    names = [
        (v if isinstance(v, str) else f"{v:.3g}" if v % 1 else f"{v:,.0f}") * (n % every == 0)
        for n, v in enumerate(values)
    ]
    crowded = axis is axes.xaxis and max(map(len, names)) * 0.075 > 0.8 * across / min(len(names), MOST_TICKS)
    slant = {"rotation": 20, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    name_ticks(axis, names, 2.2 if crowded or axis is axes.yaxis else across / min(len(names), MOST_TICKS), **slant)


def _caption(axes: Axes, sweep: "Sweep", title: str, *remarks: str) -> None:
    unfinished = f"The sweep is {sweep.progress}." * (not sweep.complete)
    caption(axes, f"{title} ({sweep.manifest.name})", *remarks, sweep.bounds_remark, unfinished)
