"""A page of small panels in headed sections, with the step on the x axis."""

from collections.abc import Iterator
from functools import partial
from math import ceil
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

GREY = "#555555"
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # ids and texts are the user's, and may hold $ or _
    "text.usetex": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "xtick.color": GREY,
    "ytick.color": GREY,
}
NAME_SIZE, TEXT_SIZE, NOTE_SIZE, TITLE_SIZE = 9, 8.5, 8, 13
EVENT: dict[str, Any] = {"color": "#999999", "linewidth": 0.7, "linestyle": ":"}
# In inches.
LEFT, RIGHT, TOP, HEADING, TITLE, PANEL, FOOT, GAP = 0.75, 0.2, 0.5, 0.4, 0.42, 1.25, 0.5, 0.18


def _width(text: str, size: float, weight: str = "normal") -> float:
    """In inches, with a little to spare for hinting."""
    points: float = text_to_path.get_text_width_height_descent(text, FontProperties(size=size, weight=weight), False)[0]
    return 1.04 * points / 72


def _fit(text: str, inches: float, size: float, weight: str = "normal") -> str:
    """The text on one line, cut if it is too wide. An id keeps its end, which is often all that sets it apart."""
    fitted = text = " ".join(text.split())
    kept = len(text)
    while kept and (width := _width(fitted, size, weight)) > inches:
        kept = max(0, min(kept - 1, int(kept * inches / width)))
        end = 0 if " " in text else kept // 4
        fitted = f"{text[: kept - end]}…{text[len(text) - end :]}"
    return fitted


class Page:
    """Lays panels out from the top, in inches. A layout engine would take longer than the simulation."""

    def __init__(self, columns: int, sections: list[int], last_step: int, events: list[int]) -> None:
        self._columns, self._last_step, self._events = columns, last_step, events
        self._cell = {4: 2.5, 6: 2.0, 10: 1.6}[columns]
        self._panel = self._cell - GAP
        self.width = LEFT + columns * self._cell - GAP + RIGHT
        self._height = TOP + sum(HEADING + ceil(n / columns) * (TITLE + PANEL + 0.1) + FOOT for n in sections)
        self._depth = TOP
        self.figure = Figure((self.width, self._height), dpi=120, facecolor="white")

    def title(self, name: str, rest: str) -> None:
        name = _fit(name, self.width - LEFT - RIGHT - _width(rest, TITLE_SIZE, "bold"), TITLE_SIZE, "bold")
        self.figure.text(*self._at(LEFT, 0.33), name + rest, size=TITLE_SIZE, weight="bold")

    def _at(self, across: float, down: float) -> tuple[float, float]:
        return across / self.width, 1 - down / self._height

    def legend(self, handles: list[Artist]) -> None:
        corner = self._at(self.width - RIGHT, self._depth + 0.02)
        event = [Line2D([], [], label="event", **EVENT)] if self._events else []
        self.figure.legend(handles=[*handles, *event], loc="upper right", bbox_to_anchor=corner, ncols=4, frameon=False)

    def section(self, heading: str, panels: int, y_label: str) -> Iterator[Axes]:
        self.figure.text(*self._at(LEFT, self._depth + 0.25), heading, size=11, color=GREY, weight="bold")
        self._depth += HEADING
        for panel in range(panels):
            column = panel % self._columns
            if column == 0:
                self._depth += TITLE + PANEL + 0.1
            size = self._panel / self.width, PANEL / self._height
            axes = self.figure.add_axes((*self._at(LEFT + column * self._cell, self._depth), *size))
            self._scale(axes, y_label if column == 0 else None, lowest=panel + self._columns >= panels)
            yield axes
        self._depth += FOOT

    def fits(self, text: str) -> bool:
        return _width(text, TEXT_SIZE) <= self._panel

    def name(self, axes: Axes, name: str, text: str, note: str) -> None:
        """Two lines over a panel: its name with a note, and its text. With no text, the note moves down."""
        first, second = 1 + 0.22 / PANEL, 1 + 0.06 / PANEL
        write = partial(axes.text, transform=axes.transAxes)
        name = _fit(name, self._panel * (0.6 if text else 1), NAME_SIZE, "bold")
        write(0, first, name, size=NAME_SIZE, weight="bold")
        if text:
            room = self._panel - _width(name, NAME_SIZE, "bold") - 0.06
            note = note if _width(note, NOTE_SIZE) <= room else note.rpartition(": ")[2]
            write(1, first, _fit(note, room, NOTE_SIZE), size=NOTE_SIZE, color=GREY, ha="right")
            write(0, second, _fit(text, self._panel, TEXT_SIZE), size=TEXT_SIZE)
        else:
            write(0, second, _fit(note, self._panel, NOTE_SIZE), size=NOTE_SIZE, color=GREY)

    def _scale(self, axes: Axes, y_label: str | None, lowest: bool) -> None:
        axes.set(xlim=(0, self._last_step) if self._last_step else (-0.5, 0.5), ylim=(-0.03, 1.03))
        axes.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.grid(axis="y", color="#e3e3e3", linewidth=0.7)
        axes.set_axisbelow(True)
        if self._events:
            axes.vlines(self._events, 0, 1, transform=axes.get_xaxis_transform(), zorder=0, **EVENT)
        axes.tick_params(left=False, labelleft=y_label is not None)
        axes.set_ylabel(y_label or "", color=GREY, size=8)
        if lowest and self._last_step:
            ticks = MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]).tick_values(0, self._last_step)
            # A label at the right edge would run into the next panel's 0.
            axes.set_xticks([tick for tick in ticks if tick <= max(1, 0.92 * self._last_step)])
            axes.set_xlabel("step", color=GREY, labelpad=1)
        else:
            axes.set_xticks([])
