"""The argument graph at one step, with intervals on its boxes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon, Rectangle

from credalsim._kernels.arrays import Floats
from credalsim.credal.explanation.wording import from_logarithm, interval
from credalsim.errors import QuestionError, unknown
from credalsim.plots.intervals import STRENGTH_FILL
from credalsim.plots.parts.diagram import BOX, choose_boxes, lay_out
from credalsim.plots.parts.palette import ARGUMENTS, ATTACK, FAINT, GREY, HIGHLIGHT, INK, RULE, STRENGTH, SUPPORT
from credalsim.plots.parts.run_view import Names, RunView
from credalsim.plots.parts.style import NORMAL, caption, drawing, fit, inches, legend_below, width
from credalsim.results.run import Run

INCHES_PER_CELL = 1.9
LINKS: dict[str, dict[str, Any]] = {
    "attack": {"color": ATTACK, "linewidth": 1.2},
    "support": {"color": SUPPORT, "linewidth": 1.2, "linestyle": (0, (3, 1.5))},
}
MEMBER: dict[str, Any] = {"facecolor": HIGHLIGHT, "edgecolor": INK, "linewidth": 1.6}
OUTSIDER: dict[str, Any] = {"facecolor": "white", "edgecolor": RULE, "linewidth": 0.8}


def plot_graph(
    run: Run | RunView,
    arguments: Names = None,
    *,
    step: int | None = None,
    extension: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Attacks, supports and each argument's intervals. `extension` is the set to highlight: by default, the best."""
    subject = RunView.of(run)
    step, table = subject.at(step)
    chosen = choose_boxes(subject, arguments, step)
    shown = subject.best_ranked(chosen.names, len(table), step).names
    # A graph that can be shown whole is laid out with the arguments of other steps too.
    throughout = choose_boxes(subject, None, None, throughout=True)
    diagram = lay_out(subject, shown if arguments is not None or throughout.left_out else throughout.names)
    label, highlight = _highlight(subject, step, extension)
    members = subject.run.members[label] if label is not None else frozenset()
    size = diagram.high - diagram.low
    with drawing(ax, (max(6.0, INCHES_PER_CELL * size[0] + 0.2), INCHES_PER_CELL * size[1] + 1.2)) as axes:
        axes.set_axis_off()
        scale = INCHES_PER_CELL if ax is None else min(INCHES_PER_CELL, *(0.95 * np.array(inches(axes)) / size))
        key = [Line2D([], [], label=relation, **style) for relation, style in LINKS.items()]
        legend_below(
            axes,
            [
                *key,
                Patch(color=ARGUMENTS[0], label="opinions"),
                Patch(facecolor=STRENGTH_FILL, edgecolor=STRENGTH, label="strength"),
                *([Patch(label="in the set", **MEMBER)] if label is not None else []),
            ],
        )
        title = f"The graph at step {step} ({subject.name})"
        scales = "Bars run from 0 to 1; the numbers are the strength."
        caption(axes, title, scales, highlight, chosen.remark("Arguments"), subject.caveats)
        # Spare width goes to the right, so that the graph starts under its title.
        across = max(size[0], 0.95 * inches(axes)[0] / scale) if ax is not None else max(size[0], 5.8 / scale)
        axes.set(xlim=(diagram.low[0], diagram.low[0] + across), ylim=(diagram.low[1], diagram.high[1]))
        for arrow in diagram.arrows_in(subject.run.framework_at(step)):
            style = LINKS[arrow.relation]
            axes.plot(*arrow.line.T, zorder=1, **style)
            fill = style["color"] if arrow.relation == "attack" else "white"
            axes.add_patch(Polygon(arrow.head, facecolor=fill, edgecolor=style["color"], zorder=4))
        for name in shown:
            corner = diagram.centres[name] - BOX / 2
            axes.add_patch(Rectangle(corner, *BOX, zorder=2, **(MEMBER if name in members else OUTSIDER)))
            _fill_box(axes, subject, name, table.loc[[name]].iloc[0], corner, scale)
    return axes


def _highlight(subject: RunView, step: int, label: str | None) -> tuple[str | None, str]:
    sets = subject.run.table("extensions", [step])
    if label is None:
        found = sets[(sets["semantics"] != "tracked") & (sets["size"] > 0)].sort_values("rank", kind="stable")
        if found.empty:
            return None, "No extension has any member."
        label = found["extension"].iloc[0]
    rows = sets[sets["extension"] == label]
    if rows.empty:
        raise QuestionError(f"at step {step}: {unknown('extension or tracked set', label, sets['extension'])}")
    bounds = ", ".join(from_logarithm(rows[end].iloc[0]) for end in ("log_lower", "log_upper"))
    outcome = f"with bounds [{bounds}]" if rows["holders"].iloc[0] else "on all of which nobody has an opinion"
    return label, f"Highlighted: {label} ({', '.join(rows['semantics'])}), {outcome}."


def _fill_box(axes: Axes, subject: RunView, name: str, row: "pd.Series[Any]", corner: Floats, scale: float) -> None:
    size, (left, bottom) = NORMAL * (scale / INCHES_PER_CELL) ** 0.8, (corner[0] + 0.04, corner[1])
    length = BOX[0] - 0.08
    numbers = interval(row["strength_lower"], row["strength_upper"], 2)
    has_text = bool(subject.texts[name].strip())
    room = length * scale - (width(numbers, 0.8 * size) + 0.04 if has_text else 0)
    axes.text(left, bottom + 0.265, fit(name, room, size, "bold"), size=size, weight="bold", va="center")
    if has_text:
        axes.text(left + length, bottom + 0.265, numbers, size=0.8 * size, color=GREY, va="center", ha="right")
    second = fit(subject.texts[name], length * scale, 0.8 * size) if has_text else numbers
    axes.text(left, bottom + 0.18, second, size=0.8 * size, va="center")
    colour = subject.colours[name]
    for prefix, level, fill, edge in (("", 0.085, colour, colour), ("strength_", 0.035, STRENGTH_FILL, STRENGTH)):
        lower, upper = row[f"{prefix}lower"], row[f"{prefix}upper"]
        axes.plot([left, left + length], [bottom + level + 0.015] * 2, color=FAINT, linewidth=1, zorder=2.5)
        if lower == lower:
            place = left + length * lower, bottom + level
            axes.add_patch(Rectangle(place, length * (upper - lower), 0.03, fc=fill, ec=edge, lw=0.8, zorder=3))
