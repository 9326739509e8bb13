"""The table of what happened."""

from credalsim.engine.observers.base import RowObserver
from credalsim.engine.state import State
from credalsim.results.tables import SCHEMAS


class EventObserver(RowObserver):
    """The timeline's events, the debate's statements, and strengths that reached no limit."""

    name = "events"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> list[dict[str, str]] | None:
        return [{"kind": kind, "description": description} for kind, description in state.events] or None
