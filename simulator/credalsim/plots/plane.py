"""Arguments by their precision and location. To be further right or higher up is the reason for being ahead."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from credalsim._kernels.arrays import Floats
from credalsim.credal.explanation.wording import CRITERION_NAMES
from credalsim.errors import QuestionError
from credalsim.plots.parts.labels import Label, label_points
from credalsim.plots.parts.palette import GREY, RULE
from credalsim.plots.parts.run_view import Names, RunView
from credalsim.plots.parts.style import SMALL, caption, drawing, name_axes
from credalsim.results.run import Run
from credalsim.words import counted

MOST_NAMED = 12
SCORES = ["prec", "loca"]


def plot_plane(
    run: Run | RunView,
    arguments: Names = None,
    *,
    step: int | None = None,
    since: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The PREC-LOCA plane with contours of COMB. With `since`, an arrow shows each named argument's way from then."""
    subject = RunView.of(run)
    asked, (step, table) = step, subject.at(step)
    if since is not None and since >= step:
        raise QuestionError(f"`since` must be earlier than step {step}, but it is {since}")
    chosen = subject.best_ranked(arguments, MOST_NAMED, step)
    ranked = table[SCORES].dropna()
    now = ranked[ranked.index.isin(chosen.names)]
    then = now[:0] if since is None else subject.at(since)[1][SCORES].reindex(now.index).dropna()
    with drawing(ax, (6.8, 5.6)) as axes:
        framed = [
            own.at(when)[1][SCORES] for own in subject.company for when in (asked, *[since] * (since is not None))
        ]
        framed = [rows[rows.index.isin(chosen.names)] for rows in framed]
        _frame(axes, pd.concat([*framed, *[ranked] * (arguments is None)]).dropna().to_numpy())
        others = ranked.drop(now.index)
        axes.scatter(others["prec"], others["loca"], 9, RULE, linewidths=0, zorder=2)
        axes.scatter(now["prec"], now["loca"], 42, [subject.colours[a] for a in now.index], ec="white", zorder=4)
        for name, start in zip(then.index, then.to_numpy(), strict=True):
            way = {"arrowstyle": "->", "color": subject.colours[name], "shrinkA": 0, "shrinkB": 4}
            axes.annotate("", tuple(now.loc[name]), tuple(start), arrowprops=way).set_in_layout(False)
        label_points(axes, [Label(a, x, y, RULE) for a, (x, y) in zip(now.index, now.to_numpy(), strict=True)])
        name_axes(axes, "PREC: how far the agents agree on the strength", "LOCA: the middle of the strength's interval")
        rank_by, missing = subject.run.resolved["rank_by"], len(table) - len(ranked)
        caption(
            axes,
            f"PREC and LOCA at step {step} ({subject.name})",
            "Along each numbered curve, COMB = PREC x LOCA is the same. No interval lies in the grey.",
            f"This run ranks by the {CRITERION_NAMES[rank_by]}." * (rank_by != "comb"),
            f"Arrows start at step {since}." * (since is not None),
            chosen.remark("Named"),
            f"Not drawn, for lack of a strength: {counted(missing, 'argument')}." * bool(missing),
            subject.caveats,
        )
    return axes


def _frame(axes: Axes, points: Floats) -> None:
    """Close in on the points, and draw the contours and what is out of reach."""
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.ones(2))
    margin = np.maximum(0.12 * (high - low), 0.002)
    low, high = np.maximum(low - margin, -margin / 2), np.minimum(high + margin, 1 + margin / 2)
    for corners in (
        [(0, 0.5), (1, 1), (1, 2), (-1, 2)],
        [(0, 0.5), (1, 0), (1, -1), (-1, -1)],
        [(0, 0.5), (-1, 2), (-1, -1)],
    ):
        axes.fill(*zip(*corners, strict=True), color="#F0F0F0", linewidth=0, zorder=0)
    axes.axvspan(1, 2, color="#F0F0F0", linewidth=0, zorder=0)
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    prec = np.linspace(max(low[0], 1e-6), high[0], 400)
    for comb in MaxNLocator(8).tick_values(np.prod(low.clip(0)), np.prod(high.clip(0, 1))):
        loca = comb / prec
        if 0 < comb < 1 and len(inside := np.flatnonzero((low[1] < loca) & (loca < high[1]))):
            axes.plot(prec, loca, color=RULE, linewidth=0.6, zorder=1)
            # At the edge where it leaves, which is clear of the points.
            at_right = inside[-1] == len(prec) - 1
            end, offset = ((high[0], loca[-1]), (3, 0)) if at_right else ((comb / low[1], low[1]), (2, 6))
            options: dict[str, Any] = {"size": SMALL - 1, "color": GREY, "va": "center", "annotation_clip": False}
            axes.annotate(f"{comb:.4g}", end, offset, textcoords="offset points", **options)
