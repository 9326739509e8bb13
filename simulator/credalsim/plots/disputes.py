"""A dispute as one small panel: the share of the agents on each side, stacked, over time."""

import numpy as np

from credalsim.credal.explanation.positions import Row, disputes_of, percent
from credalsim.plots.parts.marks import Scale, line_data, shade
from credalsim.plots.parts.page import NOTE_SIZE, TEXT_SIZE, PanelGrid, PanelTitle
from credalsim.plots.parts.palette import FAINT, SERIES, shaded
from credalsim.plots.parts.panel import Panel
from credalsim.plots.parts.run_view import RunView
from credalsim.plots.parts.wrapping import fitted
from credalsim.words import counted

MOST_SIDES = 5
# A band thinner than this has no room for its name.
THINNEST_NAMED = 0.13
# The lines over a panel that the texts of a dispute's sides share between them.
LINES_OF_TEXT = 3


def last_disputes(view: RunView) -> list[list[Row]]:
    """Those of the last step, the most divided first."""
    return disputes_of(view.run.table("positions", [view.run.last_step]).to_dict("records"))  # type: ignore[arg-type]


def draw_disputes(page: PanelGrid, view: RunView, disputes: list[list[Row]], heading: str) -> None:
    """A section with a panel for each."""
    labels = [row["extension"] for sides in disputes for row in sides[:MOST_SIDES]]
    history = view.run.table("positions", view.steps, extension=labels)
    shares = history.pivot(index="step", columns=["semantics", "dispute", "extension"], values="share")
    names = [_side_names(view, sides[:MOST_SIDES]) for sides in disputes]
    titles = [_title(view, sides, own, page.panel_width) for sides, own in zip(disputes, names, strict=True)]
    panels = page.section(heading, titles, Scale("share of agents"))
    for sides, own_names, axes in zip(disputes, names, panels, strict=True):
        own = shares[[(row["semantics"], row["dispute"], row["extension"]) for row in sides[:MOST_SIDES]]]
        short = fitted(own_names, 0.7 * page.panel_width, NOTE_SIZE)
        _stack(page, axes, *line_data(own.reindex(view.steps), half_width=0.4), short)


def _side_names(view: RunView, sides: list[Row]) -> list[str]:
    contents = view.contents([row["extension"] for row in sides], most=4)
    return [f"{{{text}}}" if view.run.members[label] else "none of them" for label, text in contents.items()]


def _title(view: RunView, sides: list[Row], names: list[str], width: float) -> PanelTitle:
    """A side that is a single argument is given with its text."""
    members = [view.run.members[row["extension"]] for row in sides[:MOST_SIDES]]
    texts = [view.texts[min(own)].strip() if len(own) == 1 else "" for own in members]
    texts = fitted(texts, LINES_OF_TEXT * width / len(names), TEXT_SIZE)
    spelt_out = [f"{name} {text}" for name, text in zip(names, texts, strict=True)]
    more = [f"{len(sides) - len(names):,} more"] if len(sides) > len(names) else []
    note = counted(sides[0]["voters"], "agent") if view.has_blanks else sides[0]["semantics"]
    return PanelTitle(sides[0]["dispute"], " or ".join([*spelt_out, *more]), note)


def _stack(page: PanelGrid, axes: Panel, steps: np.ndarray, shares: np.ndarray, names: list[str]) -> None:
    tops = np.nan_to_num(shares).cumsum(axis=1)
    gaps = np.where(np.isnan(shares).all(axis=1, keepdims=True), np.nan, 0)
    # Sides that are not drawn leave grey at the top.
    shade(axes, steps, gaps + np.array([0, 1]), FAINT)
    for name, share, top, colour in zip(names, np.nan_to_num(shares).T, tops.T, SERIES, strict=False):
        shade(axes, steps, gaps + np.column_stack([top - share, top]), shaded(colour, 0.55))
        # At the end if there is room, and otherwise at the start, if the band stays thick under the whole name.
        rooms = {-1: share[-1], 0: share[: len(share) // 2 + 1].min()}
        place = next((place for place, room in rooms.items() if room >= THINNEST_NAMED), None)
        if place is not None:
            text = f"{name} {percent(share[place])}"
            point, side = (steps[place], top[place] - share[place] / 2), "right" if place else "left"
            offset = -0.04 if place else 0.04, 0
            page.write(axes, text, point, offset, axes.transData, ha=side, va="center", size=NOTE_SIZE)
