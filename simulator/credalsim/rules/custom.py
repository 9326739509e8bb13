"""A user's own rule: a function on arrays, or the `revise` method of an agent class."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from credalsim.core.arrays import TOLERANCE, Floats, Ints
from credalsim.core.credal import NO_OPINION
from credalsim.errors import RuleError
from credalsim.rules.base import Rule, Situation


class View:
    """What a rule function is given. Its arrays have a row for each agent of the group, and a column per argument.

    They hold NaN where the agent has no opinion.
    """

    def __init__(self, situation: Situation, agents: Ints) -> None:
        self._situation, self._agents = situation, agents
        self.step, self.framework = situation.step, situation.framework
        self.arguments = situation.framework.arguments
        self.opinions = situation.opinions[agents]
        """A copy, which the function may change and return."""

    @cached_property
    def mean(self) -> Floats:
        """The weighted mean of the holders in each agent's circle."""
        means = np.empty_like(self._situation.opinions)
        self._situation.circles.pull(self._situation.opinions, self._agents, means)
        return means[self._agents]

    @cached_property
    def initial(self) -> Floats:
        return self._situation.memories["initial"][self._agents]

    @cached_property
    def everyone(self) -> Floats:
        """The opinions of all agents, whatever their group."""
        return self._situation.opinions.copy()

    @cached_property
    def truth(self) -> Floats:
        return self._situation.truth.copy()

    @cached_property
    def rng(self) -> np.random.Generator:
        """A stream of the scenario's seed, for this group and step alone."""
        return np.random.default_rng(int(self._situation.dice.turn))


@dataclass(frozen=True, eq=False)
class Custom(Rule):
    kind = "custom"
    remembers = ("initial",)
    name: str
    code: Callable[..., Any]
    constants: Mapping[str, Any]
    per_agent: Mapping[str, Floats]
    roster: Sequence[Any]
    """The Mesa agent in each row."""

    def revise(self, situation: Situation, agents: Ints, out: Floats) -> None:
        shape, arguments = (len(agents), out.shape[1]), situation.framework.arguments
        try:
            if isinstance(self.code, type):
                result = [self._ask_agent(agent, situation) for agent in agents]
            else:
                columns = {key: values[agents, None] for key, values in self.per_agent.items()}
                result = self.code(View(situation, agents), **self.constants, **columns)
            revised = None if result is None else np.asarray(result, np.float64)
        except Exception as error:
            raise self._error(situation, f"failed{_where(error)}: {type(error).__name__}: {error}") from error
        if revised is None or revised.shape != shape:
            found = "nothing" if revised is None else f"the shape {revised.shape}"
            raise self._error(situation, f"returned {found}, where {shape} is needed: agents x arguments")
        held = ~np.isnan(situation.opinions[agents])
        wrong = held & ~((revised >= -TOLERANCE) & (revised <= 1 + TOLERANCE))
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            cell = f"agent {self.roster[agents[row]].name} on {arguments[column]}"
            cause = "which is not in [0, 1]"
            if np.isnan(revised[row, column]):
                cause = "where an opinion was held; a rule cannot take one away"
                cause += (
                    ". NaN stands for no opinion, so pass over it, as np.nanmean does" if situation.has_blanks else ""
                )
            raise self._error(situation, f"returned {revised[row, column]} for {cell}, {cause}")
        out[agents] = np.where(held, revised.clip(0, 1) + 0.0, NO_OPINION)

    def _ask_agent(self, agent: int, situation: Situation) -> Any:
        own = {key: float(values[agent]) for key, values in self.per_agent.items()}
        answer = self.roster[agent].revise(**self.constants, **own)
        if answer is None:
            raise TypeError("revise() must return the new opinion")
        if not isinstance(answer, Mapping):
            return answer
        opinion = situation.opinions[agent].copy()
        opinion[[situation.framework.index[argument] for argument in answer]] = list(answer.values())
        return opinion

    def _error(self, situation: Situation, cause: str) -> RuleError:
        return RuleError(f"at step {situation.step}, the rule {self.name} {cause}")


def _where(error: Exception) -> str:
    """The first line outside this file, which is the user's."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    return f" at {frames[0].filename}:{frames[0].lineno}" if frames else ""
