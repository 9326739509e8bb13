"""Labels that keep clear of each other. They are placed when drawn, since only then is the axes' size known."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D
from scipy.optimize import isotonic_regression

from credalsim._kernels.arrays import Floats
from credalsim.plots.parts.fonts import text_width
from credalsim.plots.parts.palette import LIGHT_GREY
from credalsim.plots.parts.style import SMALL, inches
from credalsim.plots.parts.wrapping import fitted, line_count

# In points.
LINE, LEADER = 1.3 * SMALL, 14
MOST_LINES = 5


class Label(NamedTuple):
    """A text, the point in the data that it names, and the colour of the line between them."""

    text: str
    x: float
    y: float
    colour: str


def end_label(text: str, x: Floats, y: Floats, colour: str) -> list[Label]:
    """The label for a line's last finite point, in a list that is empty if it has none."""
    return [Label(text, x[last], y[last], colour) for last in np.flatnonzero(np.isfinite(y))[-1:]]


def label_ends(axes: Axes, labels: Sequence[Label]) -> None:
    """In a column to the right of the axes, each with a leader from where its line ends."""
    labels = [label for label in labels if np.isfinite(label.y)]
    labels = _fitted(labels, *_column_room(axes, len(labels)))
    heights = np.array([LINE * line_count([label.text]) for label in labels])
    heights += LINE / 4 * (heights.max(initial=0) > LINE)

    def place(points: Floats, scale: float) -> Floats:
        order = points[:, 1].argsort(kind="stable")
        halves = scale * heights[order] / 2
        gaps = 2 * halves.cumsum() - halves - halves[0]
        levels = isotonic_regression(points[order, 1] - gaps).x
        levels = np.minimum(np.maximum(levels, axes.bbox.y0), axes.bbox.y1 - gaps[-1])
        return np.column_stack([np.full(len(points), axes.bbox.x1 + LEADER * scale), (levels + gaps)[order.argsort()]])

    _annotate(axes, labels, place, "left")


def list_beside(axes: Axes, texts: Sequence[str], gap: float) -> None:
    """A key, in a column that starts `gap` points to the right of the axes."""
    room, lines = _column_room(axes, len(texts))
    down = 0.0
    for text in fitted(texts, room, SMALL, lines=lines):
        axes.annotate(text, (1, 1), (gap, -down), "axes fraction", "offset points", size=SMALL, va="top")
        down += LINE * (line_count([text]) + 0.25)


def _column_room(axes: Axes, count: int) -> tuple[float, int]:
    """The width in inches, and the lines, that each of so many texts may take beside the axes."""
    across, up = inches(axes)
    return max(1.0, 0.42 * across), int(np.clip(72 * up / LINE / max(count, 1) - 0.25, 1, MOST_LINES))


def _fitted(labels: Sequence[Label], room: float, lines: int) -> list[Label]:
    texts = fitted([label.text for label in labels], room, SMALL, lines=lines)
    return [label._replace(text=text) for label, text in zip(labels, texts, strict=True)]


def label_points(axes: Axes, labels: Sequence[Label]) -> None:
    """Each in the nearest free place around its point."""
    labels = _fitted(labels, 1.1, lines=1)
    halves = np.array([(36 * text_width(label.text, SMALL) + 1.5, LINE / 2) for label in labels])
    angles = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
    directions = np.column_stack([np.cos(angles), np.sin(angles)])

    def place(points: Floats, scale: float) -> Floats:
        centres, sizes = points.copy(), np.full(points.shape, 4 * scale)
        low, high = axes.bbox.get_points()
        for point, half in zip(points, halves * scale, strict=True):
            tried = np.concatenate([point + directions * (half + scale * reach) for reach in range(5, 200, 7)])
            clashes = (abs(tried[:, None] - centres) < half + sizes).all(axis=2).sum(axis=1)
            outside = ((tried - half < low) | (tried + half > high)).any(axis=1)
            centres, sizes = np.vstack([centres, tried[(clashes + 10 * outside).argmin()]]), np.vstack([sizes, half])
        return centres[len(points) :]

    _annotate(axes, labels, place, "center")


def _annotate(axes: Axes, labels: Sequence[Label], place: Callable[[Floats, float], Floats], align: str) -> None:
    latest: dict[bytes, Floats] = {}

    def origin(number: int, _renderer: Any) -> Affine2D:
        points = axes.transData.transform([(label.x, label.y) for label in labels])
        if (key := points.tobytes() + axes.bbox.get_points().tobytes()) not in latest:
            latest.clear()
            latest[key] = place(points, axes.figure.dpi / 72)
        return Affine2D().translate(*latest[key][number])

    at_end = align == "left"
    for number, (text, x, y, colour) in enumerate(labels):
        leader = {"arrowstyle": "-", "color": colour, "shrinkA": 1, "shrinkB": 2, "linewidth": 1.2 if at_end else 0.6}
        if at_end:
            leader |= {"relpos": (0, 0.5), "patchA": None, "shrinkA": 2}
            # Across the axes it would pass for data.
            if axes.transAxes.inverted().transform(axes.transData.transform((x, y)))[0] < 0.93:
                leader |= {"linestyle": (0, (1, 4)), "linewidth": 0.8, "color": LIGHT_GREY}
        style: dict[str, Any] = {"size": SMALL, "ha": align, "va": "center", "annotation_clip": False}
        note = axes.annotate(text, (x, y), (0, 0), textcoords=partial(origin, number), arrowprops=leader, **style)
        note.set_in_layout(at_end)
