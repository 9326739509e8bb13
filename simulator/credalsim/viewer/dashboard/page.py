"""What the dashboard shows: Mesa's controls, and two panels that each hold a figure of the user's choice."""

import io

import matplotlib as mpl
import solara
from mesa.visualization import SolaraViz
from mesa.visualization.utils import update_counter

from credalsim.errors import QuestionError
from credalsim.plots.comparison import KINDS
from credalsim.plots.parts.run_view import RunView
from credalsim.plots.parts.style import StandaloneFigure, rc_params
from credalsim.viewer.dashboard.controls import controls
from credalsim.viewer.dashboard.live import LiveModel

AUTOMATIC = "(those that matter most)"
SIZE, DPI, MOST_CHOICES = (5.8, 5.0), 140, 500
# Mesa gives a component a cell of a fixed height, and a tab even when there is one page.
STYLE = """
.vue-grid-layout { min-height: 760px; }
.vue-grid-item { overflow: visible !important; }
.vue-resizable-handle, .v-tabs { display: none; }
"""


@solara.component
def Page() -> None:
    """The whole dashboard."""
    served = LiveModel.served
    # Each visitor has a model of their own.
    model = solara.use_memo(LiveModel, [])
    SolaraViz(model, components=[(LeftPanel, 0), (RightPanel, 0)], model_params=controls(served), name=served.name)
    solara.Title(served.name)
    solara.Style(STYLE)


@solara.component
def LeftPanel(model: LiveModel) -> None:
    """A figure, and the settings that are in effect."""
    update_counter.get()
    with solara.Column(style="padding: 0 12px"):
        FigurePanel(model, "opinions")
        if model.failure:
            solara.Error(model.failure)
        solara.Text(f"In effect: {model.settings}. The controls take effect at Reset.")
        solara.Text("To save this very run, give credalsim run the same scenario, and add:")
        solara.Text(model.options, classes=["options"], style="font-family: monospace")


@solara.component
def RightPanel(model: LiveModel) -> None:
    """A second figure."""
    with solara.Column(style="padding: 0 12px"):
        FigurePanel(model, "intervals")


@solara.component
def FigurePanel(model: LiveModel, first: str) -> None:
    """A figure with lists to choose its kind and its argument from. It starts as the kind `first`."""
    update_counter.get()
    kind, argument = solara.use_reactive(first), solara.use_reactive(AUTOMATIC)
    view = model.view()
    with solara.Row():
        solara.Select("Figure", values=list(KINDS), value=kind)
        choices = [AUTOMATIC, *list(view.texts)[:MOST_CHOICES]]
        solara.Select("Argument", values=choices, value=argument, disabled=kind.value == "extensions")
    chosen = None if argument.value == AUTOMATIC or kind.value == "extensions" else argument.value
    picture = solara.use_memo(lambda: _drawn(view, kind.value, chosen), [view, kind.value, chosen])
    if isinstance(picture, str):
        solara.Warning(picture)
    else:
        solara.Image(picture, width="100%", classes=["figure"])


def _drawn(view: RunView, kind: str, argument: str | None) -> bytes | str:
    """A PNG, or why there is none."""
    with mpl.rc_context(rc_params()):
        figure = StandaloneFigure(SIZE, DPI, layout="constrained")
        try:
            KINDS[kind][0](view, argument, ax=figure.add_subplot())
        except QuestionError as error:
            return str(error)
        figure.savefig(picture := io.BytesIO(), format="png", pil_kwargs={"compress_level": 1})
    return picture.getvalue()
