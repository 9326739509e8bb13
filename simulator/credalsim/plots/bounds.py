"""How the intervals of arguments and of sets evolve, one small panel each."""

from math import log
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from credalsim.core.arrays import Floats
from credalsim.core.framework import natural_key
from credalsim.plots.page import STYLE, Page
from credalsim.store.run import Run

MOST_ARGUMENTS, MOST_STEPS = 60, 400
# Sets whose upper bounds all stay below this are drawn on a log axis.
TINY = 0.02
# From Okabe and Ito's palette, which colour-blind readers can tell apart.
OPINION, STRENGTH, SET = "#0072B2", "#D55E00", "#009E73"
OPACITY = 0.25
MEAN: dict[str, Any] = {"color": "#222222", "linewidth": 0.8, "linestyle": "--"}


def plot_bounds(run: Run) -> Figure:
    """The figure that `credalsim run` saves. Of a very large run it shows a selection, and says so."""
    event_steps = sorted(set(run.events["step"]))
    evenly = np.linspace(0, run.last_step, MOST_STEPS).round().astype(int).tolist()
    steps = sorted({*evenly, *(step - back for step in event_steps[:MOST_STEPS] for back in (0, 1))})
    arguments, argument_heading = _choose_arguments(run)
    columns = 4 if len(arguments) <= 12 else 6 if len(arguments) <= 30 else 10
    sets, set_heading = _choose_sets(run, most=max(8, columns))
    history = _histories(run.table("extensions", steps, extension=list(sets)), "extension", steps)
    tiny = {
        label: sets[label]
        for label in sets
        if label in history and -np.inf < history[label]["log_upper"].max() < log(TINY)
    }
    plain = {label: semantics for label, semantics in sets.items() if label in history and label not in tiny}
    sections = [section for section in (plain, tiny) if section] or [plain]
    by_argument = _histories(run.table("arguments", steps, argument=arguments), "argument", steps)
    with mpl.rc_context(STYLE):
        page = Page(columns, [len(by_argument), *map(len, sections)], run.last_step, event_steps)
        page.title(run.name, _circumstances(run))
        _draw_arguments(page, run, by_argument, argument_heading)
        for section, heading in zip(sections, (set_heading, "Those with small bounds"), strict=False):
            _draw_sets(page, run, history, section, heading, logarithmic=section is tiny)
    return page.figure


def _histories(table: pd.DataFrame, key: str, steps: list[int]) -> dict[str, pd.DataFrame]:
    """Each item's rows by step, with NaN where it is absent, so that its band has a gap there."""
    items = table.drop_duplicates(["step", key]).set_index("step").groupby(key, sort=False)
    return {str(name): rows.reindex(steps) for name, rows in items}


def _circumstances(run: Run) -> str:
    trim = run.resolved["trim"]
    progress = run.progress.partition(" (")[0]
    trimmed = f", bounds trimmed by {100 * trim:g}% at each end" if trim else ""
    return f": {progress}{trimmed}"


def _choose_arguments(run: Run) -> tuple[list[str], str]:
    arguments = list(dict.fromkeys(a for framework in run.frameworks.values() for a in framework.arguments))
    if len(arguments) <= MOST_ARGUMENTS:
        return arguments, "Arguments"
    by_argument = run.table("arguments", [*run.frameworks, run.last_step]).groupby("argument")
    first, last = by_argument.first(), by_argument.last()
    if run.last_step:
        weight, criterion = (last[["lower", "upper"]] - first[["lower", "upper"]]).abs().sum(axis=1), "that moved most"
    else:
        weight, criterion = -last["rank"], "ranked highest"
    heading = f"Arguments: the {MOST_ARGUMENTS} {criterion} ({len(arguments) - MOST_ARGUMENTS:,} left out)"
    return list(weight.nlargest(MOST_ARGUMENTS).index), heading


