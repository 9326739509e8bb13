"""How the intervals of arguments and of sets evolve, one small panel each."""

from math import log
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from credalsim.core.framework import natural_key
from credalsim.plots.page import STYLE, Page
from credalsim.store.run import Run

MOST_ARGUMENTS, MOST_STEPS = 60, 400
# Sets whose upper bounds all stay below this are drawn on a log axis.
TINY = 0.02
# From Okabe and Ito's palette, which colour-blind readers can tell apart.
OPINION, STRENGTH, SET = "#0072B2", "#D55E00", "#009E73"
OPACITY = 0.25


def plot_bounds(run: Run) -> Figure:
    """The figure that `credalsim run` saves. Of a very large run it shows a selection, and says so."""
    steps = np.unique(np.linspace(0, run.last_step, MOST_STEPS).round().astype(int)).tolist()
    arguments, argument_heading = _choose_arguments(run)
    columns = 4 if len(arguments) <= 12 else 6 if len(arguments) <= 30 else 10
    sets, set_heading = _choose_sets(run, most=max(8, columns))
    history = run.table("extensions", steps, extension=list(sets)).drop_duplicates(["step", "extension"])
    peaks = history.groupby("extension")["log_upper"].max()
    tiny = {label: semantics for label, semantics in sets.items() if -np.inf < peaks[label] < log(TINY)}
    plain = {label: semantics for label, semantics in sets.items() if label not in tiny}
    sections = [section for section in (plain, tiny) if section] or [plain]
    with mpl.rc_context(STYLE):
        page = Page(columns, [len(arguments), *map(len, sections)], run.last_step)
        page.title(run.name, _circumstances(run))
        _draw_arguments(page, run, run.table("arguments", steps, argument=arguments), argument_heading)
        for section, heading in zip(sections, (set_heading, "Those with small bounds"), strict=False):
            rows = history[history["extension"].isin(list(section))]
            _draw_sets(page, run, rows, section, heading, logarithmic=section is tiny)
    return page.figure


def _circumstances(run: Run) -> str:
    trim = run.resolved["trim"]
    progress = run.progress.partition(" (")[0]
    trimmed = f", bounds trimmed by {100 * trim:g}% at each end" if trim else ""
    return f": {progress}{trimmed}"


def _choose_arguments(run: Run) -> tuple[list[str], str]:
    arguments = list(run.framework.arguments)
    if len(arguments) <= MOST_ARGUMENTS:
        return arguments, "Arguments"
    first, last = (run.table("arguments", [step]).set_index("argument") for step in (0, run.last_step))
    if run.last_step:
        weight, criterion = (
            (last[["lower", "upper"]] - first[["lower", "upper"]]).abs().sum(axis=1),
            "that moved most",
        )
    else:
        weight, criterion = -last["rank"], "ranked highest"
    chosen = set(weight.nlargest(MOST_ARGUMENTS).index)
    heading = f"Arguments: the {MOST_ARGUMENTS} {criterion} ({len(arguments) - MOST_ARGUMENTS:,} left out)"
    return [argument for argument in arguments if argument in chosen], heading


def _choose_sets(run: Run, most: int) -> tuple[dict[str, str], str]:
    """Labels with their semantics: tracked sets first, then the best of each semantics in turn."""
    last = run.table("extensions", [run.last_step])
    turn = last.groupby("semantics")["rank"].rank(method="first")
    turn = turn.where((last["semantics"] != "tracked") | (turn > most // 2), 0)
    labels = list(dict.fromkeys(last["extension"][turn.sort_values(kind="stable").index]))
    heading = "Extensions and tracked sets" if run.resolved["track"] else "Extensions"
    if len(labels) > most:
        heading += f": the {most} that end ranked highest ({len(labels) - most:,} left out)"
    if empty := [name for name in run.resolved["semantics"] if name not in set(last["semantics"])]:
        heading += f" (there is no {' or '.join(empty)} extension)"
    return {label: ", ".join(last["semantics"][last["extension"] == label]) for label in labels[:most]}, heading


def _draw_arguments(page: Page, run: Run, history: pd.DataFrame, heading: str) -> None:
    bands = {OPINION: "opinions", STRENGTH: "strength, where it differs"}
    page.legend([Patch(facecolor=(colour, OPACITY), edgecolor=colour, label=name) for colour, name in bands.items()])
    by_argument = history.groupby("argument", sort=False)
    for (argument, rows), axes in zip(by_argument, page.section(heading, len(by_argument), "probability"), strict=True):
        page.name(axes, str(argument), run.framework.texts[str(argument)], f"grounded: {rows['status'].iloc[-1]}")
        if argument in run.framework.causality.caused:
            _band(axes, rows["step"], rows["strength_lower"], rows["strength_upper"], STRENGTH, offset=0.15)
        _band(axes, rows["step"], rows["lower"], rows["upper"], OPINION, offset=-0.15)


def _draw_sets(
    page: Page, run: Run, history: pd.DataFrame, sets: dict[str, str], heading: str, logarithmic: bool
) -> None:
    if logarithmic:
        # Drawn from the logged logarithms, since the bounds themselves may have underflowed.
        powers = history[["log_lower", "log_upper"]].to_numpy() / log(10)
        finite = powers[np.isfinite(powers)]
        top = np.ceil(finite.max())
        bottom = min(np.floor(finite.min()), top - 1)
        margin = 0.04 * (top - bottom)
        if np.isinf(powers).any():
            heading += "; a bound of 0 runs off the axis"
        lower, upper = np.maximum(powers, bottom - 3 * margin).T
        history = history.assign(lower=lower, upper=upper)
    y_label = "probability (log scale)" if logarithmic else "probability"
    for (label, semantics), axes in zip(sets.items(), page.section(heading, len(sets), y_label), strict=True):
        rows, members = history[history["extension"] == label], sorted(run.members[label], key=natural_key)
        listed = "{" + ", ".join(members) + "}"
        page.name(axes, label, listed if page.fits(listed[:100]) else f"{len(members):,} arguments", semantics)
        if logarithmic:
            axes.set_ylim(bottom - margin, top + margin)
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
            axes.yaxis.set_major_formatter(lambda power, _: f"1e{power:.0f}" if power else "1")
        _band(axes, rows["step"], rows["lower"], rows["upper"], SET, offset=0)


def _band(axes: Axes, steps: Any, lower: Any, upper: Any, colour: str, offset: float) -> None:
    """A band over the steps or, where there is only step 0, a bar at `offset` beside it."""
    if len(steps) == 1:
        steps, lower, upper = [offset - 0.1, offset + 0.1], [lower.iloc[0]] * 2, [upper.iloc[0]] * 2
    axes.fill_between(steps, lower, upper, color=colour, alpha=OPACITY, linewidth=0)
    axes.plot(steps, np.column_stack([lower, upper]), color=colour, linewidth=1.1)
