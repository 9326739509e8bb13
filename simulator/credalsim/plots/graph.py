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
from credalsim.plots.intervals import STRENGTH_FILL, interval_key
from credalsim.plots.parts.diagram import BOX, choose_boxes, lay_out
from credalsim.plots.parts.fonts import text_width
from credalsim.plots.parts.palette import ATTACK, FAINT, GREY, HIGHLIGHT, INK, LIGHT_GREY, STRENGTH, SUPPORT
from credalsim.plots.parts.run_view import Names, RunLike, RunView
from credalsim.plots.parts.style import NORMAL, caption, inches, legend_below, styled_axes
from credalsim.plots.parts.wrapping import fitted, line_count
from credalsim.words import listed

# Boxes are larger if some text would need more than two lines.
INCHES_PER_CELL, INCHES_PER_WIDE_CELL = 1.9, 2.8
LENGTH = BOX[0] - 0.06
LINKS: dict[str, dict[str, Any]] = {
    "attack": {"color": ATTACK, "linewidth": 1.2},
    "support": {"color": SUPPORT, "linewidth": 1.2, "linestyle": (0, (3, 1.5))},
}
MEMBER: dict[str, Any] = {"facecolor": HIGHLIGHT, "edgecolor": INK, "linewidth": 1.6}
OUTSIDER: dict[str, Any] = {"facecolor": "white", "edgecolor": LIGHT_GREY, "linewidth": 0.8}


