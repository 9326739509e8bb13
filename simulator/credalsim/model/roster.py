"""Keeping a model's Mesa agents in step with the rows of its state."""

from typing import TYPE_CHECKING

from credalsim.engine.state import ChangeDetector
from credalsim.model.agents import Deliberator, agent_class

if TYPE_CHECKING:
    from credalsim.model.model import DeliberationModel


class Roster:
    """The agent in each row.

    Attributes
    ----------
    leavers
        The ids of agents removed by hand. Their rows are closed up later, so that removing many costs one copy.
    is_admitting
        Whether agents are being made here, which is the only place where they can be.
    """

    def __init__(self, model: "DeliberationModel") -> None:
        self.leavers: list[int] = []
        self.is_admitting = False
        self._model = model
        self._agents: list[Deliberator] = []
        self._present = ChangeDetector("agents")

    def update(self) -> list[Deliberator]:
        """Apply removals by hand, make an agent for each newcomer, remove those who left, and return them by row."""
        state = self._model.state
        if self.leavers:
            state.remove_agents(self.leavers)
            self.leavers = []
        if self._present.changed(state):
            self.is_admitting = True
            try:
                self._match_rows()
            finally:
                self.is_admitting = False
        return self._agents

    def _match_rows(self) -> None:
        state, names = self._model.state, self._model.spec.everyone.names
        earlier = {agent._id: agent for agent in self._agents}
        self._agents = []
        for group, rows in state.groups.items():
            make = agent_class(state.rules[group.name])
            for row, agent_id in enumerate(state.agent_ids[rows].tolist(), rows.start):
                agent = earlier.pop(agent_id, None)
                if agent is None:
                    agent = make(self._model)
                    agent.name, agent._group, agent._id = names[agent_id], group.name, agent_id
                agent.row = row
                self._agents.append(agent)
        for agent in earlier.values():
            agent.row = None
            agent.remove()
