"""Keeping a model's Mesa agents in step with the rows of its state."""

from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from credalsim._kernels.arrays import Ints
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

    def __init__(self, model: DeliberationModel) -> None:
        self.leavers: list[int] = []
        self.is_admitting = False
        self._model = model
        self._agents: list[Deliberator] = []
        self._ids = np.empty(0, np.int64)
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
        """Those who stay keep their order, and newcomers have the last rows."""
        ids = self._model.state.agent_ids
        stays = np.isin(self._ids, ids)
        gone = [self._agents[row] for row in np.flatnonzero(~stays)]
        if gone:
            self._agents = list(compress(self._agents, stays.tolist()))
            for row in range(stays.argmin(), len(self._agents)):
                self._agents[row].row = row
        self._ids = ids
        self._admit(ids[len(self._agents) :])
        for agent in gone:
            agent.row = None
            agent.remove()

    def _admit(self, ids: Ints) -> None:
        model, agents, everyone = self._model, self._agents, self._model.spec.everyone
        for group in everyone.groups_of(ids):
            make, names = agent_class(model.state.rules[group.name]), everyone.names
            first, end = ids.searchsorted([group.agent_ids.start, group.agent_ids.stop])
            for agent_id in ids[first:end].tolist():
                agent = make(model)
                agent.name, agent._group, agent._id, agent.row = names[agent_id], group.name, agent_id, len(agents)
                agents.append(agent)
