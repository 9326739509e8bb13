"""The `conditionals` of a scenario, spread over the agents and checked against their opinions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from credalsim import words
from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods
from credalsim.credal.conditionals import implied_marginal, solve_otherwise
from credalsim.credal.intervals import transposed
from credalsim.errors import InputError, Problem, first_few, unknown
from credalsim.io import values
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.files import names_a_file
from credalsim.scenario.agents.population import Population
from credalsim.scenario.schema import ConditionalKeys
from credalsim.scenario.strength.conditional_tables import read_conditional_table

# One number for all, a list in agent order, or numbers by agent or group.
Spread = float | list[float] | dict[str, float]
# The two that are held for a whole run, and that need no opinion to be worked out.
HELD = set(Likelihoods._fields)


@dataclass(frozen=True)
class Conditional:
    place: str
    given: dict[str, Spread]

    def per_agent(self, key: str, population: Population) -> Floats:
        """NaN for the agents who do not give it. An agent's own entry outranks its group's."""
        given = self.given.get(key, {})
        if not isinstance(given, dict):
            return np.full(len(population), given, np.float64)
        result = np.full(len(population), np.nan)
        for group in population.groups:
            result[group.agent_ids.start : group.agent_ids.stop] = given.get(group.name, np.nan)
        for name in given.keys() & population.id_of.keys():
            result[population.id_of[name]] = given[name]
        return result


def read_conditionals(
    given: Mapping[Any, Any],
    framework: Framework,
    private: Collection[str],
    population: Population | None,
    checker: Checker,
    parent: KeyPath = ("conditionals",),
    rows: Ints | None = None,
) -> dict[str, Conditional]:
    """Those that are well formed. An event's conditionals are for the agents in `rows`."""
    conditionals = {}
    if names_a_file(given):
        source, given = given, {}
        with checker.collecting():
            given = read_conditional_table(source, framework, parent, checker)
    for argument, data in checker.named(given, parent).items():
        path, reported = (*parent, argument), len(checker.problems)
        if argument not in framework.index:
            checker.fault(path, unknown("argument", argument, framework.arguments))
        elif argument not in framework.causality.caused:
            checker.fault(path, f"{argument} has no supporters, so there is nothing to condition on")
        elif hidden := sorted((framework.supporters(argument) | {argument}).intersection(private)):
            checker.fault(path, f"conditionals need known supporters, but {words.listed(hidden)} starts private")
        keys, failed = checker.block(ConditionalKeys, data, path)
        if keys.likelihood is None and not failed:
            checker.fault(path, "`likelihood` is required")
        spreads = {key: _spread(value, (*path, key), population, checker) for key, value in keys if value is not None}
        if rows is not None and (
            keys.marginal is not None or keys.otherwise is None or any(isinstance(s, list) for s in spreads.values())
        ):
            cause = "an event gives `likelihood` and `otherwise`, as numbers or by name"
            checker.fault(path, f"{cause}, since the opinions and the agents of its step are not known in advance")
        conditional = Conditional(checker.place(path), spreads)
        if population is not None and len(checker.problems) == reported:
            _check_coverage(
                conditional, path, population, np.arange(len(population)) if rows is None else rows, checker
            )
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
    held, problems = {}, []
    for argument, conditional in conditionals.items():
        likelihood, marginal, otherwise = (conditional.per_agent(k, population) for k in ConditionalKeys.model_fields)
        note = ""
        if conditional.given.keys() == {"likelihood"}:
            marginal = implied_marginal(framework, argument, credal)
            note = " (from the opinions on the supporters); give `otherwise` to avoid that"
        solved, causes = solve_otherwise(credal[framework.index[argument]], likelihood, marginal)
        problems += first_few(
            Problem(
                conditional.place,
                f"impossible for agent {population.names[row]} on {argument}: {cause}{note}",
            )
            for row, cause in causes.items()
        )
        held[argument] = Likelihoods(likelihood, np.where(np.isnan(otherwise), solved, otherwise))
    if problems:
        raise InputError(*problems)
    return held


def _spread(value: Any, path: KeyPath, population: Population | None, checker: Checker) -> Spread:
    def probability(item: Any, *key: str | int) -> float:
        return checker.read(values.probability, item, (*path, *key)) or 0.0

    if hasattr(value, "items"):
        named = checker.named(value, path)
        if population is not None:
            checker.faults(((*path, name), cause) for name in named if (cause := population.name_fault(name)))
        return {name: probability(item, name) for name, item in named.items()}
    if isinstance(value, list | tuple | np.ndarray):
        if population is not None and len(value) != len(population):
            checker.fault(path, f"the list has {len(value)} values, but there are {len(population)} agents")
        return [probability(item, position) for position, item in enumerate(value)]
    return probability(value)


def _check_coverage(
    conditional: Conditional, path: KeyPath, population: Population, rows: Ints, checker: Checker
) -> None:
    likelihood, marginal, otherwise = (
        ~np.isnan(conditional.per_agent(key, population)[rows]) for key in ConditionalKeys.model_fields
    )
    faulty = {
        "`likelihood` is missing": ~likelihood,
        "`marginal` and `otherwise` are both given": marginal & otherwise,
    }
    if len(conditional.given) > 1:
        faulty["`marginal` or `otherwise` is missing"] = ~(marginal | otherwise)
    for cause, agents in faulty.items():
        if agents.any():
            checker.fault(path, f"{cause} for {words.listed([population.names[a] for a in rows[agents]])}")
