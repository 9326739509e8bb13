"""The `debate` key: which arguments start private, who knows them, and how they come out."""

from typing import Annotated, Literal, get_args

import numpy as np

from credalsim import words
from credalsim.argumentation.framework import Framework
from credalsim.io import values
from credalsim.io.blocks import Block, Positive, Probability, one_of, read_with
from credalsim.io.checker import Checker
from credalsim.io.forms import AgentNames, ByName
from credalsim.scenario.agents.population import Population

Protocol = Literal["in-turn", "random", "most-convinced"]
PATH = ("debate", "private")


class Debate(Block):
    """Arguments that start private, and how they come out."""

    private: ByName[AgentNames] = {}
    """Each private argument, with the groups and agents who know it."""
    protocol: Annotated[Protocol, one_of("protocol", get_args(Protocol))] = "in-turn"
    """Who speaks next."""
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


def private_arguments(debate: Debate, framework: Framework, checker: Checker) -> dict[str, list[str]]:
    """Those of the private arguments that exist, with who knows them."""
    private = checker.keyed_by_argument(debate.private, framework.index, PATH)
    if len(private) == len(framework.arguments):
        checker.fault(PATH, "at least one argument must be public from the start")
        return {}
    return private


def check_knowers(private: dict[str, list[str]], population: Population, checker: Checker) -> None:
    """Check that the knowers exist, and have an opinion on what they know."""
    for argument, given in private.items():
        knowers = checker.names(given, population.name_fault, (*PATH, argument))
        beliefs = population.opinions([argument], seed=0)[:, 0]
        blank = [agent for name in knowers for agent in population.ids_of(name) if np.isnan(beliefs[agent])]
        if blank:
            names = words.listed([population.names[agent] for agent in blank])
            checker.fault((*PATH, argument), f"the opinion on {argument} is missing for {names}, who should know it")
