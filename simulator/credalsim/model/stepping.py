"""Stepping a simulation to its end, inside a Mesa model only if its rules need one."""

from credalsim._kernels.memory import gc_paused
from credalsim.engine.simulation import Simulation
from credalsim.scenario.dynamics.rule_keys import agent_classes
from credalsim.scenario.scenario import Scenario


def needs_mesa(scenario: Scenario) -> bool:
    """Whether any rule is an agent class. Nothing else in a run could see the Mesa model or its agents."""
    return bool(agent_classes(scenario.every_rule))


class Stepper:
    """Takes a simulation's steps. Importing Mesa takes a second, and a million of its agents take five."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._model = simulation, None
        if needs_mesa(simulation.state.spec):
            from credalsim.model.model import DeliberationModel

            with gc_paused():
                self._model = DeliberationModel._around(simulation)

    @property
    def running(self) -> bool:
        """Whether a step is still to come. An agent class may stop its model sooner than the scenario would."""
        return bool((self._model or self._simulation.state).running)

    def step(self) -> None:
        """Take the next step."""
        (self._model or self._simulation).step()
