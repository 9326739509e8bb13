"""The `debate` key: which arguments start private, who knows them, and how they come out."""

from collections import Counter
from typing import Annotated, Literal, get_args

import numpy as np

from credalsim import words
from credalsim.argumentation.framework import Framework
from credalsim.io import values
from credalsim.io.blocks import Block, Positive, Probability, one_of, read_with
from credalsim.io.checker import Checker
from credalsim.io.forms import AgentNames, ByName
from credalsim.scenario.agents.population import Population

Protocol = Literal["in-turn", "random", "most-convinced", "facilitator"]
Audience = Literal["everyone", "neighbours"]
PATH = ("debate", "private")


class Debate(Block):
    """Arguments that start private, and how they come out."""

    private: ByName[AgentNames] = {}
    """Each private argument, with the groups and agents who know it."""
    protocol: Annotated[Protocol, one_of("protocol", get_args(Protocol))] = "in-turn"
    """Who speaks next."""
    order: AgentNames | None = None
    """For `in-turn`, the groups and agents who speak first, in this order. The rest follow."""
    audience: Annotated[Audience, one_of("audience", get_args(Audience))] = "everyone"
    """Whom a statement reaches: everyone, or only those who hear the speaker in the network."""
    start: Positive = 1
    """The step of the first statement."""
    every: Positive = 1
    """The steps from one statement to the next."""
    prior: Probability = 0.5
    """A hearer's opinion on a private argument, where the scenario gives none."""
    trust: Probability = 0.5
    """How far a hearer moves from `prior` towards the speaker's opinion."""
    evidence: Annotated[float, read_with(values.number, low=1, high=1e6)] = 1.0
    """How far a stated argument moves those that it supports or attacks, as a likelihood ratio; 1 is not at all."""

    @property
    def is_local(self) -> bool:
        """Whether there are private arguments, and a statement reaches only the speaker's neighbours."""
        return self.audience == "neighbours" and bool(self.private)


def private_arguments(debate: Debate, framework: Framework, checker: Checker) -> dict[str, list[str]]:
    """Those of the private arguments that exist, with who knows them. The order of speakers is checked too."""
    _check_order(debate, checker)
    private = checker.keyed_by_argument(debate.private, framework.index, PATH)
    if len(private) == len(framework.arguments):
        checker.fault(PATH, "at least one argument must be public from the start")
        return {}
    return private


def _check_order(debate: Debate, checker: Checker) -> None:
    if not debate.order:
        return
    path = ("debate", "order")
    checker.names_used.append((path, debate.order))
    if debate.protocol != "in-turn":
        checker.fault(path, f"an order of speakers needs `protocol: in-turn`, since {debate.protocol} chooses its own")
    if repeated := [name for name, count in Counter(debate.order).items() if count > 1]:
        checker.fault(path, f"name each speaker once, since the order comes round again: {words.listed(repeated)}")


def check_knowers(private: dict[str, list[str]], population: Population, checker: Checker) -> None:
    """Check that the knowers exist, and have an opinion on what they know."""
    for argument, given in private.items():
        knowers = checker.names(given, population.name_fault, (*PATH, argument))
        beliefs = population.opinions([argument], seed=0)[:, 0]
        blank = [agent for name in knowers for agent in population.ids_of(name) if np.isnan(beliefs[agent])]
        if blank:
            names = words.listed([population.names[agent] for agent in blank])
            checker.fault((*PATH, argument), f"the opinion on {argument} is missing for {names}, who should know it")
