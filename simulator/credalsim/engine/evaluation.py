"""The static analysis of the opinions as given."""

from credalsim.engine.analyst import Analyst
from credalsim.engine.state import State
from credalsim.results.run import Run
from credalsim.scenario.sources import ScenarioSource, load_scenario


def evaluate(scenario: ScenarioSource) -> Run:
    """The tables of a run, for step 0 only and with no repair. `violations()` lists what repair would meet."""
    analyst = Analyst(State(load_scenario(scenario).seeded()), "evaluation")
    analyst.observe(0)
    analyst.recorder.close()
    return Run(analyst.recorder.archive)
