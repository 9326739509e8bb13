"""One of an experiment's many runs."""

from credalsim.engine.options import Cache, RunOptions
from credalsim.engine.simulation import Simulation
from credalsim.scenario.dynamics.rule_keys import agent_classes
from credalsim.scenario.scenario import Scenario


def simulate(scenario: Scenario, cache: Cache | None, only_last_step: bool) -> Simulation:
    """Run a scenario to its end. It gets Mesa agents only if a rule is an agent class, which may read any step."""
    scenario = scenario.seeded()
    if not agent_classes(scenario.every_rule):
        simulation = Simulation(scenario, RunOptions(cache=cache, only_last_step=only_last_step))
        simulation.run()
        return simulation

    # Importing Mesa takes a second.
    from credalsim.model.model import DeliberationModel
    from credalsim.model.runner import forget

    simulation = Simulation(scenario, RunOptions(cache=cache))
    model = DeliberationModel._around(simulation)
    try:
        model.run_model()
    finally:
        forget(model)
    return simulation
