"""What is drawn against the steps: bands, densities, events and a scale of powers of ten."""

from collections.abc import Callable, Iterable, Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator

from credalsim._kernels.arrays import Floats
from credalsim.credal.density import BINS
from credalsim.plots.parts.palette import INK, LIGHT_GREY, shaded
from credalsim.plots.parts.style import grid

OPACITY, PALE = 0.25, 0.07
MEAN: dict[str, Any] = {"color": INK, "linewidth": 0.8, "linestyle": "--"}
EVENT: dict[str, Any] = {"color": LIGHT_GREY, "linewidth": 0.7, "linestyle": ":"}
# More events than this are ticks along the top, since lines would hide the bands.
MOST_EVENT_LINES = 25
DENSITY_COLUMNS = 600
# The share of the agents in one bin that is drawn darkest.
DARKEST, DEEPEST = 0.2, -0.35
DASHES: tuple[Any, ...] = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (8, 2)), (0, (2, 3)))


BoundsOf = Callable[[pd.DataFrame], pd.DataFrame]


def plain_bounds(rows: pd.DataFrame) -> pd.DataFrame:
    """The bounds in a history, as they are drawn on a linear axis."""
    return rows[["lower", "upper"]]


def over_steps(axes: Axes, last_step: int, events: Sequence[int]) -> None:
    """Make the x axis the steps of a run, and mark its events."""
    axes.set_xlim((0, last_step) if last_step else (-0.5, 0.5))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    grid(axes, "y")
    if events:
        few = len(events) <= MOST_EVENT_LINES
        style = EVENT if few else EVENT | {"linestyle": "-"}
        axes.vlines(events, 0 if few else 0.97, 1, transform=axes.get_xaxis_transform(), zorder=0, **style)


def probability_scale(axes: Axes, ticks: int = 5) -> None:
    """Make the y axis run from 0 to 1."""
    axes.set_ylim(-0.03, 1.03)
    axes.set_yticks(levels := np.linspace(0, 1, ticks), [f"{level:g}" for level in levels])


def line_data(rows: pd.DataFrame, offset: float = 0, half_width: float = 0.1) -> tuple[Floats, Floats]:
    """Steps and values to draw. A single step is widened to a bar, at `offset` beside it."""
    if len(alone := rows.dropna()) == 1:
        return alone.index[0] + offset + np.array([-half_width, half_width]), alone.to_numpy(float).repeat(2, axis=0)
    return rows.index.to_numpy(float), rows.to_numpy(float)


def band(
    axes: Axes, x: Floats, bounds: Floats, colour: str, opacity: float = OPACITY, dashes: Any = "-", edge: float = 1.1
) -> None:
    """Shade between the two columns of `bounds`, and draw each as a line of width `edge`."""
    axes.fill_between(x, *bounds.T, color=colour, alpha=opacity, linewidth=0)
    axes.plot(x, bounds, color=shaded(colour, -0.15), linewidth=edge, linestyle=dashes)


def group_style(colour: str, number: int, groups: int) -> tuple[str, Any]:
    """A shade of the colour and a dash pattern, so that an argument keeps its hue."""
    return shaded(colour, -0.55 + 0.8 * number / (groups - 1) if groups > 1 else 0), DASHES[number]


def dash_patterns(colours: Sequence[str]) -> list[Any]:
    """A dash pattern for each line. Among many arguments, two that share a colour may meet in one figure."""
    return [DASHES[colours[:place].count(colour) % len(DASHES)] for place, colour in enumerate(colours)]


def bar_slots(count: int) -> Iterable[tuple[float, float]]:
    """The offset and half-width of each of several things that may all have a single step."""
    return (((number + 0.5) / count * 0.8 - 0.4, 0.3 / count) for number in range(count))


def darkness(shares: Floats) -> Floats:
    """The root lets a small camp show beside a large one."""
    return np.sqrt(np.minimum(shares / DARKEST, 1))


def shade_density(axes: Axes, counts: pd.DataFrame, present: "pd.Series[Any]", colour: str, extent: Floats) -> None:
    """`counts` is steps x bins, and `present` is NaN at steps where the argument is absent.

    A step's column reaches only so far, so that a stretch with no record stays blank.
    """
    if counts.empty:
        return
    edges = np.linspace(extent[0], extent[1], DENSITY_COLUMNS + 1)
    middles = pd.Index((edges[:-1] + edges[1:]) / 2)
    shares = counts.div(counts.sum(axis=1), axis=0).set_axis(counts.index.astype(float))
    nearest = shares.reindex(middles, method="nearest", tolerance=max(0.5, np.ptp(extent) / 30)).fillna(0)
    there = present.set_axis(present.index.astype(float)).notna().reindex(middles, method="nearest")
    image = np.empty((BINS, DENSITY_COLUMNS, 4), np.float32)
    image[..., :3] = to_rgb(shaded(colour, DEEPEST))
    image[..., 3] = darkness(nearest.to_numpy().T) * there.to_numpy()
    limits = axes.get_xlim(), axes.get_ylim()
    box = extent[0], extent[1], 0, 1
    axes.imshow(image, origin="lower", extent=box, aspect="auto", interpolation="nearest", zorder=1)
    axes.set(xlim=limits[0], ylim=limits[1])


class ExponentAxis(NamedTuple):
    """An axis of exponents. Bounds are drawn from their logged logarithms, since they may have underflowed."""

    bottom: float
    top: float
    has_zero: bool

    @classmethod
    def around(cls, histories: Iterable[pd.DataFrame]) -> "ExponentAxis":
        """The axis that holds all the bounds of some sets."""
        exponents = np.concatenate([rows[["log_lower", "log_upper"]].to_numpy(float) for rows in histories]) / log(10)
        finite = exponents[np.isfinite(exponents)] if np.isfinite(exponents).any() else np.zeros(1)
        top = np.ceil(finite.max())
        return cls(min(np.floor(finite.min()), top - 1), top, bool(np.isinf(exponents).any()))

    @property
    def limits(self) -> tuple[float, float]:
        """Its ends, with a margin."""
        margin = 0.04 * (self.top - self.bottom)
        return self.bottom - margin, self.top + margin

    def of(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The exponents of a set's bounds. Zero is put far below the axis."""
        return (rows[["log_lower", "log_upper"]] / log(10)).clip(lower=self.bottom - 0.12 * (self.top - self.bottom))

    def scale(self, axes: Axes, ticks: int) -> None:
        """Make it the y axis."""
        axes.set_ylim(self.limits)
        axes.yaxis.set_major_locator(MaxNLocator(ticks, integer=True))
        axes.yaxis.set_major_formatter(lambda power, _: f"1e{power:.0f}" if power else "1")
