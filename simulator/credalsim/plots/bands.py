"""The intervals of a few arguments or sets over time, on one pair of axes."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from credalsim.credal.density import middle
from credalsim.plots.parts import marks
from credalsim.plots.parts.labels import Label, label_ends
from credalsim.plots.parts.marks import MOST_EVENT_LINES, Powers, band, span
from credalsim.plots.parts.palette import GREY, shaded
from credalsim.plots.parts.run_view import MOST_STEPS, Choice, Names, RunView, is_tiny
from credalsim.plots.parts.style import caption, drawing, name_axes
from credalsim.results.run import Run
from credalsim.words import listed

MOST_BANDS, MOST_EVENTS_NAMED = 4, 2
MOST_AGENTS = 0.9


class Series(NamedTuple):
    name: str
    label: str
    rows: pd.DataFrame
    colour: str
    dashes: Any = "-"


def plot_opinions(
    run: Run | RunView, arguments: Names = None, *, by_group: bool = False, ax: Axes | None = None
) -> Axes:
    """The least and the greatest opinion over time, and in a crowd also where nine agents in ten are."""
    subject = RunView.of(run)
    chosen = subject.most_moved(arguments, 1 if by_group else MOST_BANDS)
    series, remarks = _series(subject, "arguments", chosen, by_group)
    with drawing(ax) as axes:
        marks.probability_scale(axes)
        if subject.is_crowd and not by_group:
            _draw_crowd(axes, subject, series)
            legend = f"Shaded: the middle 90% of the agents. Thick: the mean. Thin: {subject.extent}."
        else:
            _draw(axes, subject, series, lambda rows: rows[["lower", "upper"]])
            legend = f"Between {subject.extent}."
        finish(axes, subject, "Opinions", "probability", legend, *remarks)
    return axes


def plot_strengths(
    run: Run | RunView, arguments: Names = None, *, by_group: bool = False, ax: Axes | None = None
) -> Axes:
    """The interval of strength over time, with its mean over the agents."""
    subject = RunView.of(run)
    chosen = subject.most_moved(arguments, 1 if by_group else MOST_BANDS)
    series, remarks = _series(subject, "arguments", chosen, by_group)
    with drawing(ax) as axes:
        marks.probability_scale(axes)
        _draw(axes, subject, series, lambda rows: rows[["strength_lower", "strength_upper"]], "strength_mean")
        finish(axes, subject, "Strengths", "strength", f"Between {subject.extent}. Thick: the mean.", *remarks)
    return axes


def plot_extensions(
    run: Run | RunView,
    extensions: Names = None,
    *,
    by_group: bool = False,
    log: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The bounds of extensions and tracked sets over time. The axis is logarithmic if any would be too low to see."""
    subject = RunView.of(run)
    most = 1 if by_group else MOST_BANDS
    drawn = {own: _series(own, "extensions", own.sets(extensions, most), by_group) for own in subject.company}
    (series, remarks), histories = drawn[subject], [one.rows for own, _ in drawn.values() for one in own]
    remarks += ["The list of extensions is partial."] * bool(subject.run.partial)
    remarks += [subject.lacking and f"{subject.lacking.capitalize()}."]
    with drawing(ax) as axes:
        if series and (any(map(is_tiny, histories)) if log is None else log):
            powers = Powers.around(histories)
            powers.scale(axes, ticks=6)
            _draw(axes, subject, series, powers.of)
            zero = "A bound of 0 runs off the axis." * powers.has_zero
            finish(axes, subject, "Extensions", "probability (log scale)", zero, *remarks)
        else:
            marks.probability_scale(axes)
            _draw(axes, subject, series, lambda rows: rows[["lower", "upper"]])
            finish(axes, subject, "Extensions", "probability", *remarks)
        if not series:
            axes.text(0.5, 0.6, "There is no set to bound.", transform=axes.transAxes, ha="center", color=GREY)
    return axes


def finish(axes: Axes, subject: RunView, title: str, y_name: str, *remarks: str) -> None:
    """Of any figure that runs over the steps."""
    name_axes(axes, "step", y_name)
    caption(axes, f"{title} ({subject.name})", *remarks, _events(subject), subject.caveats)


