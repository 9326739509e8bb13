"""Running the interventions that a search for a flip tries."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from credalsim.deadline import Deadline
from credalsim.engine.options import RunOptions, new_cache
from credalsim.engine.simulation import Simulation
from credalsim.errors import InputError, Problem, QuestionError
from credalsim.experiments.counterfactuals import subsets
from credalsim.experiments.counterfactuals.candidates import arguments_from, withdrawals
from credalsim.experiments.counterfactuals.measures import last_values
from credalsim.experiments.simulating import simulate
from credalsim.io import values
from credalsim.scenario.dynamics.rule_keys import agent_classes
from credalsim.scenario.interventions import with_events
from credalsim.scenario.scenario import Scenario

PERSUADED_TO = {"accepted": 0.9, "rejected": 0.1}
NO_PROGRESS = subsets.Progress(False, -np.inf, -np.inf)


class Interventions:
    """Runs interventions, each from a copy of the run as it stood before their step."""

    def __init__(self, spec: Scenario, argument: str, of: str, target: str, opinion: float | None) -> None:
        self.target = target
        self.tried: dict[tuple[int, frozenset[str]], subsets.Progress] = {}
        self._spec, self._argument, self._of = spec, argument, of
        try:
            self._opinion = values.probability(PERSUADED_TO[target] if opinion is None else opinion)
        except ValueError as error:
            raise InputError(Problem("opinion", str(error))) from None
        if of == "agents" and argument in spec.debate.private:
            raise QuestionError(f"{argument} starts private, so nobody can be persuaded of it; try of='arguments'")
        self._cache, self._deadline = new_cache(), Deadline("the search for a flip", unit="runs")
        self._first_public = set(spec.framework.arguments) - spec.debate.private.keys()
        self._before: dict[int, Simulation] = {}

    def steps_to_try(self, step: int | None, last_step: int) -> list[int]:
        """The one given, or the first, that of the last event, and the last."""
        first = arguments_from(self._spec, 1)[self._argument] if self._of == "agents" else 1
        if step is not None:
            if step not in range(first, last_step + 1):
                raise QuestionError(f"the intervention can be at steps {first} to {last_step}, but not at {step}")
            return [int(step)]
        if self._of == "arguments":
            return [first]
        eventful = [event.step for event in self._spec.events if event.step <= last_step]
        return sorted({first, max([first, *eventful]), last_step})

    def events(self, first_steps: Mapping[str, int], chosen: Iterable[str]) -> list[dict[str, Any]]:
        """Those that act on the chosen names, each as soon as it is there."""
        among = set(chosen)
        steps = {name: step for name, step in first_steps.items() if name in among}
        if self._of == "arguments":
            return withdrawals(self._spec, steps)
        keys = {"argument": self._argument, "opinion": self._opinion}
        return [
            {"step": step, "kind": "persuade", "agents": [name for name in steps if steps[name] == step], **keys}
            for step in sorted(set(steps.values()))
        ]

    def attempt(self, step: int, first_steps: Mapping[str, int], chosen: tuple[str, ...]) -> subsets.Progress:
        """Run one intervention, unless it has been run."""
        key = step, frozenset(chosen)
        if self._of == "arguments" and self._first_public <= key[1]:
            return NO_PROGRESS  # a run cannot be left with no argument
        if key not in self.tried:
            self.tried[key] = self._progress(self._run(step, with_events(self._spec, self.events(first_steps, chosen))))
            self._deadline.found += 1
            self._deadline.check()
        return self.tried[key]

    def smallest_under(self, size: int, options: Mapping[int, Mapping[str, int]]) -> tuple[int, tuple[str, ...]] | None:
        """Try every set of from 2 to under `size` names, the smallest first. Give a step and a set that succeed."""
        for members in range(2, size):
            for step, names in options.items():
                if found := subsets.first_of_size(list(names), partial(self.attempt, step, names), members):
                    return step, found
        return None

    def _run(self, step: int, changed: Scenario) -> Simulation:
        if step == 1 or agent_classes(changed.every_rule):
            return simulate(changed, self._cache, only_last_step=True)
        if step not in self._before:
            self._before[step] = Simulation(self._spec, RunOptions(cache=self._cache, only_last_step=True))
            for _ in range(step - 1):
                self._before[step].step()
        simulation = self._before[step].copy(changed)
        simulation.run()
        return simulation

    def _progress(self, simulation: Simulation) -> subsets.Progress:
        side, sign = ("believing", 1) if self.target == "accepted" else ("doubting", -1)
        succeeds, share, mean = last_values(simulation, self._argument, [self.target, side, "mean"])
        if np.isnan(mean):
            return NO_PROGRESS
        return subsets.Progress(succeeds == 1, share, round(sign * mean, 12))
