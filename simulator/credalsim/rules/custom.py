"""A user's own rule: a function on arrays, or the `revise` method of an agent class."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints
from credalsim.credal.intervals import NO_OPINION
from credalsim.errors import RuleError
from credalsim.rules.base import Rule, RuleContext


class RuleView:
    """What a rule function is given. Its arrays have a row for each agent of the group, and a column per argument.

    They hold NaN where the agent has no opinion.

    Attributes
    ----------
    opinions
        A copy, which the function may change and return.
    memory
        A dict that starts empty and lasts from step to step. It belongs to this group's rule in this run alone.
    step, framework, arguments
        The step under way, its graph, and the columns' ids.

    Examples
    --------
    An agent that comes half way to certainty, twice, and then stays.

    >>> import credalsim
    >>> def tiring(view):
    ...     view.memory["moves"] = view.memory.get("moves", 0) + 1
    ...     return (view.opinions + 1) / 2 if view.memory["moves"] <= 2 else view.opinions
    >>> scenario = {"arguments": ["a"], "agents": {"one": {"count": 1, "distribution": 0}}, "rule": tiring, "steps": 4}
    >>> credalsim.run(scenario).arguments["mean"].tolist()
    [0.0, 0.5, 0.75, 0.75, 0.75]
    """

    def __init__(self, context: RuleContext, agents: Ints, memory: dict[Any, Any]) -> None:
        self._context, self._agents = context, agents
        self.memory = memory
        self.step, self.framework = context.step, context.framework
        self.arguments = context.framework.arguments
        self.opinions = context.opinions[agents]

    @cached_property
    def mean(self) -> Floats:
        """The weighted mean of the holders in each agent's circle."""
        means = np.empty_like(self._context.opinions)
        self._context.network.average_neighbours(self._context.opinions, self._agents, means)
        return means[self._agents]

    @cached_property
    def initial(self) -> Floats:
        """The opinions at step 0, or each agent's first on a later argument."""
        return self._context.memories["initial"][self._agents]

    @cached_property
    def everyone(self) -> Floats:
        """The opinions of all agents, whatever their group."""
        return self._context.opinions.copy()

    @cached_property
    def truth(self) -> Floats:
        """Per column, or NaN where the scenario gives none."""
        return self._context.truth.copy()

    @cached_property
    def rng(self) -> np.random.Generator:
        """A stream of the scenario's seed, for this group and step alone."""
        return np.random.default_rng(int(self._context.keys.step_key))


@dataclass(frozen=True, eq=False)
class Custom(Rule):
    """Calls a user's code with its keys, and checks what comes back."""

    kind = "custom"
    remembers = ("initial",)
    follows_links = None
    name: str
    code: Callable[..., Any]
    constants: Mapping[str, Any]
    per_agent: Mapping[str, Floats]
    memory: dict[Any, Any]
    name_of: Callable[[int], str]
    mesa_agents: Callable[[], Sequence[Any]]
    """By row. Only a class needs them."""

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        shape = len(agents), out.shape[1]
        deliberators = self.mesa_agents() if isinstance(self.code, type) else ()
        try:
            if isinstance(self.code, type):
                result = [self._ask_agent(deliberators[row], row, context) for row in agents]
            else:
                columns = {key: values[agents, None] for key, values in self.per_agent.items()}
                result = self.code(RuleView(context, agents, self.memory), **self.constants, **columns)
            revised = None if result is None else np.asarray(result, np.float64)
        except Exception as error:
            raise self._error(context, f"failed{_where(error)}: {type(error).__name__}: {error}") from error
        if revised is None or revised.shape != shape:
            found = "nothing" if revised is None else f"the shape {revised.shape}"
            raise self._error(context, f"returned {found}, where {shape} is needed: agents x arguments")
        held = ~np.isnan(context.opinions[agents])
        wrong = held & ~((revised >= -TOLERANCE) & (revised <= 1 + TOLERANCE))
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            cell = f"agent {self.name_of(agents[row])} on {context.framework.arguments[column]}"
            cause = "which is not in [0, 1]"
            if np.isnan(revised[row, column]):
                cause = "where an opinion was held; a rule cannot take one away"
                if context.has_blanks:
                    cause += ". NaN stands for no opinion, so pass over it, as np.nanmean does"
            raise self._error(context, f"returned {revised[row, column]} for {cell}, {cause}")
        out[agents] = np.where(held, revised.clip(0, 1) + 0.0, NO_OPINION)

    def _ask_agent(self, agent: Any, row: int, context: RuleContext) -> Any:
        own = {key: float(values[row]) for key, values in self.per_agent.items()}
        answer = agent.revise(**self.constants, **own)
        if answer is None:
            raise TypeError("revise() must return the new opinion")
        if not isinstance(answer, Mapping):
            return answer
        opinion = context.opinions[row].copy()
        opinion[[context.framework.index[argument] for argument in answer]] = list(answer.values())
        return opinion

    def _error(self, context: RuleContext, cause: str) -> RuleError:
        return RuleError(f"at step {context.step}, the rule {self.name} {cause}")


def _where(error: Exception) -> str:
    """The first line outside this file, which is the user's."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    return f" at {frames[0].filename}:{frames[0].lineno}" if frames else ""
