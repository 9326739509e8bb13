"""What each agent thinks of one argument over time."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, PowerNorm

from credalsim.errors import QuestionError
from credalsim.plots.bands import finish
from credalsim.plots.parts import marks
from credalsim.plots.parts.labels import Label, label_ends
from credalsim.plots.parts.palette import GREY, shaded
from credalsim.plots.parts.run_view import MOST_STEPS, Names, RunView
from credalsim.plots.parts.style import SMALL, drawing
from credalsim.results.run import Run


def plot_agents(run: Run | RunView, argument: Names = None, *, ax: Axes | None = None) -> Axes:
    """A line for each agent, or the density of a crowd. By default, on the argument that moved most."""
    subject = RunView.of(run)
    chosen = subject.most_moved(argument, 1)
    if len(chosen.names) > 1:
        raise QuestionError("the agents are drawn for one argument at a time")
    (name,) = chosen.names
    with drawing(ax) as axes:
        marks.probability_scale(axes)
        marks.over_steps(axes, subject.run.last_step, subject.event_steps)
        drawn = (_draw_density if subject.is_crowd else _draw_lines)(axes, subject, name)
        thinned = f"Drawn from {drawn} of the steps." * (drawn < len(subject.steps) or drawn == MOST_STEPS)
        text = subject.texts[name] and f"{name}: {subject.texts[name][:200].rstrip('.')}."
        finish(axes, subject, f"Agents on {name}", "opinion", text, chosen.remark("Argument"), thinned)
    return axes


def _draw_lines(axes: Axes, subject: RunView, name: str) -> int:
    rows = subject.run.trajectories([name], MOST_STEPS)
    steps = sorted(set(rows["step"]) | _absent(subject, name))
    table, labels = rows.pivot(index="step", columns="agent", values="opinion").reindex(steps), []
    for number, agent in enumerate(rows.dropna(subset="opinion")["agent"].unique()):
        colour, dashes = marks.group_look(subject.colours[name], number % 4, 4)
        axes.plot(*marks.span(table[[agent]], half_width=0.4), color=colour, linestyle=dashes, linewidth=1.4)
        own, opinions = marks.span(table[[agent]].dropna(), half_width=0.4)
        labels.append(Label(agent, own[-1], opinions[-1, 0], colour))
    label_ends(axes, labels)
    return len(steps)


def _absent(subject: RunView, name: str) -> set[int]:
    history = subject.histories("arguments", [name]).get(name)
    return set(subject.steps if history is None else history.index[history["mean"].isna()])


def _draw_density(axes: Axes, subject: RunView, name: str) -> int:
    run, colour = subject.run, subject.colours[name]
    counts, absent = run.density([name], MOST_STEPS).droplevel("argument"), _absent(subject, name)
    for rows in subject.histories("arguments", [name]).values():
        marks.shade_density(axes, counts, rows["mean"], colour, np.array(axes.get_xlim()))
    ramp = LinearSegmentedColormap.from_list("", ["white", shaded(colour, marks.DEEPEST)])
    scale = ScalarMappable(PowerNorm(0.5, 0, marks.DARKEST), ramp)
    bar = axes.figure.colorbar(scale, ax=axes, ticks=[0, 0.01, 0.05, 0.1, 0.2], extend="max", aspect=30, pad=0.02)
    bar.ax.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
    bar.set_label(
        f"{'holders' if subject.has_blanks else 'agents'} in each hundredth of the scale", color=GREY, size=SMALL
    )
    bar.ax.spines[:].set_visible(False)
    return len(absent.union(counts.index))
