"""The static analysis of the opinions as given."""

from collections.abc import Mapping
from typing import Any

from credalsim.engine.options import RunOptions
from credalsim.engine.simulation import Simulation
from credalsim.results.run import Run
from credalsim.scenario.sources import ScenarioSource, load_scenario


def evaluate(scenario: ScenarioSource, *, overrides: Mapping[str, Any] | None = None) -> Run:
    """Analyse a scenario's opinions as they are given, with no revision and no repair.

    Parameters
    ----------
    scenario
        Anything that `load_scenario` takes.
    overrides
        Keys to replace, by dotted path.

    Returns
    -------
    Run
        The tables of step 0. Its `violations()` lists what repair would meet.

    Examples
    --------
    >>> import credalsim
    >>> opinions = {"first": {"a": 0.2}, "second": {"a": 0.7}}
    >>> run = credalsim.evaluate({"arguments": ["a"], "agents": {"panel": {"opinions": opinions}}})
    >>> run.arguments[["lower", "upper"]].values.tolist()
    [[0.2, 0.7]]
    """
    recorder = Simulation(load_scenario(scenario, overrides).seeded(), RunOptions(kind="evaluation")).recorder
    recorder.close()
    return Run(recorder.archive)
