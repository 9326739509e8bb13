"""The look that all figures share, and text that fits its place."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from io import BytesIO
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path
from matplotlib.transforms import offset_copy

from credalsim.plots.parts.palette import FAINT, GREY, INK, LIGHT_GREY

SMALL, NORMAL, LARGE = 8, 9, 11
SIZE = 8.0, 4.6
DPI = 150
# DejaVu Sans comes with matplotlib. The others fill in the scripts that it lacks, where they are installed.
FONTS = (
    *("DejaVu Sans", "Noto Sans CJK JP", "Noto Sans CJK SC", "Noto Sans Devanagari", "Noto Sans Thai"),
    *("Arial Unicode MS", "Hiragino Sans", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI"),
)
# Ids and texts are the user's, and may hold $ or _.
VERBATIM: dict[str, Any] = {"parse_math": False, "usetex": False}


@cache
def rc_params() -> dict[Any, Any]:
    """The shared style, as matplotlib's settings."""
    installed = set(fontManager.get_font_names())
    return {
        **{f"text.{key}": value for key, value in VERBATIM.items()},
        "font.family": [name for name in FONTS if name in installed],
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


def grid(axes: Axes, along: Any) -> None:
    """Faint lines at the ticks of the `x` or the `y` axis."""
    axes.grid(axis=along, color=FAINT, linewidth=0.7)


def name_axes(axes: Axes, x: str, y: str) -> None:
    """Label both axes, with text that is taken literally and cut to fit."""
    across, up = inches(axes)
    options = {"color": GREY, "size": NORMAL, "family": rc_params()["font.family"], **VERBATIM}
    axes.set_xlabel(truncate(x, across, NORMAL), **options)
    axes.set_ylabel(truncate(y, up, NORMAL), **options)


def name_ticks(axis: Any, names: Sequence[str], room: float, **options: Any) -> None:
    """Put a name, of at most `room` inches, at each whole number."""
    labels = [truncate(name, room, NORMAL) for name in names]
    axis.set_ticks(range(len(names)), labels, family=rc_params()["font.family"], **VERBATIM, **options)


def caption(axes: Axes, title: str, *remarks: str, room: float = 0.92) -> None:
    """A title, and under it what the reader must know. Both start where the axes do.

    `room` is the share of the axes' present width that will be left once their labels have had theirs.
    """
    room *= inches(axes)[0]
    text = " ".join(" ".join(remarks).split())
    letters = max(20, int(len(text) * room / max(text_width(text, SMALL), 0.1)))
    lines = [truncate(line, 1.1 * room, SMALL) for line in textwrap.wrap(text, letters)]
    options = {"family": rc_params()["font.family"], **VERBATIM}
    text = "\n".join(lines)
    axes.annotate(text, (0, 1), (0, 6), "axes fraction", "offset points", size=SMALL, color=GREY, va="bottom")
    title = truncate(title, room, LARGE, "bold")
    axes.set_title(title, x=0, y=1, ha="left", pad=11 + 10 * len(lines), size=LARGE, weight="bold", **options)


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


@lru_cache(4096)
def text_width(text: str, size: float, weight: str = "normal") -> float:
    """In inches, with a little to spare for hinting."""
    font = FontProperties(family=rc_params()["font.family"], size=size, weight=weight)
    points: float = text_to_path.get_text_width_height_descent(text, font, False)[0]
    return 1.04 * points / 72


def truncate(text: str, room: float, size: float, weight: str = "normal") -> str:
    """The text on one line, cut if it is too wide. An id keeps its end, which is often all that sets it apart."""
    text = " ".join(text.split())
    # No letter is narrower than a fifth of its height, so the rest of a long text need not be measured.
    kept = min(len(text), int(room * 360 / size))
    while True:
        end = 0 if " " in text else kept // 4
        fitted = text if kept == len(text) else f"{text[: kept - end]}…{text[len(text) - end :]}"
        if kept <= 0 or (taken := text_width(fitted, size, weight)) <= room:
            return fitted
        kept = max(0, min(kept - 1, int(kept * room / taken)))
