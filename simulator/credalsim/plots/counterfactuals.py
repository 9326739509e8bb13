"""What a change does over time, and what each agent or argument contributes."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from credalsim.errors import QuestionError, unknown
from credalsim.experiments.counterfactuals.comparison import WhatIf
from credalsim.experiments.counterfactuals.trials import texts_of
from credalsim.plots.parts import marks
from credalsim.plots.parts.labels import Label, label_ends
from credalsim.plots.parts.palette import ATTACK, GREY, INK, SUPPORT, argument_colours
from credalsim.plots.parts.run_view import Names, known_names, shortlist
from credalsim.plots.parts.style import caption, grid, inches, name_axes, name_ticks, styled_axes

MOST_LINES = 6
MEASURE_NAMES = {
    "mean": "mean opinion",
    "lower": "lower bound",
    "upper": "upper bound",
    "strength_mean": "mean strength",
    "believing": "share believing",
    "doubting": "share doubting",
    "accepted": "share of runs accepting",
    "rejected": "share of runs rejecting",
}


def plot_what_if(
    change: WhatIf, arguments: Names = None, *, measure: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the paired difference that a change makes at each step, with its interval.

    Parameters
    ----------
    change
        What `what_if` returns.
    arguments
        One id or several. By default, the six with the largest difference at any step.
    measure
        One of those that were compared. By default, the first.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If an argument or the measure was not compared.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> scenario = {"arguments": ["a"], "agents": {"one": {"count": 1, "distribution": 0.25}}, "steps": 1}
    >>> change = credalsim.what_if(scenario, events=[{"step": 1, "kind": "persuade", "argument": "a", "opinion": 1}])
    >>> credalsim.plot_what_if(change, ax=Figure().add_subplot()).lines[-1].get_ydata().tolist()
    [0.0, 0.75]
    """
    measures = list(change.table["measure"].unique())
    measure = measure or measures[0]
    if measure not in measures:
        raise QuestionError(unknown("compared measure", measure, measures))
    rows = change.table[change.table["measure"] == measure]
    sizes = (
        rows["difference"].abs().groupby(rows["argument"]).max().dropna().sort_values(ascending=False, kind="stable")
    )
    names = list(sizes.index[:MOST_LINES]) if arguments is None else known_names(arguments, "argument", sizes.index)
    chosen = shortlist(names, len(names), "that differ most", len(sizes)).with_ties(sizes.round(9)).remark("Arguments")
    texts = texts_of(change.original) | texts_of(change.changed)
    colours = argument_colours(texts)
    own_steps, new_steps = ({event.step for event in own.events} for own in (change.original, change.changed))
    with styled_axes(ax) as axes:
        marks.over_steps(axes, int(rows["step"].max()), sorted(own_steps | new_steps))
        axes.axhline(0, color=GREY, linewidth=0.8)
        labels = []
        for name, dashes in zip(names, marks.dash_patterns([colours[name] for name in names]), strict=True):
            own = rows[rows["argument"] == name].set_index("step").reindex(range(rows["step"].max() + 1))
            axes.fill_between(own.index, own["low"], own["high"], color=colours[name], alpha=0.2, linewidth=0)
            axes.plot(own.index, own["difference"], color=colours[name], linewidth=2, linestyle=dashes)
            if len(shown := own["difference"].dropna()):
                labels.append(Label(_described(name, texts), shown.index[-1], shown.iloc[-1], colours[name]))
        label_ends(axes, labels)
        grid(axes, "y")
        name_axes(axes, "step", f"{MEASURE_NAMES.get(measure, measure)}: changed less original")
        events = "Dotted lines mark events." if own_steps | new_steps else ""
        remarks = chosen if arguments is None else "", events, *change.notes
        caption(axes, f"What the change does to {change.original.name}", *remarks)
    return axes


def plot_influence(effects: pd.DataFrame, *, most: int = 20, ax: Axes | None = None) -> Axes:
    """Draw the largest effects as bars, with their intervals.

    Parameters
    ----------
    effects
        What `influence` returns, or some of its rows.
    most
        How many to draw.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the table is not one that `influence` returned.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0}, "bob": {"a": 1}}}}
    >>> effects = credalsim.influence({"arguments": ["a"], "agents": agents, "rule": "fixed", "steps": 1}, "a")
    >>> [float(bar.get_width()) for bar in credalsim.plot_influence(effects, ax=Figure().add_subplot()).patches]
    [-0.5, 0.5]
    """
    about = getattr(effects, "attrs", {})
    if "of" not in about:
        raise QuestionError("expected the table that `influence` returns")
    shown, places = effects[:most], np.arange(min(most, len(effects)))
    are_agents = about["of"] == "agents"
    names = [name if are_agents else _described(name, about["texts"]) for name in shown["name"]]
    with styled_axes(ax, (8.0, 2.0 + 0.24 * len(shown)) if are_agents else (10.0, 2.0 + 0.3 * len(shown))) as axes:
        axes.barh(places, shown["effect"], 0.7, color=np.where(shown["effect"] < 0, ATTACK, SUPPORT))
        axes.hlines(places, shown["low"], shown["high"], color=INK, linewidth=1.2)
        axes.axvline(0, color=GREY, linewidth=0.8)
        name_ticks(axes.yaxis, names, 0.5 * inches(axes)[0], lines=1 if are_agents else 2)
        axes.set_ylim(len(shown) - 0.4, -0.6)
        grid(axes, "x")
        measure = MEASURE_NAMES.get(about["measure"], about["measure"])
        name_axes(axes, f"last {measure}: with the {about['of'][:-1]}, less without", "")
        sizes = effects.set_index("name")["effect"].abs().round(9)
        chosen = shortlist(list(sizes.index), most, "largest").with_ties(sizes).remark("Effects")
        title = f"Influence on {_described(about['argument'], about['texts'])}"
        caption(axes, title, chosen, *about["notes"], room=0.9 if are_agents else 0.65)
    return axes


def _described(name: str, texts: dict[str, str]) -> str:
    return f"{name}: {texts[name]}" if texts.get(name) else name
