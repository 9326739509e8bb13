"""One of an experiment's many runs."""

from collections.abc import Callable

from credalsim.engine.options import Cache, RunOptions
from credalsim.engine.simulation import Simulation
from credalsim.scenario.dynamics.rule_keys import agent_classes
from credalsim.scenario.scenario import Scenario


def simulate(
    scenario: Scenario, cache: Cache | None, only_last_step: bool, on_step: Callable[[], object] | None = None
) -> Simulation:
    """Run a scenario to its end. It gets Mesa agents only if a rule is an agent class, which may read any step.

    `on_step` is called before each step after step 0.
    """
    needs_mesa = bool(agent_classes(scenario.every_rule))
    simulation = Simulation(
        scenario.seeded(), RunOptions(cache=cache, only_last_step=only_last_step and not needs_mesa)
    )

    def step_to_the_end(step: Callable[[], None], is_running: Callable[[], bool]) -> None:
        while is_running():
            if on_step is not None:
                on_step()
            step()

    if not needs_mesa:
        step_to_the_end(simulation.step, lambda: simulation.state.running)
        return simulation

    # Importing Mesa takes a second.
    from credalsim.model.model import DeliberationModel

    model = DeliberationModel._around(simulation)
    step_to_the_end(model.step, lambda: model.running)
    return simulation


def logging_little(scenario: Scenario) -> Scenario:
    """The same deliberation, without the groups' bounds, the answers or the opinions along the way."""
    return scenario.with_settings(by_group=False, questions=[], keep_opinions=scenario.steps + 1)
