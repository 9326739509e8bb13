"""The ranking at one step, with each argument's base score beside its strength."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import CARETDOWN, CARETUP
from matplotlib.patches import Patch

from credalsim.credal.explanation.wording import CRITERION_COLUMNS, CRITERION_NAMES, MEAN_SCORE, ordinal
from credalsim.plots.parts.fonts import text_width
from credalsim.plots.parts.palette import ARGUMENTS, GREY, INK, STRENGTH, shaded
from credalsim.plots.parts.run_view import Names, RunLike, RunView
from credalsim.plots.parts.style import (
    SMALL,
    caption,
    grid,
    inches,
    legend_below,
    name_axes,
    name_ticks,
    styled_axes,
)

MOST_ROWS, INCHES_PER_ROW = 20, 0.36
POINTS_PER_COLUMN = 32
# In inches.
WIDEST_NAME = 4.6
STRIPE = "#F6F6F6"
NUMBER: dict[str, Any] = {"size": SMALL - 1, "color": GREY, "ha": "right", "annotation_clip": False}
# It points at a bar from outside, so that it cannot cover one that has shrunk to a line.
MEAN_MARKER: dict[str, Any] = {"ms": 4.5, "color": INK, "markeredgewidth": 0, "linestyle": ""}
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
    ['1st · narrow', '2nd · wide']
    """
    view = RunView.of(run)
    step, table = view.at(step)
    most = MOST_ROWS if ax is None else min(MOST_ROWS, max(3, int(inches(ax)[1] / INCHES_PER_ROW)))
    chosen = view.best_ranked(arguments, most, step)
    rows, places = table.loc[chosen.names], np.arange(len(chosen.names))
    colours = [view.colours[name] for name in chosen.names]
    names = [f"{_rank(table, name)} · {view.described(name)}" for name in chosen.names]
    longest = max(text_width(name[:200], SMALL) for name in names)
    size = 7.5 + min(longest, WIDEST_NAME), 1.9 + INCHES_PER_ROW * max(len(rows), 4)
    with styled_axes(ax, size) as axes:
        for prefix, side, fill, edge, pointer in (
            ("", -1, colours, [shaded(colour, -0.15) for colour in colours], CARETDOWN),
            ("strength_", 1, STRENGTH_FILL, STRENGTH, CARETUP),
        ):
            lower, upper = rows[f"{prefix}lower"], rows[f"{prefix}upper"]
            axes.barh(places + 0.15 * side, upper - lower, 0.22, lower, color=fill, edgecolor=edge, linewidth=1.6)
            axes.plot(rows[f"{prefix}mean"], places + 0.3 * side, marker=pointer, **MEAN_MARKER)
        for place in places[::2]:
            axes.axhspan(place - 0.5, place + 0.5, color=STRIPE, linewidth=0, zorder=0)
        for place in places[rows["rank"].isna()]:
            cause = "strength missing" if rows["holders"].iloc[place] else "nobody has an opinion"
            axes.text(0, place + 0.2, cause, size=SMALL - 1, color=GREY, va="center")
        rank_by = view.run.resolved["rank_by"]
        _write_scores(axes, rows, rank_by, with_holders=view.has_blanks)
        room = WIDEST_NAME if ax is None else max(1.0, 0.45 * inches(axes)[0])
        lines = int(np.clip(7 * inches(axes)[1] / len(rows), 1, 3))
        name_ticks(axes.yaxis, names, room, lines, color=INK)
        axes.set(xlim=(-0.02, 1.02), ylim=(len(rows) - 0.4, -0.6))
        axes.tick_params(left=False)
        grid(axes, "x")
        name_axes(axes, "probability", "")
        legend_below(
            axes,
            [*interval_key("opinions (base score)"), Line2D([], [], label="mean", marker="v", **MEAN_MARKER)],
        )
        ranked = f"Ranked by the {CRITERION_NAMES[rank_by]} of the strength."
        ranked += f" {MEAN_SCORE}" if rank_by == "mean" and view.has_blanks else ""
        ranked += " A rank with = is shared." if any(name.startswith("=") for name in names) else ""
        title = f"Intervals at step {step} ({view.name})"
        caption(axes, title, ranked, chosen.remark("Arguments"), view.caveats, room=0.62 if ax else 5 / inches(axes)[0])
    return axes


def _rank(table: pd.DataFrame, name: str) -> str:
    rank = table["rank"][name]
    return "-" if pd.isna(rank) else f"{'=' if (table['rank'] == rank).sum() > 1 else ''}{ordinal(int(rank))}"


def interval_key(opinions: str) -> list[Patch]:
    """The legend's entries for an argument's two bars, with this label for the first."""
    strength = Patch(facecolor=STRENGTH_FILL, edgecolor=STRENGTH, label="strength")
    return [Patch(color=ARGUMENTS[0], label=opinions), strength]


def _write_scores(axes: Axes, rows: pd.DataFrame, rank_by: str, with_holders: bool) -> None:
    """Columns of numbers to the right of the bars. The last is the one that is ranked by."""
    columns = {"holders": ("holders", ",.0f")} if with_holders else {}
    columns |= {name.upper(): (name, ".2f") for name in ("prec", "loca", "comb") if name != rank_by}
    columns[CRITERION_NAMES[rank_by].replace(" ", "\n")] = CRITERION_COLUMNS[rank_by], ".3f"
    for number, (title, (column, style)) in enumerate(columns.items(), 1):
        offset = POINTS_PER_COLUMN * number, 0
        axes.annotate(title, (1, 1), offset, "axes fraction", "offset points", va="bottom", **NUMBER)
        for place, own in enumerate(rows[column]):
            cell = "-" if pd.isna(own) else format(own, style)
            axes.annotate(cell, (1, place), offset, axes.get_yaxis_transform(), "offset points", va="center", **NUMBER)
