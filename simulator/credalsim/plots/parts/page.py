"""A page of small panels in headed sections, with the step on the x axis."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import BboxTransformTo, ScaledTranslation

from credalsim.plots.parts.fonts import choose_fonts, text_width
from credalsim.plots.parts.marks import EVENT, Scale, mark_events, step_limits
from credalsim.plots.parts.palette import GREY
from credalsim.plots.parts.style import GRID, StandaloneFigure
from credalsim.plots.parts.wrapping import fitted, line_count, truncate

NAME_SIZE, TEXT_SIZE, NOTE_SIZE, TITLE_SIZE = 9, 8, 8, 13
MOST_LINES = 5
# In inches.
LEFT, RIGHT, TOP, HEADING, NAME, LINE, PANEL, FOOT, GAP = 0.75, 0.2, 0.75, 0.4, 0.38, 0.135, 1.25, 0.5, 0.18
CELLS = {4: 2.5, 6: 2.0, 8: 2.1, 10: 1.6}


class PanelTitle(NamedTuple):
    """What stands over a panel. The note's prefix goes if room is short."""

    name: str
    text: str
    note: str
    note_prefix: str = ""


class PanelGrid:
    """Lays panels out from the top, in inches. A layout engine would take longer than the simulation."""

    def __init__(self, columns: int, last_step: int, events: list[int]) -> None:
        self._columns, self._last_step, self._events = columns, last_step, events
        self.panel_width = CELLS[columns] - GAP
        self.width = LEFT + columns * CELLS[columns] - GAP + RIGHT
        self._depth = TOP
        self._corners: dict[Axes, tuple[float, float]] = {}
        self.figure = StandaloneFigure((self.width, TOP), dpi=120, facecolor="white")
        self._from_top = self.figure.dpi_scale_trans + ScaledTranslation(0, 1, BboxTransformTo(self.figure.bbox))

    def title(self, name: str, rest: str) -> None:
        """The `name` is cut to leave room for the `rest`."""
        name = truncate(name, self.width - LEFT - RIGHT - text_width(rest, TITLE_SIZE, "bold"), TITLE_SIZE, "bold")
        self._headline(name + rest, 0.33, size=TITLE_SIZE)

    def _headline(self, text: str, down: float, **style: Any) -> None:
        choose_fonts(self.figure.text(LEFT, -down, text, transform=self._from_top, weight="bold", **style))

    def legend(self, key: Mapping[str, Artist]) -> None:
        """One row under the title, which also explains the events if there are any."""
        key = {**key, **({"event": Line2D([], [], **EVENT)} if self._events else {})}
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (LEFT, -0.45), "bbox_transform": self._from_top}
        look: dict[str, Any] = {"frameon": False, "borderpad": 0, "borderaxespad": 0.3}
        legend = self.figure.legend(key.values(), ["-"] * len(key), ncols=len(key), **place, **look)
        room = self.width - LEFT - RIGHT - 0.6 * len(key)
        fits = sum(text_width(name, NAME_SIZE) for name in key) <= room
        names = fitted(list(key), room if fits else room / len(key), NAME_SIZE, lines=2)
        # Set afterwards, because a legend may skip a name that starts with an underscore.
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)
            choose_fonts(text)

    def section(self, heading: str, titles: Sequence[PanelTitle], scale: Scale) -> list[Axes]:
        """Lengthen the page by a heading and a panel for each title."""
        self._headline(heading, self._depth + 0.25, size=11, color=GREY)
        self._depth += HEADING
        texts = fitted([title.text for title in titles], self.panel_width, TEXT_SIZE, lines=MOST_LINES)
        name_room = self.panel_width * (0.6 if any(texts) else 1)
        names = fitted([title.name for title in titles], name_room, NAME_SIZE, "bold")
        panels = []
        for first in range(0, len(titles), self._columns):
            row = range(first, min(first + self._columns, len(titles)))
            lines = line_count([texts[number] for number in row])
            self._depth += NAME + lines * LINE + PANEL
            for column, number in enumerate(row):
                panels.append(axes := self._panel(column, scale, lowest=number + self._columns >= len(titles)))
                self._name(axes, titles[number]._replace(name=names[number], text=texts[number]))
        self._depth += FOOT
        self.figure.set_size_inches(self.width, self._depth)
        for axes, (across, down) in self._corners.items():
            width, height = self.panel_width / self.width, PANEL / self._depth
            axes.set_position((across / self.width, 1 - down / self._depth, width, height))
        return panels

    def _name(self, axes: Axes, title: PanelTitle) -> None:
        """Its name, and under that its text. The note goes beside the name, or in place of a text."""

        def write(across: float, line: float, text: str, **style: Any) -> Text:
            return axes.text(across, 1 + (0.06 + line * LINE) / PANEL, text, transform=axes.transAxes, **style)

        room = self.panel_width - (text_width(title.name, NAME_SIZE, "bold") + 0.06 if title.text else 0)
        whole = title.note_prefix + title.note
        note = truncate(whole if text_width(whole, NOTE_SIZE) <= room else title.note, room, NOTE_SIZE)
        lines = line_count([title.text])
        write(0, lines + 0.2, title.name, size=NAME_SIZE, weight="bold")
        if title.text:
            write(1, lines + 0.2, note, size=NOTE_SIZE, color=GREY, ha="right")
            write(0, lines - 0.2, title.text, size=TEXT_SIZE, va="top")
        else:
            write(0, 0, note, size=NOTE_SIZE, color=GREY)
        choose_fonts(*axes.texts)

    def _panel(self, column: int, scale: Scale, lowest: bool) -> Axes:
        """Ticks are most of what an axes costs, so only the outer panels have any."""
        axes = self.figure.add_axes((0, 0, 1, 1), xlim=step_limits(self._last_step), ylim=scale.limits)
        self._corners[axes] = LEFT + column * CELLS[self._columns], self._depth
        levels = [[(0, level), (1, level)] for level in scale.ticks]
        axes.add_collection(LineCollection(levels, transform=axes.get_yaxis_transform(), zorder=0, **GRID), False)
        mark_events(axes, self._events)
        axes.yaxis.set_visible(column == 0)
        axes.xaxis.set_visible(lowest and self._last_step > 0)
        if axes.yaxis.get_visible():
            axes.tick_params(left=False)
            axes.set_yticks(list(scale.ticks), scale.ticks.values())
            axes.set_ylabel(scale.name, color=GREY, size=8)
        if axes.xaxis.get_visible():
            ticks = MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]).tick_values(0, self._last_step)
            # A label at the right edge would run into the next panel's 0.
            axes.set_xticks([tick for tick in ticks if tick <= max(1, 0.92 * self._last_step)])
            axes.set_xlabel("step", color=GREY)
            axes.xaxis.set_label_coords(0.5, -0.24 / PANEL)
        # With the title's place given, matplotlib does not measure the axes to find one.
        axes.set_title("", y=1)
        return axes
