"""The overview of a run: how the intervals of arguments and of sets evolve, one small panel each."""

from collections.abc import Callable, Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from credalsim.argumentation.framework import natural_key
from credalsim.plots.parts import marks
from credalsim.plots.parts.marks import MEAN, OPACITY, PALE, Powers, band, span
from credalsim.plots.parts.page import Page
from credalsim.plots.parts.palette import ARGUMENTS, RULE, STRENGTH, shaded
from credalsim.plots.parts.run_view import MOST_STEPS, Choice, Names, RunView, is_tiny
from credalsim.plots.parts.style import settings
from credalsim.results.run import Run
from credalsim.words import counted

MOST_ARGUMENTS = 60
OPINIONS, STRENGTHS = ["lower", "upper"], ["strength_lower", "strength_upper"]

Groups = Mapping[str, Mapping[str, pd.DataFrame]]


def plot_bounds(run: Run, arguments: Names = None, extensions: Names = None, *, by_group: bool = False) -> Figure:
    """The figure that `credalsim run` saves. Of a very large run it shows a selection, and says so."""
    subject = RunView.of(run)
    chosen = subject.most_moved(arguments, MOST_ARGUMENTS)
    columns = 4 if len(chosen.names) <= 12 else 6 if len(chosen.names) <= 30 else 10
    sets = subject.sets(extensions, most=max(8, columns))
    history, set_history = subject.histories("arguments", chosen.names), subject.histories("extensions", sets.names)
    tiny = {label: rows for label, rows in set_history.items() if is_tiny(rows)}
    plain = {label: rows for label, rows in set_history.items() if label not in tiny}
    sections = [section for section in (plain, tiny) if section] or [plain]
    groups, by_argument = subject.group_histories("arguments", chosen.names) if by_group else (Choice([]), {})
    by_set = subject.group_histories("extensions", sets.names)[1] if by_group else {}
    with mpl.rc_context(settings()):
        page = Page(columns, [len(history), *map(len, sections)], run.last_step, subject.event_steps)
        page.title(run.name, _circumstances(run))
        page.legend(_group_key(groups) if by_group else _key(subject))
        _draw_arguments(page, subject, history, by_argument, f"Arguments{_after_colon(chosen)}")
        for section, heading in zip(sections, (_set_heading(subject, sets), "Those with small bounds"), strict=False):
            _draw_sets(
                page, subject, section, by_set, heading, Powers.around(tiny.values()) if section is tiny else None
            )
    return page.figure


def _circumstances(run: Run) -> str:
    return ": " + ", ".join(filter(None, [run.progress.partition(" (")[0], run.bounding.label]))


def _after_colon(choice: Choice) -> str:
    return choice.left_out and f": {choice.left_out}"


def _set_heading(subject: RunView, sets: Choice) -> str:
    heading = "Extensions and tracked sets" if subject.run.resolved["track"] else "Extensions"
    heading += ", from a partial list" * bool(subject.run.partial) + _after_colon(sets)
    return heading + (subject.lacking and f" ({subject.lacking})")


def _key(subject: RunView) -> dict[str, Artist]:
    colour = ARGUMENTS[0]
    return {
        "opinions, in the argument's colour": Patch(
            facecolor=(colour, PALE if subject.is_crowd else OPACITY), edgecolor=colour
        ),
        **({"darker: more agents": Patch(facecolor=(colour, 0.8))} if subject.is_crowd else {}),
        "mean opinion": Line2D([], [], **MEAN),
        "strength, where it differs": Patch(facecolor=(STRENGTH, 0.12), edgecolor=STRENGTH, linewidth=0.7),
    }


def _group_key(groups: Choice) -> dict[str, Artist]:
    looks = (marks.group_look(RULE, number, len(groups.names)) for number in range(len(groups.names)))
    key: dict[str, Artist] = {
        name: Patch(facecolor=(colour, OPACITY), edgecolor=shaded(colour, -0.15), linestyle=dashes)
        for name, (colour, dashes) in zip(groups.names, looks, strict=True)
    }
    return key | ({groups.left_out: Patch(visible=False)} if groups.left_out else {})


def _draw_arguments(
    page: Page, subject: RunView, history: Mapping[str, pd.DataFrame], groups: Groups, heading: str
) -> None:
    density = subject.run.density(list(history), MOST_STEPS) if subject.is_crowd and not groups else None
    extent = np.array([0, subject.run.last_step] if subject.run.last_step else [-0.25, -0.05])
    for (argument, rows), axes in zip(history.items(), page.section(heading, len(history), "probability"), strict=True):
        page.name(axes, argument, subject.texts[argument], _standing(subject, rows.iloc[-1]))
        colour = subject.colours[argument]
        if groups:
            _draw_groups(axes, groups, argument, colour, lambda own: own[OPINIONS])
            continue
        if not np.array_equal(rows[STRENGTHS], rows[OPINIONS], equal_nan=True):
            band(axes, *span(rows[STRENGTHS], 0.15), STRENGTH, 0.06 if subject.is_crowd else 0.12, pen=0.7)
        band(axes, *span(rows[OPINIONS], -0.15), colour, PALE if subject.is_crowd else OPACITY + 0.1)
        if density is not None and argument in density.index:
            marks.shade_density(axes, density.loc[[argument]].droplevel(0), rows["mean"], colour, extent)
        axes.plot(*span(rows[["mean"]], -0.15), **MEAN)


def _standing(subject: RunView, last: "pd.Series[Any]") -> str:
    if pd.isna(last["status"]):
        return "withdrawn"
    if last["holders"] and pd.isna(last["rank"]):
        return "strength missing"
    return counted(int(last["holders"]), "holder") if subject.has_blanks else f"grounded: {last['status']}"


def _draw_sets(
    page: Page,
    subject: RunView,
    history: Mapping[str, pd.DataFrame],
    groups: Groups,
    heading: str,
    powers: Powers | None,
) -> None:
    if powers is not None and groups:
        powers = Powers.around([*history.values(), *(own[s] for own in groups.values() for s in history if s in own)])
    heading += "; a bound of 0 runs off the axis" * bool(powers and powers.has_zero)
    bounds = powers.of if powers else lambda rows: rows[OPINIONS]
    panels = page.section(heading, len(history), "probability (log scale)" if powers else "probability")
    for (label, rows), axes in zip(history.items(), panels, strict=True):
        members = sorted(subject.run.members[label], key=natural_key)
        listed = "{" + ", ".join(members) + "}"
        text = listed if page.fits(listed[:100]) else f"{len(members):,} arguments"
        holders = counted(int(rows["holders"].dropna().iloc[-1]), "holder")
        page.name(axes, label, text, holders if subject.has_blanks else rows["semantics"].dropna().iloc[0])
        if powers:
            powers.scale(axes, ticks=4)
        if groups:
            _draw_groups(axes, groups, label, subject.set_colours[label], bounds)
        else:
            band(axes, *span(bounds(rows)), subject.set_colours[label])


def _draw_groups(
    axes: Axes, groups: Groups, name: str, colour: str, bounds: Callable[[pd.DataFrame], pd.DataFrame]
) -> None:
    for number, (own, bar) in enumerate(zip(groups.values(), marks.bars(len(groups)), strict=True)):
        if name in own:
            shade, dashes = marks.group_look(colour, number, len(groups))
            band(axes, *span(bounds(own[name]), *bar), shade, dashes=dashes)
