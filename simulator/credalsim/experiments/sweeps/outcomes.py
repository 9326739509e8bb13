"""A scenario as a plain function, for optimisers, samplers and other tools."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.experiments.sweeps.outputs import run_and_keep
from credalsim.experiments.sweeps.plan import read_keep
from credalsim.io.checker import Checker
from credalsim.io.document import Document
from credalsim.io.files import Files
from credalsim.scenario.sources import ScenarioSource, load_scenario


def outcomes(
    scenario: ScenarioSource, parameters: Mapping[str, Any] | None = None, *, keep: Any = None
) -> dict[str, float]:
    """The measures that a sweep's row would hold, for a scenario with some keys replaced by dotted path.

    `keep` is as in a sweep file. Put a `seed` among the parameters, unless the scenario's own will do.
    """
    checker = Checker(Document(None), Files(Path()))
    chosen = read_keep(keep or {}, checker)
    if checker.failed:
        raise checker.error()
    spec = load_scenario(scenario, parameters)
    if lacking := chosen.names_not_in(spec):
        raise InputError(*(Problem("keep", cause) for cause in lacking.values()))
    return {name: float(value) for name, value in run_and_keep(spec, chosen).row.items()}
