"""A scenario as a plain function, for optimisers, samplers and other tools."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.experiments.sweeps.keys import read_keep
from credalsim.experiments.sweeps.outputs import run_and_keep
from credalsim.io.checker import Checker
from credalsim.io.document import Document
from credalsim.io.files import Files
from credalsim.scenario.sources import ScenarioSource, load_scenario


def outcomes(
    scenario: ScenarioSource, parameters: Mapping[str, Any] | None = None, *, keep: Any = None
) -> dict[str, float]:
    """Run a scenario once, and return the measures that a sweep's row would hold.

    Parameters
    ----------
    scenario
        A scenario file, a bundled scenario's name, a mapping with a scenario's keys, or a `Scenario`.
    parameters
        Values to put in the scenario, by dotted path. Include a `seed`, unless the scenario's own will do.
    keep
        What to measure beyond the last step's summary, as under `keep` in a sweep file.

    Returns
    -------
    dict
        Each measure's value at the last step.

    Raises
    ------
    InputError
        If the scenario or `keep` has a mistake, or `keep` names something that the scenario lacks.

    Examples
    --------
    Two agents at 0 and 1 each move a quarter of the way to their mean:

    >>> import credalsim
    >>> pair = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
    >>> scenario = {"arguments": ["a"], "agents": pair, "rule": {"kind": "degroot"}, "steps": 1}
    >>> row = credalsim.outcomes(scenario, {"rule.rate": 0.25}, keep={"arguments": ["a"]})
    >>> row["lower[a]"], row["upper[a]"], row["mean_width"]
    (0.125, 0.875, 0.75)
    """
    checker = Checker(Document(None), Files(Path()))
    chosen = read_keep(keep or {}, checker)
    if checker.failed:
        raise checker.error()
    spec = load_scenario(scenario, parameters)
    if lacking := chosen.names_not_in(spec):
        raise InputError(*(Problem("keep", cause) for cause in lacking.values()))
    return {name: float(value) for name, value in run_and_keep(spec, chosen).row.items()}
