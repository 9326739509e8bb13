"""One of an experiment's many runs."""

from collections.abc import Callable

from credalsim.engine.options import Cache, RunOptions
from credalsim.engine.simulation import Simulation
from credalsim.model.stepping import Stepper, needs_mesa
from credalsim.scenario.scenario import Scenario


def simulate(
    scenario: Scenario, cache: Cache | None, only_last_step: bool, on_step: Callable[[], object] | None = None
) -> Simulation:
    """Run a scenario to its end. It gets Mesa agents only if a rule is an agent class, which may read any step.

    `on_step` is called before each step after step 0.
    """
    options = RunOptions(cache=cache, only_last_step=only_last_step and not needs_mesa(scenario))
    simulation = Simulation(scenario.seeded(), options)
    stepper = Stepper(simulation)
    while stepper.running:
        if on_step is not None:
            on_step()
        stepper.step()
    return simulation


def logging_little(scenario: Scenario) -> Scenario:
    """The same deliberation, without the groups' bounds, the answers or the opinions along the way."""
    return scenario.with_settings(by_group=False, questions=[], keep_opinions=scenario.steps + 1)
