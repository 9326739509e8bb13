"""Who hears whom at one step, coloured by opinion."""

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.patches import Circle

from credalsim._kernels.arrays import Floats, Ints
from credalsim.errors import QuestionError, unknown
from credalsim.plots.parts.palette import ATTACK, FAINT, GREY, LIGHT_GREY, SUPPORT
from credalsim.plots.parts.run_view import Names, RunLike, RunView
from credalsim.plots.parts.style import SMALL, caption, styled_axes
from credalsim.plots.parts.wrapping import fitted
from credalsim.scenario.agents.listed_ties import ListedTies
from credalsim.words import counted

MOST_AGENTS, MOST_NAMED = 480, 30
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
SCALE = LinearSegmentedColormap.from_list("opinion", [ATTACK, "#F2EEE6", SUPPORT])


def plot_network(run: RunLike, argument: Names = None, *, step: int | None = None, ax: Axes | None = None) -> Axes:
    """Draw the tables or the ties of one step, with each agent coloured by its opinion on one argument.

    Above 480 agents it draws a part, and says so: the first tables, or the agents nearest to the first along the ties.

    Parameters
    ----------
    run
        A run, such as `run` or `open_run` returns.
    argument
        The argument to show. By default, the one that moved most.
    step
        By default, the last.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the step has no such argument, its opinions were not kept, or several arguments are named.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> tables = {"kind": "tables", "size": 4}
    >>> run = credalsim.run({"arguments": ["a"], "agents": {"all": {"count": 12}}, "network": tables, "steps": 1})
    >>> credalsim.plot_network(run, ax=Figure().add_subplot()).get_title()
    'Network on a, step 1'
    """
    view = RunView.of(run)
    chosen = view.most_moved(argument, 1)
    if len(chosen.names) > 1:
        raise QuestionError("the network is coloured by one argument at a time")
    (name,) = chosen.names
    step = view.run.last_step if step is None else step
    opinions = view.run.opinions(step)
    if name not in opinions:
        raise QuestionError(f"at step {step}: {unknown('argument', name, list(opinions.columns))}")
    network = view.run._network_at(step)
    with styled_axes(ax, (7.0, 6.0)) as axes:
        if network.listed is None:
            assert network.tables is not None
            rows, places, remark = _draw_tables(axes, network.tables)
        else:
            rows, places, remark = _draw_ties(axes, network.listed, len(opinions))
        values, (x, y) = opinions[name].to_numpy()[rows], places.T
        is_held, area = ~np.isnan(values), float(np.clip(7000 / len(rows), 16, 150))
        axes.scatter(x[is_held], y[is_held], area, SCALE(values[is_held]), edgecolors=GREY, linewidths=0.4, zorder=3)
        axes.scatter(x[~is_held], y[~is_held], area / 2, LIGHT_GREY, marker="x", linewidths=0.9, zorder=3)
        names = [network.names[row] for row in rows] if len(rows) <= MOST_NAMED else []
        for label, place in zip(fitted(names, 0.9, SMALL, lines=2), places, strict=False):
            axes.annotate(label, place, (0, -8), textcoords="offset points", ha="center", va="top", size=SMALL)
        axes.set_aspect("equal", "datalim")
        axes.set_axis_off()
        bar = axes.figure.colorbar(ScalarMappable(Normalize(0, 1), SCALE), ax=axes, aspect=30, pad=0.02, shrink=0.7)
        bar.set_label("opinion after the step", color=GREY, size=SMALL)
        bar.ax.spines[:].set_visible(False)
        part = f"Only {len(rows)} of the {len(opinions):,} agents are drawn." if len(rows) < len(opinions) else ""
        blanks = "" if is_held.all() else "A cross has no opinion."
        text = view.spelt_out(name)
        title = f"Network on {name}, step {step}"
        caption(axes, title, text, chosen.remark("Argument"), remark, part, blanks)
    return axes


def _draw_tables(axes: Axes, tables: Ints) -> tuple[Ints, Floats, str]:
    """Tables in a grid. Agents sit round a small one, and fill a large one."""
    rows = tables.argsort(kind="stable")
    whole_tables = np.bincount(tables).cumsum()
    rows = rows[: max(whole_tables[whole_tables <= MOST_AGENTS], default=MOST_AGENTS)]
    own, sizes = tables[rows], np.bincount(tables[rows])
    seats = np.arange(len(rows)) - own.searchsorted(own)
    down, across = np.divmod(np.arange(len(sizes)), int(np.ceil(np.sqrt(len(sizes)))))
    centres = 3.0 * np.column_stack([across, -down])
    if sizes.max() <= 16:
        angles, radii = 2 * np.pi * seats / sizes[own], np.ones(len(rows))
    else:
        angles, radii = GOLDEN_ANGLE * seats, 0.95 * np.sqrt((seats + 0.5) / sizes[own])
    axes.add_collection(PatchCollection([Circle(centre, 1) for centre in centres], facecolor="none", edgecolor=FAINT))
    places = centres[own] + radii[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
    remark = f"{counted(len(whole_tables), 'table')}, at each of which all hear each other."
    return rows, places, remark if len(whole_tables) > 1 else "Everyone hears everyone."


def _draw_ties(axes: Axes, ties: ListedTies, agents: int) -> tuple[Ints, Floats, str]:
    """A spring layout, which pays no heed to opinions."""
    pairs = ties.pairs[(ties.weights > 0) & (ties.pairs[:, 0] != ties.pairs[:, 1])]
    rows, remark = _nearest_rows(pairs, agents), f"{counted(len(pairs), 'tie')}; places follow from the ties alone."
    pairs = rows.searchsorted(pairs[np.isin(pairs, rows).all(axis=1)])
    graph = nx.empty_graph(len(rows))
    graph.add_edges_from(pairs.tolist())
    # Weak springs between all keep the components from flying apart.
    springs = nx.from_numpy_array(nx.to_numpy_array(graph) + 0.5 / len(rows))
    places = np.array(list(nx.spring_layout(springs, iterations=100, seed=0).values()))
    sources, targets = places[pairs.T]
    if ties.directed and len(pairs):
        look = {"angles": "xy", "scale_units": "xy", "scale": 1, "width": 0.002, "headwidth": 6, "headlength": 8}
        axes.quiver(*sources.T, *(0.9 * (targets - sources)).T, color=LIGHT_GREY, **look)  # type: ignore[arg-type]
        remark += " Arrows point to the listener."
    else:
        axes.add_collection(LineCollection(list(places[pairs]), colors=LIGHT_GREY, linewidths=0.5, alpha=0.6))
    return rows, places, remark + (" Those drawn are the nearest to the first agent." if len(rows) < agents else "")


def _nearest_rows(pairs: Ints, agents: int) -> Ints:
    """Breadth first from the first agent, and on from the next when its component is used up."""
    is_taken = np.full(agents, agents <= MOST_AGENTS)
    while (room := min(agents, MOST_AGENTS) - is_taken.sum()) > 0:
        ends = pairs[is_taken[pairs[:, 0]] != is_taken[pairs[:, 1]]]
        reached = np.unique(ends[~is_taken[ends]])
        is_taken[reached[:room] if len(reached) else is_taken.argmin()] = True
    return np.flatnonzero(is_taken)
