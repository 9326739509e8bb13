"""A scenario against a changed one, on the same seeds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from credalsim.deadline import Deadline
from credalsim.engine.options import Cache, new_cache
from credalsim.errors import InputError, Problem
from credalsim.experiments.counterfactuals import trials
from credalsim.experiments.counterfactuals.measures import checked_measures, measured
from credalsim.experiments.counterfactuals.timing import TIME_LIMIT, check_time
from credalsim.experiments.simulating import logging_little, simulate
from credalsim.experiments.statistics import mean_with_interval
from credalsim.results.run import Run
from credalsim.scenario.interventions import EventData, with_events
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import ScenarioSource, load_scenario
from credalsim.words import counted

USUAL_MEASURES = ("mean", "lower", "upper", "strength_mean", "believing", "accepted", "rejected")


@dataclass(frozen=True, repr=False)
class WhatIf:
    """What a change to a scenario does, as `what_if` returns it.

    Attributes
    ----------
    table
        A row per `step`, `argument` and `measure`. `difference` is the changed run's value less the original's, as a
        mean over the `n` seeds in which both have one, and `low` to `high` is its 95% interval. `original` and
        `changed` are the two means over those seeds.
    summary
        The same for the columns of a run's `summary`, by `step` and `measure`.
    original, changed
        The two scenarios.
    seeds
        On which both were run.
    notes
        Sentences on how to read the tables.

    Examples
    --------
    >>> import credalsim
    >>> scenario = {"arguments": ["a"], "agents": {"all": {"count": 2}}, "steps": 1}
    >>> credalsim.what_if(scenario, overrides={"rule.rate": 1}, replicates=3)
    <WhatIf 'scenario': 3 pairs of runs>
    """

    table: pd.DataFrame
    summary: pd.DataFrame
    original: Scenario
    changed: Scenario
    seeds: list[int]
    notes: list[str]

    def __repr__(self) -> str:
        return f"<WhatIf {self.original.name!r}: {counted(len(self.seeds), 'pair')} of runs>"


def what_if(
    scenario: ScenarioSource | Run,
    *,
    events: Sequence[EventData] = (),
    overrides: Mapping[str, Any] | None = None,
    replicates: int = 1,
    measures: str | Iterable[str] = USUAL_MEASURES,
    time_limit: float | None = TIME_LIMIT,
) -> WhatIf:
    """Run a scenario and a changed one on the same seeds, and take the paired difference at each step.

    Parameters
    ----------
    scenario
        A run, or anything that `load_scenario` takes.
    events
        To add to the changed scenario's timeline.
    overrides
        Keys to replace in the changed scenario, by dotted path.
    replicates
        How many seeds. One is the scenario's own, and gives no interval.
    measures
        Numeric columns of `run.arguments`, or `accepted` or `rejected`, which are 1 where that is the verdict.
    time_limit
        In seconds. If the runs are estimated to take longer, they are refused at once. None is no limit.

    Returns
    -------
    WhatIf

    Raises
    ------
    InputError
        If nothing is changed, or the change has mistakes.
    QuestionError
        If a measure is unknown, or the runs would take too long.

    Examples
    --------
    One of two agents is moved from 0.25 to 0.75, which raises the mean by 0.25.

    >>> import credalsim
    >>> scenario = {"arguments": ["a"], "agents": {"all": {"count": 2, "distribution": 0.25}}, "steps": 2}
    >>> event = {"step": 2, "kind": "persuade", "agents": "all-1", "argument": "a", "opinion": 0.75}
    >>> credalsim.what_if(scenario, events=[event], measures="mean").table["difference"].round(9).tolist()
    [0.0, 0.0, 0.25]
    """
    if not events and not overrides:
        raise InputError(Problem("", "nothing is changed; give events to add, or keys to override"))
    if "seed" in (overrides or {}):
        raise InputError(Problem("seed", "both scenarios run on the same seeds, so set it in the scenario itself"))
    original, measures = trials.scenario_of(scenario), checked_measures(measures)
    changed = with_events(load_scenario(original, overrides), events)
    replicates = trials.checked_replicates(replicates)
    pair = [logging_little(own) for own in (original, changed)]
    for own in pair:
        check_time(own, 2 * replicates, time_limit, "Take fewer replicates, agents or steps", only_last_step=False)

    cache, deadline = new_cache(), Deadline("the what-if", unit="seeds")
    seeds, runs = trials.seeds_of(original, replicates), []
    for seed in seeds:
        runs.append([_tables(trials.with_seed(own, seed), measures, cache) for own in pair])
        deadline.found += 1
        deadline.check()
    last_steps = {summary.index.max() for both in runs for _, summary in both}
    end = max(last_steps)
    table = _differences([[_padded(arguments, end) for arguments, _ in both] for both in runs])
    summary = _differences([[_padded(summary, end) for _, summary in both] for both in runs])
    notes = _notes(original, changed, len(seeds), ends_differ=len(last_steps) > 1)
    return WhatIf(table, summary, original, changed, seeds, notes)


def _tables(scenario: Scenario, measures: Sequence[str], cache: Cache) -> tuple[pd.DataFrame, pd.DataFrame]:
    run = simulate(scenario, cache, only_last_step=False).to_run()
    return measured(run.arrow("arguments"), measures), run.summary.set_index("step").astype(np.float64)


def _padded(rows: pd.DataFrame, end: int) -> pd.DataFrame:
    """With the last step's rows repeated up to `end`. Leaving a run out would favour those that go on."""
    steps = rows.index.get_level_values("step")
    last = int(steps.max())
    if last == end:
        return rows
    final = rows[steps == last].reset_index().drop(columns="step")
    later = pd.DataFrame({"step": range(last + 1, end + 1)}).merge(final, how="cross")
    return pd.concat([rows, later.set_index(list(rows.index.names))])


def _differences(pairs: Sequence[Sequence[pd.DataFrame]]) -> pd.DataFrame:
    """From each seed's two frames, which have a column for each measure."""
    original, changed = (pd.concat(dict(enumerate(side)), names=["seed"]) for side in zip(*pairs, strict=True))
    original, changed = original.align(changed, join="outer")
    difference = changed - original
    labels = list(difference.index.names[1:])
    tables = {}
    for measure in difference.columns:
        is_paired = difference[measure].notna()
        table = mean_with_interval(difference[measure].groupby(labels)).rename(columns={"mean": "difference"})
        table["original"] = original[measure].where(is_paired).groupby(labels).mean()
        table["changed"] = changed[measure].where(is_paired).groupby(labels).mean()
        tables[measure] = table
    joined: pd.DataFrame = pd.concat(tables, names=["measure"]).reset_index()
    columns = [*labels, "measure", "difference", "low", "high", "original", "changed", "n"]
    return joined[columns].sort_values("step", kind="stable", ignore_index=True)


def _notes(original: Scenario, changed: Scenario, seeds: int, ends_differ: bool) -> list[str]:
    if seeds > 1:
        notes = [f"Means over {seeds:,} pairs of runs, with 95% intervals."]
    else:
        notes = [f"One pair of runs, with seed {original.seed}. More replicates tell an effect from chance."]
    if ends_differ:
        notes.append("A run that ends sooner keeps its last values.")
    bounds = dict.fromkeys(scenario.settings.bounding.sentence for scenario in (original, changed))
    if len(bounds) > 1:
        return [*notes, "The two scenarios take their bounds differently.", trials.ABOUT_THE_MODEL]
    return [*notes, *filter(None, bounds), trials.ABOUT_THE_MODEL]
