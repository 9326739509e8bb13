"""The figures of a sweep. The sweep itself works out their numbers."""

from collections.abc import Iterator, Mapping
from itertools import cycle
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from credalsim.errors import QuestionError
from credalsim.experiments.sweeps.courses import has_course
from credalsim.experiments.sweeps.results import Sweep
from credalsim.plots.parts import curves, marks
from credalsim.plots.parts.fonts import choose_fonts
from credalsim.plots.parts.labels import end_label, label_ends
from credalsim.plots.parts.measures import sentence_about
from credalsim.plots.parts.palette import GREY, INK, SERIES, argument_colours, shaded
from credalsim.plots.parts.style import (
    SIZE,
    SMALL,
    caption,
    grid,
    inches,
    legend_below,
    name_axes,
    name_ticks,
    styled_axes,
)
from credalsim.words import rounded_apart

MOST_CELLS_NUMBERED, MOST_TICKS = 120, 12
WHISKER = {"ecolor": INK, "elinewidth": 0.8, "capsize": 2}

PathValues = Mapping[str, Any] | None


def plot_response(
    sweep: Sweep, measure: str | None = None, x: str | None = None, *, at: PathValues = None, ax: Axes | None = None
) -> Axes:
    """Draw a measure at the last step against one varied path, with a curve for each setting of the others.

    On a grid, a band is Student's 95% interval over the replicates. Sampled points are put in bins, and a band is the
    middle 90% of a bin's points. At most seven curves are drawn. `Sweep.response` gives the numbers.

    Parameters
    ----------
    sweep
        A sweep, such as `sweep` or `open_sweep` returns.
    measure
        One of the sweep's `measures`. By default, the first of its `main_measures`.
    x
        The path that runs across. By default, the numeric one with the most values.
    at
        Values at which to hold some of the other paths.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the measure or a path is unknown, no point has the values in `at`, or no path is left to vary.

    Examples
    --------
    Two agents at 0 and 1 who each move `rate` of the way to their mean are `(1 - rate) ** steps` apart.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from tempfile import TemporaryDirectory
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> scenario = {"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot"}, "steps": 1}
    >>> plan = {"scenario": scenario, "vary": {"rule.rate": [0.25, 0.5]}}
    >>> with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
    ...     sweep = credalsim.sweep(plan, folder, executor=thread)
    ...     axes = credalsim.plot_response(sweep, "mean_width", ax=Figure().add_subplot())
    >>> axes.lines[0].get_xydata().tolist()
    [[0.25, 0.75], [0.5, 0.5]]
    """
    measure = _measure(sweep, measure)
    found = sweep.response(measure, x, at=at)
    drawn, choice = curves.choose_curves(found.table, curves.MOST_CURVES)
    places, labels = curves.levels(found.table["x"]), []
    with styled_axes(ax) as axes:
        for (name, rows), colour, (offset, _) in zip(drawn.items(), SERIES, marks.bar_slots(len(drawn)), strict=False):
            mean, low, high = (rows[column].to_numpy() for column in ("mean", "low", "high"))
            if isinstance(places[0], str):
                across = rows["x"].map(places.index).to_numpy() + offset / 2
                axes.errorbar(across, mean, [mean - low, high - mean], fmt="o", color=colour, capsize=3)
            else:
                across = rows["x"].to_numpy(float)
                axes.fill_between(across, low, high, color=colour, alpha=0.2, linewidth=0)
                axes.plot(across, mean, color=colour, marker="o", markersize=3.5)
            if name:
                labels += end_label(name, across, mean, colour)
        if isinstance(places[0], str):
            _name_levels(axes, axes.xaxis, places)
            axes.set_xlim(-0.5, len(places) - 0.5)
        elif curves.is_logarithmic(places):
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
        grid(axes, "y")
        label_ends(axes, labels)
        name_axes(axes, found.x, f"{measure} at the last step")
        _caption(axes, sweep, f"{measure} by {found.x}", sentence_about(measure), found.note, choice.remark("Curves"))
    return axes


