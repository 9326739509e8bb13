"""The map of a run's arguments, laid out as in the saved figure."""

from typing import Any

from credalsim.plots.parts.diagram import BOX, choose_boxes, lay_out
from credalsim.plots.parts.run_view import RunView
from credalsim.results.run import Run


def graph_of(run: Run) -> dict[str, Any] | None:
    """Boxes and arrows for all the run's steps, measured from the top left corner. None if there is no link."""
    if not any(framework.attacks or framework.supports for framework in run.frameworks.values()):
        return None
    view = RunView(run)
    boxes = choose_boxes(view, None, None, throughout=True)
    diagram = lay_out(view, boxes.names)

    def placed(points: Any) -> Any:
        return ((points - [diagram.low[0], diagram.high[1]]) * [1, -1]).round(3).tolist()

    return {
        "size": (diagram.high - diagram.low).tolist(),
        "box": BOX.tolist(),
        "boxes": [(name, *placed(centre)) for name, centre in diagram.centres.items()],
        "arrows": [
            {"source": arrow.source, "target": arrow.target, "line": placed(arrow.line), "head": placed(arrow.head)}
            for arrow in {edge[:2]: arrow for edge, arrow in diagram.arrows.items()}.values()
        ],
        "note": boxes.remark("Shown"),
    }
