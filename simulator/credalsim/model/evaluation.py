"""The static analysis of the opinions as given."""

from credalsim.model.analyst import Analyst
from credalsim.store.run import Run
from credalsim.store.sources import Source, load_scenario


def evaluate(scenario: Source) -> Run:
    """The tables of a run, for step 0 only and with no repair. `violations()` lists what repair would meet."""
    spec = load_scenario(scenario).seeded()
    opinions = spec.population.opinions(spec.framework.arguments, spec.seed)
    analyst = Analyst(spec, opinions, "evaluation")
    analyst.observe(0, opinions)
    analyst.recorder.close()
    return Run(analyst.recorder.archive)
