"""The debate's part of the state: who knows which private argument, and who has spoken."""

from collections.abc import Collection, Container, Sequence

import numpy as np

from credalsim._kernels.arrays import Flags, Floats
from credalsim.argumentation.framework import natural_key
from credalsim.scenario.agents.population import Group, Population
from credalsim.scenario.scenario import Scenario


class DebateState:
    """All arrays are by agent's id.

    Attributes
    ----------
    private
        The arguments that nobody has put forward yet.
    opinions
        For each argument that can still be put forward to anyone, in order of id: the knowers' opinions, and those
        given for others, which stand in for the prior. They count until the agent states or hears the argument.
    knowers
        Who knew each argument at the start.
    last_spoke
        The step of each agent's latest statement, or 0.
    """

    def __init__(self, spec: Scenario, seed: int) -> None:
        known_to, everyone = spec.debate.private, spec.everyone
        self.private = set(known_to)
        self.knowers = {argument: _among(names, everyone) for argument, names in known_to.items()}
        self.opinions: dict[str, Floats] = {}
        self.last_spoke = np.zeros(len(everyone), np.int64)
        if not known_to:
            return
        drawn = _among([group.name for group in spec.population.groups if group.given is None], everyone)
        for argument in sorted(known_to, key=natural_key):
            self.opinions[argument] = opinions = np.full(len(everyone), np.nan)
            opinions[: len(spec.population)] = spec.population.opinions([argument], seed)[:, 0]
            # A draw for someone who does not know the argument is not an opinion.
            opinions[drawn & ~self.knowers[argument]] = np.nan

    def follow_graph(self, present: Container[str], made_public: Collection[str]) -> None:
        """Forget what has been withdrawn, and note what has been put forward."""
        self.opinions = {argument: held for argument, held in self.opinions.items() if argument in present}
        self.private = self.private.intersection(self.opinions).difference(made_public)

    def add_group(self, group: Group, seed: int) -> None:
        """Note the opinions that are given for newcomers."""
        if group.given is not None:
            for argument, held in self.opinions.items():
                held[group.span] = group.opinions([argument], seed)[:, 0]


def _among(names: Sequence[str], everyone: Population) -> Flags:
    chosen = np.zeros(len(everyone), bool)
    for ids in map(everyone.ids_of, names):
        chosen[ids.start : ids.stop] = True
    return chosen