def plot_graph(
    run: RunLike,
    arguments: Names = None,
    *,
    step: int | None = None,
    extension: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the attacks and supports at one step, with each argument's intervals on its box.

    Parameters
    ----------
    run
        A run, such as `run`, `evaluate` or `open_run` returns.
    arguments
        One id or several. By default, up to 24 of the best ranked and their neighbours, with about 48 links at most.
    step
        The step to show. By default, the last.
    extension
        The label of the extension or tracked set to highlight. By default, the best extension that has a member.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the run has no such step, or no such argument or set at that step.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> run = credalsim.evaluate({"arguments": ["a", "b"], "attacks": [["a", "b"]], "agents": {"all": {"count": 2}}})
    >>> axes = credalsim.plot_graph(run, ax=Figure().add_subplot())
    >>> [text.get_text() for text in axes.get_legend().get_texts()]
    ['attack', 'support', 'opinions', 'strength', 'in the set']
    """
    view = RunView.of(run)
    step, table = view.at(step)
    chosen = choose_boxes(view, arguments, step)
    shown = view.best_ranked(chosen.names, len(table), step).names
    # A graph that can be shown whole is laid out with the arguments of other steps too.
    throughout = choose_boxes(view, None, None, throughout=True)
    diagram = lay_out(view, shown if arguments is not None or throughout.left_out else throughout.names)
    label, highlight = _highlight(view, step, extension)
    members = view.run.members[label] if label is not None else frozenset()
    size = diagram.high - diagram.low
    texts = [view.texts[name] for name in shown]
    is_wordy = line_count(fitted(texts, LENGTH * INCHES_PER_CELL, 0.8 * NORMAL, lines=3)) > 2
    cell = INCHES_PER_WIDE_CELL if is_wordy else INCHES_PER_CELL
    with styled_axes(ax, (max(6.0, cell * size[0] + 0.2), cell * size[1] + 1.3)) as axes:
        axes.set_axis_off()
        scale = cell if ax is None else min(cell, *(0.95 * np.array(inches(axes)) / size))
        key = [Line2D([], [], label=relation, **style) for relation, style in LINKS.items()]
        in_set = [Patch(label="in the set", **MEMBER)] if label is not None else []
        legend_below(axes, [*key, *interval_key("opinions"), *in_set])
        title = f"The graph at step {step} ({view.name})"
        scales = "Bars run from 0 to 1; the numbers are the strength."
        caption(axes, title, scales, highlight, chosen.remark("Arguments"), view.caveats)
        # Spare width goes to the right, so that the graph starts under its title.
        across = max(size[0], 0.95 * inches(axes)[0] / scale) if ax is not None else max(size[0], 5.8 / scale)
        axes.set(xlim=(diagram.low[0], diagram.low[0] + across), ylim=(diagram.low[1], diagram.high[1]))
        for arrow in diagram.arrows_in(view.run.framework_at(step)):
            style = LINKS[arrow.relation]
            axes.plot(*arrow.line.T, zorder=1, **style)
            fill = style["color"] if arrow.relation == "attack" else "white"
            axes.add_patch(Polygon(arrow.head, facecolor=fill, edgecolor=style["color"], zorder=4))
        corners = [diagram.centres[name] - BOX / 2 for name in shown]
        _write_in_boxes(axes, table.loc[shown], texts, corners, scale)
        for name, corner in zip(shown, corners, strict=True):
            axes.add_patch(Rectangle(corner, *BOX, zorder=2, **(MEMBER if name in members else OUTSIDER)))
            _draw_bars(axes, table.loc[[name]].iloc[0], view.colours[name], corner, scale)
    return axes


def _highlight(view: RunView, step: int, label: str | None) -> tuple[str | None, str]:
    sets = view.run.table("extensions", [step])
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
    peers = sets.merge(rows[["semantics", "rank"]].dropna())["extension"].unique()
    tied = [other for other in peers if other != label]
    tie = f" It ties with {listed(tied, 3)}." if tied else ""
    return label, f"Highlighted: {label} ({', '.join(rows['semantics'])}), {outcome}.{tie}"


def _font_size(scale: float) -> float:
    return float(NORMAL * min(scale / INCHES_PER_CELL, 1) ** 0.8)


def _write_in_boxes(axes: Axes, rows: pd.DataFrame, texts: list[str], corners: list[Floats], scale: float) -> None:
    """The id and the strength on the first line, and the text under them. With no text, the strength goes there."""
    size = _font_size(scale)
    small, em = 0.8 * size, size / 72 / scale
    strengths = [interval(lower, upper, 2) for lower, upper in rows[["strength_lower", "strength_upper"]].to_numpy()]
    beside = text_width(max(strengths, key=len), small) + 0.04 if any(texts) else 0
    names = fitted(list(rows.index), LENGTH * scale - beside, size, "bold")
    texts = fitted(texts, LENGTH * scale, small, lines=max(1, int(BOX[1] / em - 2.7)))
    for name, text, strength, (left, bottom) in zip(names, texts, strengths, corners, strict=True):
        left, top = left + (BOX[0] - LENGTH) / 2, bottom + BOX[1]
        axes.text(left, top - 1.15 * em, name, size=size, weight="bold")
        if text:
            axes.text(left + LENGTH, top - 1.15 * em, strength, size=small, color=GREY, ha="right")
        axes.text(left, top - 1.5 * em, text or strength, size=small, va="top")


def _draw_bars(axes: Axes, row: pd.Series[Any], colour: str, corner: Floats, scale: float) -> None:
    em, left = _font_size(scale) / 72 / scale, corner[0] + (BOX[0] - LENGTH) / 2
    for prefix, level, fill, edge in (("", 0.9, colour, colour), ("strength_", 0.4, STRENGTH_FILL, STRENGTH)):
        lower, upper, middle = row[f"{prefix}lower"], row[f"{prefix}upper"], corner[1] + level * em
        axes.plot([left, left + LENGTH], [middle] * 2, color=FAINT, linewidth=1, zorder=2.5)
        if pd.notna(lower):
            place, size = (left + LENGTH * lower, middle - 0.15 * em), (LENGTH * (upper - lower), 0.3 * em)
            axes.add_patch(Rectangle(place, *size, fc=fill, ec=edge, lw=1.4, zorder=3))
