"""The map of a run's arguments, laid out as in the saved figure."""

from collections.abc import Mapping
from typing import Any

from credalsim.plots.parts.diagram import BOX, choose_boxes, lay_out
from credalsim.plots.parts.run_view import RunView
from credalsim.plots.parts.wrapping import fitted
from credalsim.results.run import Run

# What a box has room for at the map's narrowest, in inches, points and lines.
ROOM, FONT_SIZE, LINES = 1.25, 9.6, 4


def graph_of(run: Run) -> dict[str, Any] | None:
    """Boxes and arrows for all the run's steps, measured from the top left corner. None if there is no link."""
    if not any(framework.attacks or framework.supports for framework in run.frameworks.values()):
        return None
    view = RunView(run)
    boxes = choose_boxes(view, None, None, throughout=True)
    diagram = lay_out(view, boxes.names)
    labels = _labels({name: view.texts[name].strip() or name for name in diagram.centres})

    def placed(points: Any) -> Any:
        return ((points - [diagram.low[0], diagram.high[1]]) * [1, -1]).round(3).tolist()

    return {
        "size": (diagram.high - diagram.low).tolist(),
        "box": BOX.tolist(),
        "boxes": [(name, *placed(centre), labels[name]) for name, centre in diagram.centres.items()],
        "arrows": [
            {"source": arrow.source, "target": arrow.target, "line": placed(arrow.line), "head": placed(arrow.head)}
            for arrow in {edge[:2]: arrow for edge, arrow in diagram.arrows.items()}.values()
        ],
        "note": boxes.remark("Shown"),
    }


def _labels(texts: Mapping[str, str]) -> dict[str, str]:
    """A text that is too long for its box keeps its start, and the places where it parts from the others."""
    short = fitted(list(texts.values()), ROOM, FONT_SIZE, lines=LINES)
    return {
        name: label.replace("-\n", "-").replace("\n", " ") if "…" in label else text
        for (name, text), label in zip(texts.items(), short, strict=True)
    }
