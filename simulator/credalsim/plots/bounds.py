"""The overview of a run: how the intervals of arguments and of sets evolve, one small panel each."""

from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from credalsim.plots.disputes import draw_disputes, last_disputes
from credalsim.plots.parts import marks
from credalsim.plots.parts.marks import MEAN, OPACITY, PALE, BoundsOf, ExponentAxis, Scale, band, line_data, widened
from credalsim.plots.parts.page import PanelGrid, PanelTitle
from credalsim.plots.parts.palette import ARGUMENTS, LIGHT_GREY, STRENGTH, shaded
from credalsim.plots.parts.panel import Panel
from credalsim.plots.parts.run_view import MOST_STEPS, Histories, Names, RunView, Shortlist, is_tiny
from credalsim.plots.parts.style import rc_params
from credalsim.results.remarks import has_attacks
from credalsim.results.run import Run
from credalsim.words import counted

MOST_ARGUMENTS = 60
OPINIONS, STRENGTHS = ["lower", "upper"], ["strength_lower", "strength_upper"]

Groups = Mapping[str, Histories]


def plot_bounds(run: Run, arguments: Names = None, extensions: Names = None, *, by_group: bool = False) -> Figure:
    """Draw the overview that `credalsim run` saves: a small panel for each dispute, argument and set, over time.

    Of a very large run it shows a selection, and says so. Sets with very low bounds get a logarithmic axis.

    Parameters
    ----------
    run
        A run, such as `run`, `evaluate` or `open_run` returns.
    arguments
        One id or several. By default, the 60 that moved most.
    extensions
        One label or several. By default the disputes, and then about ten: tracked sets, and the best of each semantics
        unless the disputes say more.
    by_group
        Whether to draw a band for each of the first six groups.

    Returns
    -------
    matplotlib.figure.Figure
        A figure to `savefig`, or to show in a notebook. pyplot does not hold it, so it needs no closing.

    Raises
    ------
    QuestionError
        If the run has no such argument or set, or `by_group` is asked of a run that did not record groups.

    Examples
    --------
    >>> import credalsim
    >>> run = credalsim.run({"arguments": ["a", "b"], "agents": {"all": {"count": 2}}, "steps": 1})
    >>> [panel.texts[0].get_text() for panel in credalsim.plot_bounds(run).axes]
    ['a', 'b']
    """
    return overview(run, arguments, extensions, by_group=by_group)


def overview(
    run: Run, arguments: Names = None, extensions: Names = None, *, by_group: bool = False, is_light: bool = False
) -> Figure:
    """As `plot_bounds`. A figure that will only be saved can be light, as `PanelGrid` describes."""
    view = RunView.of(run)
    chosen = view.most_moved(arguments, MOST_ARGUMENTS)
    columns = _columns([view.texts[name] for name in chosen.names])
    disputes = last_disputes(view) if extensions is None else []
    sets = view.sets(extensions, most=max(8, columns))
    history, set_history = view.histories("arguments", chosen.names), view.histories("extensions", sets.names)
    if extensions is None and (disputes or not has_attacks(run)):
        # Without attacks the one extension is everything, and beside the disputes a tiny bound says nothing.
        set_history = {
            label: rows
            for label, rows in set_history.items()
            if label in run.resolved["track"] or (disputes and not is_tiny(rows))
        }
    tiny = {label: rows for label, rows in set_history.items() if is_tiny(rows)}
    plain = {label: rows for label, rows in set_history.items() if label not in tiny}
    sections = [section for section in (plain, tiny) if section] or ([plain] if view.no_extension_note else [])
    shown = disputes[: 2 * columns]
    groups, by_argument = view.group_histories("arguments", chosen.names) if by_group else (Shortlist([]), {})
    by_set = view.group_histories("extensions", sets.names)[1] if by_group else {}
    with mpl.rc_context(rc_params()):
        page = PanelGrid(columns, run.last_step, view.event_steps, is_light)
        page.title(run.name, ": " + ", ".join(filter(None, [view.progress, run.bounding.label])))
        page.legend(_group_key(groups) if by_group else _key(view))
        if shown:
            selection = f": the {len(shown)} most divided of {len(disputes):,}" if len(shown) < len(disputes) else ""
            draw_disputes(page, view, shown, f"Disputes, and who takes which side{selection}")
        _draw_arguments(page, view, history, by_argument, f"Arguments{_after_colon(chosen)}")
        for section, heading in zip(
            sections, (_set_heading(view, sets, len(set_history)), "Those with small bounds"), strict=False
        ):
            exponents = ExponentAxis.around(tiny.values()) if section is tiny else None
            _draw_sets(page, view, section, by_set, heading, exponents)
    return page.figure


def _columns(texts: list[str]) -> int:
    """Panels are wider if they have texts over them."""
    return 4 if len(texts) <= 12 else 6 if len(texts) <= 30 else 8 if any(texts) else 10


def _after_colon(chosen: Shortlist) -> str:
    return f": {chosen.phrase}" if chosen.left_out else ""


