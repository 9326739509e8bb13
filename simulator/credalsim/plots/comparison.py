"""Two runs side by side, with the same arguments, colours and scales."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from credalsim.errors import QuestionError, unknown
from credalsim.plots.agents import plot_agents
from credalsim.plots.bands import MOST_BANDS, plot_extensions, plot_opinions, plot_strengths
from credalsim.plots.graph import plot_graph
from credalsim.plots.intervals import plot_intervals
from credalsim.plots.parts.run_view import Names, RunView, first_of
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
    """One kind of figure for each run, on two axes. By default, of the arguments on which they end furthest apart."""
    if kind not in KINDS:
        raise QuestionError(unknown("figure to compare", kind, KINDS))
    draw, most = KINDS[kind]
    subjects = [RunView.of(one), RunView.of(other)]
    subjects[0].company = subjects[1].company = subjects
    remark = "A label such as E1 names a set within one run." * (not most)
    if most and arguments is None:
        ends = [subject.at(options.get("step"))[1][["lower", "upper", "mean", "spread"]] for subject in subjects]
        apart = (ends[0] - ends[1]).dropna().abs().sum(axis=1).sort_values(ascending=False, kind="stable")
        if apart.empty:
            raise QuestionError("the two runs end with no argument in common")
        total = len(subjects[0].colours)
        choice = first_of(
            list(apart.index), 1 if options.get("by_group") else most, "on which the runs differ most", total
        )
        arguments, remark = choice.names, choice.remark("Arguments")
    elif not most and arguments is not None:
        raise QuestionError("the figure of extensions takes `extensions`, and not arguments")
    pair = list(new_axes((6.4, 4.8), columns=2) if axes is None else axes)
    differences = _differences(one.resolved, other.resolved)
    for side, (subject, own) in enumerate(zip(subjects, pair, strict=True)):
        named = ", ".join(f"{path} = {values[side]}" for path, *values in differences[:MOST_DIFFERENCES_NAMED])
        more = ", and other differences" * (len(differences) > MOST_DIFFERENCES_NAMED)
        subject.remarks = [remark, named and f"With {named}{more}."]
        subject.name = named.partition(", ")[0] if one.name == other.name and named else subject.name
        draw(subject, *([arguments] if most else []), ax=own, **options)
    if kind not in ("graph", "intervals", "plane"):
        for own in pair:
            own.set_xlim(min(side.get_xlim()[0] for side in pair), max(side.get_xlim()[1] for side in pair))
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
