"""Running a scenario to its end."""

import gc
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from credalsim.errors import StoreError
from credalsim.model.model import DeliberationModel, merged_overrides
from credalsim.results.destination import Destination, destination
from credalsim.results.run import Run
from credalsim.scenario.dynamics.rule_keys import agent_classes
from credalsim.scenario.sources import ScenarioSource, load_scenario

LARGE = 1_000_000


def run(
    scenario: ScenarioSource,
    out: str | PathLike[str] | None = None,
    *,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    overwrite: bool = False,
    on_step: Callable[[int], object] | None = None,
) -> Run:
    """Simulate a scenario. With `out`, steps stream to that folder, and a large run is not held in memory.

    Whatever stops the run, the steps done so far are saved and marked as incomplete.

    Parameters
    ----------
    scenario
        Anything that `load_scenario` takes.
    out
        A folder that is new or empty.
    seed
        Replaces the scenario's seed.
    overrides
        Scenario keys to replace, by dotted path.
    overwrite
        Whether `out` may hold an earlier run. That is replaced only once this one is complete.
    on_step
        Called with each step's number once it is logged.

    Returns
    -------
    Run
        Its tables.

    Raises
    ------
    InputError
        If the scenario has mistakes.
    StoreError
        If `out` cannot take the run.

    Examples
    --------
    Two agents halve the gap between them at each step.

    >>> import credalsim
    >>> opinions = {"first": {"a": 0.0}, "second": {"a": 1.0}}
    >>> scenario = {"arguments": ["a"], "agents": {"panel": {"opinions": opinions}}}
    >>> run = credalsim.run(scenario, seed=3, overrides={"steps": 2, "rule.rate": 0.5})
    >>> run.summary.mean_width.tolist()
    [1.0, 0.5, 0.25]
    """
    spec = load_scenario(scenario, merged_overrides(overrides, seed=seed))
    folder = None if out is None else Path(out).expanduser()
    with nullcontext() if folder is None else destination(folder, overwrite) as place:
        model = DeliberationModel(spec, datacollector=None)
        recorder = model._simulation.recorder
        if place is not None:
            recorder.archive = place.start(model.spec, recorder.archive.manifest)
            recorder.flush()
            if not place.replaces:
                place.publish()
        _run_to_the_end(model, place, on_step)
        if place is not None:
            place.publish()
    archive = recorder.archive
    # The model and its agents refer to each other, so its arrays would otherwise stay while the run is read.
    if not agent_classes(spec.every_rule):
        model.__dict__.clear()  # nobody else has seen it, and this is many times quicker than collecting
    elif model.state.opinions.size > LARGE:
        del model, recorder
        gc.collect()
    return Run(archive, folder)


def _run_to_the_end(
    model: DeliberationModel, place: Destination | None, on_step: Callable[[int], object] | None
) -> None:
    try:
        while model.running:
            model.step()
            if on_step is not None:
                on_step(model.step_count)
        model._simulation.recorder.close()
    except BaseException as error:
        with suppress(StoreError):
            cause = "interrupted" if isinstance(error, KeyboardInterrupt) else str(error) or repr(error)
            model._simulation.recorder.close(stopped_by=cause)
        if place is not None:
            place.explain(error)
        raise
