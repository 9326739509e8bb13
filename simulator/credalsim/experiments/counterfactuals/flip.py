"""The smallest intervention that turns a verdict round."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from credalsim import words
from credalsim.engine.simulation import Simulation
from credalsim.errors import CredalsimError, QuestionError, unknown
from credalsim.experiments.counterfactuals import subsets, trials
from credalsim.experiments.counterfactuals.candidates import candidates, check_argument
from credalsim.experiments.counterfactuals.interventions import PERSUADED_TO, Interventions
from credalsim.experiments.counterfactuals.measures import VERDICT_MEASURES, last_values
from credalsim.experiments.counterfactuals.timing import TIME_LIMIT, check_time
from credalsim.experiments.simulating import logging_little, simulate
from credalsim.results.run import Run
from credalsim.scenario.interventions import with_events
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import ScenarioSource

MOST_RUNS = 5_000


@dataclass(frozen=True, repr=False)
class Flip:
    """An intervention that turns a verdict round, as `flip` returns it. Printed, it is a few sentences.

    Attributes
    ----------
    argument, before, after
        The argument, and its last verdict without and with the intervention.
    means
        Its last mean opinion in those two runs. A verdict can rest on opinions that are barely past one half.
    of, names
        Whether `agents` are persuaded or `arguments` withdrawn, and which.
    events
        The intervention, as `what_if` and `DeliberationModel.fork` take it.
    scenario
        The scenario with those events. It was run from the start, and gave `after`.
    proved_smallest
        Whether every smaller set of the candidates was run, at each of `steps_tried`, and failed.
    steps_tried, runs
        When the interventions were tried, and how many were.

    Examples
    --------
    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.7}, "bob": {"a": 0.6}, "cat": {"a": 0.2}}}}
    >>> found = credalsim.flip({"arguments": ["a"], "agents": agents, "rule": "fixed", "steps": 1}, "a")
    >>> found.events
    [{'step': 1, 'kind': 'persuade', 'agents': ['ann'], 'argument': 'a', 'opinion': 0.1}]
    """

    argument: str
    before: str
    after: str
    means: tuple[float, float]
    of: str
    names: list[str]
    events: list[dict[str, Any]]
    scenario: Scenario
    proved_smallest: bool
    steps_tried: list[int]
    runs: int

    def __repr__(self) -> str:
        return f"<Flip {self.argument!r}: {self.before} to {self.after}, by {words.listed(self.names)}>"

    def __str__(self) -> str:
        who = f"{words.counted(len(self.names), self.of[:-1])} ({words.listed(self.names)})"
        action = f"Withdrawing {who}"
        if self.of == "agents":
            action = f"Persuading {who} to {self.events[0]['opinion']:g} on it"
        when = _steps(sorted({event["step"] for event in self.events}))
        subject = words.quoted(self.argument, trials.texts_of(self.scenario)[self.argument])
        if len(self.names) == 1:
            proof = "Nothing is smaller."
        elif self.proved_smallest:
            proof = f"That is proved smallest: every smaller set was run at {_steps(self.steps_tried)}, and none does."
        else:
            proof = (
                f"That is the smallest found in {self.runs:,} runs at {_steps(self.steps_tried)}, but not proved so."
            )
        return (
            f"With seed {self.scenario.seed}, {subject} ends {self.before}, at a mean opinion of {self.means[0]:.3f}. "
            f"{action} at {when} makes it {self.after}, at {self.means[1]:.3f}, as running that confirms.\n"
            f"{proof} {trials.ABOUT_THE_MODEL}"
        )


def _steps(steps: Sequence[int]) -> str:
    return f"step {steps[0]}" if len(steps) == 1 else f"steps {words.listed([str(step) for step in steps])}"


def flip(
    scenario: ScenarioSource | Run,
    argument: str | int,
    *,
    of: str = "agents",
    to: str | None = None,
    step: int | None = None,
    opinion: float | None = None,
    among: str | Iterable[str] | None = None,
    most_runs: int = MOST_RUNS,
    time_limit: float | None = TIME_LIMIT,
) -> Flip | None:
    """Search for the fewest agents to persuade, or arguments to withdraw, that turn an argument's last verdict round.

    Each intervention is run, on the scenario's own seed. The answer is about the model, not about real people.

    Parameters
    ----------
    scenario
        A run, or anything that `load_scenario` takes.
    argument
        The one whose verdict is to change.
    of
        `agents` or `arguments`.
    to
        `accepted` or `rejected`. By default, `rejected` if it ends accepted, and otherwise `accepted`.
    step
        When to intervene. By default, arguments are withdrawn at step 1, and persuasion is tried at the first step,
        at that of the last event and at the last step.
    opinion
        What agents are persuaded to. By default, 0.9 for `accepted` and 0.1 for `rejected`, and 1 or 0 if that fails.
    among
        The names to try, or groups of them. By default, all.
    most_runs
        Every smaller set is tried too, for a proof, if that takes no more runs than this.
    time_limit
        In seconds. If the runs are estimated to take longer, they are refused at once. None is no limit.

    Returns
    -------
    Flip or None
        None if no intervention was found.

    Raises
    ------
    QuestionError
        If a name is unknown, the verdict is `to` already, or the runs would take too long.

    Examples
    --------
    Four of five believe a, so two must be won over.

    >>> import credalsim
    >>> agents = {"for": {"count": 4, "distribution": 0.8}, "against": {"count": 1, "distribution": 0.2}}
    >>> found = credalsim.flip({"arguments": ["a"], "agents": agents, "rule": "fixed", "steps": 1}, "a")
    >>> found.names, found.after, found.proved_smallest
    (['for-1', 'for-2'], 'rejected', True)
    """
    original, argument = trials.scenario_of(scenario), str(argument)
    spec = trials.for_opinions_only(logging_little(original))
    among = among if isinstance(among, str | int | None) else list(among)
    ways = f"Name some {of} under `among`, give one late `step`, lower `most_runs`"
    first_candidates = candidates(spec, argument, of, among, step=1)
    check_argument(spec, argument)
    if step is None:
        check_time(spec, len(first_candidates), time_limit, ways)
    baseline = simulate(spec, None, only_last_step=True)
    before = _verdict(baseline, argument)
    search = Interventions(spec, argument, of, _target(before, to, argument), opinion)
    steps = search.steps_to_try(step, baseline.last_step)
    options = {at: candidates(spec, argument, of, among, at) for at in steps}
    sizes = [len(names) for names in options.values()]
    share_left = float(np.mean([1 - (at - 1) / baseline.last_step for at in steps]))
    check_time(spec, 3 * sum(sizes), time_limit, ways, share_left)

    best: tuple[int, tuple[str, ...]] | None = None
    fewer_than = max(sizes) + 1
    for at, names in options.items():
        if fewer_than > 1 and (found := subsets.small_set(list(names), partial(search.attempt, at, names), fewer_than)):
            best, fewer_than = (at, found), len(found)
    runs_for_proof = subsets.count_up_to(most_runs, sizes, fewer_than)
    if runs_for_proof:
        check_time(spec, runs_for_proof, time_limit, ways, share_left)
        best = search.smallest_under(fewer_than, options) or best
    if best is None and of == "agents" and opinion is None:
        # Repair undoes a belief that is less firm than its attacker's.
        certain = round(PERSUADED_TO[search.target])
        keys: dict[str, Any] = {"step": step, "among": among, "most_runs": most_runs, "time_limit": time_limit}
        return flip(original, argument, to=search.target, opinion=certain, **keys)
    if best is None:
        return None

    at, chosen = best
    events = search.events(options[at], chosen)
    changed = with_events(original, events)
    check = simulate(logging_little(changed), None, only_last_step=True)
    if _verdict(check, argument) != search.target:
        raise CredalsimError("the intervention did not repeat; a rule of yours must depend on more than its own run")
    (mean_before,), (mean_after,) = (last_values(run, argument, ["mean"]) for run in (baseline, check))
    return Flip(
        argument=argument,
        before=before,
        after=search.target,
        means=(mean_before, mean_after),
        of=of,
        names=[name for name in options[at] if name in chosen],
        events=events,
        scenario=changed,
        proved_smallest=runs_for_proof is not None,
        steps_tried=steps,
        runs=len(search.tried),
    )


def _verdict(simulation: Simulation, argument: str) -> str:
    given = last_values(simulation, argument, VERDICT_MEASURES)
    return VERDICT_MEASURES[given.index(1)] if 1 in given else "open"


def _target(before: str, to: str | None, argument: str) -> str:
    if to is None:
        return "rejected" if before == "accepted" else "accepted"
    if to not in PERSUADED_TO:
        raise QuestionError(unknown("verdict", to, PERSUADED_TO))
    if to == before:
        raise QuestionError(f"{argument} ends {to} already")
    return to