def _set_heading(view: RunView, sets: Shortlist, shown: int) -> str:
    heading = "Extensions and tracked sets" if view.run.resolved["track"] else "Extensions"
    if shown < len(sets.names):
        return f"{heading}: {shown} of {len(sets.names) + sets.left_out:,}" if has_attacks(view.run) else "Tracked sets"
    partial = ", from a partial list" if view.run.partial else ""
    note = f" ({view.no_extension_note})" if view.no_extension_note else ""
    return heading + partial + _after_colon(sets) + note


def _key(view: RunView) -> dict[str, Artist]:
    colour, opacity = ARGUMENTS[0], PALE if view.is_crowd else OPACITY
    return {
        "opinions, in the argument's colour": Patch(facecolor=(colour, opacity), edgecolor=colour),
        **({"darker: more agents": Patch(facecolor=(colour, 0.8))} if view.is_crowd else {}),
        "mean opinion": Line2D([], [], **MEAN),
        "strength, where it differs": Patch(facecolor=(STRENGTH, 0.12), edgecolor=STRENGTH, linewidth=0.7),
    }


def _group_key(groups: Shortlist) -> dict[str, Artist]:
    key: dict[str, Artist] = {}
    for number, name in enumerate(groups.names):
        colour, dashes = marks.group_style(LIGHT_GREY, number, len(groups.names))
        key[name] = Patch(facecolor=(colour, OPACITY), edgecolor=shaded(colour, -0.15), linestyle=dashes)
    return key | ({groups.phrase: Patch(visible=False)} if groups.left_out else {})


def _draw_arguments(page: PanelGrid, view: RunView, history: Histories, groups: Groups, heading: str) -> None:
    density = view.run.density(list(history), MOST_STEPS) if view.is_crowd and not groups else None
    counts = {} if density is None else {str(name): rows.droplevel(0) for name, rows in density.groupby(level=0)}
    extent = np.array([0, view.run.last_step] if view.run.last_step else [-0.25, -0.05])
    steps = np.array(view.steps, float)
    titles = [PanelTitle(name, view.texts[name], *_status_note(view, rows.iloc[-1])) for name, rows in history.items()]
    panels = page.section(heading, titles, Scale("probability"))
    for (argument, rows), axes in zip(history.items(), panels, strict=True):
        colour = view.colours[argument]
        if groups:
            _draw_groups(axes, groups, argument, colour, marks.plain_bounds)
            continue
        opinions, strengths, mean = (
            np.column_stack([rows[column].to_numpy(float) for column in own]) for own in (OPINIONS, STRENGTHS, ["mean"])
        )
        if not np.array_equal(strengths, opinions, equal_nan=True):
            band(axes, *widened(steps, strengths, 0.15), STRENGTH, 0.06 if view.is_crowd else 0.12, edge=0.7)
        band(axes, *widened(steps, opinions, -0.15), colour, PALE if view.is_crowd else OPACITY + 0.1)
        if argument in counts:
            marks.shade_density(axes, counts[argument], rows["mean"], colour, extent)
        x, y = widened(steps, mean, -0.15)
        axes.add_artist(Line2D(x, y[:, 0], **MEAN))


def _status_note(view: RunView, last: pd.Series[Any]) -> tuple[str, str]:
    """A note on how an argument ends, and a prefix that it can do without."""
    if pd.isna(last["status"]):
        return "withdrawn", ""
    if last["holders"] and pd.isna(last["rank"]):
        return "strength missing", ""
    return (counted(int(last["holders"]), "holder"), "") if view.has_blanks else (last["status"], "grounded: ")


def _draw_sets(
    page: PanelGrid, view: RunView, history: Histories, groups: Groups, heading: str, exponents: ExponentAxis | None
) -> None:
    if exponents is not None and groups:
        within_groups = [own[label] for own in groups.values() for label in history if label in own]
        exponents = ExponentAxis.around([*history.values(), *within_groups])
    if exponents is not None and exponents.has_zero:
        heading += "; a bound of 0 runs off the axis"
    bounds = exponents.of if exponents else marks.plain_bounds
    contents = view.contents(history, most=12)
    titles = [PanelTitle(label, contents[label], _set_note(view, rows)) for label, rows in history.items()]
    panels = page.section(heading, titles, exponents.scale(ticks=4) if exponents else Scale("probability"))
    for (label, rows), axes in zip(history.items(), panels, strict=True):
        if groups:
            _draw_groups(axes, groups, label, view.set_colours[label], bounds)
        else:
            band(axes, *line_data(bounds(rows)), view.set_colours[label])


def _set_note(view: RunView, rows: pd.DataFrame) -> str:
    if view.has_blanks:
        return counted(int(rows["holders"].dropna().iloc[-1]), "holder")
    return str(rows["semantics"].dropna().iloc[0])


def _draw_groups(axes: Panel, groups: Groups, name: str, colour: str, bounds: BoundsOf) -> None:
    for number, (own, bar) in enumerate(zip(groups.values(), marks.bar_slots(len(groups)), strict=True)):
        if name in own:
            shade, dashes = marks.group_style(colour, number, len(groups))
            band(axes, *line_data(bounds(own[name]), *bar), shade, dashes=dashes)
