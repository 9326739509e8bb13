"""A page of small panels in headed sections, with the step on the x axis."""

from collections.abc import Iterator, Mapping
from functools import partial
from math import ceil
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from credalsim.plots.parts.marks import EVENT, over_steps, probability_scale
from credalsim.plots.parts.palette import GREY
from credalsim.plots.parts.style import StandaloneFigure, text_width, truncate

NAME_SIZE, TEXT_SIZE, NOTE_SIZE, TITLE_SIZE = 9, 8.5, 8, 13
# In inches.
LEFT, RIGHT, TOP, HEADING, TITLE, PANEL, FOOT, GAP = 0.75, 0.2, 0.75, 0.4, 0.42, 1.25, 0.5, 0.18


class PanelGrid:
    """Lays panels out from the top, in inches. A layout engine would take longer than the simulation."""

    def __init__(self, columns: int, sections: list[int], last_step: int, events: list[int]) -> None:
        self._columns = columns
        self._last_step, self._events = last_step, events
        self._cell = {4: 2.5, 6: 2.0, 10: 1.6}[columns]
        self._panel = self._cell - GAP
        self.width = LEFT + columns * self._cell - GAP + RIGHT
        self._height = TOP + sum(HEADING + ceil(n / columns) * (TITLE + PANEL + 0.1) + FOOT for n in sections)
        self._depth = TOP
        self.figure = StandaloneFigure((self.width, self._height), dpi=120, facecolor="white")

    def title(self, name: str, rest: str) -> None:
        """The `name` is cut to leave room for the `rest`."""
        name = truncate(name, self.width - LEFT - RIGHT - text_width(rest, TITLE_SIZE, "bold"), TITLE_SIZE, "bold")
        self.figure.text(*self._at(LEFT, 0.33), name + rest, size=TITLE_SIZE, weight="bold")

    def _at(self, across: float, down: float) -> tuple[float, float]:
        return across / self.width, 1 - down / self._height

    def legend(self, key: Mapping[str, Artist]) -> None:
        """One row under the title, which also explains the events if there are any."""
        key = {**key, **({"event": Line2D([], [], **EVENT)} if self._events else {})}
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": self._at(LEFT, 0.45), "borderaxespad": 0.3}
        legend = self.figure.legend(key.values(), ["-"] * len(key), ncols=len(key), frameon=False, borderpad=0, **place)
        room = self.width - LEFT - RIGHT - 0.6 * len(key)
        fits = sum(text_width(name, NAME_SIZE) for name in key) <= room
        # Set afterwards, because a legend may skip a name that starts with an underscore.
        for text, name in zip(legend.get_texts(), key, strict=True):
            text.set_text(truncate(name, room if fits else room / len(key), NAME_SIZE))

    def section(self, heading: str, panels: int, y_label: str) -> Iterator[Axes]:
        """Write a heading, and add its panels one by one."""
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
        """Whether a text fits over a panel."""
        return text_width(text, TEXT_SIZE) <= self._panel

    def name(self, axes: Axes, name: str, text: str, note: str, note_prefix: str = "") -> None:
        """Two lines over a panel: its name with a note, and its text. The note's prefix goes if room is short."""
        first, second = 1 + 0.22 / PANEL, 1 + 0.06 / PANEL
        write = partial(axes.text, transform=axes.transAxes)
        name = truncate(name, self._panel * (0.6 if text else 1), NAME_SIZE, "bold")
        write(0, first, name, size=NAME_SIZE, weight="bold")
        if text:
            room = self._panel - text_width(name, NAME_SIZE, "bold") - 0.06
            note = note_prefix + note if text_width(note_prefix + note, NOTE_SIZE) <= room else note
            write(1, first, truncate(note, room, NOTE_SIZE), size=NOTE_SIZE, color=GREY, ha="right")
            write(0, second, truncate(text, self._panel, TEXT_SIZE), size=TEXT_SIZE)
        else:
            write(0, second, truncate(note_prefix + note, self._panel, NOTE_SIZE), size=NOTE_SIZE, color=GREY)

    def _scale(self, axes: Axes, y_label: str | None, lowest: bool) -> None:
        axes.set_axisbelow(True)
        probability_scale(axes, ticks=3)
        over_steps(axes, self._last_step, self._events)
        axes.tick_params(left=False, labelleft=y_label is not None)
        axes.set_ylabel(y_label or "", color=GREY, size=8)
        if lowest and self._last_step:
            ticks = MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]).tick_values(0, self._last_step)
            # A label at the right edge would run into the next panel's 0.
            axes.set_xticks([tick for tick in ticks if tick <= max(1, 0.92 * self._last_step)])
            axes.set_xlabel("step", color=GREY, labelpad=1)
        else:
            axes.set_xticks([])
