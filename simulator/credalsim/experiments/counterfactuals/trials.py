"""What the searches share: their seeds, the measures that they compare, and how long they would take."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credalsim.engine.options import new_cache
from credalsim.engine.simulation import Simulation
from credalsim.errors import InputError, Problem, QuestionError, unknown
from credalsim.experiments.simulating import simulate
from credalsim.experiments.sweeps.plan import replicate_seed
from credalsim.io import values
from credalsim.results.run import Run
from credalsim.results.tables import SCHEMAS, TEXT
from credalsim.scenario.dynamics.events import GraphChange
from credalsim.scenario.dynamics.rule_keys import agent_classes
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import ScenarioSource, load_scenario
from credalsim.words import counted

ABOUT_THE_MODEL = "These are facts about the model, not about the real people."
VERDICT_MEASURES = ("accepted", "rejected")
MEASURES = [*(column.name for column in list(SCHEMAS["arguments"])[1:] if column.type != TEXT), *VERDICT_MEASURES]
TIME_LIMIT = 600.0
TRIAL_STEPS = 6


def scenario_of(source: ScenarioSource | Run) -> Scenario:
    """With a seed, which is drawn if it has none."""
    return (source.scenario if isinstance(source, Run) else load_scenario(source)).seeded()


def for_opinions_only(scenario: Scenario) -> Scenario:
    """The same deliberation without its extensions, unless a rule is an agent class, which could read them."""
    if agent_classes(scenario.every_rule):
        return scenario
    return replace(scenario.with_settings(semantics=["grounded"]), tracked={})


def texts_of(scenario: Scenario) -> dict[str, str]:
    """The text of each argument that is ever there."""
    later = [event.outcome.framework for event in scenario.events if isinstance(event.outcome, GraphChange)]
    return {name: text for framework in (scenario.framework, *later) for name, text in framework.texts.items()}


def checked_replicates(replicates: int) -> int:
    """A whole number, from 1."""
    try:
        return values.whole(replicates, low=1)
    except ValueError as error:
        raise InputError(Problem("replicates", str(error))) from None


def seeds_of(scenario: Scenario, replicates: int) -> list[int]:
    """The scenario's own for one replicate. For more, those of a sweep that has that seed."""
    assert scenario.seed is not None
    return [scenario.seed] if replicates == 1 else [replicate_seed(scenario.seed, n) for n in range(replicates)]


def with_seed(scenario: Scenario, seed: int) -> Scenario:
    """It is loaded again only if its framework is drawn from the seed."""
    if scenario.draws_its_framework and seed != scenario.seed:
        return load_scenario(scenario, {"seed": seed})
    return scenario.with_settings(seed=seed)


def checked_measures(measures: str | Iterable[str]) -> list[str]:
    """Numeric columns of the arguments table, or `accepted` or `rejected`."""
    names = [measures] if isinstance(measures, str) else list(dict.fromkeys(measures))
    for name in names:
        if name not in MEASURES:
            raise QuestionError(unknown("measure", name, MEASURES))
    return names


def measured(arguments: pa.Table, measures: Iterable[str]) -> pd.DataFrame:
    """Rows of the arguments table as numbers, by step and argument. A verdict counts 1 where it is given."""
    columns = {name: _numbers(arguments, name) for name in measures}
    index = pd.MultiIndex.from_arrays([arguments[name].to_numpy() for name in ("step", "argument")])
    return pd.DataFrame(columns, index.set_names(["step", "argument"]), dtype=np.float64)


def last_values(simulation: Simulation, argument: str, measures: Sequence[str]) -> list[float]:
    """Some measures of one argument at the latest step. They are NaN if it is still private."""
    column = simulation.state.framework.index.get(argument)
    if column is None:
        return [np.nan] * len(measures)
    arguments = simulation.latest_table("arguments")
    return [float(_numbers(arguments, name)[column]) for name in measures]


def _numbers(arguments: pa.Table, measure: str) -> Any:
    if measure in VERDICT_MEASURES:
        return pc.equal(arguments["verdict"], measure).to_numpy()
    return arguments[measure].to_numpy()


def check_time(
    scenario: Scenario, runs: int, time_limit: float | None, only_last_step: bool, ways: str, share: float = 1
) -> None:
    """Refuse at once if so many runs would pass the limit, going by the first few steps of one.

    `ways` says how to narrow the search, and `share` how many of the steps a run goes through.
    """
    if time_limit is None:
        return
    trial = scenario.with_settings(stop={"at": min(scenario.last_step, TRIAL_STEPS)})
    steps = scenario.last_step
    if scenario.settings.stop.tolerance is not None:
        steps = simulate(scenario, None, only_last_step).last_step
    cache = new_cache()
    # The first trial may spend seconds on compiling, so a second has the last word.
    for _ in range(2):
        times = [perf_counter()]
        simulate(trial, cache, only_last_step, on_step=lambda: times.append(perf_counter()))  # noqa: B023
        setup, *by_step = np.diff([*times, perf_counter()]).tolist()
        seconds = runs * (setup + share * steps * median(by_step or [0]))
        if seconds <= time_limit:
            return
    raise QuestionError(
        f"this takes {counted(runs, 'run')}, or about {_duration(seconds)}, and the limit is "
        f"{_duration(time_limit)}. {ways}, or raise `time_limit`."
    )


def _duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return f"{seconds:.3g} s"
