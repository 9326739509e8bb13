"""What each agent thinks of one argument over time."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, PowerNorm

from credalsim.errors import QuestionError
from credalsim.plots.bands import caption_over_steps, over_run
from credalsim.plots.parts import marks
from credalsim.plots.parts.labels import end_label, label_ends
from credalsim.plots.parts.palette import GREY, shaded
from credalsim.plots.parts.run_view import MOST_STEPS, Names, RunLike, RunView
from credalsim.plots.parts.style import SMALL, styled_axes


def plot_agents(run: RunLike, argument: Names = None, *, ax: Axes | None = None) -> Axes:
    """Draw each agent's opinion on one argument over time; above 20 agents, their density.

    Parameters
    ----------
    run
        A run, such as `run`, `evaluate` or `open_run` returns.
    argument
        The argument to show. By default, the one that moved most.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the run has no such argument, or several are named.

    Examples
    --------
    Two agents at 0 and 1 each move half the way to their mean, twice:

    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> run = credalsim.run({"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot", "rate": 0.5}, "steps": 2})
    >>> axes = credalsim.plot_agents(run, ax=Figure().add_subplot())
    >>> [line.get_ydata().tolist() for line in axes.lines]
    [[0.0, 0.25, 0.375], [1.0, 0.75, 0.625]]
    """
    view = RunView.of(run)
    chosen = view.most_moved(argument, 1)
    if len(chosen.names) > 1:
        raise QuestionError("the agents are drawn for one argument at a time")
    (name,) = chosen.names
    with styled_axes(ax) as axes:
        marks.probability_scale(axes)
        over_run(axes, view)
        drawn = _draw_density(axes, view, name) if view.is_crowd else _draw_lines(axes, view, name)
        thinned = f"Drawn from {drawn} of the steps." if drawn < len(view.steps) or drawn == MOST_STEPS else ""
        text = view.spelt_out(name)
        caption_over_steps(axes, view, f"Agents on {name}", "opinion", text, chosen.remark("Argument"), thinned)
    return axes


def _draw_lines(axes: Axes, view: RunView, name: str) -> int:
    rows = view.run.trajectories([name], MOST_STEPS)
    steps = sorted(set(rows["step"]) | _absent(view, name))
    table, labels = rows.pivot(index="step", columns="agent", values="opinion").reindex(steps), []
    for number, agent in enumerate(rows.dropna(subset="opinion")["agent"].unique()):
        colour, dashes = marks.group_style(view.colours[name], number % 4, 4)
        x, y = marks.line_data(table[[agent]], half_width=0.4)
        axes.plot(x, y, color=colour, linestyle=dashes, linewidth=1.4)
        labels += end_label(agent, x, y[:, 0], colour)
    label_ends(axes, labels)
    return len(steps)


def _absent(view: RunView, name: str) -> set[int]:
    history = view.histories("arguments", [name]).get(name)
    return set(view.steps if history is None else history.index[history["mean"].isna()])


def _draw_density(axes: Axes, view: RunView, name: str) -> int:
    run, colour = view.run, view.colours[name]
    counts, absent = run.density([name], MOST_STEPS).droplevel("argument"), _absent(view, name)
    for rows in view.histories("arguments", [name]).values():
        marks.shade_density(axes, counts, rows["mean"], colour, np.array(marks.step_limits(run.last_step)))
    ramp = LinearSegmentedColormap.from_list("", ["white", shaded(colour, marks.DEEPEST)])
    scale = ScalarMappable(PowerNorm(0.5, 0, marks.DARKEST), ramp)
    bar = axes.figure.colorbar(scale, ax=axes, ticks=[0, 0.01, 0.05, 0.1, 0.2], extend="max", aspect=30, pad=0.02)
    bar.ax.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
    who = "holders" if view.has_blanks else "agents"
    bar.set_label(f"{who} in each hundredth of the scale", color=GREY, size=SMALL)
    bar.ax.spines[:].set_visible(False)
    return len(absent.union(counts.index))
