"""Refusing at once a search that would take too long."""

from statistics import median
from time import perf_counter

import numpy as np

from credalsim.engine.options import new_cache
from credalsim.errors import QuestionError
from credalsim.experiments.simulating import simulate
from credalsim.scenario.scenario import Scenario
from credalsim.words import counted

TIME_LIMIT = 600.0
TRIAL_STEPS = 6


def check_time(
    scenario: Scenario, runs: int, time_limit: float | None, ways: str, share: float = 1, *, only_last_step: bool = True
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
