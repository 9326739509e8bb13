"""The intervals of a few arguments or sets over time, on one pair of axes."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from credalsim.credal.density import central_range
from credalsim.plots.parts import marks
from credalsim.plots.parts.labels import end_label, label_ends
from credalsim.plots.parts.marks import MOST_EVENT_LINES, BoundsOf, ExponentAxis, band, line_data
from credalsim.plots.parts.palette import GREY, shaded
from credalsim.plots.parts.run_view import MOST_STEPS, Names, RunLike, RunView, is_tiny
from credalsim.plots.parts.style import caption, name_axes, styled_axes
from credalsim.words import listed

MOST_BANDS, MOST_EVENTS_NAMED = 4, 6
MIDDLE_SHARE = 0.9


class Band(NamedTuple):
    """The history of one argument or set, or of one group's part in it, and how to draw it."""

    name: str
    label: str
    rows: pd.DataFrame
    colour: str
    dashes: Any


def plot_opinions(run: RunLike, arguments: Names = None, *, by_group: bool = False, ax: Axes | None = None) -> Axes:
    """Draw the interval of opinions on a few arguments over time.

    Above 20 agents it also shows their mean, and shades where the middle 90% of them are.

    Parameters
    ----------
    run
        A run, such as `run`, `evaluate` or `open_run` returns.
    arguments
        One id or several. By default, the four that moved most, or with `by_group` the one.
    by_group
        Whether to draw a band for each of the first six groups.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the run has no such argument, or `by_group` is asked of a run that did not record groups.

    Examples
    --------
    Two agents at 0 and 1 each move half the way to their mean, twice:

    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> run = credalsim.run({"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot", "rate": 0.5}, "steps": 2})
    >>> axes = credalsim.plot_opinions(run, ax=Figure().add_subplot())
    >>> [line.get_ydata().tolist() for line in axes.lines]
    [[0.0, 0.25, 0.375], [1.0, 0.75, 0.625]]
    """
    view = RunView.of(run)
    bands, remarks = _bands(view, "arguments", arguments, by_group)
    with styled_axes(ax) as axes:
        marks.probability_scale(axes)
        if view.is_crowd and not by_group:
            _draw_crowd(axes, view, bands)
            legend = f"Shaded: the middle 90% of the agents. Thick: the mean. Thin: {view.extent}."
        else:
            _draw(axes, view, bands, marks.plain_bounds)
            legend = f"Between {view.extent}."
        caption_over_steps(axes, view, "Opinions", "probability", legend, *remarks)
    return axes


def plot_strengths(run: RunLike, arguments: Names = None, *, by_group: bool = False, ax: Axes | None = None) -> Axes:
    """Draw the interval of strength of a few arguments over time, with its mean over the agents.

    Parameters
    ----------
    run
        A run, such as `run`, `evaluate` or `open_run` returns.
    arguments
        One id or several. By default, the four that moved most, or with `by_group` the one.
    by_group
        Whether to draw a band for each of the first six groups.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the run has no such argument, or `by_group` is asked of a run that did not record groups.

    Examples
    --------
    Two agents at 0 and 1 each move half the way to their mean, twice:

    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> run = credalsim.run({"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot", "rate": 0.5}, "steps": 2})
    >>> axes = credalsim.plot_strengths(run, ax=Figure().add_subplot())
    >>> [line.get_ydata().tolist() for line in axes.lines]  # with no link to it, a strength is the opinion
    [[0.0, 0.25, 0.375], [1.0, 0.75, 0.625], [0.5, 0.5, 0.5]]
    """
    view = RunView.of(run)
    bands, remarks = _bands(view, "arguments", arguments, by_group)
    with styled_axes(ax) as axes:
        marks.probability_scale(axes)
        _draw(axes, view, bands, lambda rows: rows[["strength_lower", "strength_upper"]], "strength_mean")
        caption_over_steps(axes, view, "Strengths", "strength", f"Between {view.extent}. Thick: the mean.", *remarks)
    return axes


