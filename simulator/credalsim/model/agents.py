"""The agents. Their opinions are rows of one array, which the model revises a group at a time."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import mesa
import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim.credal.intervals import NO_OPINION
from credalsim.errors import CredalsimError, InputError, Problem, unknown
from credalsim.io import values
from credalsim.io.blocks import plain
from credalsim.scenario.dynamics.rule_keys import Rules, agent_classes

if TYPE_CHECKING:
    from credalsim.model.model import DeliberationModel


class Deliberator(mesa.Agent):  # type: ignore[misc]
    """An agent with a probability for each argument."""

    model: "DeliberationModel"

    # The model sets these when it seats the agent, so a subclass's __init__ takes the model alone, as in Mesa.
    name = _group = ""
    number = -1
    row: int | None = None

    def introduce(self, name: str, group: str, number: int) -> Self:
        self.name, self._group, self.number = name, group, number
        return self

    def __repr__(self) -> str:
        return f"<Deliberator {self.name!r} of {self.group!r}>"

    @property
    def group(self) -> str:
        return self._group

    @property
    def rule(self) -> Any:
        """A copy of its group's rule, as a scenario would give it."""
        return plain(self.model.state.rules[self.group])

    @property
    def opinion(self) -> Floats:
        """A copy of the agent's probabilities, in the order of `model.arguments`, with NaN for no opinion.

        Assign to it to change them: all of them as a sequence, or some as `{argument: probability}`. None takes an
        opinion away. NaN does not, since it may come from a slip in arithmetic.
        """
        opinion: Floats = self.model.state.opinions[self._present_row].copy()
        return opinion

    @opinion.setter
    def opinion(self, new: Any) -> None:
        arguments = self.model.arguments
        if not hasattr(new, "items"):
            if not hasattr(new, "__len__") or len(new) != len(arguments):
                raise InputError(Problem(f"agent {self.name}", f"an opinion has {len(arguments)} values"))
            new = dict(zip(arguments, new, strict=True))
        opinion = self.opinion
        for argument, belief in new.items():
            column = self._column(argument)
            if belief is None or (belief != belief and np.isnan(opinion[column])):
                opinion[column] = NO_OPINION
                continue
            try:
                opinion[column] = values.probability(belief)
            except ValueError as error:
                cure = "; assign None to take the opinion away" if belief != belief else ""
                raise InputError(Problem(f"agent {self.name}, argument {argument}", f"{error}{cure}")) from None
        self.model.note_edit()
        self.model.state.set_opinion(self._present_row, opinion)

    @property
    def beliefs(self) -> Mapping[str, float]:
        """A copy of the opinion, by argument."""
        return dict(zip(self.model.arguments, self.opinion.tolist(), strict=True))

    def belief(self, argument: str | int) -> float:
        return float(self.model.state.opinions[self._present_row, self._column(argument)])

    @property
    def neighbours(self) -> list["Deliberator"]:
        """The others in this agent's circle."""
        self.model.catch_up()
        return [self.model.roster[row] for row in self.model.reviser.network.heard_by(self._present_row)]

    def revise(self) -> Any:
        """Override this, and name the class as a group's rule, to return the new opinion: whole, or as a mapping.

        It is called once a step, while every agent still holds its old opinion.
        """
        return self.opinion

    def step(self) -> None:
        """Revise now, alone, from the others' present opinions. The next `model.step()` repairs and logs."""
        self.model.note_edit()
        self.model.catch_up()
        self.model.reviser.revise_one(self.model.step_count + 1, self._present_row)

    def remove(self) -> None:
        """Leave the deliberation: from the next step, nobody hears this agent and no bound counts it."""
        if self.row is not None:
            self.model.note_removal(self)
            self.row = None
        super().remove()

    @property
    def _present_row(self) -> int:
        if self.row is None:
            raise CredalsimError(
                f"agent {self.name} has been removed"
                if self.name
                else "this agent has no opinion yet: agents come from the scenario, and get theirs after __init__"
            )
        return self.row

    def _column(self, argument: str | int) -> int:
        index = self.model.framework.index
        if str(argument) not in index:
            raise InputError(Problem(f"agent {self.name}", unknown("argument", argument, index)))
        return index[str(argument)]


def agent_class(rules: Rules) -> type[Deliberator]:
    """The class of the agents who follow some rules. A plain `mesa.Agent` subclass gains what a deliberator has."""
    named = next(iter(agent_classes(rules)), Deliberator)
    return named if issubclass(named, Deliberator) else type(named.__name__, (named, Deliberator), {})
