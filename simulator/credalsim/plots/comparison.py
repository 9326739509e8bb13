"""Two runs side by side, with the same arguments, colours and scales."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from credalsim.errors import QuestionError, unknown
from credalsim.plots.agents import plot_agents
from credalsim.plots.bands import MOST_BANDS, plot_extensions, plot_opinions, plot_strengths
from credalsim.plots.graph import plot_graph
from credalsim.plots.intervals import plot_intervals
from credalsim.plots.parts.run_view import Names, RunView, shortlist
from credalsim.plots.parts.style import new_axes
from credalsim.plots.plane import plot_plane
from credalsim.plots.ranks import MOST_LINES, plot_ranks
from credalsim.results.run import Run

# Each figure of one run, with how many arguments it can show beside another.
KINDS: dict[str, tuple[Any, int]] = {
    "opinions": (plot_opinions, MOST_BANDS),
    "strengths": (plot_strengths, MOST_BANDS),
    "extensions": (plot_extensions, 0),
    "ranks": (plot_ranks, MOST_LINES),
    "intervals": (plot_intervals, 10),
    "plane": (plot_plane, 12),
    "graph": (plot_graph, 12),
    "agents": (plot_agents, 1),
}
MOST_DIFFERENCES_NAMED = 2


def plot_comparison(
    one: Run,
    other: Run,
    kind: str = "opinions",
    arguments: Names = None,
    *,
    axes: Sequence[Axes] | None = None,
    **options: Any,
) -> Sequence[Axes]:
    """Draw one kind of figure for each of two runs, side by side, with the same arguments, colours and scales.

    The captions name the first settings in which the runs differ.

    Parameters
    ----------
    one, other
        The runs.
    kind
        `opinions`, `strengths`, `extensions`, `ranks`, `intervals`, `plane`, `graph` or `agents`.
    arguments
        One id or several. By default, those on which the runs end furthest apart.
    axes
        Two axes to draw on. By default, those of a new pyplot figure.
    **options
        Passed on to that kind's function, such as `step` to `plot_intervals`.

    Returns
    -------
    list of matplotlib.axes.Axes
        The two axes that were drawn on.

    Raises
    ------
    QuestionError
        If the kind or an argument is unknown, or the runs end with no argument in common.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> scenario = {"name": "trial", "arguments": ["a"], "agents": {"all": {"count": 2}}, "seed": 1}
    >>> short, long = (credalsim.run({**scenario, "steps": steps}) for steps in (1, 3))
    >>> pair = credalsim.plot_comparison(short, long, axes=Figure((12, 4)).subplots(1, 2))
    >>> [axes.get_title() for axes in pair]
    ['Opinions (steps = 1)', 'Opinions (steps = 3)']
    """
    if kind not in KINDS:
        raise QuestionError(unknown("figure to compare", kind, KINDS))
    draw, most = KINDS[kind]
    views = [RunView.of(one), RunView.of(other)]
    views[0].peers = views[1].peers = views
    remark = "" if most else "A label such as E1 names a set within one run."
    if most and arguments is None:
        ends = [view.at(options.get("step"))[1][["lower", "upper", "mean", "spread"]] for view in views]
        apart = (ends[0] - ends[1]).dropna().abs().sum(axis=1).sort_values(ascending=False, kind="stable")
        if apart.empty:
            raise QuestionError("the two runs end with no argument in common")
        count = 1 if options.get("by_group") else most
        chosen = shortlist(list(apart.index), count, "on which the runs differ most", len(views[0].colours))
        chosen = chosen.with_ties(apart.round(9))
        arguments, remark = chosen.names, chosen.remark("Arguments")
    elif not most and arguments is not None:
        raise QuestionError("the figure of extensions takes `extensions`, and not arguments")
    pair = list(
        new_axes((9.0, 6.6) if kind in ("intervals", "plane", "graph") else (7.2, 5.4), columns=2)
        if axes is None
        else axes
    )
    differences = _differences(one.resolved, other.resolved)
    more = ", and other differences" if len(differences) > MOST_DIFFERENCES_NAMED else ""
    for side, (view, own) in enumerate(zip(views, pair, strict=True)):
        named = [f"{path} = {values[side]}" for path, *values in differences[:MOST_DIFFERENCES_NAMED]]
        view.remarks = [remark, f"With {', '.join(named)}{more}." if named else ""]
        if one.name == other.name:
            view.name = named[0] if named else f"{view.name}, {('first', 'second')[side]} run"
        draw(view, *([arguments] if most else []), ax=own, **options)
    return pair


def _differences(one: Any, other: Any, path: str = "") -> list[tuple[str, Any, Any]]:
    """The settings that differ, by dotted path. Tables and lists are left out."""
    if isinstance(one, dict) and isinstance(other, dict):
        if one.get("kind") != other.get("kind"):
            return [(path, one.get("kind"), other.get("kind"))]
        keys = sorted(one.keys() & other.keys() - {"name", "description"}, key=lambda key: (key == "seed", key))
        return [found for key in keys for found in _differences(one[key], other[key], f"{path}.{key}".lstrip("."))]
    simple = isinstance(one, str | int | float) and isinstance(other, str | int | float)
    return [(path, one, other)] if simple and one != other else []