def _events(subject: RunView) -> str:
    events = subject.run.events
    if len(subject.event_steps) > MOST_EVENT_LINES:
        return "Ticks along the top mark events."
    if len(events) > MOST_EVENTS_NAMED or events["description"].str.len().sum() > 120:
        return "Dotted lines mark events."
    return " ".join(
        f"At step {step}: {text}." for step, text in zip(events["step"], events["description"], strict=True)
    )


def _series(subject: RunView, table: str, chosen: Choice, by_group: bool) -> tuple[list[Series], list[str]]:
    of_sets = table == "extensions"
    colours, remarks = subject.set_colours if of_sets else subject.colours, [chosen.remark(table.capitalize())]
    if not by_group:
        series = list(_named(subject, subject.histories(table, chosen.names), colours, of_sets))
        if unheld := [one.name for one in series if not one.rows["holders"].any()]:
            remarks.append(f"Nobody holds {listed(unheld, 4)}.")
        return series, remarks
    groups, histories = subject.group_histories(table, chosen.names)
    series = [
        Series(name, f"{name}: {group}", rows, *marks.group_look(colours[name], number, len(histories)))
        for number, (group, own) in enumerate(histories.items())
        for name, rows in own.items()
    ]
    return series, [*remarks, groups.remark("Groups")]


def _named(
    subject: RunView, histories: Mapping[str, pd.DataFrame], colours: Mapping[str, str], of_sets: bool
) -> Iterator[Series]:
    patterns = marks.told_apart([colours[name] for name in histories])
    for (name, rows), dashes in zip(histories.items(), patterns, strict=True):
        label = f"{name} ({rows['semantics'].dropna().iloc[0]})" if of_sets else subject.described(name)
        yield Series(name, label, rows, colours[name], dashes)


def _draw(
    axes: Axes,
    subject: RunView,
    series: list[Series],
    bounds: Callable[[pd.DataFrame], pd.DataFrame],
    mean: str | None = None,
) -> None:
    marks.over_steps(axes, subject.run.last_step, subject.event_steps)
    labels = []
    for one, bar in zip(series, marks.bars(len(series)), strict=True):
        own = bounds(one.rows)
        opacity = (0.15 if mean and subject.is_crowd else 0.5) / (2 + len(series) / 2)
        band(axes, *span(own, *bar), one.colour, opacity, one.dashes, 0.7 if mean else 1.2)
        if mean is not None:
            axes.plot(*span(one.rows[[mean]], *bar), color=one.colour, linewidth=2, linestyle=one.dashes)
        inside = own.clip(*axes.get_ylim()).mean(axis=1)
        labels += _end_of(inside if mean is None else one.rows[mean], one, bar)
    label_ends(axes, labels)


def _draw_crowd(axes: Axes, subject: RunView, series: list[Series]) -> None:
    marks.over_steps(axes, subject.run.last_step, subject.event_steps)
    density, labels = subject.run.density([one.name for one in series], MOST_STEPS), []
    for one, bar in zip(series, marks.bars(len(series)), strict=True):
        axes.plot(
            *span(one.rows[["lower", "upper"]], *bar),
            color=shaded(one.colour, -0.15),
            linewidth=0.6,
            linestyle=one.dashes,
        )
        counts = density[density.index.get_level_values("argument") == one.name].droplevel("argument")
        most = pd.DataFrame(np.column_stack(middle(counts.to_numpy(), MOST_AGENTS)), counts.index)
        # Only a short stretch between two recorded steps is bridged.
        most = most.reindex(one.rows.index, method="nearest", tolerance=subject.run.last_step // 30)
        if not subject.run.bounding.label:
            most = most.clip(one.rows["lower"], one.rows["upper"], axis=0)
        most = most.where(one.rows["mean"].notna(), axis=0)
        band(axes, *span(most, *bar), one.colour, 0.8 / (2 + len(series) / 2), pen=0)
        axes.plot(*span(one.rows[["mean"]], *bar), color=one.colour, linewidth=1.6, linestyle=one.dashes)
        labels += _end_of(one.rows["mean"], one, bar)
    label_ends(axes, labels)


def _end_of(line: "pd.Series[float]", one: Series, bar: tuple[float, float]) -> list[Label]:
    steps, values = span(line.dropna().to_frame(), *bar)
    return [Label(one.label, steps[-1], values[-1, 0], one.colour)] if len(steps) else []
