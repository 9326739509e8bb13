"""The `conditionals` of a scenario, spread over the agents and checked against their opinions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, ConfigDict

from credalsim import words
from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods
from credalsim.credal.conditionals import implied_marginal, solve_otherwise
from credalsim.credal.intervals import transposed
from credalsim.errors import InputError, Problem, first_few, unknown
from credalsim.io.blocks import Block, one_of
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.files import names_a_file
from credalsim.io.forms import ByName, Chance, Either, IfList, IfMapping, When, or_else, shorthand
from credalsim.scenario.agents.population import Population
from credalsim.scenario.strength.conditional_tables import KEYS, ConditionalsFile, read_conditional_table

# Numbers by agent or group, a list in agent order, or one number for all.
AgentChances = Either[IfMapping[ByName[Chance]] | IfList[list[Chance]] | Chance]
# The two that are held for a whole run, and that need no opinion to be worked out.
HELD = set(Likelihoods._fields)


class ConditionalKeys(Block):
    """How an argument and its supporters go together. Each key is one number, a list in agent order, or by name."""

    model_config = ConfigDict(json_schema_extra={"required": ["likelihood"]})

    likelihood: AgentChances | None = None
    """The chance of the supporters, given that the argument holds."""
    marginal: AgentChances | None = None
    """The chance of the supporters."""
    otherwise: AgentChances | None = None
    """The chance of the supporters, given that the argument does not hold."""


def _is_table(given: Any) -> bool:
    return isinstance(given, str | PathLike) or (isinstance(given, Mapping) and names_a_file(given))


ConditionalsTable = Annotated[ConditionalsFile, shorthand(ConditionalsFile, "file"), When(_is_table)]
ConditionalEntry = Annotated[ConditionalKeys, or_else(ConditionalKeys.model_construct())]
Conditionals = Either[ConditionalsTable | ByName[ConditionalEntry]]
NoneWord = Annotated[str, one_of("setting", ["none"]), AfterValidator(lambda _: None)]
Dropped = Annotated[NoneWord | None, When(lambda given: str(given).lower() == "none")]
NewConditionals = Either[ConditionalsTable | ByName[Either[Dropped | ConditionalEntry]]]
"""An event's, in which None drops those that an argument has."""


@dataclass(frozen=True)
class Conditional:
    """One argument's checked keys, and where they stand in the scenario."""

    place: str
    given: dict[str, AgentChances]

    def per_agent(self, key: str, population: Population) -> Floats:
        """NaN for the agents who do not give it. An agent's own entry outranks its group's."""
        given = self.given.get(key, {})
        if not isinstance(given, dict):
            return np.full(len(population), given, np.float64)
        result = np.full(len(population), np.nan)
        for group in population.groups:
            result[group.span] = given.get(group.name, np.nan)
        for name in given.keys() & population.id_of.keys():
            result[population.id_of[name]] = given[name]
        return result


def entries_of(
    given: ConditionalsFile | Mapping[str, Any], framework: Framework, path: KeyPath, checker: Checker
) -> Mapping[str, Any]:
    """The entries by argument, as typed or as a table gives them."""
    if not isinstance(given, ConditionalsFile):
        return given
    with checker.collecting():
        table = read_conditional_table(given, framework, path, checker)
        return dict(checker.validate(ByName[ConditionalEntry], table, path))
    return {}


def read_conditionals(
    given: ConditionalsFile | Mapping[str, ConditionalKeys],
    framework: Framework,
    private: Collection[str],
    population: Population | None,
    checker: Checker,
    parent: KeyPath = ("conditionals",),
    agent_ids: Ints | None = None,
) -> dict[str, Conditional]:
    """Those that are well formed. An event's conditionals are for the agents in `agent_ids`."""
    conditionals = {}
    for argument, keys in entries_of(given, framework, parent, checker).items():
        path, reported = (*parent, argument), len(checker.problems)
        if argument not in framework.index:
            checker.fault(path, unknown("argument", argument, framework.arguments))
        elif argument not in framework.causality.caused:
            checker.fault(path, f"{argument} has no supporters, so there is nothing to condition on")
        elif hidden := sorted((framework.supporters(argument) | {argument}).intersection(private)):
            checker.fault(path, f"conditionals need known supporters, but {words.listed(hidden)} starts private")
        if keys.likelihood is None and checker.is_valid(path):
            checker.fault(path, "`likelihood` is required")
        conditional = Conditional(checker.place(path), {key: value for key, value in keys if value is not None})
        has_list = any(isinstance(value, list) for value in conditional.given.values())
        if agent_ids is not None and (keys.marginal is not None or keys.otherwise is None or has_list):
            cause = "an event gives `likelihood` and `otherwise`, as numbers or by name"
            checker.fault(path, f"{cause}, since the opinions and the agents of its step are not known in advance")
        if population is None:
            continue
        _check_agents(conditional, path, population, checker)
        if len(checker.problems) == reported and checker.is_valid(path):
            covered = np.arange(len(population)) if agent_ids is None else agent_ids
            _check_coverage(conditional, path, population, covered, checker)
            if len(checker.problems) == reported:
                conditionals[argument] = conditional
    return conditionals


def hold_likelihoods(
    conditionals: Mapping[str, Conditional], framework: Framework, population: Population, opinions: Floats
) -> dict[str, Likelihoods]:
    """Fix both likelihoods from the opinions as given. Those with no opinion on an argument are not checked."""
    if not conditionals:
        return {}
    credal = transposed(opinions)
    held = {}
    problems = []
    for argument, conditional in conditionals.items():
        likelihood, marginal, otherwise = (conditional.per_agent(key, population) for key in KEYS)
        note = ""
        if conditional.given.keys() == {"likelihood"}:
            marginal = implied_marginal(framework, argument, credal)
            note = " (from the opinions on the supporters); give `otherwise` to avoid that"
        solved, causes = solve_otherwise(credal[framework.index[argument]], likelihood, marginal)
        problems += first_few(
            Problem(conditional.place, f"impossible for agent {population.names[row]} on {argument}: {cause}{note}")
            for row, cause in causes.items()
        )
        held[argument] = Likelihoods(likelihood, np.where(np.isnan(otherwise), solved, otherwise))
    if problems:
        raise InputError(*problems)
    return held


def _check_agents(conditional: Conditional, path: KeyPath, population: Population, checker: Checker) -> None:
    for key, given in conditional.given.items():
        if isinstance(given, dict):
            checker.faults(((*path, key, name), cause) for name in given if (cause := population.name_fault(name)))
        elif isinstance(given, list) and len(given) != len(population):
            checker.fault((*path, key), f"the list has {len(given)} values, but there are {len(population)} agents")


def _check_coverage(
    conditional: Conditional, path: KeyPath, population: Population, agent_ids: Ints, checker: Checker
) -> None:
    likelihood, marginal, otherwise = (~np.isnan(conditional.per_agent(key, population)[agent_ids]) for key in KEYS)
    faulty = {
        "`likelihood` is missing": ~likelihood,
        "`marginal` and `otherwise` are both given": marginal & otherwise,
    }
    if len(conditional.given) > 1:
        faulty["`marginal` or `otherwise` is missing"] = ~(marginal | otherwise)
    for cause, agents in faulty.items():
        if agents.any():
            checker.fault(path, f"{cause} for {words.listed([population.names[a] for a in agent_ids[agents]])}")
