"""The `debate` key: which arguments start private, who knows them, and how they come out."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

import numpy as np

from credalsim import words
from credalsim.argumentation.framework import Framework
from credalsim.errors import unknown
from credalsim.io import values
from credalsim.io.blocks import Block, Positive, Probability, one_of, read_with
from credalsim.io.checker import Checker
from credalsim.scenario.agents.population import Population

Protocol = Literal["in-turn", "random", "most-convinced"]
PATH = ("debate", "private")


class Debate(Block):
    private: dict[Any, Any] = {}
    """Each private argument, with the groups and agents who know it."""
    protocol: Annotated[Protocol, one_of("protocol", get_args(Protocol))] = "in-turn"
    start: Positive = 1
    every: Positive = 1
    prior: Probability = 0.5
    trust: Probability = 0.5
    evidence: Annotated[float, read_with(values.number, low=1, high=1e6)] = 1.0


def private_arguments(debate: Debate, framework: Framework, checker: Checker) -> dict[str, Any]:
    private = {}
    for argument, knowers in checker.named(debate.private, PATH).items():
        if argument in framework.index:
            private[argument] = knowers
        else:
            checker.fault((*PATH, argument), unknown("argument", argument, framework.arguments))
    if len(private) == len(framework.arguments):
        checker.fault(PATH, "at least one argument must be public from the start")
        return {}
    return private


def with_knowers(debate: Debate, private: Mapping[str, Any], population: Population, checker: Checker) -> Debate:
    """Check that the knowers exist, and have an opinion on what they know."""
    checked = {}
    for argument, given in private.items():
        checked[argument] = checker.agents(given, population.name_fault, (*PATH, argument))
        beliefs = population.opinions([argument], seed=0)[:, 0]
        rows = [row for name in checked[argument] for row in population.ids_of(name) if np.isnan(beliefs[row])]
        if rows:
            names = words.listed([population.names[row] for row in rows])
            checker.fault((*PATH, argument), f"the opinion on {argument} is missing for {names}, who should know it")
    return Debate.model_validate({**dict(debate), "private": checked})
