"""The ranking at one step, with each argument's base score beside its strength."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from credalsim.credal.explanation.wording import CRITERION_NAMES
from credalsim.plots.parts.palette import ARGUMENTS, GREY, INK, STRENGTH, shaded
from credalsim.plots.parts.run_view import Names, RunLike, RunView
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

MOST_ROWS, INCHES_PER_ROW = 20, 0.28
POINTS_PER_COLUMN = 32
NUMBER: dict[str, Any] = {"size": SMALL - 1, "color": GREY, "ha": "right", "va": "center", "annotation_clip": False}
MEAN_MARKER: dict[str, Any] = {"marker": "o", "ms": 3.5, "color": "white", "markeredgecolor": INK, "linestyle": ""}
STRENGTH_FILL = shaded(STRENGTH, 0.65)


def plot_intervals(run: RunLike, arguments: Names = None, *, step: int | None = None, ax: Axes | None = None) -> Axes:
    """Draw the ranking at one step. Each argument has a bar for its opinions, and under it one for its strength.

    Parameters
    ----------
    run
        A run, such as `run`, `evaluate` or `open_run` returns.
    arguments
        One id or several. By default the best 20, or as many as the axes have room for.
    step
        The step to show. By default, the last.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the run has no such step, or no such argument at that step.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> agents = {"all": {"opinions": {"x": {"wide": 0.2, "narrow": 0.6}, "y": {"wide": 0.8, "narrow": 0.7}}}}
    >>> run = credalsim.evaluate({"arguments": ["wide", "narrow"], "agents": agents})
    >>> axes = credalsim.plot_intervals(run, ax=Figure().add_subplot())
    >>> [label.get_text() for label in axes.get_yticklabels()]
    ['1. narrow', '2. wide']
    """
    view = RunView.of(run)
    step, table = view.at(step)
    most = MOST_ROWS if ax is None else min(MOST_ROWS, max(3, int(inches(ax)[1] / INCHES_PER_ROW)))
    chosen = view.best_ranked(arguments, most, step)
    rows, places = table.loc[chosen.names], np.arange(len(chosen.names))
    colours = [view.colours[name] for name in chosen.names]
    with styled_axes(ax, (SIZE[0] + 1.5, 1.9 + INCHES_PER_ROW * max(len(rows), 4))) as axes:
        for prefix, offset, fill, edge in (
            ("", -0.17, colours, [shaded(colour, -0.15) for colour in colours]),
            ("strength_", 0.17, STRENGTH_FILL, STRENGTH),
        ):
            lower, upper = rows[f"{prefix}lower"], rows[f"{prefix}upper"]
            axes.barh(places + offset, upper - lower, 0.28, lower, color=fill, edgecolor=edge, linewidth=0.8)
            axes.plot(rows[f"{prefix}mean"], places + offset, **MEAN_MARKER)
        for place in places[rows["rank"].isna()]:
            cause = "strength missing" if rows["holders"].iloc[place] else "nobody has an opinion"
            axes.text(0, place + 0.2, cause, size=SMALL - 1, color=GREY, va="center")
        _write_scores(axes, rows, with_holders=view.has_blanks)
        ranks = ("-" if pd.isna(rank) else f"{rank:.0f}." for rank in rows["rank"])
        names = [f"{rank} {view.described(name)}" for name, rank in zip(chosen.names, ranks, strict=True)]
        name_ticks(axes.yaxis, names, max(1.0, 0.38 * inches(axes)[0]), color=INK)
        axes.set(xlim=(-0.02, 1.02), ylim=(len(rows) - 0.4, -0.6))
        axes.tick_params(left=False)
        grid(axes, "x")
        name_axes(axes, "probability", "")
        legend_below(axes, [*interval_key("opinions (base score)"), Line2D([], [], label="mean", **MEAN_MARKER)])
        ranked = f"Ranked by the {CRITERION_NAMES[view.run.resolved['rank_by']]} of the strength."
        title = f"Intervals at step {step} ({view.name})"
        caption(axes, title, ranked, chosen.remark("Arguments"), view.caveats, room=0.62)
    return axes


def interval_key(opinions: str) -> list[Patch]:
    """The legend's entries for an argument's two bars, with this label for the first."""
    strength = Patch(facecolor=STRENGTH_FILL, edgecolor=STRENGTH, label="strength")
    return [Patch(color=ARGUMENTS[0], label=opinions), strength]


def _write_scores(axes: Axes, rows: pd.DataFrame, with_holders: bool) -> None:
    """Columns of numbers to the right of the bars."""
    columns = {"holders": ("holders", ",.0f")} if with_holders else {}
    columns |= {name.upper(): (name, ".2f") for name in ("prec", "loca", "comb")}
    for number, (title, (column, style)) in enumerate(columns.items(), 1):
        cells = {-0.75: title} | dict(enumerate("-" if pd.isna(own) else format(own, style) for own in rows[column]))
        for place, cell in cells.items():
            offset = POINTS_PER_COLUMN * number, 0
            axes.annotate(cell, (1, place), offset, axes.get_yaxis_transform(), "offset points", **NUMBER)
