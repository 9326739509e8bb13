"""The static analysis of the opinions as given."""

from credalsim.model.analyst import Analyst
from credalsim.model.state import State
from credalsim.store.run import Run
from credalsim.store.sources import Source, load_scenario


def evaluate(scenario: Source) -> Run:
    """The tables of a run, for step 0 only and with no repair. `violations()` lists what repair would meet."""
    analyst = Analyst(State(load_scenario(scenario).seeded()), "evaluation")
    analyst.observe(0)
    analyst.recorder.close()
    return Run(analyst.recorder.archive)