def plot_extensions(
    run: RunLike, extensions: Names = None, *, by_group: bool = False, log: bool | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the bounds on the probability of a few extensions and tracked sets over time.

    Parameters
    ----------
    run
        A run, such as `run`, `evaluate` or `open_run` returns.
    extensions
        One label or several. By default four: tracked sets, and then the best of each semantics. With `by_group`, one.
    by_group
        Whether to draw a band for each of the first six groups.
    log
        Whether the axis is logarithmic. By default it is if some set's upper bound stays below 0.02.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the run has no such set, or `by_group` is asked of a run that did not record groups.

    Examples
    --------
    Two agents at 0 and 1 each move half the way to their mean, twice:

    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> run = credalsim.run({"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot", "rate": 0.5}, "steps": 2})
    >>> axes = credalsim.plot_extensions(run, "E1", ax=Figure().add_subplot())
    >>> [line.get_ydata().round(3).tolist() for line in axes.lines]  # the only extension is {a}
    [[0.0, 0.25, 0.375], [1.0, 0.75, 0.625]]
    """
    view = RunView.of(run)
    by_view = {peer: _bands(peer, "extensions", extensions, by_group) for peer in view.peers}
    bands, remarks = by_view[view]
    histories = [one.rows for peer_bands, _ in by_view.values() for one in peer_bands]
    if not by_group:
        remarks.append(view.set_ties([one.name for one in bands]))
    if view.run.partial:
        remarks.append("The list of extensions is partial.")
    if view.no_extension_note:
        remarks.append(f"{view.no_extension_note.capitalize()}.")
    with styled_axes(ax) as axes:
        if bands and (any(map(is_tiny, histories)) if log is None else log):
            exponents = ExponentAxis.around(histories)
            scale = exponents.scale(ticks=6)
            axes.set_yticks(list(scale.ticks), scale.ticks.values())
            axes.set_ylim(scale.limits)
            _draw(axes, view, bands, exponents.of)
            zero = "A bound of 0 runs off the axis." if exponents.has_zero else ""
            caption_over_steps(axes, view, "Extensions", scale.name, zero, *remarks)
        else:
            marks.probability_scale(axes)
            _draw(axes, view, bands, marks.plain_bounds)
            caption_over_steps(axes, view, "Extensions", "probability", *remarks)
        if not bands:
            axes.text(0.5, 0.6, "There is no set to bound.", transform=axes.transAxes, ha="center", color=GREY)
    return axes


def over_run(axes: Axes, view: RunView) -> None:
    """Make the x axis the steps of a run, and of any that is drawn beside it."""
    marks.over_steps(axes, view.run.last_step, view.event_steps)
    limits = np.array([marks.step_limits(peer.run.last_step) for peer in view.peers])
    axes.set_xlim(limits.min(), limits.max())


def caption_over_steps(axes: Axes, view: RunView, title: str, y_name: str, *remarks: str) -> None:
    """Name the axes of a figure that runs over the steps, and add its title, remarks and events."""
    name_axes(axes, "step", y_name)
    caption(axes, f"{title} ({view.name})", *remarks, _events(view), view.caveats)


def _events(view: RunView) -> str:
    events = view.run.events
    if len(view.event_steps) > MOST_EVENT_LINES:
        return "Ticks along the top mark events."
    if len(events) > MOST_EVENTS_NAMED or events["description"].str.len().sum() > 240:
        return "Dotted lines mark events."
    return " ".join(f"At step {step}: {text}." for step, text in events[["step", "description"]].to_numpy())


def _bands(view: RunView, table: str, asked: Names, by_group: bool) -> tuple[list[Band], list[str]]:
    """Of some `arguments` or `extensions`, with the remarks that the caption needs."""
    of_sets, most = table == "extensions", 1 if by_group else MOST_BANDS
    chosen = view.sets(asked, most) if of_sets else view.most_moved(asked, most)
    colours = view.set_colours if of_sets else view.colours
    bands, remarks = [], [chosen.remark(table.capitalize())]
    if by_group:
        groups, group_histories = view.group_histories(table, chosen.names)
        for number, (group, histories) in enumerate(group_histories.items()):
            for name, rows in histories.items():
                style = marks.group_style(colours[name], number, len(group_histories))
                bands.append(Band(name, f"{name}: {group}", rows, *style))
        texts = [] if of_sets else map(view.spelt_out, chosen.names)
        return bands, [*texts, *remarks, groups.remark("Groups")]
    histories = view.histories(table, chosen.names)
    patterns = marks.dash_patterns([colours[name] for name in histories])
    contents = view.contents(histories) if of_sets else {}
    for (name, rows), dashes in zip(histories.items(), patterns, strict=True):
        if of_sets:
            label = f"{name}, {rows['semantics'].dropna().iloc[0]}{view.until(rows)}: {contents[name]}"
        else:
            label = view.described(name, rows)
        bands.append(Band(name, label, rows, colours[name], dashes))
    if unheld := [name for name, rows in histories.items() if not rows["holders"].any()]:
        remarks.append(f"Nobody holds {listed(unheld, 4)}.")
    return bands, remarks


def _draw(axes: Axes, view: RunView, bands: list[Band], bounds: BoundsOf, mean: str | None = None) -> None:
    over_run(axes, view)
    labels = []
    for one, bar in zip(bands, marks.bar_slots(len(bands)), strict=True):
        own = bounds(one.rows)
        opacity = (0.15 if mean and view.is_crowd else 0.5) / (2 + len(bands) / 2)
        band(axes, *line_data(own, *bar), one.colour, opacity, one.dashes, 0.7 if mean else 1.2)
        if mean is None:
            steps, middle = line_data(own.clip(*axes.get_ylim()).mean(axis=1).to_frame(), *bar)
        else:
            steps, middle = line_data(one.rows[[mean]], *bar)
            axes.plot(steps, middle, color=one.colour, linewidth=2, linestyle=one.dashes)
        labels += end_label(one.label, steps, middle[:, 0], one.colour)
    label_ends(axes, labels)


def _draw_crowd(axes: Axes, view: RunView, bands: list[Band]) -> None:
    over_run(axes, view)
    density, labels = view.run.density([one.name for one in bands], MOST_STEPS), []
    for one, bar in zip(bands, marks.bar_slots(len(bands)), strict=True):
        extremes = line_data(marks.plain_bounds(one.rows), *bar)
        axes.plot(*extremes, color=shaded(one.colour, -0.15), linewidth=0.6, linestyle=one.dashes)
        counts = density[density.index.get_level_values("argument") == one.name].droplevel("argument")
        most = pd.DataFrame(np.column_stack(central_range(counts.to_numpy(), MIDDLE_SHARE)), counts.index)
        # Only a short stretch between two recorded steps is bridged.
        most = most.reindex(one.rows.index, method="nearest", tolerance=view.run.last_step // 30)
        if not view.has_inner_bounds:
            most = most.clip(one.rows["lower"], one.rows["upper"], axis=0)
        most = most.where(one.rows["mean"].notna(), axis=0)
        band(axes, *line_data(most, *bar), one.colour, 0.8 / (2 + len(bands) / 2), edge=0)
        steps, means = line_data(one.rows[["mean"]], *bar)
        axes.plot(steps, means, color=one.colour, linewidth=1.6, linestyle=one.dashes)
        labels += end_label(one.label, steps, means[:, 0], one.colour)
    label_ends(axes, labels)
