"""The scenarios and the seeds that a search runs."""

from dataclasses import replace

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.results.run import Run
from credalsim.scenario.dynamics.rule_keys import agent_classes
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import ScenarioSource, load_scenario
from credalsim.scenario.streams import replicate_seed

ABOUT_THE_MODEL = "These are facts about the model, not about the real people."


def scenario_of(source: ScenarioSource | Run) -> Scenario:
    """With a seed, which is drawn if it has none."""
    return (source.scenario if isinstance(source, Run) else load_scenario(source)).seeded()


def for_opinions_only(scenario: Scenario) -> Scenario:
    """The same deliberation without its extensions, unless a rule is an agent class, which could read them."""
    if agent_classes(scenario.every_rule):
        return scenario
    return replace(scenario.with_settings(semantics=["grounded"]), tracked={})


def texts_of(scenario: Scenario) -> dict[str, str]:
    """The text of each argument that is ever there."""
    return {name: text for framework in scenario.every_framework for name, text in framework.texts.items()}


def checked_replicates(replicates: int) -> int:
    """A whole number, from 1."""
    try:
        return values.whole(replicates, low=1)
    except ValueError as error:
        raise InputError(Problem("replicates", str(error))) from None


def seeds_of(scenario: Scenario, replicates: int) -> list[int]:
    """The scenario's own for one replicate. For more, those of a sweep that has that seed."""
    assert scenario.seed is not None
    return [scenario.seed] if replicates == 1 else [replicate_seed(scenario.seed, n) for n in range(replicates)]


def with_seed(scenario: Scenario, seed: int) -> Scenario:
    """It is loaded again only if its framework is drawn from the seed."""
    if scenario.draws_its_framework and seed != scenario.seed:
        return load_scenario(scenario, {"seed": seed})
    return scenario.with_settings(seed=seed)
