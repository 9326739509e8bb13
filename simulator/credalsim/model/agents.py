"""The agents. Their opinions are rows of one array, which the model revises a group at a time."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import mesa

from credalsim.core.arrays import Floats
from credalsim.errors import CredalsimError, InputError, Problem, unknown
from credalsim.rules.base import Rule
from credalsim.scenario import values

if TYPE_CHECKING:
    from credalsim.model.model import DeliberationModel


class Deliberator(mesa.Agent):  # type: ignore[misc]
    """An agent with a probability for each argument."""

    model: "DeliberationModel"

    def __init__(self, model: "DeliberationModel", name: str, group: str, row: int) -> None:
        super().__init__(model)
        self.name = name
        self._group = group
        self.row: int | None = row

    def __repr__(self) -> str:
        return f"<Deliberator {self.name!r} of {self.group!r}>"

    @property
    def group(self) -> str:
        return self._group

    @property
    def rule(self) -> Rule:
        return self.model.rules[self.group]

    @property
    def opinion(self) -> Floats:
        """A copy of the agent's probabilities, in the order of `model.arguments`.

        Assign to it to change them: all of them as a sequence, or some as `{argument: probability}`.
        """
        opinion: Floats = self.model.situation.opinions[self._present_row].copy()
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
            try:
                opinion[self._column(argument)] = values.probability(belief)
            except ValueError as error:
                raise InputError(Problem(f"agent {self.name}, argument {argument}", str(error))) from None
        self.model.set_opinion(self._present_row, opinion)

    @property
    def beliefs(self) -> Mapping[str, float]:
        """A copy of the opinion, by argument."""
        return dict(zip(self.model.arguments, self.opinion.tolist(), strict=True))

    def belief(self, argument: str | int) -> float:
        return float(self.model.situation.opinions[self._present_row, self._column(argument)])

    def step(self) -> None:
        """Revise now, alone, from the others' present opinions. The next `model.step()` repairs and logs."""
        self.model.drop_removed_agents()
        row, revised = self._present_row, self.opinion[None]
        self.rule.revise(self.model.situation, range(row, row + 1), revised)
        self.model.set_opinion(row, revised[0])

    def remove(self) -> None:
        """Leave the deliberation: from the next step, nobody hears this agent and no bound counts it."""
        super().remove()
        if self.row is not None:
            self.model.mark_removed(self.row)
            self.row = None

    @property
    def _present_row(self) -> int:
        if self.row is None:
            raise CredalsimError(f"agent {self.name} has been removed")
        return self.row

    def _column(self, argument: str | int) -> int:
        index = self.model.spec.framework.index
        if str(argument) not in index:
            raise InputError(Problem(f"agent {self.name}", unknown("argument", argument, index)))
        return index[str(argument)]