def _choose_sets(run: Run, most: int) -> tuple[dict[str, str], str]:
    """Labels with their semantics: tracked sets, the best of each semantics in turn, then those that are gone."""
    ends = sorted({run.last_step, *(step - 1 for step in run.frameworks if step)})
    table = run.table("extensions", ends[-MOST_STEPS:])
    turn = table.groupby(["step", "semantics"])["rank"].rank(method="first")
    table["turn"] = turn.where((table["semantics"] != "tracked") | (turn > most // 2), 0)
    labels = list(
        dict.fromkeys(table.sort_values(["step", "turn"], ascending=[False, True], kind="stable")["extension"])
    )
    heading = "Extensions and tracked sets" if run.resolved["track"] else "Extensions"
    heading += ", from a partial list" * bool(run.partial)
    if len(run.members) > most:
        heading += (
            f": the {len(labels[:most])} that end ranked highest ({len(run.members) - len(labels[:most]):,} left out)"
        )
    at_end = set(table["semantics"][table["step"] == run.last_step])
    if empty := [name for name in run.resolved["semantics"] if name not in at_end]:
        heading += f" (it ends with no {' or '.join(empty)} extension)"
    semantics = {label: table["semantics"][table["extension"] == label].unique() for label in labels[:most]}
    return {label: ", ".join(names) for label, names in semantics.items()}, heading


def _draw_arguments(page: Page, run: Run, history: dict[str, pd.DataFrame], heading: str) -> None:
    bands = {OPINION: "opinions", STRENGTH: "strength, where it differs"}
    patches = [Patch(facecolor=(colour, OPACITY), edgecolor=colour, label=name) for colour, name in bands.items()]
    page.legend([*patches, Line2D([], [], label="mean opinion", **MEAN)])
    frameworks = run.frameworks.values()
    texts = {argument: text for framework in frameworks for argument, text in framework.texts.items()}
    for (argument, rows), axes in zip(history.items(), page.section(heading, len(history), "probability"), strict=True):
        page.name(axes, argument, texts[argument], _standing(rows.iloc[-1]))
        if not np.array_equal(rows[["strength_lower", "strength_upper"]], rows[["lower", "upper"]], equal_nan=True):
            _band(axes, rows[["strength_lower", "strength_upper"]], STRENGTH, offset=0.15)
        _band(axes, rows[["lower", "upper"]], OPINION, offset=-0.15)
        axes.plot(*_span(rows[["mean"]], offset=-0.15), **MEAN)


def _standing(last: "pd.Series[Any]") -> str:
    if pd.isna(last["status"]):
        return "withdrawn"
    return "strength missing" if pd.isna(last["rank"]) else f"grounded: {last['status']}"


def _draw_sets(
    page: Page, run: Run, history: dict[str, pd.DataFrame], sets: dict[str, str], heading: str, logarithmic: bool
) -> None:
    bounds = {label: history[label][["lower", "upper"]] for label in sets}
    if logarithmic:
        # Drawn from the logged logarithms, since the bounds themselves may have underflowed.
        bounds = {label: history[label][["log_lower", "log_upper"]] / log(10) for label in sets}
        powers = np.concatenate(list(bounds.values()))
        finite = powers[np.isfinite(powers)]
        top = np.ceil(finite.max())
        bottom = min(np.floor(finite.min()), top - 1)
        margin = 0.04 * (top - bottom)
        if np.isinf(powers).any():
            heading += "; a bound of 0 runs off the axis"
        bounds = {label: rows.clip(lower=bottom - 3 * margin) for label, rows in bounds.items()}
    y_label = "probability (log scale)" if logarithmic else "probability"
    for (label, semantics), axes in zip(sets.items(), page.section(heading, len(sets), y_label), strict=True):
        members = sorted(run.members[label], key=natural_key)
        listed = "{" + ", ".join(members) + "}"
        page.name(axes, label, listed if page.fits(listed[:100]) else f"{len(members):,} arguments", semantics)
        if logarithmic:
            axes.set_ylim(bottom - margin, top + margin)
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
            axes.yaxis.set_major_formatter(lambda power, _: f"1e{power:.0f}" if power else "1")
        _band(axes, bounds[label], SET, offset=0)


def _span(rows: pd.DataFrame, offset: float) -> tuple[Floats, Floats]:
    """Steps and values to draw. A single step is widened to a bar, at `offset` beside it."""
    if len(alone := rows.dropna()) == 1:
        return alone.index[0] + offset + np.array([-0.1, 0.1]), alone.to_numpy().repeat(2, axis=0)
    return rows.index.to_numpy(float), rows.to_numpy()


def _band(axes: Axes, bounds: pd.DataFrame, colour: str, offset: float) -> None:
    steps, values = _span(bounds, offset)
    axes.fill_between(steps, *values.T, color=colour, alpha=OPACITY, linewidth=0)
    axes.plot(steps, values, color=colour, linewidth=1.1)
