"""How the ranking changes over time."""

from itertools import chain

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from credalsim.credal.explanation.wording import CRITERION_NAMES
from credalsim.plots.bands import caption_over_steps, over_run
from credalsim.plots.parts import marks
from credalsim.plots.parts.labels import end_label, label_ends
from credalsim.plots.parts.run_view import Names, RunLike, RunView, Shortlist, known_names, shortlist
from credalsim.plots.parts.style import SIZE, styled_axes

MOST_LINES = 9
# Beyond this many ranks, a linear axis has no room for the first few.
LINEAR_RANKS = 30


def plot_ranks(run: RunLike, arguments: Names = None, *, ax: Axes | None = None) -> Axes:
    """Draw each argument's rank over time, with the best at the top. Arguments that tie run side by side.

    Parameters
    ----------
    run
        A run, such as `run`, `evaluate` or `open_run` returns.
    arguments
        One id or several. By default, the nine that start or end ranked highest.
    ax
        The axes to draw on. By default, those of a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    QuestionError
        If the run has no such argument.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> import credalsim
    >>> agents = {"all": {"opinions": {"x": {"a": 0.2, "b": 0.9}}}}
    >>> run = credalsim.run({"arguments": ["a", "b"], "agents": agents, "rule": "fixed", "steps": 2})
    >>> credalsim.plot_ranks(run, "a", ax=Figure().add_subplot()).lines[0].get_ydata().tolist()
    [2.0, 2.0, 2.0]
    """
    view = RunView.of(run)
    chosen = _leaders(view) if arguments is None else Shortlist(known_names(arguments, "argument", view.texts))
    histories = view.histories("arguments", chosen.names)
    ranks = {name: rows[["rank"]] for name, rows in histories.items()}
    grid = np.column_stack([rank.to_numpy(float) for rank in ranks.values()])
    tables = (peer.run.table("arguments", peer.steps, argument=chosen.names) for peer in view.peers)
    lowest = max(2, *(table["rank"].max() for table in tables))
    # Lines that tie are spread evenly around their rank.
    ties = grid[:, :, None] == grid[:, None, :]
    tied, tied_before = ties.sum(axis=2), np.tril(ties, -1).sum(axis=2)
    nudges = (tied_before - (tied - 1) / 2) * np.minimum(0.12, 0.6 / tied.clip(1))
    with styled_axes(ax, (SIZE[0] + 1, SIZE[1] + 1)) as axes:
        over_run(axes, view)
        if lowest > LINEAR_RANKS:
            axes.set(yscale="log", ylim=(lowest * 1.15, 0.87))
            ticks = [m * 10**power for power in range(7) for m in (1, 2, 5) if m * 10**power <= lowest]
            axes.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
            axes.set_yticks([], minor=True)
        else:
            axes.set_ylim(lowest + 0.5, 0.5)
            axes.set_yticks([1, *(t for t in MaxNLocator(12, integer=True).tick_values(1, lowest) if 1 < t <= lowest)])
        labels = []
        patterns = marks.dash_patterns([view.colours[name] for name in ranks])
        for (name, rank), nudge, dashes in zip(ranks.items(), nudges.T, patterns, strict=True):
            steps, places = marks.line_data(rank + nudge[:, None], half_width=0.4)
            axes.plot(steps, places, color=view.colours[name], linewidth=2, linestyle=dashes)
            labels += end_label(view.described(name, histories[name]), steps, places[:, 0], view.colours[name])
        label_ends(axes, labels)
        criterion = CRITERION_NAMES[view.run.resolved["rank_by"]]
        sampled = f"Drawn at {len(view.steps)} of the steps." if len(view.steps) <= view.run.last_step else ""
        unranked = "A line breaks where its argument is absent or unranked." if np.isnan(grid).any() else ""
        y_name = "rank (log scale)" if lowest > LINEAR_RANKS else "rank"
        ties_at_ends = [view.ties(step, chosen.names) for step in sorted({0, view.run.last_step})]
        remarks = f"By the {criterion} of the strength.", *ties_at_ends, chosen.remark("Arguments"), unranked, sampled
        caption_over_steps(axes, view, "Ranks", y_name, *remarks)
    return axes


def _leaders(view: RunView) -> Shortlist:
    last, first = (list(view.at(step)[1].index) for step in (None, 0))
    in_turn = dict.fromkeys(chain(last[:3], *zip(first, last[3:], strict=False), last, view.texts))
    return shortlist(list(in_turn), MOST_LINES, "that start or end ranked highest")
