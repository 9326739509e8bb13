"""How the ranking changes over time."""

from itertools import chain

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from credalsim.credal.explanation.wording import CRITERION_NAMES
from credalsim.plots.bands import finish
from credalsim.plots.parts import marks
from credalsim.plots.parts.labels import Label, label_ends
from credalsim.plots.parts.run_view import Choice, Names, RunView, checked, first_of
from credalsim.plots.parts.style import drawing
from credalsim.results.run import Run

MOST_LINES = 9
# Beyond this many ranks, a linear axis has no room for the first few.
LINEAR_RANKS = 30


def plot_ranks(run: Run | RunView, arguments: Names = None, *, ax: Axes | None = None) -> Axes:
    """A line for each argument, with the best at the top. Arguments that tie run side by side."""
    subject = RunView.of(run)
    chosen = _leaders(subject) if arguments is None else Choice(checked(arguments, "argument", subject.texts))
    ranks = {name: rows[["rank"]] for name, rows in subject.histories("arguments", chosen.names).items()}
    grid = np.column_stack([rank.to_numpy(float) for rank in ranks.values()])
    lowest = max(
        2, *(own.run.table("arguments", own.steps, argument=chosen.names)["rank"].max() for own in subject.company)
    )
    ties = grid[:, :, None] == grid[:, None, :]
    nudges = (np.tril(ties, -1).sum(axis=2) - (ties.sum(axis=2) - 1) / 2) * np.minimum(
        0.12, 0.6 / ties.sum(axis=2).clip(1)
    )
    with drawing(ax) as axes:
        marks.over_steps(axes, subject.run.last_step, subject.event_steps)
        if lowest > LINEAR_RANKS:
            axes.set(yscale="log", ylim=(lowest * 1.15, 0.87))
            ticks = [m * 10**power for power in range(7) for m in (1, 2, 5) if m * 10**power <= lowest]
            axes.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
            axes.set_yticks([], minor=True)
        else:
            axes.set_ylim(lowest + 0.5, 0.5)
            axes.set_yticks([1, *(t for t in MaxNLocator(12, integer=True).tick_values(1, lowest) if 1 < t <= lowest)])
        labels = []
        patterns = marks.told_apart([subject.colours[name] for name in ranks])
        for (name, rank), nudge, dashes in zip(ranks.items(), nudges.T, patterns, strict=True):
            colour = subject.colours[name]
            axes.plot(*marks.span(rank + nudge[:, None], half_width=0.4), color=colour, linewidth=2, linestyle=dashes)
            steps, places = marks.span((rank + nudge[:, None]).dropna(), half_width=0.4)
            labels += [Label(subject.described(name), steps[-1], places[-1, 0], colour)] if len(steps) else []
        label_ends(axes, labels)
        criterion = CRITERION_NAMES[subject.run.resolved["rank_by"]]
        sampled = f"Drawn at {len(subject.steps)} of the steps." * (len(subject.steps) <= subject.run.last_step)
        unranked = "A line breaks where its argument is absent or unranked." * bool(np.isnan(grid).any())
        y_name = "rank (log scale)" if lowest > LINEAR_RANKS else "rank"
        remarks = f"By the {criterion} of the strength.", chosen.remark("Arguments"), unranked, sampled
        finish(axes, subject, "Ranks", y_name, *remarks)
    return axes


def _leaders(subject: RunView) -> Choice:
    last, first = (list(subject.at(step)[1].index) for step in (None, 0))
    in_turn = dict.fromkeys(chain(last[:3], *zip(first, last[3:], strict=False), last, subject.texts))
    return first_of(list(in_turn), MOST_LINES, "that start or end ranked highest")
