"""How much each agent, or each argument, matters to where the group ends on one argument."""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from credalsim._kernels.threads import THREADS_ALLOWED
from credalsim.deadline import Deadline
from credalsim.engine.options import Cache, new_cache
from credalsim.errors import CredalsimWarning, QuestionError
from credalsim.experiments.counterfactuals import trials
from credalsim.experiments.counterfactuals.candidates import (
    arguments_from,
    candidates,
    check_argument,
    note_on_links,
    withdrawals,
)
from credalsim.experiments.counterfactuals.measures import checked_measures, last_values
from credalsim.experiments.counterfactuals.timing import TIME_LIMIT, check_time
from credalsim.experiments.simulating import logging_little, simulate
from credalsim.experiments.statistics import mean_with_interval
from credalsim.results.run import Run
from credalsim.scenario.interventions import with_events
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import ScenarioSource
from credalsim.words import listed

# These read the links themselves, whatever the rules do.
FROM_THE_STRENGTH = (
    "strength_lower",
    "strength_upper",
    "strength_mean",
    "prec",
    "loca",
    "comb",
    "score",
    "rank",
    "mean_rank",
)
# Smaller runs spend their time in Python, where threads only take turns.
FEWEST_OPINIONS_FOR_THREADS = 5_000

Trial = tuple[int, str | None]
"""A seed, and the name of what is left out."""


def influence(
    scenario: ScenarioSource | Run,
    argument: str | int,
    *,
    of: str = "agents",
    measure: str = "mean",
    among: str | Iterable[str] | None = None,
    replicates: int = 1,
    time_limit: float | None = TIME_LIMIT,
) -> pd.DataFrame:
    """Rank the agents, or the other arguments, by their effect on an argument at the last step.

    An effect is the measure in the run as it is, less that in the run with the same seed where the agent leaves, or
    the argument is withdrawn, at step 1 or as soon as it arrives. It is a fact about the model, not about real people.

    Parameters
    ----------
    scenario
        A run, or anything that `load_scenario` takes.
    argument
        The one that is measured.
    of
        `agents` or `arguments`.
    measure
        A numeric column of `run.arguments`, or `accepted` or `rejected`, which are 1 where that is the verdict.
    among
        The names to try, or groups of them. By default, all.
    replicates
        How many seeds. One is the scenario's own, and gives no interval.
    time_limit
        In seconds. If the runs are estimated to take longer, they are refused at once. None is no limit.

    Returns
    -------
    pandas.DataFrame
        `name`, and its mean `effect` with a 95% interval from `low` to `high`; the largest in size first. An effect is
        NaN if the argument has no such measure in one of the runs. Its `attrs` hold the `argument`, `of`, `measure`,
        the `texts` of arguments, and `notes` on how to read it.

    Raises
    ------
    QuestionError
        If a name or the measure is unknown, or the runs would take too long.

    Warns
    -----
    CredalsimWarning
        For arguments, if no rule in force carries news along the links.

    Examples
    --------
    The mean is 0.5. Without ann it would be 0.75, and without bob or cat 0.375.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0}, "bob": {"a": 0.75}, "cat": {"a": 0.75}}}}
    >>> effects = credalsim.influence({"arguments": ["a"], "agents": agents, "steps": 2}, "a")
    >>> effects[["name", "effect"]].round(9).values.tolist()
    [['ann', -0.25], ['bob', 0.125], ['cat', 0.125]]
    """
    spec, argument = logging_little(trials.scenario_of(scenario)), str(argument)
    (measure,) = checked_measures(measure)
    first_steps = candidates(spec, argument, of, among, step=1)
    check_argument(spec, argument)
    if not first_steps or (of == "agents" and len(spec.population) == 1):
        raise QuestionError(f"there are no {of} that the run could do without")
    replicates = trials.checked_replicates(replicates)
    ways = f"Name some {of} under `among`, take fewer replicates or steps"
    check_time(trials.for_opinions_only(spec), replicates * (1 + len(first_steps)), time_limit, ways)
    seeds = trials.seeds_of(spec, replicates)
    planned = [(seed, name) for seed in seeds for name in (None, *first_steps)]

    def outcome(trial: Trial, cache: Cache) -> float:
        seed, name = trial
        own = trials.with_seed(spec, seed)
        if name is not None and of == "agents":
            own = with_events(own, [{"step": first_steps[name], "kind": "leave", "agents": [name]}])
        elif name is not None:
            own = with_events(own, withdrawals(own, {name: first_steps[name]}))
        simulation = simulate(trials.for_opinions_only(own), cache, only_last_step=True)
        return last_values(simulation, argument, [measure])[0]

    outcomes = np.fromiter(_in_parallel(outcome, planned, spec), np.float64).reshape(len(seeds), -1)
    effects = pd.Series((outcomes[:, :1] - outcomes[:, 1:]).ravel(), list(first_steps) * len(seeds))
    table = mean_with_interval(effects.groupby(level=0, sort=False)).rename(columns={"mean": "effect"})
    table = table.sort_values("effect", key=lambda effect: -effect.abs().round(12), kind="stable")
    notes = _notes(spec, of, measure, table["n"], len(seeds))
    result = table.rename_axis("name").reset_index().drop(columns="n")
    result.attrs = {"argument": argument, "of": of, "measure": measure, "texts": trials.texts_of(spec), "notes": notes}
    return result


def _in_parallel(outcome: Callable[[Trial, Cache], float], planned: Sequence[Trial], spec: Scenario) -> Iterator[float]:
    """A run to a thread, unless the user's code, which may not expect threads, takes part."""
    is_large = len(spec.population) * len(spec.framework.arguments) >= FEWEST_OPINIONS_FOR_THREADS
    workers = THREADS_ALLOWED.get() if is_large and not spec.code else 1
    own, deadline = threading.local(), Deadline("the runs for influence", unit="runs")

    def in_thread(trial: Trial) -> float:
        if not hasattr(own, "cache"):
            own.cache = new_cache()
        return outcome(trial, own.cache)

    with ThreadPoolExecutor(workers, initializer=THREADS_ALLOWED.set, initargs=(1,)) as pool:
        outcomes = pool.map(in_thread, planned) if workers > 1 else map(in_thread, planned)
        for value in outcomes:
            deadline.found += 1
            deadline.check()
            yield value


def _notes(spec: Scenario, of: str, measure: str, counts: pd.Series[Any], seeds: int) -> list[str]:
    if seeds > 1:
        notes = [f"Means over {seeds:,} seeds, with 95% intervals."]
    else:
        notes = [f"From seed {spec.seed} alone. More replicates tell an effect from chance."]
    if (counts < seeds).any():
        notes.append(f"Seeds are left out where one of the two runs has no {measure} for the argument.")
    if of == "arguments":
        at_the_end = arguments_from(spec, spec.last_step)
        if gone := [name for name in counts.index if name not in at_the_end]:
            notes.append(
                f"The scenario itself withdraws {listed(gone)}, so the effect there is only of staying so long."
            )
    if of == "arguments" and measure not in FROM_THE_STRENGTH:
        for note in note_on_links(spec):
            warnings.warn(note, CredalsimWarning, stacklevel=3)
            notes.append(note)
    return [*notes, trials.ABOUT_THE_MODEL]