def plot_heatmap(
    sweep: Sweep,
    measure: str | None = None,
    x: str | None = None,
    y: str | None = None,
    *,
    at: PathValues = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the mean of a measure at the last step over two varied paths. `Sweep.surface` gives the numbers.

    Parameters
    ----------
    sweep
        A sweep, such as `sweep` or `open_sweep` returns.
    measure
        One of the sweep's `measures`. By default, the first of its `main_measures`.
    x, y
        The paths that run across and up. By default, the numeric ones with the most values.
    at
        Values at which to hold other paths. On a grid, any that are still free are held at their first values.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the measure or a path is unknown, no point has the values in `at`, or fewer than two paths vary.

    Examples
    --------
    Two agents at 0 and 1 who each move `rate` of the way to their mean are `(1 - rate) ** steps` apart.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from tempfile import TemporaryDirectory
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> scenario = {"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot"}, "steps": 1}
    >>> plan = {"scenario": scenario, "vary": {"rule.rate": [0.25, 0.5], "steps": [1, 2]}}
    >>> with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
    ...     sweep = credalsim.sweep(plan, folder, executor=thread)
    ...     axes = credalsim.plot_heatmap(sweep, "mean_width", "rule.rate", "steps", ax=Figure().add_subplot())
    >>> axes.images[0].get_array().tolist()
    [[0.75, 0.5], [0.5625, 0.25]]
    """
    measure = _measure(sweep, measure)
    found = sweep.surface(measure, x, y, at=at)
    table = curves.as_grid(found.table)
    cells = table.to_numpy()
    with styled_axes(ax) as axes:
        image = axes.imshow(cells, "viridis", origin="lower", aspect="auto", interpolation="nearest")
        bar = axes.figure.colorbar(image, ax=axes, aspect=30, pad=0.02)
        bar.ax.spines[:].set_visible(False)
        bar.ax.tick_params(colors=GREY)
        name_axes(bar.ax, "", f"{measure} at the last step")
        choose_fonts(bar.ax.yaxis.label)
        if cells.size <= MOST_CELLS_NUMBERED and len(table.columns) <= MOST_TICKS:
            for (row, column), value in np.ndenumerate(cells):
                colour = "white" if np.asarray(image.norm(value)) < 0.55 else INK
                text = f"{value:.3g}" if pd.notna(value) else "-"
                axes.text(column, row, text, color=colour, size=SMALL - 1, ha="center", va="center")
        _name_levels(axes, axes.xaxis, list(table.columns))
        _name_levels(axes, axes.yaxis, list(table.index))
        name_axes(axes, found.x, found.y)
        _caption(axes, sweep, f"{measure} by {found.x} and {found.y}", sentence_about(measure), found.note)
    return axes


def plot_sensitivity(sweep: Sweep, measure: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw a measure's Sobol indices S1 and ST, or Morris's mu*, with the path that matters most at the top.

    Whiskers are 95% confidence intervals. `Sweep.sensitivity` gives the numbers.

    Parameters
    ----------
    sweep
        A sweep, such as `sweep` or `open_sweep` returns.
    measure
        One of the sweep's `measures`. By default, the first of its `main_measures`.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the design is neither Sobol nor Morris, any run lacks the measure, or it is constant or infinite.

    Examples
    --------
    Two agents at 0 and 1 who each move `rate` of the way to their mean are `(1 - rate) ** steps` apart.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from tempfile import TemporaryDirectory
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> scenario = {"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot"}, "steps": 1}
    >>> vary = {"rule.rate": {"low": 0, "high": 1}, "cluster_gap": {"low": 0.01, "high": 0.1}}
    >>> plan = {"scenario": scenario, "vary": vary, "design": {"kind": "morris", "trajectories": 2}, "seed": 1}
    >>> with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
    ...     sweep = credalsim.sweep(plan, folder, executor=thread)
    ...     axes = credalsim.plot_sensitivity(sweep, "mean_width", ax=Figure().add_subplot())
    >>> axes.containers[-1].datavalues.round(2).tolist()  # the rate moves the width by 1, and the gap not at all
    [1.0, 0.0]
    """
    measure = _measure(sweep, measure)
    indices = sweep.sensitivity(measure)
    kinds = curves.index_names(indices)
    indices, places = indices.sort_values(list(kinds)[-1], ascending=False), np.arange(len(indices))
    colours = (shaded(SERIES[0], 0.6), SERIES[0])[-len(kinds) :]
    with styled_axes(ax, (SIZE[0], 2 + 0.45 * len(indices))) as axes:
        for kind, colour, (offset, half) in zip(kinds, colours, marks.bar_slots(len(kinds)), strict=True):
            values, margins = indices[kind], indices[f"{kind}_conf"]
            axes.barh(places + offset, values, 2.4 * half, xerr=margins, color=colour, error_kw=WHISKER)
        axes.axvline(0, color=GREY, linewidth=0.8)
        name_ticks(axes.yaxis, list(indices.index), 0.35 * inches(axes)[0], lines=2, color=INK)
        axes.set_ylim(len(indices) - 0.5, -0.5)
        axes.tick_params(left=False)
        grid(axes, "x")
        name_axes(
            axes,
            f"share of the variance of {measure}" if "ST" in kinds else f"change in {measure} over the path's range",
            "",
        )
        legend_below(axes, [Patch(color=c, label=kinds[kind]) for kind, c in zip(kinds, colours, strict=True)])
        warning = sweep.design.warning_about(indices)
        _caption(
            axes,
            sweep,
            f"What moves {measure}",
            sentence_about(measure),
            "Whiskers are 95% confidence intervals.",
            warning,
        )
    return axes


