"""The ranking at one step, with each argument's base score beside its strength."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from credalsim.credal.explanation.wording import CRITERION_NAMES
from credalsim.plots.parts.palette import ARGUMENTS, GREY, INK, STRENGTH, shaded
from credalsim.plots.parts.run_view import Names, RunView
from credalsim.plots.parts.style import SIZE, SMALL, caption, drawing, grid, inches, legend_below, name_axes, name_ticks
from credalsim.results.run import Run

MOST_ROWS, INCHES_PER_ROW = 20, 0.28
POINTS_PER_COLUMN = 32
NUMBER: dict[str, Any] = {"size": SMALL - 1, "color": GREY, "ha": "right", "va": "center"}
STRENGTH_FILL = shaded(STRENGTH, 0.65)


def plot_intervals(
    run: Run | RunView, arguments: Names = None, *, step: int | None = None, ax: Axes | None = None
) -> Axes:
    """Two bars for each argument, best first: the interval of opinions, and under it that of strength."""
    subject = RunView.of(run)
    step, table = subject.at(step)
    most = MOST_ROWS if ax is None else min(MOST_ROWS, max(3, int(inches(ax)[1] / INCHES_PER_ROW)))
    chosen = subject.best_ranked(arguments, most, step)
    rows, places = table.loc[chosen.names], np.arange(len(chosen.names))
    colours = [subject.colours[name] for name in chosen.names]
    mean = {"marker": "o", "markersize": 3.5, "color": "white", "markeredgecolor": INK, "linestyle": ""}
    with drawing(ax, (SIZE[0] + 1.5, 1.9 + INCHES_PER_ROW * max(len(rows), 4))) as axes:
        for prefix, offset, fill, edge in (
            ("", -0.17, colours, [shaded(colour, -0.15) for colour in colours]),
            ("strength_", 0.17, STRENGTH_FILL, STRENGTH),
        ):
            lower, upper = rows[f"{prefix}lower"], rows[f"{prefix}upper"]
            axes.barh(places + offset, upper - lower, 0.28, lower, color=fill, edgecolor=edge, linewidth=0.8)
            axes.plot(rows[f"{prefix}mean"], places + offset, **mean)  # type: ignore[arg-type]
        for place in places[rows["rank"].isna()]:
            cause = "strength missing" if rows["holders"].iloc[place] else "nobody has an opinion"
            axes.text(0, place + 0.2, cause, size=SMALL - 1, color=GREY, va="center")
        _write_scores(axes, rows, with_holders=subject.has_blanks)
        ranks = ("-" if rank != rank else f"{rank:.0f}." for rank in rows["rank"])
        names = [f"{rank} {subject.described(name)}" for name, rank in zip(chosen.names, ranks, strict=True)]
        name_ticks(axes.yaxis, names, max(1.0, 0.38 * inches(axes)[0]), color=INK)
        axes.set(xlim=(-0.02, 1.02), ylim=(len(rows) - 0.4, -0.6))
        axes.tick_params(left=False)
        grid(axes, "x")
        name_axes(axes, "probability", "")
        legend_below(
            axes,
            [
                Patch(color=ARGUMENTS[0], label="opinions (base score)"),
                Patch(facecolor=STRENGTH_FILL, edgecolor=STRENGTH, label="strength"),
                Line2D([], [], label="mean", **mean),  # type: ignore[arg-type]
            ],
        )
        ranked = f"Ranked by the {CRITERION_NAMES[subject.run.resolved['rank_by']]} of the strength."
        title = f"Intervals at step {step} ({subject.name})"
        caption(axes, title, ranked, chosen.remark("Arguments"), subject.caveats, room=0.62)
    return axes


def _write_scores(axes: Axes, rows: pd.DataFrame, with_holders: bool) -> None:
    """Columns of numbers to the right of the bars."""
    columns = {"holders": ("holders", ",.0f")} if with_holders else {}
    columns |= {name.upper(): (name, ".2f") for name in ("prec", "loca", "comb")}
    for number, (title, (column, style)) in enumerate(columns.items(), 1):
        cells = {-0.75: title} | dict(enumerate("-" if pd.isna(own) else format(own, style) for own in rows[column]))
        for place, cell in cells.items():
            where: dict[str, Any] = {
                "xycoords": axes.get_yaxis_transform(),
                "textcoords": "offset points",
                "annotation_clip": False,
            }
            axes.annotate(cell, (1, place), (POINTS_PER_COLUMN * number, 0), **where, **NUMBER)
