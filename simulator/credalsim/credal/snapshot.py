"""One step's opinions with all that is needed to work its results out again, perhaps with something left out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods, Semantics, Strength
from credalsim.credal.bounding import Bounding
from credalsim.credal.bounds import SetEvaluator
from credalsim.credal.dependence import Dependence
from credalsim.credal.set_keys import SetBounds


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The inputs of one step's results. `credal` is arguments x agents, and `elicited` is by argument."""

    framework: Framework
    agents: Sequence[str]
    credal: Floats
    elicited: Mapping[str, Likelihoods]
    semantics: Semantics
    dependence: Dependence
    bounding: Bounding

    @cached_property
    def strength(self) -> Strength:
        """The semantics, prepared for this framework."""
        return self.semantics(self.framework, self.elicited)

    @cached_property
    def strengths(self) -> Floats:
        """Arguments x agents."""
        return self.strength.strengths(self.credal)

    def strength_of(self, argument: str) -> Floats:
        """Each agent's strength for one argument."""
        return np.asarray(self.strengths[self.framework.index[argument]])

    def evaluator(self, sets: Sequence[frozenset[str]]) -> SetEvaluator:
        """An evaluator for some sets of ids."""
        numbered = [frozenset(map(self.framework.index.__getitem__, members)) for members in sets]
        return SetEvaluator(self.framework, numbered, self.dependence, len(self.agents))

    def bounds(self, sets: Sequence[frozenset[str]]) -> SetBounds:
        """The bounds of some sets of ids, among all agents."""
        return self.evaluator(sets).bounds(self.credal, self.bounding)[0]

    def without_agents(self, absent: Ints) -> Snapshot:
        """A copy without the agents at some positions."""
        left = np.delete(np.arange(len(self.agents)), absent)
        elicited = {a: Likelihoods(*(values[left] for values in pair)) for a, pair in self.elicited.items()}
        agents = [self.agents[row] for row in left.tolist()]
        return replace(self, agents=agents, credal=self.credal.take(left, axis=1), elicited=elicited)

    def without_arguments(self, removed: Collection[str]) -> Snapshot:
        """A copy without some arguments and their links."""
        return self.with_framework(self.framework.without(frozenset(removed)))

    def with_framework(self, framework: Framework) -> Snapshot:
        """On some of the same arguments. Conditionals stay as they are while their argument has a supporter."""
        elicited = {a: pair for a, pair in self.elicited.items() if a in framework.causality.caused}
        credal = self.credal[[self.framework.index[argument] for argument in framework.arguments]]
        return replace(self, framework=framework, credal=credal, elicited=elicited)