def plot_replicates(
    sweep: Sweep,
    measure: str | None = None,
    *,
    argument: str | None = None,
    at: PathValues = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a measure over time at up to six points: the mean of the replicates, and the middle 90% of them.

    The sweep must have kept `trajectories`. `Sweep.course` gives the numbers.

    Parameters
    ----------
    sweep
        A sweep, such as `sweep` or `open_sweep` returns.
    measure
        A column of a run's `summary`, or a measure of a kept argument, such as `polarisation[A]`. By default, the
        first such among the sweep's `main_measures`, or else `mean_width`.
    argument
        An argument to show instead: its least, mean and greatest opinion, each averaged over the replicates.
    at
        Values at which to hold some of the varied paths.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the sweep kept no trajectories, or not this measure or argument, or both of those are named.

    Examples
    --------
    Two agents at 0 and 1 who each move `rate` of the way to their mean are `(1 - rate) ** steps` apart.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from tempfile import TemporaryDirectory
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> scenario = {"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot"}, "steps": 1}
    >>> plan = {"scenario": scenario, "set": {"rule.rate": 0.5, "steps": 2}, "replicates": 2, "keep": "trajectories"}
    >>> with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
    ...     sweep = credalsim.sweep(plan, folder, executor=thread)
    ...     axes = credalsim.plot_replicates(sweep, ax=Figure().add_subplot())
    >>> axes.lines[-1].get_ydata().tolist()
    [1.0, 0.5, 0.25]
    """
    if measure is not None and argument is not None:
        raise QuestionError("choose a measure or an argument, not both")
    _measure(sweep, measure)
    name = measure or next(filter(has_course, sweep.main_measures), "mean_width")
    found, labels = sweep.course(name, argument=argument, at=at, most=curves.MOST_COURSES), []
    courses = dict(iter(found.table.groupby("series", sort=False)))
    with styled_axes(ax) as axes:
        marks.over_steps(axes, int(found.table["step"].max()), [])
        styles, slots = _styles(sweep, argument, len(courses)), marks.bar_slots(len(courses))
        opacity = 0.6 / (2 + len(courses) / 2)
        for (series, rows), (colour, dashes), bar in zip(courses.items(), styles, slots, strict=False):
            if argument is None:
                table = rows.set_index("step")[["low", "mean", "high"]]
            else:
                table = rows.pivot(index="step", columns="column", values="mean")[["lower", "mean", "upper"]]
            steps, values = marks.line_data(table, *bar)
            marks.band(axes, steps, values[:, ::2], colour, opacity, dashes, edge=0.7 if argument else 0)
            axes.update_datalim(np.column_stack([steps.repeat(3), values.ravel()]))
            axes.plot(steps, values[:, 1], color=colour, linestyle=dashes, linewidth=1.6)
            if series:
                labels += end_label(str(series), steps, values[:, 1], colour)
        label_ends(axes, labels)
        if argument is None:
            name_axes(axes, "step", name)
            _caption(
                axes,
                sweep,
                f"{name} over time",
                sentence_about(name),
                "The mean of the runs, and the middle 90% of them.",
                found.note,
            )
        else:
            marks.probability_scale(axes)
            name_axes(axes, "step", "probability")
            legend = "The least, the mean and the greatest opinion, each averaged over the runs."
            _caption(axes, sweep, f"Opinions on {argument}", legend, found.note)
    return axes


def _styles(sweep: Sweep, argument: str | None, count: int) -> Iterator[tuple[str, Any]]:
    if argument is None:
        return zip(SERIES, cycle("-"))
    listed = sweep.manifest.scenario.get("arguments") or ()
    colour = argument_colours([*map(str, listed), argument])[argument]
    return (marks.group_style(colour, number, count) for number in range(count))


def _measure(sweep: Sweep, measure: str | None) -> str:
    if not isinstance(sweep, Sweep):
        raise QuestionError(f"this figure draws a sweep, such as open_sweep gives, and not a {type(sweep).__name__}")
    return sweep.main_measures[0] if measure is None else measure


def _name_levels(axes: Axes, axis: Any, values: list[Any]) -> None:
    every, across = ceil(len(values) / MOST_TICKS), inches(axes)[0]
    names = values if isinstance(values[0], str) else list(rounded_apart(values).values())
    names = [name if number % every == 0 else "" for number, name in enumerate(names)]
    crowded = axis is axes.xaxis and max(map(len, names)) * 0.075 > 0.8 * across / min(len(names), MOST_TICKS)
    slant = {"rotation": 20, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    name_ticks(
        axis, names, 2.2 if crowded or axis is axes.yaxis else across / min(len(names), MOST_TICKS), lines=2, **slant
    )


def _caption(axes: Axes, sweep: Sweep, title: str, *remarks: str) -> None:
    unfinished = "" if sweep.complete else f"The sweep is {sweep.progress}."
    said = curves.with_short_numbers(" ".join(remarks), sweep.points)
    caption(axes, f"{title} ({sweep.manifest.name})", said, sweep.bounds_remark, unfinished)
