"""The look that all figures share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from credalsim.plots.parts.fonts import MAIN_FONT, choose_fonts
from credalsim.plots.parts.palette import FAINT, GREY, INK, LIGHT_GREY
from credalsim.plots.parts.wrapping import fitted, line_count, truncate

SMALL, NORMAL, LARGE = 8, 9, 11
SIZE = 8.0, 4.6
DPI = 150
GRID: dict[str, Any] = {"color": FAINT, "linewidth": 0.7}
MOST_CAPTION_LINES = 12
# Ids and texts are the user's, and may hold $ or _.
VERBATIM: dict[str, Any] = {"parse_math": False, "usetex": False}


def rc_params() -> dict[Any, Any]:
    """The shared style, as matplotlib's settings."""
    return {
        **{f"text.{key}": value for key, value in VERBATIM.items()},
        "font.family": [MAIN_FONT],
        "font.size": NORMAL,
        "text.color": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": LIGHT_GREY,
        "xtick.color": GREY,
        "ytick.color": GREY,
    }


class StandaloneFigure(Figure):
    """A figure that pyplot does not hold, and that a notebook shows all the same."""

    def _repr_png_(self) -> bytes:
        buffer = BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def new_axes(size: tuple[float, float] = SIZE, columns: int = 1) -> Any:
    """Made through pyplot, so that `plt.show()` and notebooks find them."""
    from matplotlib import pyplot

    return pyplot.subplots(1, columns, figsize=(columns * size[0], size[1]), dpi=DPI, layout="constrained")[1]


@contextmanager
def styled_axes(ax: Axes | None, size: tuple[float, float] = SIZE) -> Iterator[Axes]:
    """The user's axes or new ones, in our style. The user's own settings are left as they were."""
    with mpl.rc_context(rc_params()):
        axes: Axes = new_axes(size) if ax is None else ax
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(LIGHT_GREY)
        axes.tick_params(colors=GREY, labelsize=NORMAL)
        axes.set_axisbelow(True)
        yield axes
        choose_fonts(axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts)


def grid(axes: Axes, along: Any) -> None:
    """Faint lines at the ticks of the `x` or the `y` axis."""
    axes.grid(axis=along, **GRID)


def name_axes(axes: Axes, x: str, y: str) -> None:
    """Label both axes, with text that is taken literally and cut to fit."""
    across, up = inches(axes)
    options = {"color": GREY, "size": NORMAL, "family": MAIN_FONT, **VERBATIM}
    axes.set_xlabel(truncate(x, across, NORMAL, lines=2), **options)
    axes.set_ylabel(truncate(y, up, NORMAL, lines=2), **options)


def name_ticks(axis: Any, names: Sequence[str], room: float, lines: int = 1, **options: Any) -> None:
    """Put a name, on up to so many lines of `room` inches, at each whole number. Names that wrap are set smaller."""
    size = NORMAL if line_count(fitted(names, room, NORMAL, lines=lines)) == 1 else SMALL
    labels = fitted(names, room, size, lines=lines)
    axis.set_ticks(range(len(names)), labels, family=MAIN_FONT, size=size, **VERBATIM, **options)
    choose_fonts(*axis.get_ticklabels())


def caption(axes: Axes, title: str, *remarks: str, room: float = 0.92) -> None:
    """A title, and under it what the reader must know. Both start where the axes do.

    `room` is the share of the axes' present width that will be left once their labels have had theirs.
    """
    room *= inches(axes)[0]
    text = truncate(" ".join(remarks), room, SMALL, lines=MOST_CAPTION_LINES)
    options = {"family": MAIN_FONT, **VERBATIM}
    axes.annotate(text, (0, 1), (0, 6), "axes fraction", "offset points", size=SMALL, color=GREY, va="bottom")
    title, pad = truncate(title, room, LARGE, "bold", lines=3), 11 + 10 * (line_count([text]) if text else 0)
    axes.set_title(title, x=0, y=1, ha="left", pad=pad, size=LARGE, weight="bold", **options)


def legend_below(axes: Axes, handles: Sequence[Artist]) -> None:
    """Only for our own words. Users' names go beside their lines."""
    drop = 32 if axes.axison else 0
    below = offset_copy(axes.transAxes, axes.figure, y=-drop, units="points")  # type: ignore[arg-type]
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (0, 0), "bbox_transform": below}
    look: dict[str, Any] = {"frameon": False, "fontsize": SMALL, "borderaxespad": 0.2, "columnspacing": 1.2}
    axes.legend(handles=handles, ncols=max(1, int(inches(axes)[0] / 1.25)), **place, **look)


def inches(axes: Axes) -> tuple[float, float]:
    """The axes' present width and height."""
    return axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi
