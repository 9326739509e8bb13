"""Arguments by their precision and location. To be further right or higher up is the reason for being ahead."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from credalsim._kernels.arrays import Floats
from credalsim.credal.explanation.wording import CRITERION_NAMES
from credalsim.errors import QuestionError
from credalsim.plots.parts.labels import Label, label_points, list_beside
from credalsim.plots.parts.palette import GREY, LIGHT_GREY
from credalsim.plots.parts.run_view import Names, RunLike, RunView
from credalsim.plots.parts.style import SMALL, caption, name_axes, styled_axes
from credalsim.words import counted, listed

MOST_NAMED = 12
SCORES = ["prec", "loca"]
# Polygons around the triangle in which every interval within [0, 1] lies.
OUT_OF_REACH = [(0, 0.5), (1, 1), (1, 2), (-1, 2)], [(0, 0.5), (1, 0), (1, -1), (-1, -1)], [(0, 0.5), (-1, 2), (-1, -1)]


def plot_plane(
    run: RunLike, arguments: Names = None, *, step: int | None = None, since: int | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the arguments by the precision and the location of their strength, with contours of COMB.

    For a strength `[lower, upper]`, `PREC = 1 - (upper - lower)`, `LOCA = (lower + upper) / 2` and
    `COMB = PREC * LOCA`.

    Parameters
    ----------
    run
        A run, such as `run`, `evaluate` or `open_run` returns.
    arguments
        The ids to name, and to close in on. By default all are in view, and the best 12 are named.
    step
        The step to show. By default, the last.
    since
        An earlier step, from which an arrow shows how each named argument has moved.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the run has no such step or argument, or `since` is not earlier than `step`.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> agents = {"all": {"opinions": {"x": {"wide": 0.2, "narrow": 0.6}, "y": {"wide": 0.8, "narrow": 0.7}}}}
    >>> run = credalsim.evaluate({"arguments": ["wide", "narrow"], "agents": agents})
    >>> axes = credalsim.plot_plane(run, ax=Figure().add_subplot())
    >>> axes.collections[-1].get_offsets().round(2).tolist()  # [0.6, 0.7] and [0.2, 0.8]
    [[0.9, 0.65], [0.4, 0.5]]
    """
    view = RunView.of(run)
    steps_shown = [step] if since is None else [step, since]
    step, table = view.at(step)
    if since is not None and since >= step:
        raise QuestionError(f"`since` must be earlier than step {step}, but it is {since}")
    chosen = view.best_ranked(arguments, MOST_NAMED, step)
    ranked = table[SCORES].dropna()
    now = ranked[ranked.index.isin(chosen.names)]
    then = now[:0] if since is None else view.at(since)[1][SCORES].reindex(now.index).dropna()
    key = [view.described(name) for name in now.index if view.texts[name].strip()]
    with styled_axes(ax, (10.0, 6.6) if key else (6.8, 5.6)) as axes:
        in_frame = [ranked] if arguments is None else []
        for peer, when in product(view.peers, steps_shown):
            in_frame.append(peer.at(when)[1][SCORES].filter(chosen.names, axis=0))
        _frame(axes, pd.concat(in_frame).dropna().to_numpy())
        others = ranked.drop(now.index)
        axes.scatter(others["prec"], others["loca"], 9, LIGHT_GREY, linewidths=0, zorder=2)
        axes.scatter(now["prec"], now["loca"], 42, [view.colours[a] for a in now.index], ec="white", zorder=4)
        for name, start in zip(then.index, then.to_numpy(), strict=True):
            arrow = {"arrowstyle": "->", "color": view.colours[name], "shrinkA": 0, "shrinkB": 4}
            axes.annotate("", tuple(now.loc[name]), tuple(start), arrowprops=arrow).set_in_layout(False)
        label_points(axes, [Label(a, x, y, LIGHT_GREY) for a, (x, y) in zip(now.index, now.to_numpy(), strict=True)])
        list_beside(axes, key, gap=36)
        name_axes(axes, "PREC: how far the agents agree on the strength", "LOCA: the middle of the strength's interval")
        rank_by, missing = view.run.resolved["rank_by"], len(table) - len(ranked)
        caption(
            axes,
            f"PREC and LOCA at step {step} ({view.name})",
            "Along each numbered curve, COMB = PREC x LOCA is the same. No interval lies in the grey.",
            f"This run ranks by the {CRITERION_NAMES[rank_by]}." if rank_by != "comb" else "",
            f"Arrows start at step {since}." if since is not None else "",
            chosen.remark("Named"),
            _coinciding(ranked),
            f"Not drawn, for lack of a strength: {counted(missing, 'argument')}." if missing else "",
            view.caveats,
            room=0.72 if key else 0.92,
        )
    return axes


def _coinciding(scores: pd.DataFrame) -> str:
    """A sentence on the dots that stand for several arguments."""
    sizes = scores.round(9).value_counts()
    shared = [
        f"{size:,} at ({prec:.3g}, {loca:.3g})"
        for (prec, loca), size in zip(sizes.index, sizes, strict=True)
        if size > 1
    ]
    return f"Arguments that share one dot: {listed(shared, 3)}." if shared else ""


def _frame(axes: Axes, points: Floats) -> None:
    """Close in on the points, and draw the contours and what is out of reach."""
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.ones(2))
    margin = np.maximum(0.12 * (high - low), 0.002)
    low, high = np.maximum(low - margin, -margin / 2), np.minimum(high + margin, 1 + margin / 2)
    for corners in OUT_OF_REACH:
        axes.fill(*zip(*corners, strict=True), color="#F0F0F0", linewidth=0, zorder=0)
    axes.axvspan(1, 2, color="#F0F0F0", linewidth=0, zorder=0)
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    prec = np.linspace(max(low[0], 1e-6), high[0], 400)
    for comb in MaxNLocator(8).tick_values(np.prod(low.clip(0)), np.prod(high.clip(0, 1))):
        loca = comb / prec
        if 0 < comb < 1 and len(inside := np.flatnonzero((low[1] < loca) & (loca < high[1]))):
            axes.plot(prec, loca, color=LIGHT_GREY, linewidth=0.6, zorder=1)
            # At the edge where it leaves, which is clear of the points.
            at_right = inside[-1] == len(prec) - 1
            end, offset = ((high[0], loca[-1]), (3, 0)) if at_right else ((comb / low[1], low[1]), (2, 6))
            options: dict[str, Any] = {"size": SMALL - 1, "color": GREY, "va": "center", "annotation_clip": False}
            axes.annotate(f"{comb:.4g}", end, offset, textcoords="offset points", **options)
