"""The agents. Their opinions are rows of one array, which the model revises a group at a time."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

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
    """An agent with a probability for each argument. The model makes one for each agent of its scenario.

    Parameters
    ----------
    model
        The model that is making it. A subclass's `__init__` takes this alone, as in Mesa.

    Attributes
    ----------
    name
        From the scenario.
    row
        Its row in `model.opinions`, or None once it has left.

    Raises
    ------
    CredalsimError
        If it is made by hand. Agents come from the scenario's `agents`, or from a `join` event.

    Examples
    --------
    >>> import credalsim
    >>> class Convert(credalsim.Deliberator):
    ...     def revise(self):
    ...         return {"a": max(other.belief("a") for other in self.neighbours)}
    >>> opinions = {"first": {"a": 0.25}, "second": {"a": 0.75}}
    >>> scenario = {"arguments": ["a"], "agents": {"pair": {"opinions": opinions}}, "rule": Convert, "steps": 1}
    >>> credalsim.run(scenario).opinions()["a"].to_dict()
    {'first': 0.75, 'second': 0.25}
    """

    model: DeliberationModel

    # The model's roster sets these after __init__.
    name = _group = ""
    _id = -1
    row: int | None = None

    def __init__(self, model: DeliberationModel) -> None:
        if not (hasattr(model, "_roster") and model._roster.is_admitting):
            raise CredalsimError(
                "a Deliberator cannot be made by hand, since it would have no opinions and no ties; list it under the "
                "scenario's `agents`, or bring it in with a `join` event. Its class is its group's `rule`"
            )
        super().__init__(model)

    def __repr__(self) -> str:
        return f"<Deliberator {self.name!r} of {self.group!r}>"

    @property
    def group(self) -> str:
        """Its group's name."""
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
            is_nan = belief != belief  # for any type
            if belief is None or (is_nan and np.isnan(opinion[column])):
                opinion[column] = NO_OPINION
                continue
            try:
                opinion[column] = values.probability(belief)
            except ValueError as error:
                cure = "; assign None to take the opinion away" if is_nan else ""
                raise InputError(Problem(f"agent {self.name}, argument {argument}", f"{error}{cure}")) from None
        self._note_edit()
        self.model.state.set_opinion(self._present_row, opinion)

    @property
    def beliefs(self) -> Mapping[str, float]:
        """A copy of the opinion, by argument."""
        return dict(zip(self.model.arguments, self.opinion.tolist(), strict=True))

    def belief(self, argument: str | int) -> float:
        """Look up one opinion.

        Parameters
        ----------
        argument
            Its id.

        Returns
        -------
        float
            The agent's probability, or NaN if it has no opinion.
        """
        return float(self.model.state.opinions[self._present_row, self._column(argument)])

    @property
    def neighbours(self) -> list[Deliberator]:
        """The others in this agent's circle."""
        by_row = self.model._roster.update()
        return [by_row[row] for row in self.model.state.network.heard_by(self._present_row)]

    def revise(self) -> Any:
        """Override this, and name the class as a group's rule, to say how its agents revise.

        It is called once a step, while every agent still holds its old opinion.

        Returns
        -------
        sequence or mapping
            The new opinion: whole, or on some arguments.
        """
        return self.opinion

    def step(self) -> None:
        """Revise now, alone, from the others' present opinions. The next `model.step()` repairs and logs."""
        self._note_edit()
        self.model._roster.update()
        self.model._simulation.revise_one(self._present_row)

    def remove(self) -> None:
        """Leave the deliberation: from the next step, nobody hears this agent and no bound counts it."""
        if self.row is not None:
            self._note_edit()
            self.model._roster.leavers.append(self._id)
            self.row = None
        super().remove()

    def _note_edit(self) -> None:
        simulation = self.model._simulation
        if simulation.is_stepping:
            raise CredalsimError("agents cannot be changed in the middle of a step; revise() returns the new opinion")
        simulation.recorder.edited = True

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
