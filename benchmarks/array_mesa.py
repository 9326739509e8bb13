"""The standard job in Mesa with an array of opinions per agent, in the form that `mesa.batch_run` takes."""

import mesa
import networkx as nx
import numpy as np

from plain_mesa import Citizen, PlainModel


class ArrayCitizen(Citizen):
    """Revision and the check for conflicts work on the array. What cannot be vectorised is the dict agent's."""

    def __init__(self, model, opinion):
        super().__init__(model, opinion)
        self.vector = np.array(list(opinion.values()))

    def revise(self):
        gaps = np.array([other.vector for other in self.circle]) - self.vector
        heard = np.abs(gaps) <= self.model.epsilon + 1e-12
        self.revised = self.vector + self.model.rate * (gaps * heard).sum(axis=0) / heard.sum(axis=0)

    def advance(self):
        self.vector = self.revised

    def repair(self):
        believed, (attackers, targets) = self.vector > 0.5 + 1e-12, self.model.attack_ends
        broken, self.repairs = believed[attackers] & believed[targets], 0
        if broken.any():
            contested = {*attackers[broken].tolist(), *targets[broken].tolist()}
            values, names = self.vector.tolist(), self.model.arguments
            self.opinion = {names[column]: values[column] for column in contested}
            super().repair()
            self.vector[list(contested)] = list(self.opinion.values())

    def assess(self):
        self.opinion = dict(zip(self.model.arguments, self.vector.tolist(), strict=True))
        super().assess()


class ArrayModel(PlainModel):
    """Unless `every_step`, it only revises and repairs until the last step, as a sweep of final measures may."""

    citizen = ArrayCitizen

    def __init__(self, case, rng=0, every_step=False, opinions=None, neighbours=None):
        job, extensions = case
        size = job["agents"]["crowd"]["count"]
        if opinions is None:
            opinions = np.random.default_rng(rng).random((size, len(job["arguments"]))).tolist()
            neighbours = nx.watts_strogatz_graph(size, job["network"]["k"], job["network"]["p"], rng).adj.values()
        self.attack_ends = np.array([[job["arguments"].index(a) for a in link] for link in job["attacks"]]).T
        self.every_step, self.steps_left = every_step, job["steps"] + 1
        self.datacollector = mesa.DataCollector({"mean_width": mean_width})
        super().__init__(job, opinions, neighbours, extensions)

    def record(self):
        self.steps_left -= 1
        self.running = self.steps_left > 0
        if self.every_step or not self.running:
            super().record()
        else:
            self.agents.do("repair")
        self.datacollector.collect(self)


def mean_width(model):
    return np.mean([upper - lower for lower, upper, *_ in model.log[-1]["base"].values()]) if model.log else None
