"""A page of small panels in headed sections, with the step on the x axis."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import BboxTransformTo, ScaledTranslation, Transform, blended_transform_factory

from credalsim.plots.parts.fonts import choose_fonts, text_width
from credalsim.plots.parts.marks import EVENT, Scale, mark_events, step_limits
from credalsim.plots.parts.palette import GREY, LIGHT_GREY
from credalsim.plots.parts.panel import LightAxes, Panel
from credalsim.plots.parts.style import GRID, StandaloneFigure
from credalsim.plots.parts.wrapping import fitted, line_count, set_off, truncate

NAME_SIZE, TEXT_SIZE, NOTE_SIZE, TITLE_SIZE = 9, 8, 8, 13
MOST_LINES = 5
# In inches.
LEFT, RIGHT, TOP, HEADING, NAME, LINE, PANEL, FOOT, GAP = 0.75, 0.2, 0.75, 0.4, 0.38, 0.135, 1.25, 0.5, 0.18
TICK = 0.05
FRAME: dict[str, Any] = {"color": LIGHT_GREY, "linewidth": 0.8, "clip_on": False, "zorder": 2.5}
CELLS = {4: 2.5, 6: 2.0, 8: 2.1, 10: 1.6}

Pair = tuple[float, float]


class PanelTitle(NamedTuple):
    """What stands over a panel. The note's prefix goes if room is short."""

    name: str
    text: str
    note: str
    note_prefix: str = ""


class PanelGrid:
    """Lays panels out from the top, in inches. A layout engine would take longer than the simulation.

    With `is_light`, the page looks the same and is much quicker to make, but has no `Axes` to edit.
    """

    def __init__(self, columns: int, last_step: int, events: list[int], is_light: bool = False) -> None:
        self._is_light = is_light
        self._columns, self._last_step, self._events = columns, last_step, events
        self.panel_width = CELLS[columns] - GAP
        self.width = LEFT + columns * CELLS[columns] - GAP + RIGHT
        self._depth = TOP
        self._corners: dict[Panel, Pair] = {}
        self.figure = StandaloneFigure((self.width, TOP), dpi=120, facecolor="white")
        self._from_top = self.figure.dpi_scale_trans + ScaledTranslation(0, 1, BboxTransformTo(self.figure.bbox))

    def title(self, name: str, rest: str) -> None:
        """The `name` is cut to leave room for the `rest`."""
        name = truncate(name, self.width - LEFT - RIGHT - text_width(rest, TITLE_SIZE, "bold"), TITLE_SIZE, "bold")
        self._headline(set_off(name) + rest, 0.33, size=TITLE_SIZE)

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

    def section(self, heading: str, titles: Sequence[PanelTitle], scale: Scale) -> list[Panel]:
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
                panels.append(axes := self._panel(column, scale))
                self._name(axes, titles[number]._replace(name=names[number], text=texts[number]))
                if column == 0:
                    self._label_levels(axes, scale)
                if number + self._columns >= len(titles) and self._last_step:
                    self._label_steps(axes)
        self._depth += FOOT
        self.figure.set_size_inches(self.width, self._depth)
        for axes, (across, down) in self._corners.items():
            width, height = self.panel_width / self.width, PANEL / self._depth
            axes.set_position((across / self.width, 1 - down / self._depth, width, height))
        return panels

    def write(self, axes: Panel, text: str, point: Pair, offset: Pair, within: Transform, **style: Any) -> None:
        """A text `offset` inches from a point."""
        moved = within + ScaledTranslation(*offset, self.figure.dpi_scale_trans)
        choose_fonts(axes.add_artist(Text(*point, text, transform=moved, clip_on=False, **style)))

    def _name(self, axes: Panel, title: PanelTitle) -> None:
        """Its name, and under that its text. The note goes beside the name, or in place of a text."""

        def write(across: float, line: float, text: str, **style: Any) -> None:
            self.write(axes, text, (across, 1), (0, 0.06 + line * LINE), axes.transAxes, **style)

        room = self.panel_width - (text_width(title.name, NAME_SIZE, "bold") + 0.06 if title.text else 0)
        whole = title.note_prefix + title.note
        note = truncate(whole if text_width(whole, NOTE_SIZE) <= room else title.note, room, NOTE_SIZE)
        lines = line_count([title.text])
        write(0, lines + 0.2, title.name, size=NAME_SIZE, weight="bold")
        if title.text:
            write(1, lines + 0.2, note, size=NOTE_SIZE, color=GREY, ha="right")
            write(0, lines - 0.2, title.text, size=TEXT_SIZE, va="top", linespacing=72 * LINE / TEXT_SIZE)
        else:
            write(0, 0, note, size=NOTE_SIZE, color=GREY)

    def _panel(self, column: int, scale: Scale) -> Panel:
        """With its frame, its grid and the events."""
        limits: dict[str, Any] = {"xlim": step_limits(self._last_step), "ylim": scale.limits}
        axes: Panel
        if self._is_light:
            axes = LightAxes(self.figure, **limits)
        else:
            axes = self.figure.add_axes((0, 0, 1, 1), **limits)
            axes.set_axis_off()
        self._corners[axes] = LEFT + column * CELLS[self._columns], self._depth
        levels = [[(0, level), (1, level)] for level in scale.ticks]
        by_level = blended_transform_factory(axes.transAxes, axes.transData)
        axes.add_artist(LineCollection(levels, transform=by_level, zorder=0, **GRID))
        axes.add_artist(LineCollection([[(0, 1), (0, 0), (1, 0)]], transform=axes.transAxes, **FRAME))
        mark_events(axes, self._events)
        return axes

    def _label_levels(self, axes: Panel, scale: Scale) -> None:
        by_level = blended_transform_factory(axes.transAxes, axes.transData)
        for level, label in scale.ticks.items():
            self.write(axes, label, (0, level), (-0.08, 0), by_level, color=GREY, ha="right", va="center_baseline")
        aside = 0.12 + max((text_width(label, NAME_SIZE) for label in scale.ticks.values()), default=0)
        style: dict[str, Any] = {"color": GREY, "size": NOTE_SIZE, "rotation": 90, "ha": "right", "va": "center"}
        self.write(axes, scale.name, (0, 0.5), (-aside, 0), axes.transAxes, **style)

    def _label_steps(self, axes: Panel) -> None:
        ticks = MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]).tick_values(0, self._last_step)
        # A label at the right edge would run into the next panel's 0.
        steps = [step for step in ticks if step <= max(1, 0.92 * self._last_step)]
        by_step = blended_transform_factory(axes.transData, axes.transAxes)
        axes.add_artist(
            LineCollection([[(step, 0), (step, -TICK / PANEL)] for step in steps], transform=by_step, **FRAME)
        )
        for step in steps:
            self.write(axes, f"{step:.0f}", (step, 0), (0, -0.2), by_step, color=GREY, ha="center")
        self.write(axes, "step", (0.5, 0), (0, -0.36), axes.transAxes, color=GREY, ha="center")
