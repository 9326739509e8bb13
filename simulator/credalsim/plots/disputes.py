"""A dispute as one small panel: the share of the agents on each side, stacked, over time."""

import numpy as np
from matplotlib.axes import Axes

from credalsim.credal.explanation.positions import Row, disputes_of, named_by_members, percent
from credalsim.plots.parts.marks import line_data
from credalsim.plots.parts.page import NOTE_SIZE, PanelGrid
from credalsim.plots.parts.palette import FAINT, SERIES, shaded
from credalsim.plots.parts.run_view import RunView
from credalsim.plots.parts.style import inches, truncate
from credalsim.words import counted

MOST_SIDES = 5
# A band thinner than this has no room for its name.
THINNEST_NAMED = 0.13


def last_disputes(view: RunView) -> list[list[Row]]:
    """Those of the last step, the most divided first."""
    return disputes_of(view.run.table("positions", [view.run.last_step]).to_dict("records"))  # type: ignore[arg-type]


def draw_disputes(page: PanelGrid, view: RunView, disputes: list[list[Row]], heading: str) -> None:
    """A section with a panel for each."""
    labels = [row["extension"] for sides in disputes for row in sides[:MOST_SIDES]]
    history = view.run.table("positions", view.steps, extension=labels)
    shares = history.pivot(index="step", columns=["semantics", "dispute", "extension"], values="share")
    for sides, axes in zip(disputes, page.section(heading, len(disputes), "share of agents"), strict=True):
        shown = sides[:MOST_SIDES]
        names = [named_by_members(view.run.members[row["extension"]]) for row in shown]
        note = counted(sides[0]["voters"], "agent") if view.has_blanks else sides[0]["semantics"]
        page.name(axes, sides[0]["dispute"], " or ".join(names), note)
        own = shares[[(row["semantics"], row["dispute"], row["extension"]) for row in shown]].reindex(view.steps)
        _stack(axes, *line_data(own, half_width=0.4), names)


def _stack(axes: Axes, steps: np.ndarray, shares: np.ndarray, names: list[str]) -> None:
    tops = np.nan_to_num(shares).cumsum(axis=1)
    is_there = ~np.isnan(shares).all(axis=1)
    # Sides that are not drawn leave grey at the top.
    axes.fill_between(steps, 0, 1, where=is_there.tolist(), color=FAINT, linewidth=0)
    for name, share, top, colour in zip(names, np.nan_to_num(shares).T, tops.T, SERIES, strict=False):
        axes.fill_between(steps, top - share, top, where=is_there.tolist(), color=shaded(colour, 0.55), linewidth=0)
        # At the end if there is room, and otherwise at the start, if the band stays thick under the whole name.
        rooms = {-1: share[-1], 0: share[: len(share) // 2 + 1].min()}
        place = next((place for place, room in rooms.items() if room >= THINNEST_NAMED), None)
        if place is not None:
            text = f"{truncate(name, 0.55 * inches(axes)[0], NOTE_SIZE)} {percent(share[place])}"
            point, side = (steps[place], top[place] - share[place] / 2), "right" if place else "left"
            axes.annotate(
                text, point, (-3 if place else 3, 0), textcoords="offset points", ha=side, va="center", size=NOTE_SIZE
            )
