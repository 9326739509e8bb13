"""What is drawn against the steps: bands, densities, events and a scale of powers of ten."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import log
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import blended_transform_factory

from credalsim._kernels.arrays import Floats, Ints
from credalsim.credal.density import BINS
from credalsim.plots.parts.palette import INK, LIGHT_GREY, shaded
from credalsim.plots.parts.panel import Panel
from credalsim.plots.parts.style import grid

OPACITY, PALE = 0.25, 0.07
MEAN: dict[str, Any] = {"color": INK, "linewidth": 0.8, "linestyle": "--"}
EVENT: dict[str, Any] = {"color": LIGHT_GREY, "linewidth": 0.7, "linestyle": ":"}
# More events than this are ticks along the top, since lines would hide the bands.
MOST_EVENT_LINES = 25
DENSITY_COLUMNS = 600
PROBABILITY_LIMITS = -0.03, 1.03
# The share of the agents in one bin that is drawn darkest.
DARKEST, DEEPEST = 0.2, -0.35
DASHES: tuple[Any, ...] = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (8, 2)), (0, (2, 3)))


BoundsOf = Callable[[pd.DataFrame], pd.DataFrame]


def plain_bounds(rows: pd.DataFrame) -> pd.DataFrame:
    """The bounds in a history, as they are drawn on a linear axis."""
    return rows[["lower", "upper"]]


class Scale(NamedTuple):
    """A y axis: what it measures, its ends, and the label at each tick."""

    name: str
    limits: tuple[float, float] = PROBABILITY_LIMITS
    ticks: Mapping[float, str] = MappingProxyType({0: "0", 0.5: "0.5", 1: "1"})


def step_limits(last_step: int) -> tuple[float, float]:
    """The ends of an axis of steps."""
    return (0, last_step) if last_step else (-0.5, 0.5)


def over_steps(axes: Axes, last_step: int, events: Sequence[int]) -> None:
    """Make the x axis the steps of a run, and mark its events."""
    axes.set_xlim(step_limits(last_step))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    grid(axes, "y")
    mark_events(axes, events)


def mark_events(axes: Panel, events: Sequence[int]) -> None:
    """A dotted line at each of these steps, or a tick along the top if there are many."""
    if events:
        few = len(events) <= MOST_EVENT_LINES
        style = EVENT if few else EVENT | {"linestyle": "-"}
        lines = [[(step, 0 if few else 0.97), (step, 1)] for step in events]
        by_step = blended_transform_factory(axes.transData, axes.transAxes)
        axes.add_artist(LineCollection(lines, transform=by_step, zorder=0, **style))


def probability_scale(axes: Axes) -> None:
    """Make the y axis run from 0 to 1."""
    axes.set_ylim(PROBABILITY_LIMITS)
    axes.set_yticks(levels := np.linspace(0, 1, 5), [f"{level:g}" for level in levels])


def line_data(rows: pd.DataFrame, offset: float = 0, half_width: float = 0.1) -> tuple[Floats, Floats]:
    """Steps and values to draw. A single step is widened to a bar, at `offset` beside it."""
    return widened(rows.index.to_numpy(float), rows.to_numpy(float), offset, half_width)


def widened(steps: Floats, values: Floats, offset: float, half_width: float = 0.1) -> tuple[Floats, Floats]:
    """As `line_data`, from arrays with a row for each step."""
    if (is_there := ~np.isnan(values).any(axis=1)).sum() == 1:
        return steps[is_there] + offset + np.array([-half_width, half_width]), values[is_there].repeat(2, axis=0)
    return steps, values


def band(
    axes: Panel, x: Floats, bounds: Floats, colour: str, opacity: float = OPACITY, dashes: Any = "-", edge: float = 1.1
) -> None:
    """Shade between the two columns of `bounds`, and draw each as a line of width `edge`."""
    shade(axes, x, bounds, colour, opacity)
    for y in bounds.T:
        axes.add_artist(Line2D(x, y, color=shaded(colour, -0.15), linewidth=edge, linestyle=dashes))


def shade(axes: Panel, x: Floats, bounds: Floats, colour: str, opacity: float = 1) -> None:
    """As `fill_between` for the two columns of `bounds`, but quicker, and with no effect on the limits."""
    is_there = np.isfinite(bounds).all(axis=1)
    stretches = np.flatnonzero(np.diff(is_there, prepend=False, append=False)).reshape(-1, 2)
    for start, end in stretches:
        own, (lower, upper) = x[start:end], bounds[start:end].T
        outline = np.column_stack([np.r_[own, own[::-1]], np.r_[lower, upper[::-1]]])
        axes.add_artist(Polygon(outline, facecolor=colour, alpha=opacity, linewidth=0))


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


def shade_density(axes: Panel, counts: pd.DataFrame, present: pd.Series[Any], colour: str, extent: Floats) -> None:
    """`counts` is steps x bins, and `present` is NaN at steps where the argument is absent.

    A step's column reaches only so far, so that a stretch with no record stays blank.
    """
    if counts.empty:
        return
    # Two columns to a step put each edge exactly between two steps.
    edges = np.linspace(extent[0], extent[1], int(np.clip(2 * np.ptp(extent), 1, DENSITY_COLUMNS)) + 1)
    middles, steps = (edges[:-1] + edges[1:]) / 2, counts.index.to_numpy()
    nearest = _nearest(steps, middles)
    is_recorded = abs(steps[nearest] - middles) <= max(0.5, np.ptp(extent) / 30)
    is_there = ~np.isnan(present.to_numpy(float)[_nearest(present.index.to_numpy(), middles)])
    agents = counts.to_numpy()[nearest].T
    colours = np.empty((BINS, len(middles), 4), np.float32)
    colours[..., :3] = to_rgb(shaded(colour, DEEPEST))
    colours[..., 3] = darkness(agents / agents.sum(axis=0).clip(1)) * (is_recorded & is_there)
    box = extent[0], extent[1], 0, 1
    image = AxesImage(None, interpolation="nearest", origin="lower", extent=box, zorder=1)  # type: ignore[arg-type]
    image.set_data(colours)
    axes.add_artist(image)


def _nearest(steps: Floats, places: Floats) -> Ints:
    return np.searchsorted((steps[:-1] + steps[1:]) / 2, places)


class ExponentAxis(NamedTuple):
    """An axis of exponents. Bounds are drawn from their logged logarithms, since they may have underflowed."""

    bottom: float
    top: float
    has_zero: bool

    @classmethod
    def around(cls, histories: Iterable[pd.DataFrame]) -> ExponentAxis:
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

    def scale(self, ticks: int) -> Scale:
        """With about so many ticks."""
        low, high = self.limits
        powers = [power for power in MaxNLocator(ticks, integer=True).tick_values(low, high) if low <= power <= high]
        return Scale("probability (log scale)", self.limits, {p: f"1e{p:.0f}" if p else "1" for p in powers})
