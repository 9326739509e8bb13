"""What a fitted rule simulates, beside what was observed."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from credalsim.credal.bounding import Bounding
from credalsim.errors import QuestionError, unknown
from credalsim.experiments.fitting.result import Fit
from credalsim.plots.parts.palette import INK, LIGHT_GREY, SERIES
from credalsim.plots.parts.style import caption, grid, legend_below, name_axes, name_ticks, new_axes, styled_axes

MOST_ROWS = 20
# Each source's name, colour and place within a row.
SOURCES = {
    "before": ("before", LIGHT_GREY, -0.24),
    "observed": ("observed after", INK, 0.0),
    "simulated": ("simulated after", SERIES[1], 0.24),
}


def plot_fit(
    found: Fit, *, by: Literal["item", "panel"] | None = None, axes: Sequence[Axes] | None = None
) -> list[Axes]:
    """Draw the bounds and the spread that the best rule simulates, beside those observed before and afterwards.

    Parameters
    ----------
    found
        What `fit` returns.
    by
        A row for each `item`, as a mean over panels and rounds, or for each `panel`, as a mean over items and rounds.
        By default items, unless they are over 20 and there are several panels. Of more rows, 20 are drawn.
    axes
        Two axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    list of matplotlib.axes.Axes
        Those of the bounds, and of the spread.

    Raises
    ------
    QuestionError
        If `by` is neither.

    Examples
    --------
    >>> import pandas as pd
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> found = credalsim.fit(pd.DataFrame({"before": [0.2, 0.8], "after": [0.4, 0.6]}), rules=["degroot"])
    >>> _, spread = credalsim.plot_fit(found, axes=Figure((12, 3)).subplots(1, 2))
    >>> [round(float(bar.get_width()), 2) for bar in spread.patches]
    [0.3, 0.1, 0.1]
    """
    bounds = found.bounds
    by = by or ("panel" if bounds["item"].nunique() > MOST_ROWS and bounds["panel"].nunique() > 1 else "item")
    if by not in ("item", "panel"):
        raise QuestionError(unknown("kind of row", by, ["item", "panel"]))
    means = bounds.groupby([by, "source"], sort=False)[["lower", "upper", "spread"]].mean().unstack()
    means = means.reindex(bounds[by].unique())
    misses = (means["spread"]["simulated"] - means["spread"]["observed"]).abs()
    shown = means[misses.rank(method="first", ascending=False) <= MOST_ROWS]
    chosen = f"The {len(shown)} of {len(means):,} that are simulated worst." if len(shown) < len(means) else ""
    other = "panel" if by == "item" else "item"
    averaged = f"Each row is a mean over its {other}s." if bounds[other].nunique() > 1 else ""
    held_out = f"Each {found.held_out} is simulated with parameters fitted to others."
    kind = Bounding(coalition=found.coalition).sentence or "The least and the greatest opinion in a panel."

    left, right = new_axes((5.6, 2.4 + 0.4 * len(shown)), columns=2) if axes is None else axes
    with styled_axes(left):
        _bars(left, shown, "lower", "upper")
        left.set_xlim(0, 1)
        name_ticks(left.yaxis, list(shown.index), room=1.8)
        name_axes(left, "opinion", by)
        legend_below(left, left.containers)  # type: ignore[arg-type]
        caption(left, f"Bounds, simulated by {found.best}", kind, averaged, chosen, room=0.8)
    with styled_axes(right):
        _bars(right, shown, None, "spread")
        right.set_yticks([])
        name_axes(right, "standard deviation within a panel", "")
        caption(right, "Spread", held_out, f"Influence is {found.influence}.", room=0.8)
    return [left, right]


def _bars(axes: Axes, rows: pd.DataFrame, start: str | None, end: str) -> None:
    for source, (label, colour, offset) in SOURCES.items():
        left = rows[start][source] if start else 0
        # The edge keeps an interval of no width in sight.
        look = {"color": colour, "edgecolor": colour, "linewidth": 0.8, "label": label}
        axes.barh(np.arange(len(rows)) + offset, rows[end][source] - left, 0.17, left, **look)  # type: ignore[arg-type]
    axes.set_ylim(len(rows) - 0.5, -0.5)
    grid(axes, "x")
